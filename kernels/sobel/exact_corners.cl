/* Shi and Tomasi's measure of 8-bit samples on a CPU, in integers and one pass.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "../common/grid.cl"
#include "shading.cl"

enum {
  XX,
  XY,
  YY,
  PRODUCTS
};

/* Half of the 28 bits that a window's sum may have. */
#define HALF_BITS 14
#define LOW_HALF ((1 << HALF_BITS) - 1)
#define USUAL_RADIUS 2

/* One strip's rows of work, each with a vector of margin on both sides. */
typedef struct {
  global int *sums; /* of each product, down the window: see sum_at () */
  global float_n *determinants;
  global float_n *twice_larger; /* eigenvalue */
  global short *smoothed; /* the mask's vertical pass, for gx */
  global short *derived; /* and for gy */
  global short *past; /* gx and gy of each row of the window */
  size_t stride;
} Lines;

INLINE Lines
open_lines (global int *work, int stride, int lines_per_strip)
{
  global int *sums = work + get_global_id (1) * lines_per_strip * stride;
  global int *floats = sums + PRODUCTS * stride;
  global short *mask = (global short *) (floats + 2 * stride) + LANES;

  for (int i = 0; i < lines_per_strip * stride / LANES; i++)
    ((global int_n *) sums)[i] = 0;
  return (Lines){ sums + LANES / 2, (global float_n *) floats,
    (global float_n *) (floats + stride), mask, mask + stride,
    mask + 2 * stride, stride };
}

INLINE ushort_n
load_row (Surface from, int x, int row)
{
  return row < 0 ? (ushort_n) 0 : load_samples (from, x, row);
}

INLINE void
store_mask (Lines lines, int x, ushort_n above, ushort_n here, ushort_n below)
{
  *(global ushort_n *) (lines.smoothed + x) = above + here + here + below;
  *(global ushort_n *) (lines.derived + x) = below - above;
}

/* A row outside a zero border has no gradient. */
INLINE void
mask_down (Lines lines, Surface from, int border, int row)
{
  int above = row < 0 ? -1 : border_index (row - 1, from.height, border);
  int below = row < 0 ? -1 : border_index (row + 1, from.height, border);
  int whole_end = above < 0 || below < 0 ? 0 : from.width & -LANES, x = 0;

  for (; x < whole_end; x += LANES) {
    prefetch_line (cell_address (from, x, below + 2));
    store_mask (lines, x, read_samples (from, x, above),
        read_samples (from, x, row), read_samples (from, x, below));
  }
  for (; x < from.width; x += LANES)
    store_mask (lines, x, load_row (from, x, above), load_row (from, x, row),
        load_row (from, x, below));

  for (x = -1; x <= from.width; x += from.width + 1) {
    int column = border_index (x, from.width, border);

    lines.smoothed[x] = column < 0 ? 0 : lines.smoothed[column];
    lines.derived[x] = column < 0 ? 0 : lines.derived[column];
  }
}

INLINE short_n
read_shorts (global const short *at)
{
  return UNALIGNED (global const, short_n, at);
}

/* A line of sums has the even columns in its first half and the odd ones in its
 * second, so that neighbouring windows share most of their loads. A vector of
 * 32-bit values has the columns in that order too. */
INLINE global int *
sum_at (Lines lines, int product, ptrdiff_t pair, int odd)
{
  return lines.sums + (2 * product + odd) * (lines.stride / 2) + pair;
}

INLINE void
add_to_sums (Lines lines, int product, size_t x, int_n change)
{
  PARTS (int) parts = { change };

  *(global int8 *) sum_at (lines, product, x / 2, 0) += parts.side[0];
  *(global int8 *) sum_at (lines, product, x / 2, 1) += parts.side[1];
}

/* The new row takes the place of the one in slot, which leaves the window. */
INLINE void
slide_down (Lines lines, size_t width, int slot)
{
  global short *past = lines.past + 2 * slot * lines.stride;

  for (size_t x = 0; x < width; x += LANES) {
    global short_n *past_x = (global short_n *) (past + x);
    global short_n *past_y = (global short_n *) (past + lines.stride + x);
    short_n middle = read_shorts (lines.derived + x);
    short_n gx = read_shorts (lines.smoothed + x + 1) -
        read_shorts (lines.smoothed + x - 1);
    short_n gy = read_shorts (lines.derived + x - 1) + middle + middle +
        read_shorts (lines.derived + x + 1);
    short_n old_x = *past_x, old_y = *past_y;

    *past_x = gx;
    *past_y = gy;
    add_to_sums (
        lines, XX, x, add_products_evens_first (gx, gx, old_x, -old_x));
    add_to_sums (
        lines, XY, x, add_products_evens_first (gx, gy, old_x, -old_y));
    add_to_sums (
        lines, YY, x, add_products_evens_first (gy, gy, old_y, -old_y));
  }
}

/* Also clears the rest of the last vector, whose sums would grow without end.
 */
INLINE void
pad_sums (Lines lines, int width, int radius, int border)
{
#pragma unroll 1
  for (int i = -radius; i < GREATER (radius, -width & (LANES - 1)); i++) {
    int x = i < 0 ? i : width + i;
    int column = i < radius ? border_index (x, width, border) : -1;

    for (int product = 0; product < PRODUCTS; product++)
      *sum_at (lines, product, x >> 1, x & 1) =
          column < 0 ? 0 : *sum_at (lines, product, column >> 1, column & 1);
  }
}

