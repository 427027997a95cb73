/* Scans a frame once, then picks the best from the keys of its segments.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "segments.cl"

#include "greedy.cl"

#if TILED
#include "scan_tile.cl"
#else
#include "scan_strip.cl"
#endif

kernel void
scan (global const uchar *source, GpuView view, GpuRanking ranking,
    global uint *segment_keys, global uint *row_keys, global uchar *row_touched)
{
  local Key shared[GROUP];

  scan_rows (open_search (
                 source, view, ranking, segment_keys, row_keys, row_touched, 0),
      shared);
}

INLINE void
rule_out (Search search, GpuPickBox box)
{
  for (int y = box.top + my_item (); y < box.bottom; y += items_in_group ()) {
    Keys segments = segments_of_row (search, y);

    set_bits (search, box.left, box.right, y);
#pragma unroll 1
    for (int i = (uint) box.left / SEGMENT; i * SEGMENT < box.right; i++)
      if (may_lie_in (get_key (segments, i), box))
        set_key (segments, i, rescan_segment (search, i * SEGMENT, y));
    set_key (search.rows, y, best_of_all (segments));
  }
}

kernel void
pick (global const uchar *source, GpuView view, GpuRanking ranking,
    global uint *segment_keys, global uint *row_keys, global uchar *row_touched,
    global ushort *ruled_out, GpuPickRound round, global uint *results)
{
  local Key shared[GROUP];

  pick_greedily (open_search (source, view, ranking, segment_keys, row_keys,
                     row_touched, ruled_out),
      round, results, shared);
}
