/* Reads and writes cells of 1 to 4 bytes, at any alignment.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* A GPU moves a vector in one instruction only if it knows it to be aligned. */
#if TILED
#define READ_BYTES(n, p) \
  ((size_t) (p) % n ? vload##n (0, p) : *(global const uchar##n *) (p))
#define WRITE_BYTES(n, p, bytes) \
  ((size_t) (p) % n ? vstore##n (bytes, 0, p) \
                    : (void) (*(global uchar##n *) (p) = (bytes)))
#else
#define READ_BYTES(n, p) UNALIGNED (global const, uchar##n, p)
#define WRITE_BYTES(n, p, bytes) (UNALIGNED (global, uchar##n, p) = (bytes))
#endif

INLINE uint
read_cell (global const uchar *p, int pitch)
{
  uint cell = 0;

#pragma unroll
  for (int i = 0; i < 4; i++)
    if (i < pitch)
      cell |= (uint) p[i] << 8 * i;
  return cell;
}

INLINE void
write_cell (global uchar *p, int pitch, uint cell)
{
#pragma unroll
  for (int i = 0; i < 4; i++)
    if (i < pitch)
      p[i] = cell >> 8 * i;
}

/* Four cells of 3 or 4 bytes. */
INLINE uint4
read_quad (global const uchar *p, int pitch)
{
  if (pitch == 4)
    return as_uint4 (READ_BYTES (16, p));

  uint4 words = (uint4) (as_uint (READ_BYTES (4, p)),
      as_uint (READ_BYTES (4, p + 4)), 0, as_uint (READ_BYTES (4, p + 8)));
  return as_uint4 (as_uchar16 (words).s0128345867c8def8);
}

INLINE void
write_quad (global uchar *p, int pitch, uint4 cells)
{
  uchar16 bytes = as_uchar16 (cells);

  if (pitch == 4) {
    WRITE_BYTES (16, p, bytes);
  } else {
    WRITE_BYTES (8, p, bytes.s01245689);
    WRITE_BYTES (4, p + 8, bytes.sacde);
  }
}

/* LANES cells of 1 or 2 bytes. Keeping them in 16 bits halves the arithmetic.
 */
INLINE ushort_n
read_narrow (global const uchar *p, int pitch)
{
#if LANES == 16
  PARTS (ushort) cells;

  if (pitch == 1)
    return convert_ushort16 (READ_BYTES (16, p));
  cells.side[0] = as_ushort8 (READ_BYTES (16, p));
  cells.side[1] = as_ushort8 (READ_BYTES (16, p + 16));
  return cells.all;
#else
  if (pitch == 1)
    return convert_ushort4 (READ_BYTES (4, p));
  return as_ushort4 (READ_BYTES (8, p));
#endif
}

INLINE void
write_narrow (global uchar *p, int pitch, ushort_n all)
{
#if LANES == 16
  PARTS (ushort) cells = { all };

  if (pitch == 1) {
    WRITE_BYTES (16, p, convert_uchar16 (all));
  } else {
    WRITE_BYTES (16, p, as_uchar16 (cells.side[0]));
    WRITE_BYTES (16, p + 16, as_uchar16 (cells.side[1]));
  }
#else
  if (pitch == 1)
    WRITE_BYTES (4, p, convert_uchar4 (all));
  else
    WRITE_BYTES (8, p, as_uchar8 (all));
#endif
}

/* LANES cells of any size. */
INLINE uint_n
read_cells (global const uchar *p, int pitch)
{
  PARTS (uint) cells;

  if (pitch <= 2)
    return CONVERT (uint, read_narrow (p, pitch));
#pragma unroll
  for (int i = 0; i < LANES / 4; i++)
    cells.quad[i] = read_quad (p + 4 * i * pitch, pitch);
  return cells.all;
}

INLINE void
write_cells (global uchar *p, int pitch, uint_n all)
{
  PARTS (uint) cells = { all };

  if (pitch <= 2) {
    write_narrow (p, pitch, CONVERT (ushort, all));
    return;
  }
#pragma unroll
  for (int i = 0; i < LANES / 4; i++)
    write_quad (p + 4 * i * pitch, pitch, cells.quad[i]);
}

/* Drops the first lane, and appends one. Loops over lanes use this, because an
 * array with a variable index would leave a GPU's registers. */
INLINE uint_n
append_lane (uint_n all, uint last)
{
  PARTS (uint) before = { all }, after;

#pragma unroll
  for (int i = 0; i < LANES - 1; i++)
    after.lane[i] = before.lane[i + 1];
  after.lane[LANES - 1] = last;
  return after.all;
}
