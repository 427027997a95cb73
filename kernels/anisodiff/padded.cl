/* The pictures that the temporal average keeps for itself.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A row of floats goes on for GPU_APRON columns at each end, repeating its
 * first and last value, so that moved windows need no test for the border. */

#include "../common/grid.cl"
#include "arguments.h"

enum {
  STRETCH = TILED ? 1 : GPU_STRETCH_VECTORS,
  /* Without holes, only a run's first row has a moved count: the run's least.
   */
  COUNT_ROWS = HOLES ? 1 : GPU_RUN_ROWS,
};

typedef struct {
  global float *values;
  GpuPadded shape;
} Picture;

INLINE int
limit (int value, int lowest, int highest)
{
  return LESSER (GREATER (value, lowest), highest);
}

INLINE ptrdiff_t
index_of (GpuPadded shape, int x, int y)
{
  return (ptrdiff_t) (shape.origin + y * shape.pitch) + x;
}

INLINE int
nearest_row (GpuPadded shape, int y)
{
  return limit (y, 0, shape.height - 1);
}

/* Rows above and below the picture repeat its first and last. */
INLINE global float *
address_of (Picture picture, int x, int y)
{
  return picture.values +
      index_of (picture.shape, x, nearest_row (picture.shape, y));
}

/* Brings a vector that lies wholly outside the picture into the apron. */
INLINE int
within_apron (GpuPadded shape, int x)
{
  return limit (x, -LANES - 2, shape.width + 2);
}

/* 1 for the lanes from x on whose column is from 0 to width - 1, else 0. */
INLINE float_n
count_inside (int x, int width)
{
  return AS (uint, x + LANE_INDEX (int)) < (uint) width ? (float_n) 1
                                                        : (float_n) 0;
}

INLINE float_n
read_floats (global const float *address)
{
  return VECTOR_FROM (float_n, address);
}

/* In a row of the picture, at a multiple of LANES. There is memory for one
 * vector before its first and one after its last. */
INLINE global float_n *
vector_at (Picture picture, int x, int y)
{
  return (global float_n *) (picture.values + index_of (picture.shape, x, y));
}

/* For the vectors to the right, which a CPU comes to next. Going down a
 * column, its own prefetcher does not find them. */
INLINE void
prefetch_ahead (global const void *address)
{
  prefetch_line ((global const uchar *) address + 3 * sizeof (float_n));
}

/* Call this after the columns have their final values. */
INLINE void
extend_stretch (Picture picture, Range columns, int y)
{
  global float *row = picture.values + index_of (picture.shape, 0, y);
  int width = picture.shape.width;

  if (columns.first == 0) {
    float first = row[0];

    for (int i = -GPU_APRON; i < 0; i++)
      row[i] = first;
  }
  if (columns.end >= width) {
    float last = row[width - 1];

    for (int i = 0; i < GPU_APRON; i++)
      row[width + i] = last;
  }
}

/* Pictures of bytes have the same shape, and hold multiples of 1 / steps. */
INLINE float_n
from_steps (uchar_n bytes, float steps)
{
  return CONVERT (float, CONVERT (int, bytes)) * (1 / steps);
}

INLINE uchar_n
to_steps (float_n values, float steps)
{
  return CONVERT (uchar, CONVERT (int, values *steps + 0.5f));
}

/* The columns that a work-item takes, on a grid from gpu_padded_cover (). */
INLINE Range
my_stretch (GpuPadded shape)
{
  int first = get_global_id (0) * STRETCH * LANES;

  return (Range){ first, LESSER (first + STRETCH * LANES, shape.width) };
}
