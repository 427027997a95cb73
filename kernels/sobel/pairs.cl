/* The most common job on x86: Sobel's 3 x 3 magnitude, from bytes to bytes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A lane of 16 bits holds a pair of pixels, so nothing is widened or narrowed.
 * The mask is taken along its diagonals, where it needs only sums of two
 * neighbours: (gx + gy) / 2 and (gx - gy) / 2 have weights of 1 and -1. */

#include "../common/registers.cl"

enum {
  SPAN = REGISTER_BYTES, /* pixels in a vector of pairs */
  PASS_ROWS = 4, /* that share their loads */
};

/* Each pixel plus the one on its left, and plus the one on its right. */
typedef struct {
  Shorts left;
  Shorts right;
} Twos;

typedef struct {
  Twos even;
  Twos odd;
} Pairs;

INLINE Pairs
read_pairs (global const uchar *first)
{
  Shorts sums[3];

#pragma unroll
  for (int i = 0; i < 3; i++)
    sums[i] =
        weigh_bytes (UNALIGNED (global const, Shorts, first + i - 1), 1, 1);
  return (Pairs){ { sums[0], sums[1] }, { sums[1], sums[2] } };
}

/* Of the even or the odd pixels. A fast case uses only one of the fields. */
typedef struct {
  Shorts whole;
  float_n floats[SHORTS / LANES];
} Sizes;

/* Sizes that have yet to be shaded and stored. */
typedef struct {
  Sizes even;
  Sizes odd;
  global uchar *target;
} Due;

/* Takes the sizes themselves for L1, and their squares for L2. */
INLINE float_n
size_of_strength (int_n strengths)
{
  float_n floats = CONVERT (float, strengths);

  return NORM == GPU_NORM_L1 ? floats : square_root (floats);
}

INLINE Sizes
get_sizes (Twos above, Twos here, Twos below)
{
  Shorts across = here.right - here.left;
  Shorts falling = below.right - above.left + across;
  Shorts rising = above.right - below.left + across;
  Ints halves[2];

#pragma unroll
  for (int i = 0; i < 2; i++) {
    Shorts both = interleave (falling + rising, falling - rising, i);

    halves[i] = NORM == GPU_NORM_L1 ? add_products (ABSOLUTE (both), 1)
                                    : add_products (both, both);
  }
  falling = ABSOLUTE (falling);
  rising = ABSOLUTE (rising);

  return (Sizes)
  {
    (short) 2 * GREATER (falling, rising),
#if REGISTER_BYTES == 64
        { size_of_strength (halves[0]), size_of_strength (halves[1]) }
#else
    {
      size_of_strength ((int_n) (halves[0], halves[1]))
    }
#endif
  };
}

INLINE Shorts
get_levels (Sizes sizes, GpuShading shading, int fast_case)
{
  if (fast_case == FAST_TEXTBOOK) {
    Shorts room = (short) (shading.on - shading.off);

    return LESSER (sizes.whole, room) + (short) shading.off;
  }

  int_n levels = wide_level_of_size (sizes.floats[0], shading);
#if REGISTER_BYTES == 64
  return join_halves (levels, wide_level_of_size (sizes.floats[1], shading));
#else
  return join_halves (levels.lo, levels.hi);
#endif
}

INLINE void
store_due (const Due *due, GpuShading shading, int fast_case)
{
  UNALIGNED (global, Shorts, due->target) =
      get_levels (due->even, shading, fast_case) |
      get_levels (due->odd, shading, fast_case) << (short) 8;
}

/* sources are the rows from the one above the pass to the one below it. Each
 * vector is stored one step late, so that nothing waits for a square root. */
INLINE void
run_pass (const Filter *filter, global const uchar **sources, size_t x, int y,
    Due *due, int fast_case)
{
  Pairs above = read_pairs (sources[0] + x);
  Pairs here = read_pairs (sources[1] + x);

#pragma unroll
  for (int i = 0; i < PASS_ROWS; i++) {
    Pairs below = read_pairs (sources[i + 2] + x);
    Due next = { get_sizes (above.even, here.even, below.even),
      get_sizes (above.odd, here.odd, below.odd),
      cell_address (filter->to, 0, y + i) + x };

    prefetch_line (
        sources[i + 2] + x + PASS_ROWS * (ptrdiff_t) filter->from.stride);
    prefetch_line (next.target + PASS_ROWS * (ptrdiff_t) filter->to.stride);
    store_due (due, filter->shading, fast_case);
    *due = next;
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
  Twos rows[TAPS] = { { 0, 0 } };

#pragma unroll
  for (int k = 0; k < TAPS; k++) {
#pragma unroll
    for (int i = 0; i < PASS_ROWS; i++) {
      global const uchar *row = sources[i + k];

      rows[k].left[2 * i] = row[mirrors] + row[0];
      rows[k].right[2 * i] = row[0] + row[1];
      rows[k].left[2 * i + 1] = row[last - 1] + row[last];
      rows[k].right[2 * i + 1] = row[last] + row[last - mirrors];
    }
  }

  Shorts levels = get_levels (
      get_sizes (rows[0], rows[1], rows[2]), filter->shading, fast_case);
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
  /* The first true vector overwrites this one. */
  Due due = { .target = cell_address (filter->to, 1, strip.first) };

  for (int next = strip.first; next < strip.end; next += PASS_ROWS) {
    int y = LESSER (next, strip.end - PASS_ROWS);
    global const uchar *sources[PASS_ROWS + 2];

#pragma unroll
    for (int i = 0; i < PASS_ROWS + 2; i++)
      sources[i] = cell_address (from, 0,
          i % (PASS_ROWS + 1) ? y + i - 1
                              : border_index (y + i - 1, from.height, border));
    for (size_t x = 0; x < last + SPAN; x += SPAN)
      run_pass (
          filter, sources, LESSER (GREATER (x, 1), last), y, &due, fast_case);
    run_edges (filter, sources, border, y, fast_case);
  }
  store_due (&due, filter->shading, fast_case);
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
    run_pairs (filter, border, strip, FAST_SHADED);
  return true;
}
