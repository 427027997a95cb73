/* A row of samples with its differences across, from which masks are made.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/samples.cl"
#include "holes.cl"

typedef struct {
  float_n here;
  float_n slope;
  float_n bend;
} Row;

/* Of the columns from x + 1 on. */
INLINE Row
read_row (Surface from, GpuRange valid, int x, int y)
{
  float_n at[3];

  prefetch_line (cell_address (from, x + 8 * LANES, y));
#pragma unroll
  for (int i = 0; i < 3; i++)
    at[i] = mark_holes (CONVERT (float, read_samples (from, x + i, y)), valid);
  return (Row){ at[1], at[2] - at[0], at[0] + at[2] - 2 * at[1] };
}

/* The response to (1 -2 1) x (1 -2 1). */
INLINE float_n
fine_response (Row above, Row row, Row below)
{
  return above.bend + below.bend - 2 * row.bend;
}
