/* The luma of formats whose cells do not hold all that it takes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

#define RADIUS 1
#if IN_DEPTH <= 12
#define TAP ushort
#else
#define TAP uint
#endif
typedef VECTOR (TAP) Across;
typedef Surface Filter;

#include "stencil.cl"

INLINE Across
pass_across (const tap_n *taps)
{
  return taps[0] + taps[1] + taps[1] + taps[2];
}

INLINE int
get_fast_case (const Filter *to)
{
  return 1;
}

INLINE void
pass_down (Filter *filter, int x, int y, const Across *rows, int fast_case)
{
  Surface to = *filter;
  Across mean = (pass_across (rows) + (TAP) 8) >> (TAP) 4;

  if (fast_case)
    to.width = INT_MAX;
  store_cells (to, x, y, samples_to_cells (to, CONVERT (ushort, mean)));
}

/* Under this mask each pixel gets R + 2 G + B, whichever its site. */
kernel void
luma_of_mosaic (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view)
{
  local StencilMemory memory;
  Filter to = open_surface (target, target_view, IN);

  run_stencil (
      &to, open_surface (source, source_view, IN), GPU_BORDER_MIRROR, &memory);
}

kernel void
luma_of_planes (global const uchar *red, GpuView red_view,
    global const uchar *green, GpuView green_view, global const uchar *blue,
    GpuView blue_view, global uchar *target, GpuView target_view)
{
  Surface r = open_surface (red, red_view, IN);
  Surface g = open_surface (green, green_view, IN);
  Surface b = open_surface (blue, blue_view, IN);
  Surface to = open_surface (target, target_view, IN);
  Range rows = my_rows (to.height), columns = my_columns (to.width, LANES);

  for (int y = rows.first; y < rows.end; y++) {
    for (int x = columns.first; x < columns.end; x += LANES) {
      ushort_n luma = luma_of (CONVERT (uint, load_samples (r, x, y)),
          CONVERT (uint, load_samples (g, x, y)),
          CONVERT (uint, load_samples (b, x, y)), IN_DEPTH);

      store_cells (to, x, y, samples_to_cells (to, luma));
    }
  }
}
