/* Takes the best key of all tiles, rules out what lies within reach of it, and
 * repeats. One work-group does it, and divides every step among its items.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a search defines the type Search, with the field
 * values. After that it defines the two functions that are declared here. */

#include "results.cl"
#include "votes.cl"

/* The work-items that search one tile together. */
typedef struct {
  int number;
  int member;
  int size;
} Team;

/* The number for a work-item that is left over: past the end of every rim. */
#define NO_TEAM 0x10000

/* Votes go to of_group[0], and to the entry of each team's leader. But every
 * work-item has entries to clear, which saves a branch. */
typedef struct {
  Key of_group[GROUP];
  Key of_teams[GROUP];
} Ballots;

/* Rules out box, which reaches the tile, and returns the best key that is left
 * in this member's share of it. */
INLINE Key rescan_share (
    Search search, Team team, int column, int row, GpuPickBox box);
/* The best key that is worse than pick, in this work-item's share of the tile.
 * That is all there is to do when a pick rules out only itself. */
INLINE Key best_after (Search search, int column, int row, Key pick);

/* So that a GPU waits for several loads at once. */
#if IS_NVIDIA_OR_AMD
#define UNROLLED_VECTORS 2
#else
#define UNROLLED_VECTORS 1
#endif

/* A work-item takes whole vectors of the table. */
INLINE Key
best_of_my_tiles (Keys keys)
{
  global const uint4 *ranks = (global const uint4 *) keys.ranks;
  uint count = (uint) keys.length / 4, step = items_in_group ();
  Key best = NO_KEY;

#pragma unroll 1
  for (uint i = my_item (); i < count; i += UNROLLED_VECTORS * step) {
    uint4 some[UNROLLED_VECTORS], places[UNROLLED_VECTORS];
    uint rank = best.rank;

#pragma unroll
    for (int j = 0; j < UNROLLED_VECTORS; j++) {
      uint at = i + j * step < count ? i + j * step : i;

      some[j] = ranks[at];
      places[j] = ranks[count + at];
      rank = min (rank, lowest_lane (some[j]));
    }
    best = (Key){ rank, rank == best.rank ? best.place : UINT_MAX };
#pragma unroll
    for (int j = 0; j < UNROLLED_VECTORS; j++)
      best.place = min (best.place,
          lowest_lane (some[j] == rank ? places[j] : (uint4) UINT_MAX));
  }
  return best;
}

/* The tiles that a pick reaches. It covers all but those on the rim. */
typedef struct {
  int left;
  int top;
  int right; /* the last column, and the last row */
  int bottom;
} Reach;

/* The rim's first and last rows come first, then its sides by turns. Returns
 * whether it has an i-th tile. */
INLINE bool
find_on_rim (Reach reach, int i, int2 *tile)
{
  int columns = reach.right - reach.left + 1, on_sides = i - 2 * columns;

  if (i < columns) {
    *tile = (int2) (reach.left + i, reach.top);
    return true;
  }
  if (on_sides < 0) {
    *tile = (int2) (reach.left + i - columns, reach.bottom);
    return reach.bottom > reach.top;
  }
  *tile = (int2) (on_sides & 1 ? reach.right : reach.left,
      reach.top + 1 + (on_sides >> (columns > 1)));
  return tile->y < reach.bottom;
}

/* Each team takes a tile of the rim. If the teams are too few for that, each is
 * one work-item, and moves on by itself. Returns the index of the team's last
 * tile, or -1, and its share's key. */
INLINE int
rule_out (Search search, GpuPickTiles tiles, Keys keys, Team team, int n_teams,
    GpuPickBox box, Key *key)
{
  Reach reach = { box.left >> tiles.shift, box.top >> tiles.shift,
    (box.right - 1) >> tiles.shift, (box.bottom - 1) >> tiles.shift };
  int index = -1;
  int2 tile;

#pragma unroll 1
  for (int row = reach.top + 1 + team.number; row < reach.bottom;
       row += n_teams)
#pragma unroll 1
    for (int column = reach.left + 1 + team.member; column < reach.right;
         column += team.size)
      set_key (keys, row * tiles.columns + column, NO_KEY);

  *key = NO_KEY;
#pragma unroll 1
  for (int i = team.number; find_on_rim (reach, i, &tile); i += n_teams) {
    index = tile.y * tiles.columns + tile.x;
    /* A tile that was covered has no record of its pixels being out. */
    *key = get_key (keys, index).place == NO_KEY.place
        ? NO_KEY
        : rescan_share (search, team, tile.x, tile.y, box);
    if (team.size > 1)
      break;
    set_key (keys, index, *key);
  }
  return index;
}

/* The loop has one exit, because PoCL compiles
 * whatever follows a barrier once for each way to reach it. */
INLINE void
pick_greedily (Search search, GpuPickTiles tiles, global uint *table,
    GpuPickTeams teams, GpuPickRound round, Results results,
    local Ballots *ballots)
{
  Surface from = search.values.from;
  Keys keys = open_keys (table, tiles.count, 0);
  int number = (uint) my_item () / teams.size, leader = number * teams.size;
  Team team = { number < teams.count ? number : NO_TEAM, my_item () - leader,
    teams.size };
  int first = count_picks (results, round), found = first;
  global GpuPickResult *next = results.picks + first;
  Key own = NO_KEY;
  bool goes_on, has_own = false;

  do {
    ballots->of_teams[my_item ()] = ballots->of_group[my_item ()] = NO_KEY;
    meet ();

    if (!has_own)
      own = best_of_my_tiles (keys);
    vote (own, ballots->of_group);

    Key key = ballots->of_group[0];
    int x = key_x (key), y = key_y (key), index = -1;

    /* Keys only get worse, so the best stays so until it is ruled out. */
    has_own = !is_in_box (own, box_around (x, y, round.reach));

    /* This also keeps the leftovers of a failed scan inside the frame. */
    goes_on = (x < from.width) & (y < from.height);
    /* x holds the whole place until report_value () below. */
    if (my_item () == 0)
      next->x = key.place;
    next++;
    found += goes_on;
    if (goes_on & (found < round.count)) {
      if (round.reach > 0) {
        index = rule_out (search, tiles, keys, team, teams.count,
            window_around (from, x, y, round.reach), &key);
      } else {
        index = (y >> tiles.shift) * tiles.columns + (x >> tiles.shift);
        key = best_after (search, x >> tiles.shift, y >> tiles.shift, key);
      }
    }

    vote (key, ballots->of_teams + leader);
    if ((team.member == 0) & (index >= 0))
      set_key (keys, index, ballots->of_teams[leader]);
  } while (goes_on & (found < round.last));

#pragma unroll 1
  for (uint i = first * IN_PITCH + my_item ();
       IS_MATRIX && i < found * IN_PITCH; i += items_in_group ()) {
    Key key = { 0, results.picks[i / IN_PITCH].x };

    results.records[i] =
        cell_address (from, key_x (key), key_y (key))[i % IN_PITCH];
  }
  if (IS_MATRIX)
    meet ();
#pragma unroll 1
  for (int i = first + my_item (); i < found; i += items_in_group ()) {
    Key key = { 0, results.picks[i].x };

    report_value (results, i, from, key_x (key), key_y (key));
  }
  if (my_item () == 0)
    *results.found = found;
}
