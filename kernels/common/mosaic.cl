/* The luma of a Bayer mosaic: itself under (1 2 1) x (1 2 1) / 16, which gives
 * each pixel R + 2 G + B, whichever its site.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"

#if TILED
#define RADIUS 1
#define TAP uint
typedef VECTOR (TAP) Across;
typedef Across Result;
typedef Surface Filter;

#include "stencil.cl"

INLINE Across
pass_across (const tap_n *taps)
{
  return taps[0] + taps[1] + taps[1] + taps[2];
}

INLINE Result
pass_down (const Across *rows)
{
  return (pass_across (rows) + (TAP) 8) >> (TAP) 4;
}

INLINE int
get_fast_case (const Filter *to)
{
  return is_aligned (*to);
}

INLINE void
store_result (Filter *to, Spot at, Result mean, uint_n cells)
{
  store_cells (at.fast_case ? trust (*to) : *to, at.x, at.y,
      samples_to_cells (*to, CONVERT (ushort, mean)));
}
#else
#include "mosaic_strip.cl"
#endif

kernel void
luma_of_mosaic (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view)
{
  Surface from = open_surface (source, source_view, IN);
  Surface to = open_surface (target, target_view, OUT);

#if TILED
  local StencilMemory memory;

  run_stencil (&to, from, GPU_BORDER_MIRROR, &memory);
#else
  convert_area (from, to, (Range){ 0, from.width }, my_strip (from.height));
#endif
}
