/* Blends a colour over one component, by a 16-bit map of edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "arguments.h"

INLINE float_n
add_pairs (float_n a, float_n b)
{
  PARTS (float) both[2] = { { a }, { b } }, even, odd;

#pragma unroll
  for (int i = 0; i < LANES; i++) {
    even.lane[i] = both[2 * i / LANES].lane[2 * i % LANES];
    odd.lane[i] = both[2 * i / LANES].lane[2 * i % LANES + 1];
  }
  return even.all + odd.all;
}

/* The mean of the map under each sample. An odd last row or column counts
 * twice, which leaves the mean as it is. */
INLINE float_n
coverage (Surface map, GpuBlend blend, int x, int y)
{
  float_n total = 0;

  for (int i = 0; i <= blend.y_subsampling; i++) {
    int row = min ((y << blend.y_subsampling) + i, map.height - 1);
    int first = x << blend.x_subsampling;
    float_n a = CONVERT (float, load_samples (map, first, row));

    if (blend.x_subsampling)
      a = add_pairs (
          a, CONVERT (float, load_samples (map, first + LANES, row)));
    total += a;
  }
  return total *
      (1.0f / (65535 << (blend.x_subsampling + blend.y_subsampling)));
}

kernel void
overlay (global const uchar *source, GpuView source_view, global uchar *target,
    GpuView target_view, global const uchar *edges, GpuView edges_view,
    GpuBlend blend)
{
  Surface from = open_surface (source, source_view, IN);
  Surface to = open_surface (target, target_view, OUT);
  Surface map =
      open_surface (edges, edges_view, (GpuPacking){ 2, 16, false, false });
  Range rows = my_rows (to.height), columns = my_columns (to.width, LANES);

  for (int y = rows.first; y < rows.end; y++) {
    for (int x = columns.first; x < columns.end; x += LANES) {
      float_n picture =
          blend.bias + blend.scale * CONVERT (float, load_samples (from, x, y));
      float_n weight = blend.opacity * coverage (map, blend, x, y);

      store_rounded (to, x, y, picture + (blend.color - picture) * weight);
    }
  }
}
