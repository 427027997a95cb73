/* Reads a picture between its pixels, down a column of vectors.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "holes.cl"
#include "padded.cl"

INLINE int2
round_down (float2 v)
{
  int2 truncated = convert_int2 (v);

  return truncated + (v < convert_float2 (truncated));
}

INLINE int2
round_off (float2 v)
{
  return round_down (v + 0.5f);
}

/* The weights of the pixels -2 to 3, for a point between pixels 0 and 1. */
typedef struct {
  float of[6];
  int second_is_nearer;
} Taps;

/* The average is interpolated again on every frame. A softer filter, such as a
 * cubic, would blur it. One that amplifies some frequency, as Lanczos's does
 * by 3%, would make a long average ring. */
INLINE Taps
get_taps (float part)
{
  float rest = 1 - part, both = part * rest;
  float far_left = both * (0.14f * rest + 0.05f * part);
  float far_right = both * (0.14f * part + 0.05f * rest);
  float left = -both * (0.7f * rest + 0.3f * part);
  float right = -both * (0.7f * part + 0.3f * rest);
  /* These two make it exact on a ramp. */
  float second = part + 2 * far_left + left - 2 * right - 3 * far_right;
  float first = 1 - far_left - left - second - right - far_right;
  Taps taps;

  taps.of[0] = far_left;
  taps.of[1] = left;
  taps.of[2] = first;
  taps.of[3] = second;
  taps.of[4] = right;
  taps.of[5] = far_right;
  taps.second_is_nearer = part > 0.5f;
  return taps;
}

typedef struct {
  float_n at[6];
} Six;

/* The nearest pixel stands in for holes. If it is one, so is the result. */
INLINE float_n
apply_taps (Taps taps, Six pixels)
{
  float_n nearest = taps.second_is_nearer ? pixels.at[3] : pixels.at[2];
  float_n sums[2] = { 0, 0 };

#pragma unroll
  for (int i = 0; i < 6; i++) {
    float_n pixel = fill_holes (pixels.at[i], nearest);

    sums[i % 2] = i < 2 ? taps.of[i] * pixel : sums[i % 2] + taps.of[i] * pixel;
  }
  return sums[0] + sums[1];
}

/* A column of vectors of a picture, seen from a point that has moved. */
typedef struct {
  Picture picture;
  int x;
  int2 whole; /* of the motion */
  float2 part;
  Taps across;
  Taps down;
  Six rows; /* interpolated across */
} Column;

/* A column gives its first values after this many rows. */
enum {
  COLUMN_LEAD = 5
};

INLINE Column
open_column (Picture picture, int x, float2 motion)
{
  int2 whole = round_down (motion);
  float2 part = motion - convert_float2 (whole);
  Column column;

  column.picture = picture;
  column.x = within_apron (picture.shape, x + whole.x);
  column.whole = whole;
  column.part = part;
  column.across = get_taps (part.x);
  column.down = get_taps (part.y);
#pragma unroll
  for (int i = 0; i < 6; i++)
    column.rows.at[i] = 0;
  return column;
}

/* Gives the last of the six rows that make row y. */
INLINE float_n
interpolate_across (const Column *column, int y)
{
  global const float *p =
      address_of (column->picture, column->x, y + column->whole.y + 3);
  Six pixels;

#pragma unroll
  for (int i = 0; i < 6; i++)
    pixels.at[i] = read_floats (p + i - 2);
  prefetch_ahead (p);
  return apply_taps (column->across, pixels);
}

/* Call it for each y in turn, from COLUMN_LEAD rows above the first. */
INLINE void
move_to_row (Column *column, int y)
{
#pragma unroll
  for (int i = 0; i < 5; i++)
    column->rows.at[i] = column->rows.at[i + 1];
  column->rows.at[5] = interpolate_across (column, y);
}

INLINE float_n
column_value (const Column *column)
{
  return apply_taps (column->down, column->rows);
}

/* The slope at a point between the middle two of four pixels. */
INLINE float_n
slope_between (float_n a, float_n b, float_n c, float_n d, float part)
{
  return (0.5f - 0.5f * part) * (c - a) + 0.5f * part * (d - b);
}

INLINE float_n
column_slope_x (const Column *column, int y)
{
  global const float *p = address_of (column->picture, column->x,
      y + column->whole.y + column->down.second_is_nearer);

  return slope_between (read_floats (p - 1), read_floats (p),
      read_floats (p + 1), read_floats (p + 2), column->part.x);
}

INLINE float_n
column_slope_y (const Column *column)
{
  Six rows = column->rows;

  return slope_between (
      rows.at[1], rows.at[2], rows.at[3], rows.at[4], column->part.y);
}
