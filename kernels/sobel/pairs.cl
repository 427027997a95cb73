/* The most common job on x86: Sobel's 3 x 3 magnitude, from bytes to bytes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A lane of 16 bits holds a pair of pixels, so nothing is widened. The mask is
 * taken along its diagonals: (gx + gy) / 2 and (gx - gy) / 2 are each the
 * difference of two squares of 2 x 2 pixels, which four pixels share. */

#include "../common/registers.cl"

enum {
  SPAN = REGISTER_BYTES, /* pixels in a vector of pairs */
  PASS_ROWS = 4, /* that share their loads */
  /* Rows are read a pass ahead, which memory needs. For stores, the next few
   * lines are faster. */
  STORES_AHEAD = 256,
  /* |gx| + |gy| is twice the greater of the differences. */
  WEIGHT = NORM == GPU_NORM_L1 ? 2 : 1,
};

/* Sums over two columns: those that end at the even pixels, those between even
 * and odd, and those that begin at the odd pixels. */
typedef struct {
  Shorts left;
  Shorts middle;
  Shorts right;
} Sums;

INLINE Sums
sum_pairs (global const uchar *first)
{
  Shorts sums[3];

#pragma unroll
  for (int i = 0; i < 3; i++)
    sums[i] = weigh_bytes (
        UNALIGNED (global const, Shorts, first + i - 1), WEIGHT, WEIGHT);
  return (Sums){ sums[0], sums[1], sums[2] };
}

INLINE Sums
sum_squares (Sums upper, Sums lower)
{
  return (Sums){ upper.left + lower.left, upper.middle + lower.middle,
    upper.right + lower.right };
}

/* Of the even or the odd pixels. A fast case uses only one of the fields. */
typedef struct {
  Shorts whole;
  float_n floats[SHORTS / LANES];
} Sizes;

typedef struct {
  Sizes even;
  Sizes odd;
} Pairs;

/* Sizes that have yet to be shaded and stored. */
typedef struct {
  Pairs sizes;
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
get_sizes (Shorts falling, Shorts rising)
{
  Shorts one = ABSOLUTE (falling), other = ABSOLUTE (rising);
  Shorts whole = GREATER (one, other);
  Ints halves[2];

#pragma unroll
  for (int i = 0; i < 2; i++) {
    Shorts both = interleave (falling + rising, falling - rising, i);

    halves[i] = NORM == GPU_NORM_L1
        ? __builtin_astype (interleave (whole, 0, i), Ints)
        : add_products (both, both);
  }

  return (Sizes)
  {
    whole,
#if REGISTER_BYTES == 64
        { size_of_strength (halves[0]), size_of_strength (halves[1]) }
#else
    {
      size_of_strength ((int_n) (halves[0], halves[1]))
    }
#endif
  };
}

/* From the squares above and below the pixels. */
INLINE Pairs
get_pairs (Sums above, Sums below)
{
  return (Pairs){
    get_sizes (below.middle - above.left, above.middle - below.left),
    get_sizes (below.right - above.middle, above.right - below.middle),
  };
}

INLINE Shorts
shade (Sizes sizes, GpuShading shading)
{
  int_n levels = wide_level_of_size (sizes.floats[0], shading);
#if REGISTER_BYTES == 64
  return join_halves (levels, wide_level_of_size (sizes.floats[1], shading));
#else
  return join_halves (levels.lo, levels.hi);
#endif
}

INLINE Uchars
get_levels (Pairs sizes, GpuShading shading, int fast_case)
{
  if (fast_case == FAST_TEXTBOOK) {
    Uchars room = (uchar) (shading.on - shading.off);
    Uchars whole = join_bytes (sizes.even.whole, sizes.odd.whole);

    return LESSER (whole, room) + (uchar) shading.off;
  }
  return join_bytes (shade (sizes.even, shading), shade (sizes.odd, shading));
}

INLINE void
store_due (const Due *due, GpuShading shading, int fast_case)
{
  UNALIGNED (global, Uchars, due->target) =
      get_levels (due->sizes, shading, fast_case);
}

/* sources are the rows from the one above the pass to the one below it; a CPU
 * has too few registers for all, so it steps through the inner ones. Each
 * vector is stored one step late, so that nothing waits for a square root. */
INLINE void
run_pass (const Filter *filter, global const uchar **sources, size_t x, int y,
    Due *due, int fast_case)
{
  ptrdiff_t step = filter->from.stride, target_step = filter->to.stride;
  global const uchar *source = sources[1] + x;
  global uchar *target = cell_address (filter->to, 0, y) + x;
  Sums row = sum_pairs (source);
  Sums above = sum_squares (sum_pairs (sources[0] + x), row);

#pragma unroll
  for (int i = 0; i < PASS_ROWS; i++, target += target_step) {
    source = i + 1 < PASS_ROWS ? source + step : sources[i + 2] + x;

    Sums next_row = sum_pairs (source);
    Sums below = sum_squares (row, next_row);
    Due next = { get_pairs (above, below), target };

    prefetch_line (source + PASS_ROWS * step);
    prefetch_line (target + STORES_AHEAD);
    store_due (due, filter->shading, fast_case);
    *due = next;
    above = below;
    row = next_row;
  }
}

/* The first and the last column, as the even pixels of the lanes 2 x row and
 * 2 x row + 1. */
INLINE void
run_edges (const Filter *filter, global const uchar **sources, int border,
    int y, int fast_case)
{
  int last = filter->from.width - 1, mirrors = border == GPU_BORDER_MIRROR;
  Sums rows[TAPS] = { { 0, 0, 0 } };

#pragma unroll
  for (int k = 0; k < TAPS; k++) {
#pragma unroll
    for (int i = 0; i < PASS_ROWS; i++) {
      global const uchar *row = sources[i + k];

      rows[k].left[2 * i] = WEIGHT * (row[mirrors] + row[0]);
      rows[k].middle[2 * i] = WEIGHT * (row[0] + row[1]);
      rows[k].left[2 * i + 1] = WEIGHT * (row[last - 1] + row[last]);
      rows[k].middle[2 * i + 1] = WEIGHT * (row[last] + row[last - mirrors]);
    }
  }

  Sizes sizes =
      get_pairs (sum_squares (rows[0], rows[1]), sum_squares (rows[1], rows[2]))
          .even;
  Uchars levels =
      get_levels ((Pairs){ sizes, sizes }, filter->shading, fast_case);
#pragma unroll
  for (int i = 0; i < 2 * PASS_ROWS; i++)
    *cell_address (filter->to, i % 2 * last, y + i / 2) = levels[2 * i];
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
