/* Takes the best key of all rows, rules out what lies within reach of it, and
 * repeats. One work-item does it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a search defines the type Search, with the field
 * values. After that it defines the two functions below. */

#include "results.cl"

/* Returns a row's key with its true column. */
INLINE Key make_exact (Search search, Key key);
/* Takes box out of the search's table, and out of rows. */
INLINE void rule_out (Search search, Keys rows, GpuPickBox box);

INLINE uint
lowest_word (uint_n words)
{
  PARTS (uint) parts = { words };
  uint8 eight = LESSER (parts.side[0], parts.side[1]);
  uint4 four = LESSER (eight.lo, eight.hi);
  uint2 two = LESSER (four.lo, four.hi);

  return LESSER (two.lo, two.hi);
}

/* The last vector overlaps the one before it. */
INLINE Key
best_of_all (Keys keys)
{
  int last = keys.length - LANES;
  uint_n ranks = UINT_MAX, places = UINT_MAX;

  if (last < 0) {
    Key best = NO_KEY;

#pragma unroll 1
    for (int i = 0; i < keys.length; i++)
      best = better_of (get_key (keys, i), best);
    return best;
  }

#pragma unroll 1
  for (int i = 0; i < keys.length; i += LANES) {
    uint_n some = UNALIGNED (global, uint_n, keys.ranks + LESSER (i, last));

    ranks = LESSER (ranks, some);
  }

  uint rank = lowest_word (ranks);
#pragma unroll 1
  for (int i = 0; i < keys.length; i += LANES) {
    global uint *at = keys.ranks + LESSER (i, last);
    uint_n some = UNALIGNED (global, uint_n, at + keys.length) |
        AS (uint, UNALIGNED (global, uint_n, at) != rank);

    places = LESSER (places, some);
  }
  return (Key){ rank, lowest_word (places) };
}

/* rows has the best key of each row of the search's table. */
INLINE void
pick_greedily (Search search, Keys rows, GpuPickRound round, Results results)
{
  Surface from = search.values.from;
  int found = count_picks (results, round);

#pragma unroll 1
  for (; found < round.last; found++) {
    Key best = make_exact (search, best_of_all (rows));
    int x = key_x (best), y = key_y (best);

    /* This also keeps the leftovers of a failed scan inside the frame. */
    if (x >= from.width || y >= from.height)
      break;
    report_value (results, found, from, x, y);
#pragma unroll 1
    for (int i = 0; IS_MATRIX && i < IN_PITCH; i++)
      results.records[found * IN_PITCH + i] = cell_address (from, x, y)[i];
    rule_out (search, rows, window_around (from, x, y, round.reach));
  }
  *results.found = found;
}
