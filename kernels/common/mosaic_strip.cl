/* A mosaic's luma on a CPU, where it must cost little more than reading it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"
#if HAS_AVX2
#include "registers.cl"
#endif

/* A lane holds two neighbouring samples. Adding them in place is quicker
 * than widening, and leaves the room for the whole sum. */
#if IN_PITCH == 1
typedef ushort Pair;
#else
typedef uint Pair;
#endif
#define PAIRS ((HAS_AVX512 ? 32 : 16) / IN_PITCH)
typedef Pair Pairs __attribute__ ((ext_vector_type (PAIRS)));

enum {
  HALF = 8 * IN_PITCH,
  PIXELS = 2 * PAIRS,
  MOSAIC_ROWS = 4, /* of the result, that share their loads */
  ROUNDING = 8,
};

typedef struct {
  Pairs even;
  Pairs odd;
} Sums;

#if HAS_AVX2
/* Its multiplication takes words for signed, so the deepest are made so. */
enum {
  BIAS = IN_DEPTH == 16 ? 0x8000 : 0
};

INLINE Pairs
add_pairs (Surface from, global const uchar *first, int sign)
{
  Shorts words = UNALIGNED (global const, Shorts, first);

#if IN_PITCH == 1
  return __builtin_astype (weigh_bytes (words, sign & 255, sign & 255), Pairs);
#else
  if (from.packing.big_endian)
    words = swap_bytes (words);
  words = (words & (short) sample_max (from)) ^ (short) BIAS;
  return __builtin_astype (add_products (words, (short) sign), Pairs);
#endif
}
#else
enum {
  BIAS = 0
};

INLINE Pairs
add_pairs (Surface from, global const uchar *first, int sign)
{
  Pairs pairs = UNALIGNED (global const, Pairs, first);
  Pairs low = (Pairs) 255 << (Pairs) HALF | (Pairs) 255,
        most = sample_max (from);

  if (from.packing.big_endian)
    pairs = (pairs & low) << (Pairs) 8 | (pairs >> (Pairs) 8 & low);
  return ((pairs & most) + (pairs >> (Pairs) HALF & most)) * (Pair) sign;
}
#endif

INLINE Sums
sum_across (Surface from, global const uchar *row, ptrdiff_t x, int sign)
{
  Pairs middle = add_pairs (from, row + x * IN_PITCH, sign);

  /* The first cache may have lost what was prefetched from the rows above. */
  prefetch_line (row + x * IN_PITCH + 3 * sizeof (Pairs));
  return (Sums){ add_pairs (from, row + (x - 1) * IN_PITCH, sign) + middle,
    middle + add_pairs (from, row + (x + 1) * IN_PITCH, sign) };
}

INLINE Sums
add (Sums a, Sums b)
{
  return (Sums){ a.even + b.even, a.odd + b.odd };
}

typedef struct {
  global const uchar *at[MOSAIC_ROWS + 2];
} Rows;

/* Those that make the luma from row y on. */
INLINE Rows
find_rows (Surface from, int y)
{
  Rows rows;

#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS + 2; i++)
    rows.at[i] = cell_address (
        from, 0, border_index (y - 1 + i, from.height, GPU_BORDER_MIRROR));
  return rows;
}

/* Gives offset + sign x (the sum under the mask), at no cost for either. x is
 * from 1 to last_vector (). (1 2 1) is (1 1) twice, and every other pair of
 * rows brings the offset. */
INLINE void
sum_vector (
    Surface from, Rows rows, ptrdiff_t x, int sign, int offset, Sums *sums)
{
  Sums last = sum_across (from, rows.at[MOSAIC_ROWS + 1], x, sign), below;
  Pairs offsets = (Pair) (offset + sign * 16 * BIAS);

#pragma unroll
  for (int i = MOSAIC_ROWS; i >= 0; i--) {
    Sums row = sum_across (from, rows.at[i], x, sign), pair = add (row, last);

    if (i > 0)
      prefetch_line (rows.at[i + 1] + x * IN_PITCH +
          MOSAIC_ROWS * (ptrdiff_t) from.stride);
    if (i % 2)
      pair = add (pair, (Sums){ offsets, offsets });
    if (i < MOSAIC_ROWS)
      sums[i] = add (pair, below);
    last = row;
    below = pair;
  }
}

/* In a narrow frame it is under 1, and no vector fits. */
INLINE int
last_vector (Surface from)
{
  return from.width - 1 - PIXELS;
}

/* From one column that no vector covers to the next, beginning at 0. */
INLINE int
get_column_step (Surface from)
{
  return last_vector (from) > 0 ? from.width - 1 : 1;
}

INLINE uint
read_site (Surface from, global const uchar *row, int x)
{
  uint cell = read_cell (row + x * IN_PITCH, IN_PITCH);

  return (from.packing.big_endian ? cell << 8 | cell >> 8 : cell) &
      sample_max (from);
}

INLINE void
average_column (Surface from, Rows rows, int x, uint *means)
{
  int left = border_index (x - 1, from.width, GPU_BORDER_MIRROR);
  int right = border_index (x + 1, from.width, GPU_BORDER_MIRROR);
  uint sums[MOSAIC_ROWS + 2];

#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS + 2; i++)
    sums[i] = read_site (from, rows.at[i], left) +
        2 * read_site (from, rows.at[i], x) +
        read_site (from, rows.at[i], right);
#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS; i++)
    means[i] = (sums[i] + 2 * sums[i + 1] + sums[i + 2] + ROUNDING) / 16;
}

INLINE void
convert_vector (Surface from, Rows rows, ptrdiff_t x, global uchar **out)
{
  Sums sums[MOSAIC_ROWS];

  sum_vector (from, rows, x, 1, ROUNDING, sums);
#pragma unroll
  for (int i = MOSAIC_ROWS - 1; i >= 0; i--)
    UNALIGNED (global, Pairs, out[i] + x * IN_PITCH) =
        sums[i].even >> (Pairs) 4 | sums[i].odd >> (Pairs) 4 << (Pairs) HALF;
}

INLINE void
convert_column (Surface from, Rows rows, int x, global uchar **out)
{
  uint means[MOSAIC_ROWS];

  average_column (from, rows, x, means);
#pragma unroll
  for (int i = MOSAIC_ROWS - 1; i >= 0; i--)
    write_cell (out[i] + x * IN_PITCH, IN_PITCH, means[i]);
}

/* It may convert further columns too. */
INLINE void
convert_area (Surface from, Surface to, Range columns, Range strip)
{
  int last = last_vector (from);
  /* Rusticl enters a loop that tests last in its own condition. */
  int end = last > 0 ? columns.end : 0;

  for (int y = strip.first; y < strip.end; y += MOSAIC_ROWS) {
    Rows rows = find_rows (from, y);
    global uchar *out[MOSAIC_ROWS];

    /* Rows past the strip go to its last one, which is then written rightly. */
#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS; i++)
      out[i] = cell_address (to, 0, LESSER (y + i, strip.end - 1));

    /* The first and the last vector overlap their neighbours. */
    for (int x = columns.first; x < end; x += PIXELS)
      convert_vector (from, rows, LESSER (GREATER (x, 1), last), out);
#pragma unroll 1
    for (int x = 0; x < from.width; x += get_column_step (from))
      convert_column (from, rows, x, out);
  }
}
