/* A (1 2 1) x (1 2 1) blur of one component.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../../../kernels/common/samples.cl"

#define RADIUS 1
#define TAP float
typedef float_n Across, Result;
typedef Surface Filter; /* It needs nothing but its target. */

#include "../../../kernels/common/stencil.cl"

INLINE Across
pass_across (const tap_n *taps)
{
  return taps[0] + 2 * taps[1] + taps[2];
}

INLINE Result
pass_down (const Across *rows)
{
  return pass_across (rows) / 16;
}

INLINE int
get_fast_case (const Filter *to)
{
  return 0;
}

INLINE void
store_result (Filter *to, Spot at, Result mean, uint_n cells)
{
  store_rounded (*to, at.x, at.y, mean);
}

kernel void
blur (global const uchar *source, GpuView source_view, global uchar *target,
    GpuView target_view, int border)
{
  local StencilMemory memory;
  Filter to = open_surface (target, target_view, IN);

  run_stencil (&to, open_surface (source, source_view, IN), border, &memory);
}
