/* Reads and writes the samples of any format, where they lie.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Three verbs say how far a vector may reach. To read, all of it is inside the
 * picture. To load or store, it may run past the end of its row. To fetch, it
 * may lie anywhere, and a border says what is outside. */

#include "border.cl"
#include "cells.cl"
#include "colours.cl"

/* One component of a frame or field, or the values of a matrix. */
typedef struct {
  global uchar *first_row;
  int stride;
  int width;
  int height;
  int shift[3];
  GpuPacking packing;
  int is_trusted; /* see trust () */
  int unused; /* Rusticl folds no constants in a struct with padding. */
} Surface;

INLINE Surface
open_surface (global const uchar *memory, GpuView view, GpuPacking packing)
{
  size_t offset = (size_t) view.offset.high << 16 << 16 | view.offset.low;
  Surface surface;

  surface.first_row = (global uchar *) memory + offset;
  surface.stride = view.stride;
  surface.width = view.width;
  surface.height = view.height;
#pragma unroll
  for (int i = 0; i < 3; i++)
    surface.shift[i] = view.shift[i];
  surface.packing = packing;
  surface.is_trusted = surface.unused = false;
  return surface;
}

INLINE global uchar *
cell_address (Surface surface, int x, int y)
{
  return surface.first_row + (ptrdiff_t) y * surface.stride +
      (ptrdiff_t) x * surface.packing.pitch;
}

/* Whether every vector that starts at a multiple of LANES can be moved as
 * quickly as the device allows. A CPU does not care. */
INLINE bool
is_aligned (Surface surface)
{
  int pitch = PACKING_OF (surface).pitch;
  int unit = pitch == 3 ? 4 : LESSER (LANES * pitch, 16);

  return TILED ? ((size_t) surface.first_row | surface.stride) % unit == 0
               : true;
}

/* The same surface without its tests, for such vectors if they lie wholly
 * inside it and it is aligned. */
INLINE Surface
trust (Surface surface)
{
  surface.is_trusted = true;
  return surface;
}

INLINE bool
holds_vector (Surface surface, int x)
{
  return surface.is_trusted || x + LANES <= surface.width;
}

INLINE Cells
find_cells (Surface surface, int x, int y)
{
  return (Cells){ cell_address (surface, x, y), surface.packing.pitch,
    surface.is_trusted };
}

/* Of a cell wider than 4 bytes, these functions give the 4 with the value. */
INLINE uint
fetch_cell (Surface surface, int x, int y, int border)
{
  int pitch = PACKING_OF (surface).pitch;
  int column = border_index (x, surface.width, border);
  int row = border_index (y, surface.height, border);

  if (column < 0 || row < 0)
    return 0;
  if (pitch == 4)
    return read_words ((Cells){ cell_address (surface, column, row) }, 0, 4).x;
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
  if (x < 0 || x + LANES > surface.width || PACKING_OF (surface).pitch > 4)
    return gather_cells (surface, x, row, border);
  return read_any (find_cells (surface, x, row));
}

/* Columns past the row's end repeat its last. */
INLINE uint_n
load_cells (Surface surface, int x, int y)
{
  if (!holds_vector (surface, x) || PACKING_OF (surface).pitch > 4)
    return gather_cells (surface, x, y, GPU_BORDER_CLAMP);
  return read_any (find_cells (surface, x, y));
}

/* Leaves out the lanes past the row's end. */
INLINE void
store_cells (Surface surface, int x, int y, uint_n cells)
{
  if (holds_vector (surface, x)) {
    write_any (find_cells (surface, x, y), cells);
    return;
  }
#pragma unroll 1
  for (; x < surface.width; x++, cells = append_lane (cells, 0))
    write_cell (
        cell_address (surface, x, y), PACKING_OF (surface).pitch, cells.s0);
}

INLINE uint
sample_max (Surface surface)
{
  return (1u << PACKING_OF (surface).depth) - 1;
}

INLINE ushort_n
swap_if_big_endian (Surface surface, ushort_n words)
{
  return PACKING_OF (surface).big_endian ? words << 8 | words >> 8 : words;
}

INLINE uint_n
to_host_order (Surface surface, uint_n words)
{
  if (!PACKING_OF (surface).big_endian)
    return words;
  return words << 24 | (words & 0xff00) << 8 | (words >> 8 & 0xff00) |
      words >> 24;
}

INLINE ushort_n
narrow_to_samples (Surface surface, ushort_n cells)
{
  cells = swap_if_big_endian (surface, cells);
  if (PACKING_OF (surface).depth == 8 * PACKING_OF (surface).pitch)
    return cells;
  return cells >> (ushort) surface.shift[0] & (ushort) sample_max (surface);
}

INLINE ushort_n
cells_to_samples (Surface surface, uint_n cells)
{
  if (PACKING_OF (surface).pitch <= 2)
    return narrow_to_samples (surface, CONVERT (ushort, cells));

  cells = to_host_order (surface, cells);
  if (PACKING_OF (surface).rgb)
    return luma_of_cells (cells, surface.shift, PACKING_OF (surface).depth);
  return CONVERT (ushort, cells >> surface.shift[0] & sample_max (surface));
}

INLINE uint_n
samples_to_cells (Surface surface, ushort_n samples)
{
  if (PACKING_OF (surface).pitch > 2)
    return CONVERT (uint, samples) << surface.shift[0];
  if (PACKING_OF (surface).depth < 8 * PACKING_OF (surface).pitch)
    samples <<= (ushort) surface.shift[0];
  return CONVERT (uint, swap_if_big_endian (surface, samples));
}

INLINE ushort_n
read_samples (Surface surface, int x, int y)
{
  Cells cells = find_cells (surface, x, y);

  if (PITCH_OF (cells) <= 2)
    return narrow_to_samples (surface, read_narrow (cells));
  return cells_to_samples (surface, read_any (cells));
}

INLINE ushort_n
load_samples (Surface surface, int x, int y)
{
  if (holds_vector (surface, x))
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

/* Whether a cell holds more than one sample. */
INLINE bool
shares_cells (Surface surface)
{
  return PACKING_OF (surface).pitch > divide_up (PACKING_OF (surface).depth, 8);
}

INLINE ushort_n
round_to_samples (Surface surface, float_n values)
{
  float_n highest = sample_max (surface);

  values = GREATER (values + 0.5f, (float_n) 0);
  return CONVERT (ushort, CONVERT (int, LESSER (values, highest)));
}

/* Keeps the cells' other components. */
INLINE uint_n
put_rounded (Surface surface, uint_n cells, float_n values)
{
  int bytes = divide_up (PACKING_OF (surface).depth, 8);
  uint own_bits = ((1u << 8 * bytes) - 1) << (surface.shift[0] & ~7);
  uint_n own = samples_to_cells (surface, round_to_samples (surface, values));

  return shares_cells (surface) ? own | (cells & ~own_bits) : own;
}

INLINE void
store_rounded (Surface surface, int x, int y, float_n values)
{
  uint_n cells = shares_cells (surface) ? load_cells (surface, x, y) : 0;

  store_cells (surface, x, y, put_rounded (surface, cells, values));
}
