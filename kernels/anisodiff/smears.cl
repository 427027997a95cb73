/* Reads the noise that a starved video codec has smeared into blotches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* One such frame looks clean, so against its sigma every change is a cut, and
 * the blotches are too coarse for patches. They are measured in levels of 255
 * instead: a smear is a bare block that has changed faintly. Samples of 16 bits
 * have none, since they often use a small part of their range. */

#include "bands.cl"
#include "scatter.cl"

INLINE void
count_smear (global GpuSmearCounts *counts, Block block, int place, float sigma)
{
  float variance =
      (block.varied + block.common) * sigma * sigma / (BYTE_LEVEL * BYTE_LEVEL);

  if (IN_DEPTH == 16)
    return;
  if (variance > 14 * 14) {
    tally_one (&counts->strong);
  } else if (is_bare (block) && variance > 1.5f * 1.5f) {
    count_in_place (&counts->scatter, place);
    count_variance (counts->bins, variance);
  }
}

/* Returns 0 if there is no such noise. Blurred motion leaves fewer smears,
 * spray leaves them in a part of the picture, and a cut changes other blocks
 * strongly. */
INLINE float
read_smears (global const GpuSmearCounts *counts, int all_blocks)
{
  Climb climb = { counts->bins, counts->scatter.blocks, 0, 0 };
  float noise = sqrt (variance_of_bin (climb_to (&climb, 0.75f)));

  return BYTE_LEVEL * noise * ramp (noise, 9.5f, 7.5f) *
      ramp (get_share (climb.blocks, all_blocks), 0.17f, 0.27f) *
      ramp (measure_scatter (counts->scatter), 0.7f, 0.82f) *
      ramp (get_share (counts->strong, all_blocks), 0.25f, 0.15f);
}
