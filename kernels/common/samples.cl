/* Reads and writes the samples of any format, where they lie.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Three verbs say how far a vector may reach. To read, all of it is inside the
 * picture. To load or store, it may run past the end of its row. To fetch, it
 * may lie anywhere, and a border says what is outside. */

#include "border.cl"
#include "cells.cl"

/* Build options fix these, so the branches on them cost nothing. */
#define IN ((GpuPacking){ IN_PITCH, IN_DEPTH, IN_BIG_ENDIAN, IN_RGB })
#define OUT ((GpuPacking){ OUT_PITCH, OUT_DEPTH, OUT_BIG_ENDIAN, OUT_RGB })

/* One component of a frame or field, or the values of a matrix. */
typedef struct {
  global uchar *first_row;
  int stride;
  int width;
  int height;
  int shift[3];
  GpuPacking packing;
} Surface;

INLINE Surface
open_surface (global const uchar *memory, GpuView view, GpuPacking packing)
{
  size_t offset = (size_t) view.offset.high << 16 << 16 | view.offset.low;

  return (Surface){ (global uchar *) memory + offset, view.stride, view.width,
    view.height, { view.shift[0], view.shift[1], view.shift[2] }, packing };
}

/* Rows with no padding, as kernels keep their own intermediate pictures. */
INLINE Surface
open_packed (global const void *memory, int width, int height, int pitch)
{
  return (Surface){ (global uchar *) memory, width * pitch, width, height,
    { 0, 0, 0 }, { pitch, 8 * pitch, false, false } };
}

INLINE global uchar *
cell_address (Surface surface, int x, int y)
{
  return surface.first_row + (ptrdiff_t) y * surface.stride +
      (ptrdiff_t) x * surface.packing.pitch;
}

/* Of a cell wider than 4 bytes, these functions give the 4 with the value. */
INLINE uint
fetch_cell (Surface surface, int x, int y, int border)
{
  int pitch = surface.packing.pitch;
  int column = border_index (x, surface.width, border);
  int row = border_index (y, surface.height, border);

  if (column < 0 || row < 0)
    return 0;
  return read_cell (cell_address (surface, column, row) +
          (pitch > 4 ? surface.shift[0] / 8 : 0),
      pitch);
}

INLINE uint_n
gather_cells (Surface surface, int x, int y, int border)
{
  uint_n cells = 0;

#pragma unroll 1
  for (int i = 0; i < LANES; i++)
    cells = append_lane (cells, fetch_cell (surface, x + i, y, border));
  return cells;
}

INLINE uint_n
fetch_cells (Surface surface, int x, int y, int border)
{
  int row = border_index (y, surface.height, border);

  if (row < 0)
    return 0;
  if (x < 0 || x + LANES > surface.width || surface.packing.pitch > 4)
    return gather_cells (surface, x, row, border);
  return read_cells (cell_address (surface, x, row), surface.packing.pitch);
}

/* Columns past the row's end repeat its last. */
INLINE uint_n
load_cells (Surface surface, int x, int y)
{
  if (x + LANES > surface.width || surface.packing.pitch > 4)
    return gather_cells (surface, x, y, GPU_BORDER_CLAMP);
  return read_cells (cell_address (surface, x, y), surface.packing.pitch);
}

/* Leaves out the lanes past the row's end. */
INLINE void
store_cells (Surface surface, int x, int y, uint_n cells)
{
  if (x + LANES <= surface.width) {
    write_cells (cell_address (surface, x, y), surface.packing.pitch, cells);
    return;
  }
#pragma unroll 1
  for (; x < surface.width; x++, cells = append_lane (cells, 0))
    write_cell (cell_address (surface, x, y), surface.packing.pitch, cells.s0);
}

INLINE uint
sample_max (Surface surface)
{
  return (1u << surface.packing.depth) - 1;
}

INLINE ushort_n
swap_if_big_endian (Surface surface, ushort_n words)
{
  return surface.packing.big_endian ? words << 8 | words >> 8 : words;
}

INLINE ushort_n
narrow_to_samples (Surface surface, ushort_n cells)
{
  if (surface.packing.depth == 8 * surface.packing.pitch)
    return swap_if_big_endian (surface, cells);
  return cells >> (ushort) surface.shift[0] & (ushort) sample_max (surface);
}

INLINE ushort_n
luma_of (uint_n red, uint_n green, uint_n blue, int depth)
{
  uint_n thousandths = 299 * red + 587 * green + 114 * blue + 500;

  /* Dividing by 8 first lets the rest of the division work on 16 bits. */
  if (depth == 8)
    return CONVERT (ushort, thousandths >> 3) / (ushort) 125;
  return CONVERT (ushort, thousandths / 1000);
}

INLINE ushort_n
cells_to_samples (Surface surface, uint_n cells)
{
  if (surface.packing.pitch <= 2)
    return narrow_to_samples (surface, CONVERT (ushort, cells));

  uint_n first = cells >> surface.shift[0] & sample_max (surface);
  if (!surface.packing.rgb)
    return CONVERT (ushort, first);

  return luma_of (first, cells >> surface.shift[1] & 255,
      cells >> surface.shift[2] & 255, 8);
}

INLINE uint_n
samples_to_cells (Surface surface, ushort_n samples)
{
  if (surface.packing.depth == 8 * surface.packing.pitch)
    return CONVERT (uint, swap_if_big_endian (surface, samples));
  if (surface.packing.pitch == 2)
    return CONVERT (uint, samples << (ushort) surface.shift[0]);
  return CONVERT (uint, samples) << surface.shift[0];
}

INLINE ushort_n
read_samples (Surface surface, int x, int y)
{
  global const uchar *p = cell_address (surface, x, y);
  int pitch = surface.packing.pitch;

  if (pitch <= 2)
    return narrow_to_samples (surface, read_narrow (p, pitch));
  return cells_to_samples (surface, read_cells (p, pitch));
}

INLINE ushort_n
load_samples (Surface surface, int x, int y)
{
  if (x + LANES <= surface.width)
    return read_samples (surface, x, y);
  return cells_to_samples (
      surface, gather_cells (surface, x, y, GPU_BORDER_CLAMP));
}

INLINE ushort_n
fetch_samples (Surface surface, int x, int y, int border)
{
  return cells_to_samples (surface, fetch_cells (surface, x, y, border));
}

INLINE ushort
fetch_sample (Surface surface, int x, int y, int border)
{
  return cells_to_samples (surface, (uint_n) fetch_cell (surface, x, y, border))
      .s0;
}

/* Rounds to the nearest sample, and keeps the cells' other components. */
INLINE void
store_rounded (Surface surface, int x, int y, float_n values)
{
  int bytes = divide_up (surface.packing.depth, 8);
  float_n highest = sample_max (surface);

  values = GREATER (values + 0.5f, (float_n) 0);
  values = LESSER (values, highest);

  uint_n cells =
      samples_to_cells (surface, CONVERT (ushort, CONVERT (int, values)));
  if (surface.packing.pitch > bytes)
    cells |= load_cells (surface, x, y) &
        ~(((1u << 8 * bytes) - 1) << (surface.shift[0] & ~7));
  store_cells (surface, x, y, cells);
}
