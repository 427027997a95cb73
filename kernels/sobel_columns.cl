/* gpusobel on GPUs: a work-item walks down a column of 4-pixel vectors.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sobel.cl"

#define GROUP_ROWS (GROUP / GPU_SOBEL_TILE_ITEMS)

/* What the windows hold of the rows that a work-item has passed. */
typedef struct {
  sum_n smoothed[MASK];
  sum_n derived[MASK];
} Walk;

/* Takes row y's luma from 4 columns before x to 8 after, as the step-th row of
 * the walk, and emits the row that this completes. */
INLINE void
walk_down (Walk *walk, Sink *sink, int step, int x, int y, ushort4 before,
    ushort4 here, ushort4 after)
{
  ushort4 shifted[7] = { (ushort4) (before.s123, here.s0),
    (ushort4) (before.hi, here.lo), (ushort4) (before.s3, here.s012), here,
    (ushort4) (here.s123, after.s0), (ushort4) (here.hi, after.lo),
    (ushort4) (here.s3, after.s012) };
  line_n taps[MASK];

#pragma unroll
  for (int i = 0; i < MASK; i++)
    taps[i] = CONVERT (LINE, shifted[3 - RADIUS + i]);

#pragma unroll
  for (int i = 0; i < MASK - 1; i++) {
    walk->smoothed[i] = walk->smoothed[i + 1];
    walk->derived[i] = walk->derived[i + 1];
  }
  walk->smoothed[MASK - 1] = CONVERT (SUM, SMOOTH (LINE, taps));
  walk->derived[MASK - 1] = CONVERT (SUM, DERIVE (LINE, taps));

  if (step >= 2 * RADIUS && x < sink->frames.from.width &&
      y - RADIUS < sink->frames.from.height)
    emit (sink, x, y - RADIUS, walk->smoothed, walk->derived, false);
}
