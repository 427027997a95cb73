/* Finds what the measured blocks of a row have in common. A rolling shutter
 * turns a lamp's flicker into stripes, which the past must follow. A sensor's
 * row noise is averaged instead. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "light.cl"
#include "padded.cl"

enum {
  ROW_PROBES = 24 /* the most blocks that are read in a row */
};

/* A stripe's usual gain. It keeps a black row from claiming a large one. */
#define USUAL_STRIPE 0.1f

/* One over the noise of the block's rise. */
INLINE float
get_precision (GpuBlockRise block, global const GpuVerdict *verdict)
{
  return block.weight * verdict->rise_weights[block.band];
}

/* The rise that the light does not explain, in standard deviations of noise. */
INLINE float
weigh_rise (GpuBlockRise block, global const GpuVerdict *verdict, float stripe)
{
  float light = added_light (verdict->light, block.level).s0;

  return (block.rise - light - stripe * block.level) *
      get_precision (block, verdict);
}

/* Least squares, and then again with less trust in what has moved. */
INLINE float
fit_stripe (global const GpuBlockRise *row, int columns,
    global const GpuVerdict *verdict)
{
  int step = divide_up (columns, ROW_PROBES);
  float stripe = 0, per_reach = 0;

#pragma unroll 1
  for (int pass = 0; pass < 2; pass++) {
    float products = 0, squares = 1 / (USUAL_STRIPE * USUAL_STRIPE);
    float distances = 0, blocks = 1;

#pragma unroll 1
    for (int x = 0; x < columns; x += step) {
      float rest = weigh_rise (row[x], verdict, stripe);
      float level = row[x].level * get_precision (row[x], verdict);
      float trust = 1 / (1 + rest * per_reach * rest * per_reach);

      products += trust * rest * level;
      squares += trust * level * level;
      distances += fabs (rest);
      blocks += row[x].weight > 0;
    }
    per_reach = 1 / fmax (distances / blocks, 1.5f);
    stripe += products / squares;
  }
  return stripe;
}

/* From 0 to 1. Unlike row noise, stripes are wider than a row of blocks. */
INLINE float
measure_smoothness (global const GpuRowRise *rows, int count)
{
  float squares = 1e-9f, products = 0;

#pragma unroll 1
  for (int y = 1; y < count; y++) {
    float above = rows[y - 1].stripe, own = rows[y].stripe;

    squares += above * above + own * own;
    products += 2 * above * own;
  }
  return ramp (products / squares, 0.4f, 0.65f);
}

INLINE float
find_row_noise (global const GpuBlockRise *row, int columns,
    global const GpuVerdict *verdict, float stripe)
{
  int step = divide_up (columns, ROW_PROBES);
  float sum = 0, blocks = 1;

#pragma unroll 1
  for (int x = 0; x < columns; x += step) {
    sum += clamp (weigh_rise (row[x], verdict, stripe), -3.0f, 3.0f);
    blocks += row[x].weight > 0;
  }
  return sum / blocks;
}

/* One work-group. */
kernel void
find_stripes (global const GpuBlockRise *rises, GpuMeasuredGrid grid,
    global const GpuVerdict *verdicts, int verdict_index,
    global GpuRowRise *rows)
{
  global const GpuVerdict *verdict = verdicts + verdict_index;

  for (int y = my_item (); y < grid.rows; y += items_in_group ())
    rows[y].stripe =
        fit_stripe (rises + y * grid.columns, grid.columns, verdict);
  barrier (CLK_GLOBAL_MEM_FENCE);

  float smoothness = measure_smoothness (rows, grid.rows);

  barrier (CLK_GLOBAL_MEM_FENCE);
  for (int y = my_item (); y < grid.rows; y += items_in_group ()) {
    float stripe = smoothness * rows[y].stripe;

    rows[y] = (GpuRowRise){ stripe,
      find_row_noise (
          rises + y * grid.columns, grid.columns, verdict, stripe) };
  }
}

/* In the middle of the run that begins at row top of the picture. */
INLINE float
stripe_at (global const GpuRowRise *rows, GpuMeasuredGrid grid, int top)
{
  float place = (top + 0.5f * (GPU_RUN_ROWS - GPU_CHANGE_BLOCK_HEIGHT)) /
      (GPU_CHANGE_BLOCK_HEIGHT * grid.step);
  int above = limit ((int) place, 0, GREATER (grid.rows - 2, 0));
  float first = rows[above].stripe;
  float second = rows[LESSER (above + 1, grid.rows - 1)].stripe;

  return first + (place - above) * (second - first);
}
