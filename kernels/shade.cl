/* Writes grey levels into a frame of any format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

typedef struct {
  global const uchar *source;
  GpuView from;
  global uchar *target;
  GpuView to;
} Frames;

/* Fills whole cells: R, G and B equal, alpha as in the source, packed chroma
 * neutral. */
INLINE void
store_grey (Frames frames, int x, int y, ushort_n levels)
{
  GpuView to = frames.to;
  uint_n cells;

  if (OUT.rgb) {
    uint ones = 1u << to.shift[0] | 1u << to.shift[1] | 1u << to.shift[2];

    cells = CONVERT (uint, levels) * ones;
    if (OUT.pitch == 4)
      cells |= ~(255 * ones) &
          load_cells (ROW (frames.source, frames.from, y), 4, x, to.width);
  } else {
    cells = samples_to_cells (levels, OUT, to);
    if (OUT.pitch == 2 && OUT.depth == 8)
      cells |= 0x8000u >> to.shift[0];
  }
  store_cells (ROW (frames.target, to, y), OUT.pitch, x, to.width, cells);
}

INLINE ushort_n
on_or_off (short_n on, GpuShading shading)
{
  return on ? (ushort_n) shading.on : (ushort_n) shading.off;
}
