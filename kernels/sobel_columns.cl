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
  union {
    line_n quad[3];
    LINE lane[12];
  } luma = { { CONVERT (LINE, before), CONVERT (LINE, here),
      CONVERT (LINE, after) } };
  line_n taps[MASK];

#pragma unroll
  for (int i = 0, at = LANES - RADIUS; i < MASK; i++, at++)
    taps[i] = (line_n) (luma.lane[at], luma.lane[at + 1], luma.lane[at + 2],
        luma.lane[at + 3]);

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
