/* Blends a colour over one component, by a 16-bit map of edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

#define EDGES ((Packing){ 2, 16, false, false })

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
coverage (global const uchar *edges, GpuView map, GpuBlend blend, int x, int y)
{
  float_n total = 0;

  for (int i = 0; i <= blend.y_subsampling; i++) {
    global const uchar *row =
        ROW (edges, map, min ((y << blend.y_subsampling) + i, map.height - 1));
    int first = x << blend.x_subsampling;
    float_n a = CONVERT (float, load_samples (row, EDGES, map, first));

    if (blend.x_subsampling)
      a = add_pairs (
          a, CONVERT (float, load_samples (row, EDGES, map, first + LANES)));
    total += a;
  }
  return total *
      (1.0f / (65535 << (blend.x_subsampling + blend.y_subsampling)));
}

kernel void
overlay (global const uchar *source, GpuView from, global uchar *target,
    GpuView to, global const uchar *edges, GpuView map, GpuBlend blend)
{
  FOR_EACH_ROW (y, to.height) {
    FOR_EACH_COLUMN (x, to.width, LANES) {
      float_n picture = blend.bias +
          blend.scale *
              CONVERT (
                  float, load_samples (ROW (source, from, y), IN, from, x));
      float_n weight = blend.opacity * coverage (edges, map, blend, x, y);

      store_rounded (ROW (target, to, y), OUT, to, x,
          picture + (blend.color - picture) * weight);
    }
  }
}
