/* Follows the motion between the temporal average and a new frame. This program
 * sees only floats, so it serves every format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "match.cl"
#include "predict.cl"

/* (1 2 1) x (1 2 1) / 16, of the pixels that are not holes. */
INLINE float_n
blur (Picture picture, int x, int y)
{
  float_n total = 0, weights = 0;

  prefetch_ahead (address_of (picture, x + 13 * LANES, y));
  prefetch_ahead (address_of (picture, x + 13 * LANES, y + 1));
#pragma unroll
  for (int i = 0; i < 9; i++) {
    float weight = (i / 3 == 1 ? 2 : 1) * (i % 3 == 1 ? 2 : 1);
    float_n values =
        read_floats (address_of (picture, x + i % 3 - 1, y + i / 3 - 1));

    total += weight * fill_holes (values, 0);
    weights += weight * count_known (values);
  }
  return total / weights;
}

INLINE float_n
even_lanes (float_n first, float_n second)
{
  PARTS (float) left = { first }, right = { second }, to;

#pragma unroll
  for (int i = 0; i < HALF_LANES; i++) {
    to.lane[i] = left.lane[2 * i];
    to.lane[HALF_LANES + i] = right.lane[2 * i];
  }
  return to.all;
}

/* Makes the next level of both pyramids, with half the width and height. */
kernel void
shrink (global float *now, global float *past, GpuPadded shape,
    global float *small_now, global float *small_past, GpuPadded small_shape)
{
  Range rows = my_rows (small_shape.height);
  Range columns = my_columns (small_shape.width, LANES);

  for (int i = 0; i < 2; i++) {
    Picture from = { i ? past : now, shape };
    Picture to = { i ? small_past : small_now, small_shape };

    for (int y = rows.first; y < rows.end; y++)
      for (int x = columns.first; x < columns.end; x += LANES)
        store_floats (to, x, y,
            even_lanes (
                blur (from, 2 * x, 2 * y), blur (from, 2 * x + LANES, 2 * y)));
  }
}
