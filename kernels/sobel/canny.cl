/* Canny, from the map of strengths on: thinning, hysteresis, the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "flood.cl"
#include "runs.cl"
#include "strength.cl"

/* A row of the map, and a mask that makes zeros of one outside the frame. */
typedef struct {
  global const strength *cells;
  strength mask;
} MapRow;

INLINE MapRow
find_row (global const strength *map, int width, int height, int y)
{
  bool is_inside = y >= 0 && y < height;

  return (MapRow){ map_row (map, width, is_inside ? y : 0), -is_inside };
}

INLINE strength_n
read_cells_at (MapRow row, ptrdiff_t x)
{
  return UNALIGNED (global const, strength_n, row.cells + x);
}

/* The strength one step across the edge: in other, which is the row above for a
 * step of -1 and the row below for 1, or else in own. */
INLINE strength_n
step_across (MapRow own, MapRow other, ptrdiff_t x, int step, strength_n sector)
{
  strength_n is_diagonal = (sector & (strength) 2) != (strength) 0;
  strength_n is_odd = (sector & (strength) 1) != (strength) 0;
  strength_n slanted = is_odd ? read_cells_at (other, x - step)
                              : read_cells_at (other, x + step);
  strength_n straight = is_odd ? read_cells_at (other, x) & other.mask
                               : read_cells_at (own, x + step);

  return (is_diagonal ? slanted & other.mask : straight) >> SECTOR_BITS;
}

/* Keeps the strengths that peak across their edge. Of two equal ones side by
 * side or one above the other, the first stays. */
INLINE strength_n
thin (MapRow above, MapRow own, MapRow below, ptrdiff_t x)
{
  strength_n cells = *(global const strength_n *) (own.cells + x);
  strength_n here = cells >> SECTOR_BITS;
  strength_n is_diagonal = (cells & (strength) 2) != (strength) 0;

  /* True is -1, so on a diagonal a peak must exceed both neighbours. */
  return here & (here > step_across (own, above, x, -1, cells)) &
      (here + is_diagonal >= step_across (own, below, x, 1, cells));
}

/* Whether any strength in a word is above low. Often none is. */
INLINE bool
has_candidates (MapRow row, ptrdiff_t x, strength low)
{
  strength_n largest = read_cells_at (row, x);

#pragma unroll
  for (int i = LANES; i < WORD; i += LANES)
    largest = GREATER (largest, read_cells_at (row, x + i));
  return mask_to_bits (CONVERT (short, largest >> SECTOR_BITS > low));
}

kernel void
classify (global const strength *map, int width, int height, GpuInt64 own_low,
    GpuInt64 own_high, int auto_threshold, global const GpuFindings *findings,
    global uint *bitmaps, global int *is_unfinished)
{
  int words = divide_up (width, WORD);
  Range rows = my_rows (height), columns = my_columns (words, 1);
  strength low = auto_threshold ? findings->low : to_strength (own_low);
  strength high = auto_threshold ? findings->high : to_strength (own_high);

  if (get_global_id (0) == 0 && get_global_id (1) == 0)
    *is_unfinished = false;

  for (int y = rows.first; y < rows.end; y++) {
    MapRow above = find_row (map, width, height, y - 1);
    MapRow own = find_row (map, width, height, y);
    MapRow below = find_row (map, width, height, y + 1);

    for (int word = columns.first; word < columns.end; word++) {
      uint candidates = 0, strong = 0;
      int at = y * words + word;
      ptrdiff_t x = (ptrdiff_t) word * WORD;

      if (has_candidates (own, x, low)) {
#pragma unroll
        for (int i = 0; i < WORD; i += LANES) {
          strength_n peaks = thin (above, own, below, x + i);

          candidates |= (uint) mask_to_bits (CONVERT (short, peaks > low)) << i;
          strong |= (uint) mask_to_bits (CONVERT (short, peaks > high)) << i;
        }
      }
      bitmap (bitmaps, GPU_CANNY_WEAK, width, height)[at] =
          candidates & ~strong;
      bitmap (bitmaps, GPU_CANNY_EDGES, width, height)[at] = strong;
      bitmap (bitmaps, GPU_CANNY_STRONG, width, height)[at] = strong;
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
