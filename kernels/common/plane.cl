/* Copies and fills whole planes. Their views are in bytes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"

#define BYTES ((GpuPacking){ 1, 8, false, false })

kernel void
copy_plane (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view)
{
  Surface from = open_surface (source, source_view, BYTES);
  Surface to = open_surface (target, target_view, BYTES);
  Range rows = my_rows (to.height), columns = my_columns (to.width, 16);

  for (int y = rows.first; y < rows.end; y++) {
    global const uchar *in = cell_address (from, 0, y);
    global uchar *out = cell_address (to, 0, y);
    int x = columns.first;

    for (; x + 16 <= columns.end; x += 16) {
      uchar16 bytes = READ_BYTES (16, in + x);

      WRITE_BYTES (16, out + x, bytes);
    }
#pragma unroll 1
    for (; x < columns.end; x++)
      out[x] = in[x];
  }
}

kernel void
fill_plane (global uchar *target, GpuView target_view, uint pattern)
{
  Surface to = open_surface (target, target_view, BYTES);
  Range rows = my_rows (to.height), columns = my_columns (to.width, 16);

  for (int y = rows.first; y < rows.end; y++) {
    global uchar *out = cell_address (to, 0, y);
    int x = columns.first;

    for (; x + 16 <= columns.end; x += 16)
      WRITE_BYTES (16, out + x, as_uchar16 ((uint4) pattern));
#pragma unroll 1
    for (; x < columns.end; x++)
      out[x] = pattern >> 8 * (x % 4);
  }
}
