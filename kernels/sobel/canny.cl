/* Canny, from the map of strengths on: thinning, hysteresis, the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "flood.cl"
#include "runs.cl"
#include "thinning.cl"

INLINE void
paint_vector (Surface from, Surface to, GpuShading shading,
    global const uint *edges, int x, int y)
{
  uint word = edges[y * count_words (to.width) + (uint) x / WORD];

  store_grey (from, to, x, y,
      on_or_off (bits_to_mask (word >> (uint) x % WORD), shading));
}

kernel void
paint_edges (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global uint *bitmaps)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_view_rows (to.height), columns = my_columns (to.width, LANES);
  global const uint *edges =
      bitmap (bitmaps, GPU_CANNY_EDGES, to.width, to.height);

#if TILED
  /* Most work-items need no test in their loop. */
  if (is_aligned (from) && is_aligned (to) &&
      columns.end - columns.first == LANES &&
      rows.end - rows.first == GPU_VIEW_ITEM_ROWS) {
#pragma unroll
    for (int i = 0; i < GPU_VIEW_ITEM_ROWS; i++)
      paint_vector (trust (from), trust (to), shading, edges, columns.first,
          rows.first + i);
    return;
  }
#endif
  for (int y = rows.first; y < rows.end; y++)
    for (int x = columns.first; x < columns.end; x += LANES)
      paint_vector (from, to, shading, edges, x, y);
}
