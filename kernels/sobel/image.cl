/* Reads luma through an image object, for the image variant.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE |
    CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

/* A texel holds four samples of a row. */
kernel void
store_luma (global const uchar *source, GpuView view, write_only image2d_t luma)
{
  Surface from = open_surface (source, view, IN);
  int x = 4 * get_global_id (0), y = get_global_id (1);
  uint4 texel = 0;

  if (x >= from.width || y >= from.height)
    return;
#pragma unroll 1
  for (int i = 0; i < 4; i++)
    texel = (uint4) (texel.y, texel.z, texel.w,
        fetch_sample (from, x + i, y, GPU_BORDER_CLAMP));
  write_imageui (luma, (int2) (x / 4, y), texel);
}

INLINE uint
read_luma (read_only image2d_t luma, int x, int y)
{
  return choose_lane (read_imageui (luma, nearest, (int2) (x / 4, y)), x % 4);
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
    int source = border_index (y + RADIUS, from.height, border);
    TileRow row = { { 0 } };

#pragma unroll 1
    for (int i = -RADIUS; i < LANES + RADIUS; i++) {
      int x = border_index (tile.x + i, from.width, border);

      append_sample (
          &row, x < 0 || source < 0 ? 0 : read_luma (luma, x, source));
    }
    take_row (&recent, row,
        gather_cells (from, tile.x, y + RADIUS, GPU_BORDER_CLAMP));
    if (y >= tile.rows.first)
      finish_row (&recent, filter, (Spot){ tile.x, 0, y });
  }
}
