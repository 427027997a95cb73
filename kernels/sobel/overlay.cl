/* Blends a colour over one component, by a 16-bit map of edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define OWN ((GpuPacking){ 2, 16, false, false }) /* of the map */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "arguments.h"

/* The sum of the map under each sample, along one row. */
INLINE float_n
add_across (Surface map, int subsampling, int x, int y)
{
  float_n last[4] = { (float_n) 0, (float_n) 0, (float_n) 0, (float_n) 0 };

#pragma unroll 1
  for (int first = x << subsampling; first < (x + LANES) << subsampling;
       first += LANES) {
    float_n values = CONVERT (float, load_samples (map, first, y));

#pragma unroll
    for (int i = 0; i < 3; i++)
      last[i] = last[i + 1];
    last[3] = first + LANE_INDEX (int) < map.width ? values : (float_n) 0;
  }
  if (subsampling == 0)
    return last[3];
  if (subsampling == 1)
    return add_in_twos (last[2], last[3]);
  return add_in_twos (
      add_in_twos (last[0], last[1]), add_in_twos (last[2], last[3]));
}

/* The same for a vector that lies wholly inside, with two columns a sample. */
INLINE float_n
add_two_across (Surface map, int x, int y)
{
  return add_in_twos (CONVERT (float, read_samples (map, 2 * x, y)),
      CONVERT (float, read_samples (map, 2 * x + LANES, y)));
}

/* The mean of the map under each sample, from 0 to 1. */
INLINE float_n
coverage (Surface map, GpuBlend blend, int x, int y)
{
  int across = 1 << blend.x_subsampling, down = 1 << blend.y_subsampling;
  int top = LESSER (y * down, map.height - 1);
  int rows = LESSER (down, map.height - top);
  float_n total = 0;

  /* The usual cases need no loops. A single row counts twice. */
  if (across <= 2 && down <= across && rows == down &&
      (x + LANES) * across <= map.width) {
    if (across == 1)
      return CONVERT (float, read_samples (map, x, top)) * (1.0f / 65535);
    total =
        add_two_across (map, x, top) + add_two_across (map, x, top + rows - 1);
    return total * (1.0f / (4 * 65535));
  }

#pragma unroll 1
  for (int row = top; row < top + rows; row++)
    total += add_across (map, blend.x_subsampling, x, row);

  /* The picture may end under a sample. */
  if (rows < down || (x + LANES) * across > map.width) {
    int_n left = map.width - (x + LANE_INDEX (int)) * across;
    int_n samples = rows * GREATER (LESSER (left, (int_n) across), (int_n) 1);

    total *= (across * down) / CONVERT (float, samples);
  }
  return total * (1.0f / (65535 * across * down));
}

kernel void
overlay (global const uchar *source, GpuView source_view, global uchar *target,
    GpuView target_view, global const uchar *edges, GpuView edges_view,
    GpuBlend blend)
{
  Surface from = open_surface (source, source_view, IN);
  Surface to = open_surface (target, target_view, OUT);
  Surface map = open_surface (edges, edges_view, OWN);
  Range rows = my_view_rows (to.height), columns = my_columns (to.width, LANES);

  for (int y = rows.first; y < rows.end; y++) {
    for (int x = columns.first; x < columns.end; x += LANES) {
      float_n picture =
          blend.bias + blend.scale * CONVERT (float, load_samples (from, x, y));
      float_n weight = blend.opacity * coverage (map, blend, x, y);

      store_rounded (to, x, y, picture + (blend.color - picture) * weight);
    }
  }
}
