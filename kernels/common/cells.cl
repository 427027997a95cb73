/* Reads and writes cells of 1 to 4 bytes, at any alignment.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "packing.cl"

/* LANES cells in a row. is_aligned is a constant, and promises that their
 * address is a multiple of as much as one instruction moves of them. */
typedef struct {
  global uchar *first;
  int pitch;
  int is_aligned;
} Cells;

/* A GPU moves several bytes in one instruction only if it knows them to be
 * aligned. A CPU does not care. */
#if TILED
#define WORDS_AT(type, address) (*(global type *) (address))
#else
#define WORDS_AT(type, address) UNALIGNED (global, type, address)
#endif

INLINE bool
can_move (Cells cells, int at, int size)
{
  return TILED ? cells.is_aligned || (size_t) (cells.first + at) % size == 0
               : true;
}

/* size is 4, 8 or 16 bytes. */
INLINE uint4
read_words (Cells cells, int at, int size)
{
  global uchar *p = cells.first + at;
  uint4 words = 0;

  if (!can_move (cells, at, size)) {
#pragma unroll 1
    for (int i = size - 1; i >= 0; i--)
      words = words << 8 |
          (uint4) (p[i], words.x >> 24, words.y >> 24, words.z >> 24);
    return words;
  }
  if (size == 16)
    return WORDS_AT (uint4, p);
  if (size == 4)
    return WORDS_AT (uint, p);

  uint2 two = WORDS_AT (uint2, p);

  return (uint4) (two.x, two.y, 0, 0);
}

INLINE void
write_words (Cells cells, int at, int size, uint4 words)
{
  global uchar *p = cells.first + at;

  if (!can_move (cells, at, size)) {
#pragma unroll 1
    for (int i = 0; i < size; i++) {
      p[i] = words.x;
      words = words >> 8 | (uint4) (words.y, words.z, words.w, 0) << 24;
    }
  } else if (size == 16) {
    WORDS_AT (uint4, p) = words;
  } else if (size == 8) {
    WORDS_AT (uint2, p) = (uint2) (words.x, words.y);
  } else {
    WORDS_AT (uint, p) = words.x;
  }
}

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

/* The i-th four of cells of 3 or 4 bytes. */
INLINE uint4
read_quad (Cells cells, int i)
{
  if (PITCH_OF (cells) == 4)
    return read_words (cells, 16 * i, 16);
#if TILED || LANES == 4
  uint a = read_words (cells, 12 * i, 4).x;
  uint b = read_words (cells, 12 * i + 4, 4).x;
  uint c = read_words (cells, 12 * i + 8, 4).x;

  return (uint4) (a, a >> 24 | b << 8, b >> 16 | c << 16, c >> 8);
#else
  /* The four bytes too many are those of another quad. */
  int skipped = i == 0 ? 0 : 4;
  uchar16 read = as_uchar16 (read_words (cells, 12 * i - skipped, 16));
  uchar bytes[16], spread[16];

  SPLIT_16 (bytes, 0, read);
#pragma unroll
  for (int k = 0; k < 16; k++)
    spread[k] = bytes[skipped + k / 4 * 3 + LESSER (k % 4, 2)];
  return as_uint4 ((uchar16) (JOIN_16 (spread, 0)));
#endif
}

/* With no array that a GPU would index on its stack. */
INLINE uint
choose_lane (uint4 four, int chosen)
{
  uint odd = -(chosen & 1), high = -(chosen >> 1);

  return bitselect (
      bitselect (four.x, four.y, odd), bitselect (four.z, four.w, odd), high);
}

/* From whole words. */
INLINE uint
read_one_of_four (Cells cells, int chosen)
{
  if (PITCH_OF (cells) == 1)
    return read_words (cells, 0, 4).x >> 8 * chosen & 255;
  /* With more lanes, neighbours' single words would lie too far apart. */
  if (LANES == 4 ? PITCH_OF (cells) == 4 : false)
    return read_words (cells, 4 * chosen, 4).x;

  uint4 two = PITCH_OF (cells) == 2 ? read_words (cells, 0, 8) : (uint4) 0;
  uint4 four = PITCH_OF (cells) == 2
      ? (uint4) (two.x, two.x >> 16, two.y, two.y >> 16)
      : read_quad (cells, 0);

  return choose_lane (four, chosen);
}

