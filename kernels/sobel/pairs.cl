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

/* Takes the sizes themselves for L1, and their squares for L2. */
INLINE int_n
level_of_strength (int_n strengths, GpuShading shading)
{
  float_n floats = CONVERT (float, strengths);

  return wide_level_of_size (
      NORM == GPU_NORM_L1 ? floats : square_root (floats), shading);
}

INLINE Shorts
get_scaled_levels (Shorts gx, Shorts gy, GpuShading shading)
{
  Ints halves[2];

#pragma unroll
  for (int i = 0; i < 2; i++) {
    Shorts both = interleave (gx, gy, i);

    halves[i] = NORM == GPU_NORM_L1 ? add_products (ABSOLUTE (both), 1)
                                    : add_products (both, both);
  }
#if REGISTER_BYTES == 64
  return join_halves (level_of_strength (halves[0], shading),
      level_of_strength (halves[1], shading));
#else
  int_n levels = level_of_strength ((int_n) (halves[0], halves[1]), shading);

  return join_halves (levels.lo, levels.hi);
#endif
}

INLINE Shorts
get_levels (
    const Filter *filter, Twos above, Twos here, Twos below, int fast_case)
{
  GpuShading shading = filter->shading;
  Shorts across = here.right - here.left;
  Shorts falling = below.right - above.left + across;
  Shorts rising = above.right - below.left + across;

  if (fast_case != FAST_TEXTBOOK)
    return get_scaled_levels (falling + rising, falling - rising, shading);

  falling = ABSOLUTE (falling);
  rising = ABSOLUTE (rising);

  Shorts size = (short) 2 * GREATER (falling, rising);
  Shorts room = (short) (shading.on - shading.off);
  return LESSER (size, room) + (short) shading.off;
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
    UNALIGNED (global, Shorts, target) =
        get_levels (filter, above.even, here.even, below.even, fast_case) |
        get_levels (filter, above.odd, here.odd, below.odd, fast_case)
            << (short) 8;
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

  Shorts levels = get_levels (filter, rows[0], rows[1], rows[2], fast_case);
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
    run_pairs (filter, border, strip, FAST_SHADED);
  return true;
}
