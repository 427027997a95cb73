/* Reads luma through an image object, for the image variant.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void
store_luma (global const uchar *source, GpuView view, write_only image2d_t luma)
{
  Surface from = open_surface (source, view, IN);
  int x = get_global_id (0), y = get_global_id (1);

  if (x < from.width && y < from.height)
    write_imageui (luma, (int2) (x, y),
        (uint4) fetch_sample (from, x, y, GPU_BORDER_CLAMP));
}

/* run_stencil (), with the samples from luma. No sampler mirrors without
 * repeating the edge, and a field is shorter than the image, so the border is
 * in the coordinates. */
INLINE void
run_stencil_on_image (
    Filter *filter, Surface from, int border, read_only image2d_t luma)
{
  Tile tile = my_tile (from);
  Recent recent = { .cells = { (uint_n) 0 } };

  for (int y = tile.rows.first - 2 * RADIUS; y < tile.rows.end; y++) {
    int2 at = (int2) (0, border_index (y + RADIUS, from.height, border));
    TileRow row = { { 0 } };

#pragma unroll 1
    for (int i = -RADIUS; i < LANES + RADIUS; i++) {
      at.x = border_index (tile.x + i, from.width, border);
      append_sample (
          &row, at.x < 0 || at.y < 0 ? 0 : read_imageui (luma, nearest, at).x);
    }
    take_row (&recent, row,
        gather_cells (from, tile.x, y + RADIUS, GPU_BORDER_CLAMP));
    if (y >= tile.rows.first)
      finish_row (&recent, filter, (Spot){ tile.x, 0, y });
  }
}
