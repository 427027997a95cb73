/* Tells snow, rain and sparks from noise. They too are new in every frame and
 * all over it, but noise darkens as much as it brightens.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bands.cl"
#include "studio.cl"

/* The means of the first three powers of a block's samples, less origin. With
 * an origin among the samples, floats are precise enough. */
typedef struct {
  float origin;
  float mean;
  float squares;
  float cubes;
} Moments;

INLINE float
get_variance (Moments moments)
{
  return fmax (moments.squares - moments.mean * moments.mean, 0.01f);
}

/* Only blocks that could raise the noise count. step is 1/256 of the range. */
INLINE void
count_specks (
    global GpuSpeckCounts *counts, Block block, Moments moments, float step)
{
  float mean = moments.mean;
  float variance = get_variance (moments);
  float spread = sqrt (variance);
  float skewness = (moments.cubes - mean * (3 * variance + mean * mean)) /
      (variance * spread);
  float black = STUDIO_BLACK / BYTE_LEVEL * step;
  /* Noise is lopsided too where black, or 0, cuts it off. */
  bool is_clipped =
      spread < 20 * step && moments.origin + mean < black + 1.5f * spread;

  if (is_bare (block) && block.varied > 2) {
    tally_one (&counts->blocks);
    add_to_sum (
        &counts->skewness, is_clipped ? 0 : clamp (skewness, -1.5f, 1.5f));
  }
}

/* From 0 for bright specks to 1 for what could be noise. */
INLINE float
measure_symmetry (GpuSpeckCounts counts)
{
  return ramp (
      counts.skewness / (SUM_STEPS * (counts.blocks + 8.0f)), 0.4f, 0.2f);
}
