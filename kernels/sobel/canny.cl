/* Canny, from the map of strengths on: thinning, hysteresis, the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "hysteresis.cl"
#include "strength.cl"

/* The strengths from (x, y) on, zero above and below the frame. */
INLINE strength_n
load_strengths (global const strength *map, int width, int height, int x, int y)
{
  if (y < 0 || y >= height)
    return 0;
  return UNALIGNED (global const, strength_n, map_row (map, width, y) + x) >>
      SECTOR_BITS;
}

/* Keeps the strengths that peak across their edge. Of two equal ones side by
 * side or one above the other, the first stays. */
INLINE strength_n
thin (global const strength *map, int width, int height, int x, int y)
{
#define AT(dx, dy) load_strengths (map, width, height, x + (dx), y + (dy))
  strength_n cell = read_map (map, width, x, y);
  strength_n here = cell >> SECTOR_BITS;
  strength_n diagonal = (cell & (strength) 2) != (strength) 0;
  strength_n odd = (cell & (strength) 1) != (strength) 0;
  strength_n before = diagonal ? (odd ? AT (1, -1) : AT (-1, -1))
                               : (odd ? AT (0, -1) : AT (-1, 0));
  strength_n after =
      diagonal ? (odd ? AT (-1, 1) : AT (1, 1)) : (odd ? AT (0, 1) : AT (1, 0));

  /* diagonal is -1 where true, so there a peak must exceed both neighbours. */
  return here & (here > before) & (here + diagonal >= after);
#undef AT
}

/* Fills the bitmaps, and makes each run of weak pixels a set of its own. */
kernel void
classify (global const strength *map, int width, int height, GpuInt64 own_low,
    GpuInt64 own_high, int auto_threshold, global const GpuFindings *findings,
    global uint *bitmaps, global uint *parents)
{
  int words = divide_up (width, WORD);
  Range rows = my_rows (height), columns = my_columns (words, 1);
  strength low = auto_threshold ? findings->low : to_strength (own_low);
  strength high = auto_threshold ? findings->high : to_strength (own_high);

  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      uint candidates = 0, strong = 0;
      int at = y * words + word;

#pragma unroll
      for (int i = 0; i < WORD; i += LANES) {
        strength_n peaks = thin (map, width, height, word * WORD + i, y);

        candidates |= (uint) mask_to_bits (CONVERT (short, peaks > low)) << i;
        strong |= (uint) mask_to_bits (CONVERT (short, peaks > high)) << i;
      }
      bitmap (bitmaps, GPU_CANNY_WEAK, width, height)[at] =
          candidates & ~strong;
      bitmap (bitmaps, GPU_CANNY_EDGES, width, height)[at] = strong;
      make_sets (parents, at);
    }
  }
}

kernel void
paint_edges (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global uint *bitmaps)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_rows (to.height), columns = my_columns (to.width, LANES);

  for (int y = rows.first; y < rows.end; y++) {
    global const uint *edges =
        bitmap (bitmaps, GPU_CANNY_EDGES, to.width, to.height) +
        y * divide_up (to.width, WORD);

    for (int x = columns.first; x < columns.end; x += LANES) {
      ushort bits = edges[(uint) x / WORD] >> (uint) x % WORD;

      store_grey (from, to, x, y, on_or_off (bits_to_mask (bits), shading));
    }
  }
}
