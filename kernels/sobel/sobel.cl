/* The gradient of luma: as a picture, as a map for Canny, or as a tally.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "shading.cl"
#include "tally.cl"

#define RADIUS (MASK / 2)
/* 16 bits hold the horizontal pass of any mask on 8-bit samples. */
#if IN_DEPTH == 8
#define TAP short
#else
#define TAP int
#endif

typedef struct {
  VECTOR (TAP) smoothed;
  VECTOR (TAP) derived;
} Across;

typedef struct {
  Surface from;
  Surface to;
  GpuShading shading;
  LaneTally tally;
} Filter;

#include "../common/stencil.cl"

/* The two factors of the mask, on an array of vectors of either type. */
#if MASK == 3
#define SMOOTH(type, t) \
  (OPERATOR == GPU_OPERATOR_SCHARR \
          ? (type) 3 * (t[0] + t[2]) + (type) 10 * t[1] \
          : t[0] + t[2] + \
              (type) (OPERATOR == GPU_OPERATOR_SOBEL ? 2 : 1) * t[1])
#define DERIVE(type, t) (t[2] - t[0])
#elif MASK == 5
#define SMOOTH(type, t) \
  (t[0] + t[4] + (type) 4 * (t[1] + t[3]) + (type) 6 * t[2])
#define DERIVE(type, t) (t[4] - t[0] + (type) 2 * (t[3] - t[1]))
#else
#define SMOOTH(type, t) \
  (t[0] + t[6] + (type) 6 * (t[1] + t[5]) + (type) 15 * (t[2] + t[4]) + \
      (type) 20 * t[3])
#define DERIVE(type, t) \
  (t[6] - t[0] + (type) 4 * (t[5] - t[1]) + (type) 5 * (t[4] - t[2]))
#endif

INLINE Across
pass_across (const tap_n *taps)
{
  return (Across){ SMOOTH (TAP, taps), DERIVE (TAP, taps) };
}

INLINE void
store_in_map (Filter *filter, int x, int y, sum_n gx, sum_n gy)
{
  int width = filter->from.width;
  global strength *row = map_row (filter->to.first_row, width, y);

  *(global strength_n *) (row + x) = strength_of (gx, gy) << SECTOR_BITS |
      CONVERT (STRENGTH, sector_of (gx, gy));
  if (x == 0)
    row[-1] = 0;
  if (x + LANES >= width)
#pragma unroll 1
    for (int i = width; i <= map_stride (width) - GPU_CANNY_WORD; i++)
      row[i] = 0;
}

INLINE void
pass_down (Filter *filter, int x, int y, const Across *rows)
{
  sum_n smoothed[MASK], derived[MASK];

#pragma unroll
  for (int i = 0; i < MASK; i++) {
    smoothed[i] = CONVERT (SUM, rows[i].smoothed);
    derived[i] = CONVERT (SUM, rows[i].derived);
  }

  sum_n gx = SMOOTH (SUM, derived), gy = DERIVE (SUM, smoothed);

  if (OUTPUT == GPU_OUTPUT_TALLY) {
    int_n inside = LANE_INDEX (int) < filter->from.width - x;

    add_to_tally (&filter->tally, inside ? size_of (gx, gy) : (float_n) 0);
  } else if (OUTPUT == GPU_OUTPUT_CANNY) {
    store_in_map (filter, x, y, gx, gy);
  } else {
    if (!TILED)
      prefetch_line (cell_address (filter->to, x, y + 2));
    store_grey (
        filter->from, filter->to, x, y, level_of (gx, gy, filter->shading));
  }
}

#if IMAGE
#include "image.cl"
#endif

kernel void
sobel (global const uchar *source, GpuView source_view, global uchar *target,
    GpuView target_view, GpuShading shading, global const GpuTally *tally,
    int border
#if IMAGE
    ,
    read_only image2d_t luma
#endif
)
{
  if (shading.normalize)
    shading.scale =
        tally->largest > 0 ? (shading.on - shading.off) / tally->largest : 0;

  Filter filter = { open_surface (source, source_view, IN),
    open_surface (target, target_view, OUT), shading };

#if IMAGE
  run_stencil_on_image (&filter, filter.from, border, luma);
#else
  local StencilMemory memory;

  run_stencil (&filter, filter.from, border, &memory);
#endif

  local GpuTally tallies[OUTPUT == GPU_OUTPUT_TALLY ? GROUP : 1];

  if (OUTPUT == GPU_OUTPUT_TALLY)
    store_tally (
        filter.tally, tallies, (global GpuTally *) filter.to.first_row);
}
