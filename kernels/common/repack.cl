/* Moves samples between one plane of any format and planes of their own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"

/* All of the layout is in the arguments, so one build serves every format. Each
 * field is a plain loop over a row, which stays in the cache for the next. */

#define BYTES ((GpuPacking){ 1, 8, false, false })

INLINE uint
swap_bytes (uint word, GpuBlockLayout layout)
{
  return layout.big_endian ? (word >> 8 | word << 8) & 0xffff : word;
}

INLINE global uchar *
planar_row (global const uchar *planar, GpuField field, int y)
{
  return (global uchar *) planar + field.planar_offset +
      (size_t) y * field.planar_stride;
}

kernel void
unpack (global const uchar *packed, GpuView view, global uchar *planar,
    GpuBlockLayout layout)
{
  Surface from = open_surface (packed, view, BYTES);
  Range rows = my_rows (from.height), blocks = my_columns (layout.n_blocks, 1);

  for (int y = rows.first; y < rows.end; y++) {
    for (int i = 0; i < layout.n_fields; i++) {
      GpuField field = layout.fields[i];
      size_t pitch = layout.block_bytes, step = field.planar_step;
      size_t end = LESSER (blocks.end, field.n_blocks);
      global const uchar *in = cell_address (from, field.byte, y);
      global uchar *out = planar_row (planar, field, y);

      if (layout.word_bytes == 1)
#pragma unroll 4
        for (size_t b = blocks.first; b < end; b++)
          out[b * step] = in[b * pitch];
      else
#pragma unroll 4
        for (size_t b = blocks.first; b < end; b++)
          *(global ushort *) (out + b * step) =
              swap_bytes (
                  UNALIGNED (global const, ushort, in + b * pitch), layout) >>
                  field.shift &
              field.mask;
    }
  }
}

kernel void
pack (global uchar *packed, GpuView view, global const uchar *planar,
    GpuBlockLayout layout)
{
  Surface to = open_surface (packed, view, BYTES);
  Range rows = my_rows (to.height), blocks = my_columns (layout.n_blocks, 1);

  for (int y = rows.first; y < rows.end; y++) {
    global uchar *row = cell_address (to, 0, y);
    int row_end = LESSER (blocks.end * layout.block_bytes, to.width);

    for (int x = blocks.first * layout.block_bytes; x < row_end; x++)
      row[x] = 0;

    for (int i = 0; i < layout.n_fields; i++) {
      GpuField field = layout.fields[i];
      size_t pitch = layout.block_bytes, step = field.planar_step;
      size_t end = LESSER (blocks.end, field.n_blocks);
      global const uchar *in = planar_row (planar, field, y);
      global uchar *out = row + field.byte;

      if (layout.word_bytes == 1)
#pragma unroll 4
        for (size_t b = blocks.first; b < end; b++)
          out[b * pitch] = in[b * step];
      else
#pragma unroll 4
        for (size_t b = blocks.first; b < end; b++)
          UNALIGNED (global, ushort, out + b * pitch) |= swap_bytes (
              *(global const ushort *) (in + b * step) << field.shift, layout);
    }
  }
}
