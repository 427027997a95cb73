/* Writes grey levels into a frame of any format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

/* Fills whole cells of to, which is a frame's luma: R, G and B become equal,
 * packed chroma neutral, and alpha as it is in source_cells. */
INLINE void
store_grey_over (uint_n source_cells, Surface to, int x, int y, ushort_n levels)
{
  GpuPacking packing = PACKING_OF (to);
  uint_n cells;

  if (packing.rgb || packing.pitch == 4) {
    uint others = 1u << to.shift[1] | 1u << to.shift[2];
    uint ones = 1u << to.shift[0] | others;
    /* Where U and V take turns, the bits that are left are only padding. */
    uint alpha = packing.rgb || to.shift[1] != to.shift[2]
        ? ~(sample_max (to) * ones)
        : 0;

    cells = to_host_order (to,
        packing.rgb ? CONVERT (uint, levels) * ones
                    : CONVERT (uint, levels) << to.shift[0] |
                others << (packing.depth - 1));
    if (packing.pitch == 4)
      cells |= to_host_order (to, alpha) & source_cells;
  } else {
    cells = samples_to_cells (to, levels);
    if (packing.pitch == 2 && packing.depth == 8)
      cells |= 0x8000u >> to.shift[0];
  }
  store_cells (to, x, y, cells);
}

INLINE void
store_grey (Surface from, Surface to, int x, int y, ushort_n levels)
{
  bool has_alpha = PACKING_OF (to).pitch == 4;

  store_grey_over (
      has_alpha ? load_cells (from, x, y) : (uint_n) 0, to, x, y, levels);
}
