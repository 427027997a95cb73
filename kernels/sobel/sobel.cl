/* The gradient of luma: as a picture, as a map for Canny, or as a tally.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/fill.cl"
#include "../common/grey.cl"
#include "mask.cl"
#include "shading.cl"
#include "tally.cl"

/* 16 bits hold the horizontal pass of any mask on 8-bit samples. A GPU gains
 * nothing from that. */
#if IN_DEPTH == 8 && !TILED
#define TAP short
#else
#define TAP int
#endif

typedef struct {
  VECTOR (TAP) smoothed;
  VECTOR (TAP) derived;
} Across;

/* The compiler drops what an output does not use. */
typedef struct {
  sum_n gx;
  sum_n gy;
  float_n swapped_size;
} Result;

typedef struct {
  Surface from;
  Surface to;
  GpuShading shading;
  GpuArea area; /* what the tally takes */
  int unused;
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

INLINE Result
pass_down (const Across *rows)
{
  /* By the distance from the middle row. A pair still fits the narrower type.
   */
  tap_n derived[RADIUS + 1], smoothed[RADIUS + 1];
  sum_n gx, gy;

  derived[0] = rows[RADIUS].derived;
#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    derived[i] = rows[RADIUS + i].derived + rows[RADIUS - i].derived;
    smoothed[i] = rows[RADIUS + i].smoothed - rows[RADIUS - i].smoothed;
  }
#if MASK == 7
  /* The same weights, grouped so that only four sums need the wider type. */
  gx = 5 *
          CONVERT (
              SUM, (TAP) 4 * derived[0] + (TAP) 3 * derived[1] + derived[2]) +
      CONVERT (SUM, derived[2] + derived[3]);
  gy = 4 * CONVERT (SUM, smoothed[1] + smoothed[2]) +
      CONVERT (SUM, smoothed[1] + smoothed[3]);
#else
  gx = (SUM) smoother (0) * derived[0];
  gy = 0;
#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    gx += (SUM) smoother (i) * derived[i];
    gy += (SUM) derivative (i) * smoothed[i];
  }
#endif
  return (Result){ gx, gy, swapped_size_of (gx, gy) };
}

/* Pictures with no threshold. */
enum {
  FAST_SHADED = 1,
  FAST_TEXTBOOK,
};

/* A tally's one fast case, and a GPU's map's. */
enum {
  FAST_WHOLE_FIELD = 1,
  FAST_MAP = 1,
};

INLINE int
get_fast_case (const Filter *filter)
{
  if (OUTPUT == GPU_OUTPUT_TALLY)
    return filter->area.width == filter->from.width &&
            filter->area.height == filter->from.height
        ? FAST_WHOLE_FIELD
        : 0;
  if (OUTPUT == GPU_OUTPUT_CANNY)
    return TILED ? FAST_MAP : 0;
  if (to_strength (filter->shading.threshold) || !is_aligned (filter->to))
    return 0;
  if (TILED)
    return OUTPUT == GPU_OUTPUT_MAGNITUDE ? FAST_SHADED : 0;
  return is_textbook (filter->shading) ? FAST_TEXTBOOK : FAST_SHADED;
}

INLINE void
store_picture (const Filter *filter, Spot at, Result g, uint_n cells)
{
  Surface to = at.fast_case ? trust (filter->to) : filter->to;
  GpuShading shading = filter->shading;
  ushort_n levels;

  if (at.fast_case)
    shading.threshold = (GpuInt64){ 0, 0 };
  if (at.fast_case == FAST_TEXTBOOK)
    levels = level_of_textbook (ABSOLUTE (g.gx) + ABSOLUTE (g.gy), shading);
  else if (OUTPUT == GPU_OUTPUT_MAGNITUDE ? at.fast_case : false)
    levels = unswap (level_of_size (g.swapped_size, shading));
  else
    levels = level_of (g.gx, g.gy, shading);

  if (!TILED)
    prefetch_line (cell_address (to, at.x, at.y + 2));
  store_grey_over (cells, to, at.x, at.y, levels);
}

INLINE void
store_result (Filter *filter, Spot at, Result g, uint_n cells)
{
  if (OUTPUT == GPU_OUTPUT_TALLY) {
    int_n inside =
        at.fast_case ? (int_n) -1 : is_inside (filter->area, at.x, at.y);

    add_to_tally (&filter->tally, inside ? size_of (g.gx, g.gy) : (float_n) 0);
  } else if (OUTPUT == GPU_OUTPUT_CANNY) {
    store_in_map (
        filter->to.first_row, filter->from.width, at.x, at.y, g.gx, g.gy);
  } else {
    store_picture (filter, at, g, cells);
  }
}

#define IS_3X3_OF_BYTES (MASK == 3 && IN_PITCH == 1 && OUT_PITCH == 1)
#define HAS_PAIRS (IS_3X3_OF_BYTES && HAS_AVX2)
#define HAS_BYTES (IS_3X3_OF_BYTES && LANES == 8 && !IMAGE)
#if HAS_PAIRS
#include "pairs.cl"
#endif
#if HAS_BYTES
#include "bytes.cl"
#endif
#if IMAGE
#include "image.cl"
#endif

kernel void
sobel (global const uchar *source, GpuView source_view, global uchar *target,
    GpuView target_view, GpuShading shading, global const GpuFindings *findings,
    int border, GpuArea area, GpuFill chroma
#if IMAGE
    ,
    read_only image2d_t luma
#endif
)
{
  Filter filter = { open_surface (source, source_view, IN),
    open_surface (target, target_view, OUT),
    complete_shading (shading, findings), area };

  /* A launch of its own would cost more than this. */
  fill_my_share (target, chroma);
#if HAS_PAIRS
  if (OUTPUT == GPU_OUTPUT_MAGNITUDE ? try_pairs (&filter, border) : false)
    return;
#elif HAS_BYTES
  if (OUTPUT == GPU_OUTPUT_MAGNITUDE ? try_bytes (&filter, border) : false)
    return;
#endif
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
