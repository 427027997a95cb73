/* On a GPU: scans a frame once, then picks from the keys of its square tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pieces.cl"

enum {
  SIDE = 1 << GPU_PICK_TILE_SHIFT,
  PIECES_ACROSS = SIDE / LANES,
  PIECES = PIECES_ACROSS * SIDE,
  /* Each value of a record is a load, so neighbours take them in turn. */
  STEP = IS_RECORD ? PIECES_ACROSS : 1,
};

typedef struct {
  Values values;
  int columns;
  /* A word for each row of each tile, with a bit set for a pixel that is out.
   */
  global uint *ruled_out;
} Search;

#include "greedy_tile.cl"

INLINE int
first_column (uint piece)
{
  return piece % PIECES_ACROSS * (IS_RECORD ? 1 : LANES);
}

/* is_plain is a constant, and promises that has_plain_rows (). */
INLINE rank_n
load_piece (Values values, int x, int y, bool is_plain)
{
  Cells cells = { cell_address (values.from, x, y), IN_PITCH, true };

#if IS_RECORD
  return to_ranks (values, gather_values (values.from, x, y, STEP, is_plain));
#elif IS_MATRIX
  return is_plain ? to_ranks (values, read_any (cells))
                  : load_ranks (values, x, y, false);
#else
  return is_plain
      ? to_ranks (values, cells_to_samples (values.from, read_any (cells)))
      : load_ranks (values, x, y, false);
#endif
}

/* Whether the rows of a tile need no tests. */
INLINE bool
has_plain_rows (Values values, int left)
{
  return (left + SIDE <= values.from.width) & has_aligned_rows (values.from);
}

INLINE global uint *
bits_of_tile (Search search, int column, int row)
{
  return search.ruled_out + (uint) (row * search.columns + column) * SIDE;
}

/* All its loads are under way at once. */
INLINE Lead
scan_whole_tile (Values values, int left, int top)
{
  int x = left + first_column (get_local_id (0));
  int y = top + get_local_id (0) / PIECES_ACROSS;
  Lead lead = open_lead (values);

#pragma unroll
  for (int dy = SIDE - LANES; dy >= 0; dy -= LANES)
    challenge (&lead, load_piece (values, x, y + dy, true), 0, x, y + dy, STEP);
  return lead;
}

INLINE Lead
scan_any_tile (Values values, int left, int top)
{
  Lead lead = open_lead (values);

#pragma unroll 1
  for (int i = PIECES - 1 - get_local_id (0); i >= 0; i -= get_local_size (0)) {
    int x = left + first_column (i), y = top + (uint) i / PIECES_ACROSS;

    if ((x < values.from.width) & (y < values.from.height))
      challenge (&lead, load_piece (values, x, y, false), 0, x, y, STEP);
  }
  return lead;
}

/* Each row of the work-group takes a tile, side by side with the others. */
kernel void
scan (global const uchar *source, GpuView view, GpuRanking ranking,
    GpuPickTiles tiles, global uint *keys, global uint *ruled_out)
{
  local Key ballots[GROUP / SIDE + 1];
  Values values = { open_surface (source, view, IN), ranking };
  Search search = { values, tiles.columns, ruled_out };
  int column = get_group_id (0) * get_local_size (1) + get_local_id (1);
  int row = get_group_id (1), left = column * SIDE, top = row * SIDE;
  local Key *ballot = ballots + get_local_id (1);

  if (get_local_id (0) == 0)
    *ballot = NO_KEY;
  meet ();

  bool is_whole = has_plain_rows (values, left) & (top + SIDE <= view.height) &
      (get_local_size (0) == SIDE);
  Lead lead = is_whole ? scan_whole_tile (values, left, top)
                       : scan_any_tile (values, left, top);
  vote (close_lead (lead, STEP), ballot);
  if (column >= tiles.columns)
    return;
  if (get_local_id (0) == 0)
    set_key (open_keys (keys, tiles.count, 0), row * tiles.columns + column,
        *ballot);
#pragma unroll 1
  for (int i = get_local_id (0); i < SIDE; i += get_local_size (0))
    bits_of_tile (search, column, row)[i] =
        left + SIDE > view.width ? UINT_MAX << (view.width - left) : 0;
}

/* Several work-items share a word, hence the atomic operation. */
INLINE Key
rescan_share (Search search, Team team, int column, int row, GpuPickBox box)
{
  Surface from = search.values.from;
  int left = column * SIDE, top = row * SIDE;
  uint in_box = UINT_MAX << GREATER (box.left - left, 0) &
      UINT_MAX >> GREATER (left + SIDE - box.right, 0);
  Lead lead = open_lead (search.values);
  int i = PIECES - 1 - team.member;

  do {
    uint dx = first_column (i), dy = (uint) i / PIECES_ACROSS;
    int x = left + dx, y = top + dy;

    if ((x < from.width) & (y < from.height)) {
      uint out = y >= box.top && y < box.bottom ? in_box : 0;

      out |= atomic_or (bits_of_tile (search, column, row) + dy, out);
      challenge (&lead, load_piece (search.values, x, y, false), out >> dx, x,
          y, STEP);
    }
    i -= team.size;
  } while (i >= 0);
  return close_lead (lead, STEP);
}

#if IS_MATRIX
INLINE Key
best_of_rest (Values values, int left, int top, Key pick, bool is_plain)
{
  Surface from = values.from;
  Key best = { values.ranking.worst, NO_KEY.place };
  int i = PIECES - 1 - my_item ();

  do {
    int x = left + first_column (i), y = top + (uint) i / PIECES_ACROSS;

    if ((is_plain | (x < from.width)) & (y < from.height)) {
      PARTS (uint) ranks = { load_piece (values, x, y, is_plain) };

#pragma unroll
      for (int lane = LANES - 1; lane >= 0; lane--) {
        Key key = { ranks.lane[lane], make_key (0, x, y).place + lane * STEP };

        if (is_better (pick, key) & (key.rank <= best.rank) &
            (is_plain | (x + lane * STEP < from.width)))
          best = key;
      }
    }
    i -= items_in_group ();
  } while (i >= 0);
  return best.place == NO_KEY.place ? NO_KEY : best;
}
#else
/* A frame's ranks leave room in a word for the pixel's number in its tile.
 * Counted from the pick's word on, the better ones wrap around to the end. */
INLINE Key
best_of_rest (Values values, int left, int top, Key pick, bool is_plain)
{
  Surface from = values.from;
  uint first =
      (pick.rank << 16) + key_y (pick) % SIDE * SIDE + key_x (pick) % SIDE + 1;
  uint least = UINT_MAX, i = my_item ();

  do {
    int x = left + first_column (i), y = top + i / PIECES_ACROSS;

    if ((is_plain | (x < from.width)) & (y < from.height)) {
      rank_n words = (load_piece (values, x, y, is_plain) << 16) +
          LANE_INDEX (uint) + (i * LANES - first);

      if (!is_plain)
        words |= AS (uint, ~lanes_before (x, from.width));
      least = min (least, lowest_lane (words));
    }
    i += items_in_group ();
  } while (i < PIECES);

  uint word = first + least;
  return word < first || word >> 16 > values.ranking.worst
      ? NO_KEY
      : make_key (word >> 16, left + word % SIDE, top + word / SIDE % SIDE);
}
#endif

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
  Search search = { { open_surface (source, view, IN), ranking }, tiles.columns,
    ruled_out };

  tiles.shift = GPU_PICK_TILE_SHIFT;
  pick_greedily (search, tiles, keys, teams, round,
      open_results (results, round.count), &ballots);
}
