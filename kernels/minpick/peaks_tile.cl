/* On a GPU: picks among the pixels that are the best of the window around them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "blocks.cl"
#include "pieces.cl"

#include "greedy_tile.cl"

/* A tile is a square of blocks. */
enum {
  BLOCKS_ACROSS = 1 << GPU_PICK_BLOCKS_SHIFT,
  BLOCKS = BLOCKS_ACROSS * BLOCKS_ACROSS,
};

/* A work-item takes a block. Its side is a power of two, so that it is made of
 * aligned vectors, or is half of one. */
kernel void
scan_blocks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys)
{
  Search search = open_search (source, view, ranking, side, block_keys);
  int column = get_global_id (0), row = get_global_id (1);
  GpuPickBox box = pixels_of_block (search, column, row);
  uint out = side < LANES ? ~(3 << box.left % LANES) : 0;
  Lead lead = open_lead (search.values);

  if (box.left >= box.right || box.top >= box.bottom)
    return;
#pragma unroll 1
  for (int y = box.bottom - 1; y >= box.top; y--)
#pragma unroll 1
    for (int x = (box.right - 1) & -LANES; x + LANES > box.left; x -= LANES)
      challenge (&lead, load_ranks (search.values, x, y, false), out, x, y);
  set_key (blocks_of_row (search, row), column, close_lead (lead, 1));
}

/* Returns whether the frame has the i-th block of a tile. */
INLINE bool
find_block (Search search, int column, int row, uint i, int2 *block)
{
  *block = (int2) (column * BLOCKS_ACROSS + i % BLOCKS_ACROSS,
      row * BLOCKS_ACROSS + i / BLOCKS_ACROSS);
  return (block->x * search.side < search.values.from.width) &
      (block->y * search.side < search.values.from.height);
}

/* Copies the keys that are peaks in region. A work-group takes a tile. */
kernel void
find_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys, global uint *peak_keys,
    global uint *tile_keys, GpuPickBox region, int radius)
{
  local Key ballot;
  Search blocks = open_search (source, view, ranking, side, block_keys);
  Search peaks = open_search (source, view, ranking, side, peak_keys);
  int column = get_group_id (0), row = get_group_id (1);
  Key best = NO_KEY;
  int2 block;

  if (my_item () == 0)
    ballot = NO_KEY;
  meet ();
#pragma unroll 1
  for (int i = my_item (); i < BLOCKS; i += items_in_group ()) {
    if (find_block (blocks, column, row, i, &block)) {
      Key key = get_key (blocks_of_row (blocks, block.y), block.x);

      if (!is_in_box (key, region) || !is_peak (blocks, key, radius))
        key = NO_KEY;
      set_key (blocks_of_row (peaks, block.y), block.x, key);
      best = better_of (key, best);
    }
  }

  vote (best, &ballot);
  if (my_item () == 0)
    set_key (open_keys (tile_keys, get_num_groups (0) * get_num_groups (1), 0),
        row * get_num_groups (0) + column, ballot);
}

INLINE Key
rescan_share (Search search, Team team, int column, int row, GpuPickBox box)
{
  Key best = NO_KEY;
  int2 block;

#pragma unroll 1
  for (int i = team.member; i < BLOCKS; i += team.size) {
    if (find_block (search, column, row, i, &block)) {
      Keys peaks = blocks_of_row (search, block.y);
      Key key = get_key (peaks, block.x);

      if (is_in_box (key, box))
        set_key (peaks, block.x, NO_KEY);
      else
        best = better_of (key, best);
    }
  }
  return best;
}

INLINE Key
best_after (Search search, int column, int row, Key pick)
{
  return rescan_share (search, (Team){ 0, my_item (), items_in_group () },
      column, row, box_around (key_x (pick), key_y (pick), 0));
}

kernel void
pick_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    GpuPickTiles tiles, global uint *tile_keys, GpuPickTeams teams,
    GpuPickRound round, global uint *results, global uint *peak_keys)
{
  local Ballots ballots;
  int side = 1 << (tiles.shift - GPU_PICK_BLOCKS_SHIFT);

  pick_greedily (open_search (source, view, ranking, side, peak_keys), tiles,
      tile_keys, teams, round, open_results (results, round.count), &ballots);
}
