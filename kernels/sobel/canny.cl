/* Canny, from the map of strengths on: thinning, hysteresis, the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "flood.cl"
#include "runs.cl"
#include "thinning.cl"

kernel void
paint_edges (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global uint *bitmaps)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_view_rows (to.height), columns = my_columns (to.width, LANES);

  for (int y = rows.first; y < rows.end; y++) {
    global const uint *edges =
        bitmap (bitmaps, GPU_CANNY_EDGES, to.width, to.height) +
        y * count_words (to.width);

    for (int x = columns.first; x < columns.end; x += LANES) {
      ushort bits = edges[(uint) x / WORD] >> (uint) x % WORD;

      store_grey (from, to, x, y, on_or_off (bits_to_mask (bits), shading));
    }
  }
}
