/* The gradient of luma: as a picture, as a map for Canny, or as a tally.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "mask.cl"
#include "shading.cl"
#include "tally.cl"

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
  GpuArea area; /* what the tally takes */
  LaneTally tally;
} Filter;

#include "../common/stencil.cl"

INLINE Across
pass_across (const tap_n *taps)
{
  Across sums = { (TAP) smoother (0) * taps[RADIUS], (tap_n) 0 };

#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    sums.smoothed += (TAP) smoother (i) * (taps[RADIUS + i] + taps[RADIUS - i]);
    sums.derived +=
        (TAP) derivative (i) * (taps[RADIUS + i] - taps[RADIUS - i]);
  }
  return sums;
}

/* The mask's vertical pass. */
INLINE void
sum_rows (const Across *rows, sum_n *gx, sum_n *gy)
{
  /* By the distance from the middle row. A pair still fits the narrower type.
   */
  tap_n derived[RADIUS + 1] = { rows[RADIUS].derived }, smoothed[RADIUS + 1];

#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    derived[i] = rows[RADIUS + i].derived + rows[RADIUS - i].derived;
    smoothed[i] = rows[RADIUS + i].smoothed - rows[RADIUS - i].smoothed;
  }
#if MASK == 7
  /* The same weights, grouped so that only four sums need the wider type. */
  *gx = 5 *
          CONVERT (
              SUM, (TAP) 4 * derived[0] + (TAP) 3 * derived[1] + derived[2]) +
      CONVERT (SUM, derived[2] + derived[3]);
  *gy = 4 * CONVERT (SUM, smoothed[1] + smoothed[2]) +
      CONVERT (SUM, smoothed[1] + smoothed[3]);
#else
  *gx = (SUM) smoother (0) * derived[0];
  *gy = 0;
#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    *gx += (SUM) smoother (i) * derived[i];
    *gy += (SUM) derivative (i) * smoothed[i];
  }
#endif
}

enum {
  FAST_MAGNITUDE = 1,
  FAST_TEXTBOOK,
};

/* A tally's one fast case. */
enum {
  FAST_WHOLE_FIELD = 1
};

INLINE int
get_fast_case (const Filter *filter)
{
  if (OUTPUT == GPU_OUTPUT_TALLY)
    return filter->area.width == filter->from.width &&
            filter->area.height == filter->from.height
        ? FAST_WHOLE_FIELD
        : 0;
  if (OUTPUT != GPU_OUTPUT_MAGNITUDE || to_strength (filter->shading.threshold))
    return 0;
  return is_textbook (filter->shading) ? FAST_TEXTBOOK : FAST_MAGNITUDE;
}

INLINE void
store_picture (
    const Filter *filter, int x, int y, sum_n gx, sum_n gy, int fast_case)
{
  Surface from = filter->from, to = filter->to;
  ushort_n levels;

  if (fast_case == FAST_TEXTBOOK)
    levels = level_of_textbook (gx, gy, filter->shading);
  else if (fast_case == FAST_MAGNITUDE)
    levels = level_of_size (size_of (gx, gy), filter->shading);
  else
    levels = level_of (gx, gy, filter->shading);

  /* With rows that have no end, the compiler drops the tests for it. */
  if (fast_case)
    from.width = to.width = INT_MAX;
  if (!TILED)
    prefetch_line (cell_address (to, x, y + 2));
  store_grey (from, to, x, y, levels);
}

INLINE void
pass_down (Filter *filter, int x, int y, const Across *rows, int fast_case)
{
  sum_n gx, gy;

  sum_rows (rows, &gx, &gy);
  if (OUTPUT == GPU_OUTPUT_TALLY) {
    int_n inside = fast_case ? (int_n) -1 : is_inside (filter->area, x, y);

    add_to_tally (&filter->tally, inside ? size_of (gx, gy) : (float_n) 0);
  } else if (OUTPUT == GPU_OUTPUT_CANNY) {
    store_in_map (filter->to.first_row, filter->from.width, x, y, gx, gy);
  } else {
    store_picture (filter, x, y, gx, gy, fast_case);
  }
}

#if IMAGE
#include "image.cl"
#endif

kernel void
sobel (global const uchar *source, GpuView source_view, global uchar *target,
    GpuView target_view, GpuShading shading, global const GpuFindings *findings,
    int border, GpuArea area
#if IMAGE
    ,
    read_only image2d_t luma
#endif
)
{
  Filter filter = { open_surface (source, source_view, IN),
    open_surface (target, target_view, OUT),
    complete_shading (shading, findings), area };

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
