/* A row of samples with its differences across, from which masks are made.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/samples.cl"
#include "holes.cl"

typedef struct {
  float_n here;
  float_n slope;
  float_n bend;
} Row;

#if TILED
/* A GPU takes the three vectors from x on out of two aligned ones. x is a
 * multiple of LANES, or GPU_NOISE_OFFSET past one. */
INLINE void
read_three (Surface from, int x, int y, float_n *three)
{
  ushort_n first = load_samples (from, x & -LANES, y);
  ushort_n second = load_samples (from, (x & -LANES) + LANES, y);
  ushort both[2 * LANES];
  float lanes[LANES + 2];

  SPLIT (both, 0, first);
  SPLIT (both, LANES, second);
#pragma unroll
  for (int i = 0; i < LANES + 2; i++) {
    ushort aligned = both[i], offset = both[i + GPU_NOISE_OFFSET];

    lanes[i] = x % LANES ? offset : aligned;
  }
#pragma unroll
  for (int i = 0; i < 3; i++)
    three[i] = (float_n) (JOIN (lanes, i));
}
#else
INLINE void
read_three (Surface from, int x, int y, float_n *three)
{
  prefetch_line (cell_address (from, x + 8 * LANES, y));
#pragma unroll
  for (int i = 0; i < 3; i++)
    three[i] = CONVERT (float, read_samples (from, x + i, y));
}
#endif

/* Of the columns from x + 1 on. */
INLINE Row
read_row (Surface from, GpuRange valid, int x, int y)
{
  float_n at[3];

  read_three (from, x, y, at);
#pragma unroll
  for (int i = 0; i < 3; i++)
    at[i] = mark_holes (at[i], valid);
  return (Row){ at[1], at[2] - at[0], at[0] + at[2] - 2 * at[1] };
}

/* Free on a GPU. */
INLINE float_n
magnitude (float_n values)
{
  return TILED ? fabs (values) : ABSOLUTE (values);
}

/* The response to (1 -2 1) x (1 -2 1). */
INLINE float_n
fine_response (Row above, Row row, Row below)
{
  return above.bend + below.bend - 2 * row.bend;
}

/* The response to (1 0 -1) x (1 0 -1). */
INLINE float_n
middle_response (Row above, Row below)
{
  return below.slope - above.slope;
}
