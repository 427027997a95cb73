/* JPEG rounds faint noise away in plain blocks, but around detail that noise
 * tips coefficients over a whole step. Such mosquito noise is far above the
 * frame's sigma, and would pass for a changing scene.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/ramp.cl"
#include "field.cl"

enum {
  MOSQUITO_REACH = 2, /* measured blocks, each way */
};

/* One moving thing must not count for its surroundings. */
#define MOST_EXCESS 9.0f

/* From 0 to 1. Detail that moves also changes without noise. The field is that
 * of a component with 1 << subsampling times as many pixels. */
INLINE float
measure_stillness (
    Field field, int2 subsampling, GpuMeasuredGrid grid, int2 block)
{
  const int2 size = (int2) (GPU_CHANGE_BLOCK_WIDTH, GPU_CHANGE_BLOCK_HEIGHT);
  int2 node = (block * grid.step * size / CELL) << subsampling;

  return ramp (length (vector_of (field, node.x, node.y)), 0.15f, 0.05f);
}

/* The variance that they add around a block, in variances of the usual noise.
 * Each block weighs as much as it has changed, since the merge must let the
 * loud ones pass. */
INLINE float
measure_mosquitoes (
    global const GpuBlockGrain *grains, GpuMeasuredGrid grid, int2 block)
{
  int2 first = max (block - MOSQUITO_REACH, 0);
  int2 end = min (block + MOSQUITO_REACH + 1, (int2) (grid.columns, grid.rows));
  /* The constants keep a few blocks from deciding. */
  float sum = 1, solid = 0, squares = 0;

  for (int y = first.y; y < end.y; y++)
    for (int x = first.x; x < end.x; x++) {
      GpuBlockGrain grain = grains[y * grid.columns + x];
      float excess = LESSER (grain.excess, MOST_EXCESS);

      sum += excess;
      solid += grain.is_solid * excess;
      squares += excess * excess;
    }
  /* Noise keeps the detail in place. Foliage and water do not. */
  return ramp (solid / sum, 0.75f, 0.9f) * fdim (squares / sum, 1);
}
