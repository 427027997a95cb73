/* Finds where the past has fallen behind the scene. Fur, faces and smoke change
 * by less than the noise, which no small window sees; the means of a few dozen
 * blocks do. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "light.cl"
#include "padded.cl"
#include "ramp.cl"

enum {
  LAG_REACH = 2, /* measured blocks, each way */
  LAG_SIDE = 2 * LAG_REACH + 1,
  ROW_PROBES = 24,
};

/* The rise that the light does not explain, in standard deviations of noise. */
INLINE float
weigh_rise (GpuBlockRise block, global const GpuVerdict *verdict)
{
  float light = added_light (verdict->light, block.level).s0;

  return (block.rise - light) * block.weight *
      verdict->rise_weights[block.band];
}

/* What all blocks of a row have in common: a sensor's row noise. */
INLINE float
find_row_noise (global const GpuBlockRise *row, int columns,
    global const GpuVerdict *verdict)
{
  int step = divide_up (columns, ROW_PROBES);
  float sum = 0, blocks = 1;

#pragma unroll 1
  for (int x = 0; x < columns; x += step) {
    sum += clamp (weigh_rise (row[x], verdict), -3.0f, 3.0f);
    blocks += row[x].weight > 0;
  }
  return sum / blocks;
}

kernel void
map_lag (global const GpuBlockRise *rises, GpuMeasuredGrid grid,
    global const GpuVerdict *verdicts, int verdict_index, global GpuLag *lags)
{
  global const GpuVerdict *verdict = verdicts + verdict_index;
  Range rows = my_rows (grid.rows), columns = my_columns (grid.columns, 1);

  for (int row = rows.first; row < rows.end; row++) {
    global const GpuBlockRise *lines[LAG_SIDE];
    float row_noises[LAG_SIDE];

#pragma unroll
    for (int i = 0; i < LAG_SIDE; i++) {
      lines[i] =
          rises + limit (row + i - LAG_REACH, 0, grid.rows - 1) * grid.columns;
      row_noises[i] = find_row_noise (lines[i], grid.columns, verdict);
    }
    for (int column = columns.first; column < columns.end; column++) {
      int right = LESSER (column + LAG_REACH, grid.columns - 1);
      float squares = 1, blur = 0, blocks = 1;

      for (int x = GREATER (column - LAG_REACH, 0); x <= right; x++) {
#pragma unroll
        for (int i = 0; i < LAG_SIDE; i++) {
          float rise = weigh_rise (lines[i][x], verdict) - row_noises[i];
          float is_measured = lines[i][x].weight > 0 &&
              (uint) (row + i - LAG_REACH) < (uint) grid.rows;

          /* One moving thing must not count for its surroundings. */
          squares += is_measured * LESSER (rise * rise, 9.0f);
          blur += is_measured * lines[i][x].blur;
          blocks += is_measured;
        }
      }
      /* Coarse noise makes a block's blur stray further. */
      blur *= sqrt (verdict->sum_weight);
      lags[row * grid.columns + column] =
          (GpuLag){ ramp (squares / blocks, 1.5f, 3.4f),
            ramp (blur / blocks, 0.1f, 0.9f) };
    }
  }
}

/* That of the measured block at or before a pixel. */
INLINE GpuLag
lag_at (global const GpuLag *lags, GpuMeasuredGrid grid, uint x, uint y)
{
  int column = x / (GPU_CHANGE_BLOCK_WIDTH * grid.step);
  int row = y / (GPU_CHANGE_BLOCK_HEIGHT * grid.step);

  return lags[LESSER (row, grid.rows - 1) * grid.columns +
      LESSER (column, grid.columns - 1)];
}
