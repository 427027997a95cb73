/* gpusobel through an image object, whose cache stands in for the tile.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sobel_columns.cl"

constant sampler_t clamp_sampler = CLK_NORMALIZED_COORDS_FALSE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void
store_luma (global const uchar *source, GpuView from, write_only image2d_t luma)
{
  FOR_EACH_ROW (y, from.height)
    FOR_EACH_COLUMN (x, from.width, 1)
      write_imageui (luma, (int2) (x, y),
          (uint4) load_sample (ROW (source, from, y), IN, from, x));
}

/* No sampler mirrors without repeating the edge, and a field is shorter than
 * the image, so the border is in the coordinates. */
INLINE ushort4
sample_with_border (
    read_only image2d_t luma, GpuView from, int x, int y, int border)
{
  int row = border_index (y, from.height, border);
  ushort lanes[LANES];

#pragma unroll
  for (int i = 0; i < LANES; i++) {
    int column = border_index (x + i, from.width, border);

    lanes[i] = row < 0 || column < 0
        ? 0
        : read_imageui (luma, clamp_sampler, (int2) (column, row)).x;
  }
  return (ushort4) (lanes[0], lanes[1], lanes[2], lanes[3]);
}

kernel
GROUP_OF (GPU_SOBEL_TILE_ITEMS, GROUP_ROWS) void sobel (
    SOBEL_ARGUMENTS, read_only image2d_t luma)
{
  local GpuTally tallies[GROUP];
  Sink sink = OPEN_SINK ();
  int x = get_global_id (0) * LANES;
  int top = get_global_id (1) * GPU_SOBEL_ITEM_ROWS - RADIUS;
  Walk walk = { { 0 }, { 0 } };

  if (x < from.width && top + RADIUS < from.height) {
    for (int step = 0; step < GPU_SOBEL_ITEM_ROWS + 2 * RADIUS; step++) {
      int y = top + step;

      walk_down (&walk, &sink, step, x, y,
          sample_with_border (luma, from, x - LANES, y, border),
          sample_with_border (luma, from, x, y, border),
          sample_with_border (luma, from, x + LANES, y, border));
    }
  }
  close_sink (&sink, tallies);
}
