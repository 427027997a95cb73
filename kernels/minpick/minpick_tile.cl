/* On a GPU: scans a frame once, then picks from the keys of its square tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "shares.cl"

typedef struct {
  Values values;
  /* A word for each share of each tile, with a bit set for a pixel that is out.
   */
  global uint *ruled_out;
  int columns;
  int unused;
} Search;

#include "greedy_tile.cl"

INLINE global uint *
bits_of_tile (Search search, int column, int row)
{
  return search.ruled_out + (uint) (row * search.columns + column) * SHARES;
}

/* Sets run low bits for each of the count places 0, step, 2 x step and so on
 * that is under end. It shifts twice, because a shift by 32 would wrap. */
INLINE uint
ones_before (int end, int step, int count, int run)
{
  uint places =
      (uint) (LESSER (GREATER (end, 0), step * count) + step - 1) / step;

  return ~(UINT_MAX << places * (run / 2) << places * (run - run / 2));
}

/* The bits of the share that begins at (x, y), for its pixels in box. */
INLINE uint
bits_in_box (int x, int y, GpuPickBox box)
{
  uint lanes = ones_before (box.right - x, STEP, LANES, 1) -
      ones_before (box.left - x, STEP, LANES, 1);
  uint pieces = ones_before (box.bottom - y, SHARE_STEP, SHARE_PIECES, LANES) -
      ones_before (box.top - y, SHARE_STEP, SHARE_PIECES, LANES);

  return lanes * 0x11111111 & pieces;
}

/* Each row of the work-group takes a tile, side by side with the others. */
kernel void
scan (global const uchar *source, GpuView view, GpuRanking ranking,
    GpuPickTiles tiles, global uint *keys, global uint *ruled_out)
{
  local Key ballots[GROUP / SHARES + 1];
  Values values = { open_surface (source, view, IN), ranking };
  Search search = { values, ruled_out, tiles.columns };
  int column = get_group_id (0) * get_local_size (1) + get_local_id (1);
  int row = get_group_id (1), left = column * SIDE, top = row * SIDE;
  local Key *ballot = ballots + get_local_id (1);

  if (get_local_id (0) == 0)
    *ballot = NO_KEY;
  meet ();

  Key best = NO_KEY;

#pragma unroll 1
  for (uint i = get_local_id (0); i < SHARES && column < tiles.columns;
       i += get_local_size (0)) {
    int x = left + first_column (i), y = top + i / PIECES_ACROSS;

    best = better_of (
        best_of_share (values, x, y, 0, is_whole_tile (values, left, top)),
        best);
    /* Only columns need this: no row past the frame is read. */
    bits_of_tile (search, column, row)[i] = left + SIDE > view.width
        ? ~(ones_before (view.width - x, STEP, LANES, 1) * 0x11111111)
        : 0;
  }
  vote (best, ballot);
  if (get_local_id (0) == 0 && column < tiles.columns)
    set_key (open_keys (keys, tiles.count, 0), row * tiles.columns + column,
        *ballot);
}

INLINE Key
rescan_share (Search search, Team team, int column, int row, GpuPickBox box)
{
  int left = column * SIDE, top = row * SIDE;
  Key best = NO_KEY;

#pragma unroll 1
  for (uint i = team.member; i < SHARES; i += team.size) {
    int x = left + first_column (i), y = top + i / PIECES_ACROSS;
    uint out = bits_of_tile (search, column, row)[i] |= bits_in_box (x, y, box);

    best = better_of (best_of_share (search.values, x, y, out,
                          is_whole_tile (search.values, left, top)),
        best);
  }
  return best;
}

INLINE Key
best_after (Search search, int column, int row, Key pick)
{
  int left = column * SIDE, top = row * SIDE;

  return has_plain_rows (search.values, left)
      ? best_of_rest (search.values, left, top, pick, true)
      : best_of_rest (search.values, left, top, pick, false);
}

kernel void
pick (global const uchar *source, GpuView view, GpuRanking ranking,
    GpuPickTiles tiles, global uint *keys, GpuPickTeams teams,
    GpuPickRound round, global uint *results, global uint *ruled_out)
{
  local Ballots ballots;
  Search search = { { open_surface (source, view, IN), ranking }, ruled_out,
    tiles.columns };

  /* The host's value, as a constant that the compiler can fold. */
  tiles.shift = GPU_PICK_TILE_SHIFT;
  pick_greedily (search, tiles, keys, teams, round,
      open_results (results, round.count), &ballots);
}
