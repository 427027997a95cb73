/* A sensor's shot noise, whose variance grows in line with brightness.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before any gamma, it can be tens of times as strong on a subject as on its
 * dark ground, and differ as much within the darkest band. So the line is found
 * from octaves of brightness, and the bands only correct what it leaves. */

#include "bands.cl"
#include "curve.cl"

#define NO_SHOT_NOISE ((GpuShotNoise){ 0, 0, 0, 0, 0 })
/* Sums of what is measured in sigmas must not overflow. */
#define MAX_SHOT_GAIN 64.0f
enum {
  LEAST_OCTAVE_BLOCKS = 4
};

/* The noise at a brightness, over that whose variance is given. */
INLINE float_n
get_shot_gain (GpuShotNoise shot, float_n level, float variance)
{
  if (shot.trust == 0)
    return 1;

  float_n own =
      shot.floor + shot.slope * GREATER (level - shot.dark, (float_n) 0);
  float_n gain = square_root (1 - shot.trust + shot.trust / variance * own);

  return LESSER (gain, (float_n) MAX_SHOT_GAIN);
}

/* Octaves count from the last frame's darkest block. The first is this wide. */
INLINE float
get_first_octave (global const GpuVerdict *last)
{
  return get_used_range (last) / (1 << GPU_SHOT_OCTAVES);
}

/* What a block has shown of the line. */
typedef struct {
  float level;
  float variance; /* of its finest changes, which motion raises least */
  float own_variance; /* of its samples */
  float fine_change; /* see Block */
  float flatness;
} ShotSample;

INLINE void
count_shot_noise (global GpuShotCounts *counts, global const GpuVerdict *last,
    ShotSample sample)
{
  /* Even rounding has a variance of 1/12. Bars, captions and clipped parts have
   * less, and sharp things hardly show theirs. */
  if (sample.variance < 0.05f || sample.flatness > 0.6f ||
      sample.fine_change < 0.03f)
    return;

  float height = (sample.level - last->darkest) / get_first_octave (last);
  float strength = log2 (sample.variance);
  /* The rim of a bar is darker than the picture's black. */
  float plain_level =
      sample.level + sqrt (fdim (sample.own_variance, 2 * sample.variance));
  global GpuOctaveCounts *octave = counts->octaves +
      LESSER (ilogb (1 + fmax (height, 0)), GPU_SHOT_OCTAVES - 1);

  tally_max (&counts->darkness, (int) (PEAK + 1 - plain_level));
  tally_one (&octave->blocks);
  add_to_sum (&octave->height, clamp (height, -512.0f, 512.0f));
  add_to_sum (&octave->strength, strength);
  add_to_sum (&octave->square_strength, strength * strength);
  add_to_sum (&octave->fine_change, fmin (sample.fine_change, 2));
}

INLINE float
read_darkest (global const GpuShotCounts *counts)
{
  return counts->darkness > 0 ? PEAK + 1 - counts->darkness : 0;
}

typedef struct {
  float level;
  float variance; /* 0 if it has too few blocks */
  float spread; /* of their variances, in octaves */
  float fine_change;
} Octave;

INLINE Octave
read_octave (GpuOctaveCounts counts, global const GpuVerdict *last)
{
  if (counts.blocks < LEAST_OCTAVE_BLOCKS)
    return (Octave){ 0, 0, 0, 0 };

  float step = 1.0f / (SUM_STEPS * counts.blocks);
  float strength = step * counts.strength;

  return (
      Octave){ last->darkest + get_first_octave (last) * step * counts.height,
    exp2 (strength),
    sqrt (fdim (step * counts.square_strength, strength * strength)),
    step * counts.fine_change };
}

/* Motion only adds to the changes, so the line runs about under all octaves. */
INLINE GpuShotNoise
draw_line (local const Octave *octaves)
{
  GpuShotNoise line = { 0, 0, 0, FLT_MAX, 0 };

  for (int i = 0; i < GPU_SHOT_OCTAVES; i++) {
    Octave octave = octaves[i];

    if (line.floor == 0) {
      line.dark = octave.level;
      line.floor = octave.variance;
      line.pattern = octave.variance * fdim (1, octave.fine_change) /
          (octave.fine_change + 0.01f);
    } else if (octave.variance > 0) {
      line.slope = fmin (line.slope,
          fdim (octave.variance, 0.7f * line.floor) /
              fmax (octave.level - line.dark, 0.01f));
    }
  }
  return line;
}

/* A texture that moves or shimmers also changes more where it is brighter, but
 * not alike in all blocks. So an octave supports the line if it lies near it,
 * well over the floor, and its blocks differ little more than noise does. */
INLINE GpuShotNoise
fit_shot_noise (local const Octave *octaves)
{
  GpuShotNoise line = draw_line (octaves);
  float support = 0;

  for (int i = 0; i < GPU_SHOT_OCTAVES; i++) {
    Octave octave = octaves[i];

    if (octave.variance > 0 && octave.level > line.dark) {
      float expected = line.floor + line.slope * (octave.level - line.dark);

      support += ramp (octave.variance / expected, 2, 1.5f) *
          ramp (expected / line.floor, 1.5f, 2.5f) *
          ramp (octave.spread, 0.65f, 0.45f);
    }
  }
  line.trust = ramp (support, 1.5f, 2.5f);
  return line.trust > 0 ? line : NO_SHOT_NOISE;
}

/* Motion hides the line from some frames. */
INLINE GpuShotNoise
hold_shot_noise (GpuShotNoise last, GpuShotNoise found)
{
  last.trust = fdim (last.trust, 0.1f);
  return found.trust >= last.trust ? found : last;
}
