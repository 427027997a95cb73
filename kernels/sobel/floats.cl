/* Rows of floats whose margins hold the border, so that readers need no tests.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/border.cl"
#include "../common/grid.cl"
#include "arguments.h"

/* The vectors that a work-item may take at once. */
enum {
  BATCH = STREAMS ? GPU_FLOAT_BATCH / LANES : 1
};

/* Row -1 holds zeros, so y may come straight from border_index (). */
INLINE global float *
blurred_row (global const float *planes, GpuBlurredPlane plane, int y)
{
  int row = y < 0 ? y : y & plane.row_mask;

  return (global float *) planes + plane.origin + row * plane.stride;
}

INLINE float_n
read_floats (global const float *address)
{
  return VECTOR_FROM (float_n, address);
}

/* Leaves out the lanes past the row's end, if another work-item may pad it. */
INLINE void
store_floats (global float *row, int x, int width, float_n values)
{
  float lanes[LANES];

  SPLIT (lanes, 0, values);
  if (STREAMS ? true : x + LANES <= width) {
    *(global float_n *) (row + x) = values;
    return;
  }
#pragma unroll
  for (int i = 0; i < LANES - 1; i++)
    if (x + i < width)
      row[x + i] = lanes[i];
}

/* Call after storing the columns. Fills those places in the margins that are
 * copies of them. A batch of zeros follows, for lanes past the row's end. */
INLINE void
pad_row (global float *row, Range columns, int width, int margin, int border)
{
  if (columns.first > margin && columns.end < width - margin)
    return;

#pragma unroll 1
  for (int i = -margin; i < margin; i++) {
    int column = i < 0 ? i : width + i;
    int source = border_index (column, width, border);

    if (GREATER (source, 0) >= columns.first && source < columns.end)
      row[column] = source < 0 ? 0 : row[source];
  }
  for (int i = 0; i < BATCH * LANES && columns.end == width; i++)
    row[width + margin + i] = 0;
}
