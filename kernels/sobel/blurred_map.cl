/* Canny's map of blurred luma on a CPU, with each row still in the cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "blurring.cl"
#include "planes.cl"

INLINE void
map_gradient (
    const Filter *filter, GpuWindow shape, global strength *map, int y)
{
  GpuBlurred planes = { { filter->plane } };
  MaskRows mask = find_mask_rows (filter->planes, &planes, shape.border, y);
  global strength *row = map_row (map, shape.width, y);

  for (ptrdiff_t x = 0; x < shape.width; x += LANES) {
    Gradient g = apply_mask (mask.rows[0], x);

    prefetch_line (row + map_stride (shape.width) + x);
    store_in_row (row, x, g.x, g.y);
  }
  pad_map_row (row, 0, shape.width, shape.width);
}

kernel void
map_blurred (GpuWindow shape, global float *work, global const uchar *source,
    GpuView view, GpuBlurWeights weights, global float *rings,
    global strength *map)
{
  global float *own =
      rings + get_global_id (1) * (GPU_BLURRED_RING_ROWS + 2) * shape.stride;
  GpuBlurredPlane ring = { 2 * shape.stride + GPU_FLOAT_MARGIN, shape.stride,
    shape.height, GPU_BLURRED_RING_ROWS - 1, 0, 0 };
  Filter filter = open_filter (
      open_surface (source, view, IN), shape.border, own, own, ring);
  Window window = open_window (shape, work);
  Range strip = my_strip (shape.height);
  Range blurred = { GREATER (strip.first - RADIUS, 0),
    LESSER (strip.end + RADIUS, shape.height) };
  int next = strip.first;

  *(global GpuBlurWeights *) own = weights;
  for (int x = 0; x < shape.stride; x += LANES)
    *(global float_n *) (own + shape.stride + x) = 0;

  for (int y = blurred.first - shape.radius; next < strip.end; y++) {
    advance_window (&filter, &window, y, blurred.first);
    while (next < strip.end &&
        LESSER (next + RADIUS, blurred.end - 1) <= y - shape.radius)
      map_gradient (&filter, shape, map, next++);
  }
}
