/* Reads and writes the samples of any format, in place and at any alignment.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* Build options fix these, so the branches on them cost nothing. */
typedef struct {
  int pitch; /* bytes in a cell */
  int depth;
  bool big_endian;
  bool rgb; /* the view is the luma of R, G and B */
} Packing;

#define IN ((Packing){ IN_PITCH, IN_DEPTH, IN_BIG_ENDIAN, IN_RGB })
#define OUT ((Packing){ OUT_PITCH, OUT_DEPTH, OUT_BIG_ENDIAN, OUT_RGB })

#define ROW(buffer, view, y) \
  ((buffer) + (view).offset + (long) (y) * (view).stride)

#if TILED
/* A GPU moves a vector in one instruction only if it is aligned. */
#define DEFINE_ACCESS(n) \
  INLINE uchar##n read##n (global const uchar *p) \
  { \
    return (size_t) p % n ? vload##n (0, p) : *(global const uchar##n *) p; \
  } \
  INLINE void write##n (global uchar *p, uchar##n bytes) \
  { \
    if ((size_t) p % n) \
      vstore##n (bytes, 0, p); \
    else \
      *(global uchar##n *) p = bytes; \
  }
#else
#define DEFINE_ACCESS(n) \
  UNALIGNED (uchar##n, unaligned_uchar##n); \
  INLINE uchar##n read##n (global const uchar *p) \
  { \
    return *(global const unaligned_uchar##n *) p; \
  } \
  INLINE void write##n (global uchar *p, uchar##n bytes) \
  { \
    *(global unaligned_uchar##n *) p = bytes; \
  }
#endif

DEFINE_ACCESS (4)
DEFINE_ACCESS (8)
DEFINE_ACCESS (16)

INLINE uint
read_cell (global const uchar *p, int pitch)
{
  uint cell = 0;

#pragma unroll
  for (int i = 0; i < pitch; i++)
    cell |= (uint) p[i] << 8 * i;
  return cell;
}

INLINE void
write_cell (global uchar *p, int pitch, uint cell)
{
#pragma unroll
  for (int i = 0; i < pitch; i++)
    p[i] = cell >> 8 * i;
}

/* Four cells of 3 or 4 bytes. */
INLINE uint4
read_quad (global const uchar *p, int pitch)
{
  if (pitch == 4)
    return as_uint4 (read16 (p));

  uint4 words = (uint4) (as_uint (read4 (p)), as_uint (read4 (p + 4)), 0,
      as_uint (read4 (p + 8)));
  return as_uint4 (as_uchar16 (words).s0128345867c8def8);
}

INLINE void
write_quad (global uchar *p, int pitch, uint4 cells)
{
  uchar16 bytes = as_uchar16 (cells);

  if (pitch == 4) {
    write16 (p, bytes);
  } else {
    write8 (p, bytes.s01245689);
    write4 (p + 8, bytes.sacde);
  }
}

/* LANES cells: narrow ones of 1 or 2 bytes, wide ones of 3 or 4. Keeping the
 * narrow ones in 16 bits halves the arithmetic. */
INLINE ushort_n
read_narrow (global const uchar *p, int pitch)
{
  if (pitch == 1)
    return CONVERT (ushort, VECTOR (read) (p));

  PARTS (ushort) cells;
#if LANES == 16
  cells.side[0] = as_ushort8 (read16 (p));
  cells.side[1] = as_ushort8 (read16 (p + 16));
#else
  cells.all = as_ushort4 (read8 (p));
#endif
  return cells.all;
}

INLINE uint_n
read_wide (global const uchar *p, int pitch)
{
  PARTS (uint) cells;

#pragma unroll
  for (int i = 0; i < LANES / 4; i++)
    cells.quad[i] = read_quad (p + 4 * i * pitch, pitch);
  return cells.all;
}

INLINE void
write_cells (global uchar *p, int pitch, uint_n cells)
{
  PARTS (ushort) narrow = { CONVERT (ushort, cells) };
  PARTS (uint) wide = { cells };

  if (pitch == 1) {
    VECTOR (write) (p, CONVERT (uchar, cells));
  } else if (pitch == 2) {
#if LANES == 16
    write16 (p, as_uchar16 (narrow.side[0]));
    write16 (p + 16, as_uchar16 (narrow.side[1]));
#else
    write8 (p, as_uchar8 (narrow.all));
#endif
  } else {
#pragma unroll
    for (int i = 0; i < LANES / 4; i++)
      write_quad (p + 4 * i * pitch, pitch, wide.quad[i]);
  }
}

/* The cells from column x on, one by one. The row's last stands in for those
 * past its end, which are never read. */
INLINE uint_n
gather_cells (global const uchar *row, int pitch, int bytes, int x, int width)
{
  PARTS (uint) cells;

#pragma unroll 1
  for (int i = 0; i < LANES; i++)
    cells.lane[i] = read_cell (row + LESSER (x + i, width - 1) * pitch, bytes);
  return cells.all;
}

INLINE uint_n
load_cells (global const uchar *row, int pitch, int x, int width)
{
  if (x + LANES > width)
    return gather_cells (row, pitch, pitch, x, width);
  if (pitch <= 2)
    return CONVERT (uint, read_narrow (row + x * pitch, pitch));
  return read_wide (row + x * pitch, pitch);
}

/* Leaves out the lanes past the row's end. */
INLINE void
store_cells (global uchar *row, int pitch, int x, int width, uint_n all)
{
  if (x + LANES <= width) {
    write_cells (row + x * pitch, pitch, all);
    return;
  }

  PARTS (uint) cells = { all };
#pragma unroll 1
  for (int i = 0; x + i < width; i++)
    write_cell (row + (x + i) * pitch, pitch, cells.lane[i]);
}

INLINE uint
sample_max (Packing packing)
{
  return (1u << packing.depth) - 1;
}

INLINE ushort_n
swap_if_big_endian (ushort_n samples, Packing packing)
{
  return packing.big_endian ? samples << 8 | samples >> 8 : samples;
}

INLINE ushort_n
narrow_to_samples (ushort_n cells, Packing packing, GpuView view)
{
  if (packing.depth == 8 * packing.pitch)
    return swap_if_big_endian (cells, packing);
  return cells >> (ushort) view.shift[0] & (ushort) sample_max (packing);
}

INLINE ushort_n
cells_to_samples (uint_n cells, Packing packing, GpuView view)
{
  if (packing.pitch <= 2)
    return narrow_to_samples (CONVERT (ushort, cells), packing, view);

  uint_n first = cells >> view.shift[0] & sample_max (packing);
  if (!packing.rgb)
    return CONVERT (ushort, first);

  /* Luma in thousandths is exact. 1000 = 8 x 125 divides it in 16 bits. */
  uint_n luma = 299 * first + 587 * (cells >> view.shift[1] & 255) +
      114 * (cells >> view.shift[2] & 255) + 500;
  return CONVERT (ushort, luma >> 3) / (ushort) 125;
}

/* For columns that are all inside the row. */
INLINE ushort_n
read_samples (global const uchar *row, Packing packing, GpuView view, int x)
{
  global const uchar *p = row + x * packing.pitch;

  if (packing.pitch <= 2)
    return narrow_to_samples (read_narrow (p, packing.pitch), packing, view);
  return cells_to_samples (read_wide (p, packing.pitch), packing, view);
}

/* Columns past the row's end repeat its last. */
INLINE ushort_n
load_samples (global const uchar *row, Packing packing, GpuView view, int x)
{
  if (x + LANES <= view.width)
    return read_samples (row, packing, view, x);
  return cells_to_samples (
      gather_cells (row, packing.pitch, packing.pitch, x, view.width), packing,
      view);
}

INLINE ushort
load_sample (global const uchar *row, Packing packing, GpuView view, int x)
{
  uint cell = read_cell (row + x * packing.pitch, packing.pitch);

  return cells_to_samples ((uint_n) cell, packing, view).s0;
}

INLINE uint_n
samples_to_cells (ushort_n samples, Packing packing, GpuView view)
{
  if (packing.depth == 8 * packing.pitch)
    return CONVERT (uint, swap_if_big_endian (samples, packing));
  if (packing.pitch == 2)
    return CONVERT (uint, samples << (ushort) view.shift[0]);
  return CONVERT (uint, samples) << view.shift[0];
}

/* Rounds to the nearest sample, and keeps the cells' other components. */
INLINE void
store_rounded (
    global uchar *row, Packing packing, GpuView view, int x, float_n values)
{
  float_n highest = sample_max (packing);

  values = GREATER (values + 0.5f, (float_n) 0);
  values = LESSER (values, highest);

  uint_n cells =
      samples_to_cells (CONVERT (ushort, CONVERT (int, values)), packing, view);
  int bytes = divide_up (packing.depth, 8);
  if (packing.pitch > bytes)
    cells |= load_cells (row, packing.pitch, x, view.width) &
        ~(((1u << 8 * bytes) - 1) << (view.shift[0] & ~7));
  store_cells (row, packing.pitch, x, view.width, cells);
}
