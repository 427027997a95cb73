/* The luma of planar RGB, and of packed RGB that has more than 8 bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define OWN ((GpuPacking){ 4, 32, false, false }) /* half of a wide cell */

#include "grid.cl"
#include "samples.cl"

typedef struct {
  Surface of[3];
} Colours;

/* The first or the second four bytes of each cell. */
INLINE uint_n
load_words (Surface cells, int x, int y, int second)
{
  if (IN_PITCH == 4)
    return load_cells (cells, x, y);

  cells.packing = OWN;
  cells.width *= 2;

  prefetch_line (cell_address (cells, 2 * x, y) + PREFETCHED_BYTES);
  prefetch_line (cell_address (cells, 2 * x + LANES, y) + PREFETCHED_BYTES);

  uint_n low = load_cells (cells, 2 * x, y);
  uint_n high = load_cells (cells, 2 * x + LANES, y);

  return second ? (uint_n) (low.odd, high.odd) : (uint_n) (low.even, high.even);
}

INLINE ushort_n
load_luma (Colours colours, int x, int y)
{
  const int weights[] = { 299, 587, 114 };
  uint_n samples[3];

  /* On a CPU it pays to stay within 16 bits, by counting in eights. */
  if (TILED ? false : IN_DEPTH == 8) {
    ushort_n eights = 0, rest = 500;

#pragma unroll
    for (int c = 0; c < 3; c++) {
      ushort_n bytes = load_samples (colours.of[c], x, y);

      eights += bytes * (ushort) (weights[c] / 8);
      rest += bytes * (ushort) (weights[c] % 8);
    }
    return divide_by_125 (eights + (rest >> (ushort) 3));
  }

#if IN_PITCH > 2
  Surface cells = colours.of[0];
  uint_n first = to_host_order (cells, load_words (cells, x, y, false));
  uint_n second = to_host_order (cells, load_words (cells, x, y, true));
#endif
#pragma unroll
  for (int c = 0; c < 3; c++) {
#if IN_PITCH > 2
    int shift = colours.of[c].shift[0];

    samples[c] = (shift < 32 ? first : second) >> shift % 32 &
        sample_max (colours.of[c]);
#else
    samples[c] = CONVERT (uint, load_samples (colours.of[c], x, y));
#endif
  }
  return luma_of_colours (samples[0], samples[1], samples[2], IN_DEPTH);
}

kernel void
luma_of_rgb (global const uchar *red, GpuView red_view,
    global const uchar *green, GpuView green_view, global const uchar *blue,
    GpuView blue_view, global uchar *target, GpuView target_view)
{
  Colours colours, trusted;
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_view_rows (to.height), columns = my_columns (to.width, LANES);

  colours.of[0] = open_surface (red, red_view, IN);
  colours.of[1] = open_surface (green, green_view, IN);
  colours.of[2] = open_surface (blue, blue_view, IN);
#pragma unroll
  for (int c = 0; c < 3; c++)
    trusted.of[c] = trust (colours.of[c]);

  for (int y = rows.first; y < rows.end; y++) {
    int x = columns.first;

    for (; !TILED && x + LANES <= columns.end; x += LANES)
      store_cells (trust (to), x, y, CONVERT (uint, load_luma (trusted, x, y)));
    for (; x < columns.end; x += LANES)
      store_cells (to, x, y, CONVERT (uint, load_luma (colours, x, y)));
  }
}
