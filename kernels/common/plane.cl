/* Copies and fills whole planes. Their views are in bytes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fill.cl"

kernel void
copy_plane (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view)
{
  Surface from = open_surface (source, source_view, BYTES);
  Surface to = open_surface (target, target_view, BYTES);
  Range rows = my_rows (to.height), columns = my_columns (to.width, 16);

  for (int y = rows.first; y < rows.end; y++) {
    Cells in = find_cells (from, 0, y), out = find_cells (to, 0, y);
    int x = columns.first;

    for (; x + 16 <= columns.end; x += 16)
      write_words (out, x, 16, read_words (in, x, 16));
#pragma unroll 1
    for (; x < columns.end; x++)
      out.first[x] = in.first[x];
  }
}

kernel void
fill_planes (global uchar *target, GpuFill fill)
{
  fill_my_share (target, fill);
}
