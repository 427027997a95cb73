/* The most common job for AVX2, Sobel's 3 x 3 magnitude from bytes to bytes,
 * all in
 * registers. SPDX-License-Identifier: LGPL-2.1-or-later */

/* A lane of 16 bits holds a pair of pixels, so nothing is widened or narrowed.
 * The mask is taken along its diagonals, where it needs only sums of two
 * neighbours: (gx + gy) / 2 and (gx - gy) / 2 have weights of 1 and -1. */

enum {
  SPAN = 2 * LANES, /* pixels in a vector of pairs */
  PASS_ROWS = 4, /* that share their loads */
};

/* Each pixel plus the one on its left, and plus the one on its right. */
typedef struct {
  short_n left;
  short_n right;
} Twos;

typedef struct {
  Twos even;
  Twos odd;
} Pairs;

INLINE Pairs
read_pairs (global const uchar *first)
{
  short_n sums[3];

#pragma unroll
  for (int i = 0; i < 3; i++)
    sums[i] = add_bytes (UNALIGNED (global const, ushort_n, first + i - 1));
  return (Pairs){ { sums[0], sums[1] }, { sums[1], sums[2] } };
}

/* In the order of lanes that unswap () undoes. */
INLINE ushort_n
get_levels (
    const Filter *filter, Twos above, Twos here, Twos below, int fast_case)
{
  short_n across = here.right - here.left;
  short_n falling = below.right - above.left + across;
  short_n rising = above.right - below.left + across;

  if (fast_case != FAST_TEXTBOOK)
    return level_of_size (
        swapped_size_of (falling + rising, falling - rising), filter->shading);

  falling = ABSOLUTE (falling);
  rising = ABSOLUTE (rising);
  return level_of_textbook (
      (short) 2 * GREATER (falling, rising), filter->shading);
}

/* sources are the rows from the one above the pass to the one below it. */
INLINE void
run_pass (const Filter *filter, global const uchar **sources, size_t x, int y,
    int fast_case)
{
  Pairs above = read_pairs (sources[0] + x);
  Pairs here = read_pairs (sources[1] + x);

#pragma unroll
  for (int i = 0; i < PASS_ROWS; i++) {
    Pairs below = read_pairs (sources[i + 2] + x);
    global uchar *target = cell_address (filter->to, 0, y + i) + x;

    prefetch_line (
        sources[i + 2] + x + PASS_ROWS * (ptrdiff_t) filter->from.stride);

    prefetch_line (target + PASS_ROWS * (ptrdiff_t) filter->to.stride);
    UNALIGNED (global, ushort_n, target) = unswap (
        get_levels (filter, above.even, here.even, below.even, fast_case) |
        get_levels (filter, above.odd, here.odd, below.odd, fast_case)
            << (ushort) 8);
    above = here;
    here = below;
  }
}

/* The first and the last column, in the lanes 2 x row and 2 x row + 1. */
INLINE void
run_edges (const Filter *filter, global const uchar **sources, int border,
    int y, int fast_case)
{
  int last = filter->from.width - 1, mirrors = border == GPU_BORDER_MIRROR;
  short lefts[2 * TAPS + LANES] = { 0 }, rights[2 * TAPS + LANES] = { 0 };
  Twos rows[TAPS];

#pragma unroll
  for (int i = 0; i < PASS_ROWS + 2; i++) {
    global const uchar *row = sources[i];

    lefts[2 * i] = row[mirrors] + row[0];
    rights[2 * i] = row[0] + row[1];
    lefts[2 * i + 1] = row[last - 1] + row[last];
    rights[2 * i + 1] = row[last] + row[last - mirrors];
  }
#pragma unroll
  for (int i = 0; i < TAPS; i++)
    rows[i] = (Twos){ (short_n) (JOIN (lefts, 2 * i)),
      (short_n) (JOIN (rights, 2 * i)) };

  ushort_n all =
      unswap (get_levels (filter, rows[0], rows[1], rows[2], fast_case));
  ushort levels[] = { SPLIT (all) };

#pragma unroll
  for (int i = 0; i < 2 * PASS_ROWS; i++)
    *cell_address (filter->to, i % 2 * last, y + i / 2) = levels[i];
}

/* The last pass of a strip overlaps the one before, and so do the vectors at
 * the ends of a row. */
INLINE void
run_pairs (const Filter *filter, int border, Range strip, int fast_case)
{
  Surface from = filter->from;
  size_t last = from.width - SPAN - 1;

  for (int next = strip.first; next < strip.end; next += PASS_ROWS) {
    int y = LESSER (next, strip.end - PASS_ROWS);
    global const uchar *sources[PASS_ROWS + 2];

#pragma unroll
    for (int i = 0; i < PASS_ROWS + 2; i++)
      sources[i] = cell_address (from, 0,
          i % (PASS_ROWS + 1) ? y + i - 1
                              : border_index (y + i - 1, from.height, border));
    for (size_t x = 0; x < last + SPAN; x += SPAN)
      run_pass (filter, sources, LESSER (GREATER (x, 1), last), y, fast_case);
    run_edges (filter, sources, border, y, fast_case);
  }
}

/* Returns whether it has done the work-item's strip. */
INLINE bool
try_pairs (const Filter *filter, int border)
{
  Range strip = my_strip (filter->from.height);
  int fast_case = get_fast_case (filter);

  if (OPERATOR != GPU_OPERATOR_SOBEL)
    return false;
  if (!fast_case || border == GPU_BORDER_ZERO ||
      filter->from.width < SPAN + 2 || strip.end - strip.first < PASS_ROWS)
    return false;
  if (fast_case == FAST_TEXTBOOK)
    run_pairs (filter, border, strip, FAST_TEXTBOOK);
  else
    run_pairs (filter, border, strip, FAST_MAGNITUDE);
  return true;
}
