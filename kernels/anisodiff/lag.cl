/* Finds where the past has fallen behind the scene. Fur, faces and smoke change
 * by less than the noise, which no small window sees; the means of a few dozen
 * blocks do. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "arguments.h"
#include "ramp.cl"

enum {
  LAG_REACH = 2 /* measured blocks, each way */
};

/* The square of the rise that the light does not explain. Noise alone makes it
 * 1 on average. The limit keeps one moving thing from counting for its
 * surroundings. */
INLINE float
square_rise (GpuBlockRise block, global const GpuVerdict *verdict)
{
  float rise =
      block.rise - verdict->light.offset - verdict->light.gain * block.level;

  return LESSER (
      rise * rise * block.samples * verdict->rise_weights[block.band], 9.0f);
}

/* A lag goes from 0, where the rises are those of noise, to 1. */
kernel void
map_lag (global const GpuBlockRise *rises, GpuMeasuredGrid grid,
    global const GpuVerdict *verdicts, int verdict_index, global float *lags)
{
  Range rows = my_rows (grid.rows), columns = my_columns (grid.columns, 1);

  for (int row = rows.first; row < rows.end; row++) {
    for (int column = columns.first; column < columns.end; column++) {
      int right = LESSER (column + LAG_REACH, grid.columns - 1);
      int bottom = LESSER (row + LAG_REACH, grid.rows - 1);
      float squares = 1, blocks = 1;

      for (int y = GREATER (row - LAG_REACH, 0); y <= bottom; y++) {
        for (int x = GREATER (column - LAG_REACH, 0); x <= right; x++) {
          GpuBlockRise block = rises[y * grid.columns + x];

          squares += square_rise (block, verdicts + verdict_index);
          blocks += block.samples > 0;
        }
      }
      lags[row * grid.columns + column] = ramp (squares / blocks, 1.5f, 3.4f);
    }
  }
}

/* That of the measured block at or before a pixel. */
INLINE float
lag_at (global const float *lags, GpuMeasuredGrid grid, uint x, uint y)
{
  int column = x / (GPU_CHANGE_BLOCK_WIDTH * grid.step);
  int row = y / (GPU_CHANGE_BLOCK_HEIGHT * grid.step);

  return lags[LESSER (row, grid.rows - 1) * grid.columns +
      LESSER (column, grid.columns - 1)];
}
