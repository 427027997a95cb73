/* Takes the best key of all tiles, rules out what lies within reach of it, and
 * repeats. One work-group does it, and shares every step.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a search defines the type Search, with the field
 * values. After that it defines the two functions that are declared here. */

#include "results.cl"
#include "votes.cl"

/* The work-items that search one tile together. */
typedef struct {
  int member;
  int size;
} Team;

/* Each work-item clears its own two, which takes no test. Only those of the
 * group's and the teams' first are used. */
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

/* A work-item takes whole vectors of the table. */
INLINE Key
vote_on_tiles (Keys keys, local Key *ballot)
{
  global const uint4 *ranks = (global const uint4 *) keys.ranks;
  uint count = (uint) keys.length / 4, rank = UINT_MAX, place = UINT_MAX;

#pragma unroll 1
  for (uint i = my_item (); i < count; i += items_in_group ())
    rank = min (rank, lowest_lane (ranks[i]));

  uint best = vote_on_rank (rank, ballot);
  if (rank == best) {
#pragma unroll 1
    for (uint i = my_item (); i < count; i += items_in_group ())
      place = min (place,
          lowest_lane (ranks[i] == best ? ranks[count + i] : (uint4) UINT_MAX));
  }
  vote_on_place (place, ballot);
  return (Key){ best, ballot->place };
}

INLINE bool
covers_tile (GpuPickBox box, GpuPickTiles tiles, int column, int row)
{
  return (box.left <= column << tiles.shift) & (box.top <= row << tiles.shift) &
      (box.right >= (column + 1) << tiles.shift) &
      (box.bottom >= (row + 1) << tiles.shift);
}

/* The teams form a square, which is laid over the tiles that box reaches. If it
 * is too small for them, each team is one work-item, and moves on by itself.
 * Returns the index of the team's last tile, or -1, and its share's key. */
INLINE int
rule_out (Search search, GpuPickTiles tiles, Keys keys, GpuPickTeams teams,
    Team team, int2 seat, GpuPickBox box, Key *key)
{
  int first = (box.left >> tiles.shift) + seat.x;
  int row = (box.top >> tiles.shift) + seat.y, column = first, index = -1;
  bool goes_on =
      (column << tiles.shift < box.right) & (row << tiles.shift < box.bottom);

  *key = NO_KEY;
#pragma unroll 1
  while (goes_on) {
    index = row * tiles.columns + column;
    if (teams.size == 1 &&
        (covers_tile (box, tiles, column, row) ||
            get_key (keys, index).place == NO_KEY.place))
      *key = NO_KEY;
    else
      *key = rescan_share (search, team, column, row, box);
    if (teams.size > 1)
      break;

    set_key (keys, index, *key);
    column += teams.across;
    if (column << tiles.shift >= box.right) {
      column = first;
      row += teams.across;
    }
    goes_on = row << tiles.shift < box.bottom;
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
  uint number = (uint) my_item () / teams.size;
  int leader = number * teams.size;
  Team team = { my_item () - leader, teams.size };
  int2 seat = { number % teams.across, number / teams.across };
  int first = count_picks (results, round), found = first;
  global GpuPickResult *next = results.picks + first;
  bool goes_on;

  /* A work-item that is left over sits outside every frame. */
  if (seat.y >= teams.across)
    seat.y = 0x10000;
  do {
    ballots->of_teams[my_item ()] = ballots->of_group[my_item ()] = NO_KEY;
    meet ();

    Key key = vote_on_tiles (keys, ballots->of_group);
    int x = key_x (key), y = key_y (key), index = -1;

    /* This also keeps the leftovers of a failed scan inside the frame. */
    goes_on = (x < from.width) & (y < from.height);
    if (my_item () == 0)
      next->x = key.place;
    next++;
    found += goes_on;
    if (goes_on & (found < round.count)) {
      if (round.reach > 0) {
        index = rule_out (search, tiles, keys, teams, team, seat,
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
