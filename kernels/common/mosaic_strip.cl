/* A mosaic's luma on a CPU, where it must cost little more than reading it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"
#if HAS_AVX2
#include "registers.cl"
#endif

/* A lane holds two neighbouring samples. Adding them in place is quicker
 * than widening, and leaves the room for the whole sum. */
#if HAS_AVX512 && IN_PITCH == 1
typedef ushort Pairs __attribute__ ((ext_vector_type (32)));
#elif HAS_AVX512
typedef uint16 Pairs;
#elif IN_PITCH == 1
typedef ushort16 Pairs;
#else
typedef uint8 Pairs;
#endif

enum {
  HALF = 8 * IN_PITCH,
  PIXELS = sizeof (Pairs) / IN_PITCH,
  MOSAIC_ROWS = 4, /* of the result, that share their loads */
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
add_pairs (Surface from, global const uchar *first)
{
  Shorts words = UNALIGNED (global const, Shorts, first);

#if IN_PITCH == 1
  return __builtin_astype (weigh_bytes (words, 1, 1), Pairs);
#else
  if (from.packing.big_endian)
    words = swap_bytes (words);
  words = (words & (short) sample_max (from)) ^ (short) BIAS;
  return __builtin_astype (add_products (words, 1), Pairs);
#endif
}
#else
enum {
  BIAS = 0
};

INLINE Pairs
add_pairs (Surface from, global const uchar *first)
{
  Pairs pairs = UNALIGNED (global const, Pairs, first);
  Pairs low = (Pairs) 255 << (Pairs) HALF | (Pairs) 255,
        most = sample_max (from);

  if (from.packing.big_endian)
    pairs = (pairs & low) << (Pairs) 8 | (pairs >> (Pairs) 8 & low);
  return (pairs & most) + (pairs >> (Pairs) HALF & most);
}
#endif

INLINE Sums
sum_across (Surface from, global const uchar *row, ptrdiff_t x)
{
  Pairs middle = add_pairs (from, row + x * IN_PITCH);

  return (Sums){ add_pairs (from, row + (x - 1) * IN_PITCH) + middle,
    middle + add_pairs (from, row + (x + 1) * IN_PITCH) };
}

INLINE Sums
add (Sums a, Sums b)
{
  return (Sums){ a.even + b.even, a.odd + b.odd };
}

/* The sums have had their 8 added for rounding. */
INLINE void
store_means (global uchar *row, ptrdiff_t x, Sums sums)
{
  UNALIGNED (global, Pairs, row + x * IN_PITCH) =
      sums.even >> (Pairs) 4 | sums.odd >> (Pairs) 4 << (Pairs) HALF;
}

typedef struct {
  global const uchar *in[MOSAIC_ROWS + 2];
  global uchar *out[MOSAIC_ROWS];
} Rows;

/* (1 2 1) is (1 1) twice. Every other pair of rows brings the rounding. */
INLINE void
convert_vector (Surface from, Rows rows, ptrdiff_t x)
{
  Sums last = sum_across (from, rows.in[MOSAIC_ROWS + 1], x), below;
  Pairs rounding = 8 + 16 * BIAS;

#pragma unroll
  for (int i = MOSAIC_ROWS; i >= 0; i--) {
    Sums row = sum_across (from, rows.in[i], x), pair = add (row, last);

    if (i >= 2)
      prefetch_line (
          rows.in[i] + x * IN_PITCH + MOSAIC_ROWS * (ptrdiff_t) from.stride);
    if (i % 2)
      pair = add (pair, (Sums){ rounding, rounding });
    if (i < MOSAIC_ROWS)
      store_means (rows.out[i], x, add (pair, below));
    last = row;
    below = pair;
  }
}

INLINE uint
read_site (Surface from, global const uchar *row, int x)
{
  uint cell = read_cell (row + x * IN_PITCH, IN_PITCH);

  return (from.packing.big_endian ? cell << 8 | cell >> 8 : cell) &
      sample_max (from);
}

INLINE void
convert_column (Surface from, Rows rows, int x)
{
  int left = border_index (x - 1, from.width, GPU_BORDER_MIRROR);
  int right = border_index (x + 1, from.width, GPU_BORDER_MIRROR);
  uint sums[MOSAIC_ROWS + 2];

#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS + 2; i++)
    sums[i] = read_site (from, rows.in[i], left) +
        2 * read_site (from, rows.in[i], x) +
        read_site (from, rows.in[i], right);
#pragma unroll
  for (int i = MOSAIC_ROWS - 1; i >= 0; i--)
    write_cell (rows.out[i] + x * IN_PITCH, IN_PITCH,
        (sums[i] + 2 * sums[i + 1] + sums[i + 2] + 8) / 16);
}

/* It may convert further columns too. */
INLINE void
convert_area (Surface from, Surface to, Range columns, Range strip)
{
  ptrdiff_t last = from.width - 1 - PIXELS;
  int column_step = last > 0 ? from.width - 1 : 1;

  for (int y = strip.first; y < strip.end; y += MOSAIC_ROWS) {
    Rows rows;

    /* Rows past the strip go to its last one, which is then written rightly. */
#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS; i++)
      rows.out[i] = cell_address (to, 0, LESSER (y + i, strip.end - 1));
#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS + 2; i++)
      rows.in[i] = cell_address (
          from, 0, border_index (y - 1 + i, from.height, GPU_BORDER_MIRROR));

    /* The first and the last vector overlap their neighbours. */
    for (ptrdiff_t x = columns.first; last > 0 && x < columns.end; x += PIXELS)
      convert_vector (from, rows, LESSER (GREATER (x, 1), last));
#pragma unroll 1
    for (int x = 0; x < from.width; x += column_step)
      convert_column (from, rows, x);
  }
}