INLINE void
write_quad (Cells cells, int i, uint4 values)
{
  if (PITCH_OF (cells) == 4) {
    write_words (cells, 16 * i, 16, values);
    return;
  }

  uint4 words = as_uint4 (as_uchar16 (values).s01245689acdeeeee);

  write_words (cells, 12 * i, TILED ? 4 : 8, words);
  if (TILED)
    write_words (cells, 12 * i + 4, 4, words.y);
  write_words (cells, 12 * i + 8, 4, words.z);
}

/* Cells of 1 or 2 bytes. Keeping them in 16 bits halves the arithmetic. */
INLINE ushort_n
read_narrow (Cells cells)
{
#if LANES == 16
  return PITCH_OF (cells) == 1
      ? convert_ushort16 (UNALIGNED (global const, uchar16, cells.first))
      : UNALIGNED (global const, ushort16, cells.first);
#elif LANES == 8
  uint4 words = read_words (cells, 0, LANES * PITCH_OF (cells));

  return PITCH_OF (cells) == 1
      ? convert_ushort8 (as_uchar8 ((uint2) (words.x, words.y)))
      : as_ushort8 (words);
#else
  uint4 words = read_words (cells, 0, LANES * PITCH_OF (cells));

  /* With as_ushort4 (), LLVM may load each lane by itself. */
  return PITCH_OF (cells) == 1
      ? convert_ushort4 (as_uchar4 (words.x))
      : (ushort4) (words.x, words.x >> 16, words.y, words.y >> 16);
#endif
}

INLINE void
write_narrow (Cells cells, ushort_n all)
{
#if LANES == 16
  if (PITCH_OF (cells) == 1)
    UNALIGNED (global, uchar16, cells.first) = convert_uchar16 (all);
  else
    UNALIGNED (global, ushort16, cells.first) = all;
#elif LANES == 8
  uint2 bytes = as_uint2 (convert_uchar8 (all));
  uint4 words =
      PITCH_OF (cells) == 1 ? (uint4) (bytes.x, bytes.y, 0, 0) : as_uint4 (all);

  write_words (cells, 0, LANES * PITCH_OF (cells), words);
#else
  uint2 pairs = as_uint2 (all);
  uint4 words = PITCH_OF (cells) == 1 ? (uint4) as_uint (convert_uchar4 (all))
                                      : (uint4) (pairs.x, pairs.y, 0, 0);

  write_words (cells, 0, LANES * PITCH_OF (cells), words);
#endif
}

INLINE uint_n
read_any (Cells cells)
{
  uint lanes[LANES];

  if (PITCH_OF (cells) <= 2)
    return CONVERT (uint, read_narrow (cells));
#if !TILED
  if (PITCH_OF (cells) == 4)
    return UNALIGNED (global const, uint_n, cells.first);
#endif
#pragma unroll
  for (int i = 0; i < LANES; i += 4) {
    uint4 quad = read_quad (cells, i / 4);

    lanes[i] = quad.x;
    lanes[i + 1] = quad.y;
    lanes[i + 2] = quad.z;
    lanes[i + 3] = quad.w;
  }
  return (uint_n) (JOIN (lanes, 0));
}

INLINE void
write_any (Cells cells, uint_n all)
{
  uint lanes[LANES];

  SPLIT (lanes, 0, all);
  if (PITCH_OF (cells) <= 2) {
    write_narrow (cells, CONVERT (ushort, all));
    return;
  }
#if !TILED
  if (PITCH_OF (cells) == 4) {
    UNALIGNED (global, uint_n, cells.first) = all;
    return;
  }
#endif
#pragma unroll
  for (int i = 0; i < LANES; i += 4)
    write_quad (cells, i / 4, (uint4) (JOIN_4 (lanes, i)));
}

INLINE uint_n
read_cells (global const uchar *p, int pitch)
{
  return read_any ((Cells){ (global uchar *) p, pitch, false });
}

/* Drops the first lane, and appends one. Loops over lanes use this, because an
 * array with a variable index would leave a GPU's registers. */
INLINE uint_n
append_lane (uint_n all, uint last)
{
  uint lanes[LANES + 1];

  SPLIT (lanes, 0, all);
  lanes[LANES] = last;
  return (uint_n) (JOIN (lanes, 1));
}

INLINE uint_n
prepend_lane (uint first, uint_n all)
{
  uint lanes[LANES + 1];

  lanes[0] = first;
  SPLIT (lanes, 1, all);
  return (uint_n) (JOIN (lanes, 0));
}
