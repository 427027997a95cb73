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
  global int *sums; /* of each product, down the window */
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
  return (Lines){ sums + LANES, (global float_n *) floats,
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

INLINE int_n
read_ints (global const int *at)
{
  return UNALIGNED (global const, int_n, at);
}

/* The new row takes the place of the one in slot, which leaves the window. */
INLINE void
slide_down (Lines lines, size_t width, int slot)
{
  global short *past = lines.past + 2 * slot * lines.stride;

  for (size_t x = 0; x < width; x += LANES) {
    global short_n *past_x = (global short_n *) (past + x);
    global short_n *past_y = (global short_n *) (past + lines.stride + x);
    global int_n *sums = (global int_n *) (lines.sums + x);
    short_n middle = read_shorts (lines.derived + x);
    short_n gx = read_shorts (lines.smoothed + x + 1) -
        read_shorts (lines.smoothed + x - 1);
    short_n gy = read_shorts (lines.derived + x - 1) + middle + middle +
        read_shorts (lines.derived + x + 1);
    int_n new_x = CONVERT (int, gx), old_x = CONVERT (int, *past_x);
    int_n new_y = CONVERT (int, gy), old_y = CONVERT (int, *past_y);

    *past_x = gx;
    *past_y = gy;
    sums[XX * lines.stride / LANES] += new_x * new_x - old_x * old_x;
    sums[XY * lines.stride / LANES] += new_x * new_y - old_x * old_y;
    sums[YY * lines.stride / LANES] += new_y * new_y - old_y * old_y;
  }
}

/* Also clears the rest of the last vector, whose sums would grow without end.
 */
INLINE void
pad_sums (Lines lines, int width, int radius, int border)
{
#pragma unroll 1
  for (int i = -radius; i < LANES; i++) {
    int x = i < 0 ? i : width + i;
    int column = i < radius ? border_index (x, width, border) : -1;

    for (int product = 0; product < PRODUCTS; product++) {
      global int *sums = lines.sums + product * lines.stride;

      sums[x] = column < 0 ? 0 : sums[column];
    }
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

  return rough - low + rounder - rounder + low;
}

INLINE int_n
sum_across (Lines lines, int product, size_t x, int radius, bool is_usual)
{
  global const int *middle = lines.sums + product * lines.stride + x;
  int_n sum = *(global const int_n *) middle;

#pragma unroll
  for (int i = 1; is_usual && i <= USUAL_RADIUS; i++)
    sum += read_ints (middle - i) + read_ints (middle + i);
#pragma unroll 1
  for (int i = 1; !is_usual && i <= radius; i++)
    sum += read_ints (middle - i) + read_ints (middle + i);
  return sum;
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
    float_n gap = CONVERT (float, xx - yy), across = 2 * CONVERT (float, xy);

    lines.determinants[x / LANES] =
        is_usual ? small_determinant (xx, xy, yy) : determinant (xx, xy, yy);
    lines.twice_larger[x / LANES] =
        CONVERT (float, xx + yy) + sqrt (gap * gap + across * across);
  }
}

INLINE void
draw_row (Lines lines, Surface from, Surface to, int y, int radius,
    GpuShading shading)
{
  strength threshold = to_strength (shading.threshold);
  float share = 2.0f / ((2 * radius + 1) * (2 * radius + 1));

  if (radius == USUAL_RADIUS)
    find_invariants (lines, to.width, radius, true);
  else
    find_invariants (lines, to.width, radius, false);

  for (int x = 0; x < to.width; x += LANES) {
    float_n square = share * lines.determinants[(uint) x / LANES] /
        GREATER (lines.twice_larger[(uint) x / LANES], (float_n) 1);
    ushort_n levels;

    if (threshold)
      levels = on_or_off (
          CONVERT (short, AS (int, square) >> SECTOR_BITS >= threshold),
          shading);
    else
      levels = level_of_size (sqrt (square), shading);
    store_grey (from, to, x, y, levels);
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
