/* Finds where the past has fallen behind the scene. Fur, faces and smoke change
 * by less than the noise, which no small window sees; the means of a few dozen
 * blocks do. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "mosquitoes.cl"
#include "stripes.cl"

enum {
  LAG_REACH = 2, /* measured blocks, each way */
  LAG_SIDE = 2 * LAG_REACH + 1,
};

kernel void
map_lag (global const GpuBlockRise *rises, global const GpuBlockGrain *grains,
    GpuMeasuredGrid grid, global const GpuNoise *noises, GpuAveraging averaging,
    global const GpuVerdict *verdicts, global const GpuRowRise *row_rises,
    global const float2 *vectors, GpuLevel level, int2 subsampling,
    global GpuLag *lags)
{
  global const GpuVerdict *verdict = verdicts + averaging.verdict_index;
  float jpeg =
      averaging.noise_index < 0 ? 0 : noises[averaging.noise_index].jpeg;
  Range rows = my_rows (grid.rows), columns = my_columns (grid.columns, 1);

  for (int row = rows.first; row < rows.end; row++) {
    global const GpuBlockRise *lines[LAG_SIDE];
    GpuRowRise common[LAG_SIDE];

#pragma unroll
    for (int i = 0; i < LAG_SIDE; i++) {
      int y = limit (row + i - LAG_REACH, 0, grid.rows - 1);

      lines[i] = rises + y * grid.columns;
      common[i] = row_rises[y];
    }
    for (int column = columns.first; column < columns.end; column++) {
      int right = LESSER (column + LAG_REACH, grid.columns - 1);
      float squares = 1, blur = 0, blocks = 1;

      for (int x = GREATER (column - LAG_REACH, 0); x <= right; x++) {
#pragma unroll
        for (int i = 0; i < LAG_SIDE; i++) {
          float rise = weigh_rise (lines[i][x], verdict, common[i].stripe) -
              common[i].noise;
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

      int2 block = (int2) (column, row);
      float trust = jpeg *
          measure_stillness (
              open_field (vectors, level), subsampling, grid, block);
      float noise_gain =
          trust > 0 ? 1 + trust * measure_mosquitoes (grains, grid, block) : 1;

      lags[row * grid.columns + column] =
          (GpuLag){ ramp (squares / (blocks * noise_gain), 1.5f, 3.4f),
            ramp (blur / blocks, 0.1f, 0.9f), noise_gain };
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
