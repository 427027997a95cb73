/* A mosaic's luma on a CPU, where it must cost little more than reading it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A lane holds two neighbouring samples. Masks and shifts take them apart,
 * which is quicker than widening, and leaves each the room for its sum. */
#if IN_PITCH == 1
typedef ushort16 Pairs;
#else
typedef uint8 Pairs;
#endif

enum {
  HALF = 8 * IN_PITCH,
  PIXELS = sizeof (Pairs) / IN_PITCH,
  ROWS = 4, /* of the result, that share their loads */
};

typedef struct {
  Pairs even;
  Pairs odd;
} Sums;

#if HAS_AVX2 && IN_PITCH == 1
INLINE Sums
sum_across (Surface from, global const uchar *row, ptrdiff_t x)
{
  Pairs left = UNALIGNED (global const, Pairs, row + x - 1);
  Pairs right = UNALIGNED (global const, Pairs, row + x + 1);

  return (Sums){ weigh_bytes (left, 1, 2) + (right & (Pairs) 255),
    (left >> (Pairs) 8) + weigh_bytes (right, 2, 1) };
}
#else
INLINE Sums
read_pairs (Surface from, global const uchar *row, ptrdiff_t x)
{
  Pairs pairs = UNALIGNED (global const, Pairs, row + x * IN_PITCH);
  Pairs most = sample_max (from);

  return (Sums){ pairs & most, pairs >> (Pairs) HALF & most };
}

INLINE Sums
sum_across (Surface from, global const uchar *row, ptrdiff_t x)
{
  Sums left = read_pairs (from, row, x - 1);
  Sums right = read_pairs (from, row, x + 1);
  Pairs both = left.odd + right.even;

  return (Sums){ left.even + left.odd + both, both + right.even + right.odd };
}
#endif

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
  global const uchar *in[ROWS + 2];
  global uchar *out[ROWS];
} Rows;

/* (1 2 1) is (1 1) twice. Every other pair of rows brings the rounding. */
INLINE void
convert_vector (Surface from, Rows rows, ptrdiff_t x)
{
  Sums last = sum_across (from, rows.in[ROWS + 1], x), below;

#pragma unroll
  for (int i = ROWS; i >= 0; i--) {
    Sums row = sum_across (from, rows.in[i], x), pair = add (row, last);

    if (i % 2)
      pair = add (pair, (Sums){ (Pairs) 8, (Pairs) 8 });
    if (i < ROWS)
      store_means (rows.out[i], x, add (pair, below));
    last = row;
    below = pair;
  }
}

INLINE void
convert_column (Surface from, Rows rows, int x)
{
  int left = border_index (x - 1, from.width, GPU_BORDER_MIRROR);
  int right = border_index (x + 1, from.width, GPU_BORDER_MIRROR);
  uint sums[ROWS + 2], most = sample_max (from);

#pragma unroll
  for (int i = 0; i < ROWS + 2; i++)
    sums[i] = (read_cell (rows.in[i] + left * IN_PITCH, IN_PITCH) & most) +
        2 * (read_cell (rows.in[i] + x * IN_PITCH, IN_PITCH) & most) +
        (read_cell (rows.in[i] + right * IN_PITCH, IN_PITCH) & most);
#pragma unroll
  for (int i = ROWS - 1; i >= 0; i--)
    write_cell (rows.out[i] + x * IN_PITCH, IN_PITCH,
        (sums[i] + 2 * sums[i + 1] + sums[i + 2] + 8) / 16);
}

INLINE void
convert_strip (Surface from, Surface to)
{
  Range strip = my_strip (from.height);
  ptrdiff_t last = from.width - 1 - PIXELS;

  for (int y = strip.first; y < strip.end; y += ROWS) {
    Rows rows;

    /* Rows past the strip go to its last one, which is then written rightly. */
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      rows.out[i] = cell_address (to, 0, LESSER (y + i, strip.end - 1));
#pragma unroll
    for (int i = 0; i < ROWS + 2; i++)
      rows.in[i] = cell_address (
          from, 0, border_index (y - 1 + i, from.height, GPU_BORDER_MIRROR));

    /* The first and the last vector overlap their neighbours. */
    for (ptrdiff_t x = 0; last > 0 && x < from.width; x += PIXELS)
      convert_vector (from, rows, LESSER (GREATER (x, 1), last));
    for (int x = 0; x<from.width; x += last> 0 ? from.width - 1 : 1)
      convert_column (from, rows, x);
  }
}
