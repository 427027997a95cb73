/* Follows the motion between the temporal average and a new frame. This program
 * sees only floats, so it serves every format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "match.cl"
#include "predict.cl"

enum {
  SHRUNK_COLUMNS = TILED ? GPU_TILED_SHRUNK_COLUMNS : LANES,
};

/* Of a row of pixels that are not holes, and of their number. */
typedef struct {
  float_n total;
  float_n weights;
} Sums;

/* (1 2 1) down, from a multiple of LANES on. */
INLINE Sums
add_down (Picture picture, int x, int y)
{
  Sums sums = { -0.0f, 0 };

#pragma unroll
  for (int i = -1; i <= 1; i++) {
    global const float *p = address_of (picture, x, y + i);
    float_n values = *(global const float_n *) p;

    prefetch_ahead (p + 13 * LANES);
    sums.total += (i ? 1 : 2) * fill_holes (values, 0);
    sums.weights += (i ? 1 : 2) * count_known (values);
  }
  return sums;
}

/* (1 2 1) across, at every other lane of the last two. */
INLINE float_n
add_across (float_n before, float_n first, float_n second)
{
  float lanes[3 * LANES];
  float left[LANES], middle[LANES], right[LANES];

  SPLIT (lanes, 0, before);
  SPLIT (lanes, LANES, first);
  SPLIT (lanes, 2 * LANES, second);
#pragma unroll
  for (int i = 0; i < LANES; i++) {
    left[i] = lanes[LANES + 2 * i - 1];
    middle[i] = lanes[LANES + 2 * i];
    right[i] = lanes[LANES + 2 * i + 1];
  }
  return (float_n) (JOIN (left, 0)) + 2 * (float_n) (JOIN (middle, 0)) +
      (float_n) (JOIN (right, 0));
}

INLINE void
store_shrunk (Picture to, int x, int y, float_n means)
{
#if TILED
  *(global float2 *) (to.values + index_of (to.shape, x, y)) =
      (float2) (means.s0, means.s1);
#else
  *vector_at (to, x, y) = means;
#endif
}

INLINE void
shrink_row (Picture from, Picture to, Range columns, int y)
{
  Sums before = add_down (from, 2 * columns.first - LANES, 2 * y);

  for (int x = columns.first; x < columns.end; x += SHRUNK_COLUMNS) {
    Sums first = add_down (from, 2 * x, 2 * y);
    Sums second = TILED ? first : add_down (from, 2 * x + LANES, 2 * y);

    store_shrunk (to, x, y,
        add_across (before.total, first.total, second.total) /
            add_across (before.weights, first.weights, second.weights));
    before = second;
  }
  extend_stretch (to, columns, y);
}

/* Makes the next level of both pyramids, with half the width and height. */
kernel void
shrink (global float *now, global float *past, GpuPadded shape,
    global float *small_now, global float *small_past, GpuPadded small_shape)
{
  Range rows = my_rows (small_shape.height);
  Range columns = my_columns (small_shape.width, SHRUNK_COLUMNS);

  for (int i = 0; i < 2; i++) {
    Picture from = { i ? past : now, shape };
    Picture to = { i ? small_past : small_now, small_shape };

    for (int y = rows.first; y < rows.end && columns.first < columns.end; y++)
      shrink_row (from, to, columns, y);
  }
}
