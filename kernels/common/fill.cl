/* Fills planes with a pattern, in a launch of any grid.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"

INLINE void
fill_plane (Surface to, uint pattern)
{
  int first = 16 * get_global_id (0);
  int step = TILED ? 16 * get_global_size (0) : 16;
  Range rows = my_strip (to.height);

  for (int y = rows.first; y < rows.end; y++) {
    Cells row = find_cells (to, 0, y);
    int x = first;

    for (; x + 16 <= to.width; x += step)
      write_words (row, x, 16, pattern);
#pragma unroll 1
    for (; x < to.width; x++)
      row.first[x] = pattern >> 8 * (x % 4);
  }
}

INLINE void
fill_my_share (global uchar *memory, GpuFill fill)
{
  /* Finding a share takes divisions. */
  if (fill.planes[0].height + fill.planes[1].height == 0)
    return;
  fill_plane (open_surface (memory, fill.planes[0], BYTES), fill.pattern);
  fill_plane (open_surface (memory, fill.planes[1], BYTES), fill.pattern);
}
