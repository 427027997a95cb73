/* Finds the picture between blank bars, whose step would pass for its contrast.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The blocks that are not blank are taken for a rectangle of the same mean and
 * spread. Unlike a box around them, that hardly moves for a subtitle. */

#include "../common/grid.cl"
#include "arguments.h"

enum {
  BLOCK_WIDTH = 16,
  BLOCK_HEIGHT = 8,
  BLOCKS = GPU_THRESHOLD_BLOCK_COLUMNS * GPU_THRESHOLD_BLOCK_ROWS,
  PLACE_STEPS = 1024, /* across and down, in the survey's sums */
};

INLINE float
get_coverage (global const GpuSizeSurvey *survey, GpuSizeTraits traits)
{
  return (float) survey->blocks / (traits.n_fields * BLOCKS);
}

/* The pixels to leave out at one end of an axis, where blank blocks take this
 * share of it and the picture has this extent. */
INLINE int
get_margin (float blank, float extent, int length, int block, int reach)
{
  /* Without a bar, there may still be a capture card's black line. */
  float rim = fmin (2 + reach + length / 64.0f, length / 8.0f);
  float inset = blank * (length - block);
  /* A codec spreads the step over one of its own blocks. */
  float step = block + 8 + 2 * reach + 0.06f * extent * length;

  return (int) fmax (
      rim, inset + fmin (fmin (step, 3 * inset), 0.3f * extent * length));
}

INLINE GpuArea
find_picture (
    global const GpuSizeSurvey *survey, GpuArea area, GpuSizeTraits traits)
{
  float4 means = (float4) (survey->places[0], survey->places[1],
                     survey->squares[0], survey->squares[1]) /
      GREATER (survey->blocks, 1);
  float2 middle = means.lo / PLACE_STEPS;
  float2 extent =
      sqrt (12 * fdim (means.hi, means.lo * means.lo)) / PLACE_STEPS;
  float coverage = get_coverage (survey, traits);
  /* A small thing or a drawing needs its outline, which may be all it has. */
  bool is_picture = coverage > fmax (0.75f * extent.x * extent.y, 0.15f);
  float2 before = is_picture ? middle - extent / 2 : (float2) 0;
  float2 after = is_picture ? 1 - middle - extent / 2 : (float2) 0;
  int left =
      get_margin (before.x, extent.x, area.width, BLOCK_WIDTH, traits.reach);
  int right =
      get_margin (after.x, extent.x, area.width, BLOCK_WIDTH, traits.reach);
  int top =
      get_margin (before.y, extent.y, area.height, BLOCK_HEIGHT, traits.reach);
  int bottom =
      get_margin (after.y, extent.y, area.height, BLOCK_HEIGHT, traits.reach);

  if (left + right >= area.width || top + bottom >= area.height)
    return area;
  return (GpuArea){ area.x + left, area.y + top, area.width - left - right,
    area.height - top - bottom };
}
