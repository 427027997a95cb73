/* Picks among the pixels that are the best of the window around them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "blocks.cl"

#include "greedy.cl"

#if GROUP > 1
#include "peaks_tile.cl"
#else
#include "peaks_strip.cl"
#endif

/* A work-group takes a row of blocks. */
kernel void
scan_blocks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys)
{
  scan_row (open_search (source, view, ranking, side, block_keys, 0),
      get_group_id (1));
}

/* Copies the keys that are peaks in region. A work-group takes a row. */
kernel void
find_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys, global uint *peak_keys,
    global uint *row_keys, GpuPickBox region, int radius)
{
  local Key shared[GROUP];
  Search search =
      open_search (source, view, ranking, side, block_keys, row_keys);
  int row = get_group_id (1);
  Keys peaks = open_keys (peak_keys, blocks_of_row (search, row).length, row);
  Key best =
      best_in_group (sift_row (search, row, region, radius, peaks), shared);

  if (my_item () == 0)
    set_key (search.rows, row, best);
}

INLINE Key
make_exact (Search search, Key key)
{
  return key;
}

INLINE void
rule_out (Search search, GpuPickBox box)
{
  GpuPickBox blocks = blocks_under (search, box);

  for (int row = blocks.top + my_item (); row < blocks.bottom;
       row += items_in_group ()) {
    Keys peaks = blocks_of_row (search, row);

#pragma unroll 1
    for (int i = blocks.left; i < blocks.right; i++)
      if (is_in_box (get_key (peaks, i), box))
        set_key (peaks, i, NO_KEY);
    set_key (search.rows, row, best_of_all (peaks));
  }
}

kernel void
pick_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *peak_keys, global uint *row_keys, GpuPickRound round,
    global uint *results)
{
  local Key shared[GROUP];

  pick_greedily (open_search (source, view, ranking, side, peak_keys, row_keys),
      round, results, shared);
}