/* xx * yy - xy * xy, by long multiplication. On a clean edge the two products
 * are nearly equal, and floats would leave only their rounding. */
INLINE float_n
determinant (int_n xx, int_n xy, int_n yy)
{
  int_n size = ABSOLUTE (xy);
  int_n x1 = xx >> HALF_BITS, y1 = yy >> HALF_BITS, c1 = size >> HALF_BITS;
  int_n x0 = xx & LOW_HALF, y0 = yy & LOW_HALF, c0 = size & LOW_HALF;
  int_n low = x0 * y0 - c0 * c0;
  int_n middle = x1 * y0 + x0 * y1 - 2 * (c1 * c0) + (low >> HALF_BITS);
  int_n high = x1 * y1 - c1 * c1 + (middle >> HALF_BITS);

  return CONVERT (float, high) * (float) (1 << 2 * HALF_BITS) +
      CONVERT (float, (middle & LOW_HALF) << HALF_BITS | (low & LOW_HALF));
}

/* The same for the usual window, where floats are off by less than 2^31. They
 * tell the upper bits, and integers that wrap around tell the lower 32. */
INLINE float_n
small_determinant (int_n xx, int_n xy, int_n yy)
{
  /* Adding this to a float rounds it to a multiple of 2^32. */
  const float rounder = 0x1.8p55f;
  float_n low = CONVERT (float,
      AS (int, AS (uint, xx) * AS (uint, yy) - AS (uint, xy) * AS (uint, xy)));
  float_n rough = CONVERT (float, xx) * CONVERT (float, yy) -
      CONVERT (float, xy) * CONVERT (float, xy);

  return round_to_float (rough - low + rounder) - rounder + low;
}

/* Of every other column, from x + offset on. */
INLINE int8
read_sums (Lines lines, int product, size_t x, int offset)
{
  return UNALIGNED (global const, int8,
      sum_at (lines, product, x / 2 + (offset >> 1), offset & 1));
}

INLINE int_n
sum_across (Lines lines, int product, size_t x, int radius, bool is_usual)
{
  int8 shared = 0;

#pragma unroll
  for (int i = 1; is_usual && i <= USUAL_RADIUS; i++)
    shared +=
        read_sums (lines, product, x, 1 - i) + read_sums (lines, product, x, i);
#pragma unroll 1
  for (int i = 1; !is_usual && i <= radius; i++)
    shared +=
        read_sums (lines, product, x, 1 - i) + read_sums (lines, product, x, i);

  PARTS (int) sums;

  sums.side[0] = shared + read_sums (lines, product, x, -radius);
  sums.side[1] = shared + read_sums (lines, product, x, radius + 1);
  return sums.all;
}

/* The smaller eigenvalue is the determinant over the larger. Their roots and
 * their division are in two loops, because a CPU overlaps short ones better. */
INLINE void
find_invariants (Lines lines, size_t width, int radius, bool is_usual)
{
  for (size_t x = 0; x < width; x += LANES) {
    int_n xx = sum_across (lines, XX, x, radius, is_usual);
    int_n xy = sum_across (lines, XY, x, radius, is_usual);
    int_n yy = sum_across (lines, YY, x, radius, is_usual);
    float_n gap = CONVERT (float, xx) - CONVERT (float, yy);
    float_n xy_squared = CONVERT (float, xy) * CONVERT (float, xy);

    lines.determinants[x / LANES] =
        is_usual ? small_determinant (xx, xy, yy) : determinant (xx, xy, yy);
    lines.twice_larger[x / LANES] = CONVERT (float, xx) + CONVERT (float, yy) +
        sqrt (4 * xy_squared + gap * gap);
  }
}

INLINE void
draw_row (Lines lines, Surface from, Surface to, int y, int radius,
    GpuShading shading)
{
  strength threshold = to_strength (shading.threshold);
  float share = 2.0f / ((2 * radius + 1) * (2 * radius + 1));

  if (radius == USUAL_RADIUS)
    find_invariants (lines, to.width, USUAL_RADIUS, true);
  else
    find_invariants (lines, to.width, radius, false);

  for (int x = 0; x < to.width; x += LANES) {
    float_n square = share * lines.determinants[(uint) x / LANES] /
        GREATER (lines.twice_larger[(uint) x / LANES], (float_n) 1);
    PARTS (int) levels;

    if (threshold)
      levels.all = AS (int, square) >> SECTOR_BITS >= threshold
          ? (int_n) shading.on
          : (int_n) shading.off;
    else
      levels.all = wide_level_of_size (sqrt (square), shading);
    /* This puts the odd columns back between the even ones. */
    store_grey (
        from, to, x, y, as_ushort16 (levels.side[0] | levels.side[1] << 16));
  }
}

/* work has lines_per_strip lines of stride ints for each strip. */
kernel void
draw_corners (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading, int border,
    int radius, global int *work, int stride, int lines_per_strip)
{
  Surface from = open_surface (source, source_view, IN);
  Surface to = open_surface (target, target_view, OUT);
  Lines lines = open_lines (work, stride, lines_per_strip);
  Range rows = my_strip (from.height);

  for (int y = rows.first - 2 * radius, slot = 0; y < rows.end; y++) {
    mask_down (
        lines, from, border, border_index (y + radius, from.height, border));
    slide_down (lines, from.width, slot);
    pad_sums (lines, from.width, radius, border);
    slot = slot < 2 * radius ? slot + 1 : 0;
    if (y >= rows.first)
      draw_row (lines, from, to, y, radius, shading);
  }
}
