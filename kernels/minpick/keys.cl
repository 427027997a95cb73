/* Keys order pixels: by rank, and among equals in raster order.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "ranks.cl"

typedef struct {
  uint rank;
  uint place; /* the row in the upper half, the column in the lower */
} Key;

/* Every rank may be a value's, so it is the place that marks this one. */
#define NO_KEY ((Key){ UINT_MAX, UINT_MAX })

INLINE Key
make_key (uint rank, int x, int y)
{
  return (Key){ rank, y << 16 | x };
}

INLINE int
key_x (Key key)
{
  return key.place & 0xffff;
}

INLINE int
key_y (Key key)
{
  return key.place >> 16;
}

/* NO_KEY is in no box. */
INLINE bool
is_in_box (Key key, GpuPickBox box)
{
  return ((uint) (key_x (key) - box.left) < (uint) (box.right - box.left)) &
      ((uint) (key_y (key) - box.top) < (uint) (box.bottom - box.top));
}

INLINE bool
is_better (Key a, Key b)
{
  return (a.rank < b.rank) | ((a.rank == b.rank) & (a.place < b.place));
}

INLINE Key
better_of (Key a, Key b)
{
  return is_better (a, b) ? a : b;
}

/* A list of keys. Its ranks lie together, so that vectors can search them. */
typedef struct {
  global uint *ranks;
  int length;
} Keys;

/* Row y of a table that has length keys in each. */
INLINE Keys
open_keys (global uint *table, int length, int y)
{
  return (Keys){ table + 2 * length * y, length };
}

INLINE Key
get_key (Keys keys, int i)
{
  return (Key){ keys.ranks[i], keys.ranks[keys.length + i] };
}

INLINE void
set_key (Keys keys, int i, Key key)
{
  keys.ranks[i] = key.rank;
  keys.ranks[keys.length + i] = key.place;
}

/* Of the keys first, first + step and so on. */
INLINE Key
best_of_share (Keys keys, int first, int step)
{
  Key best = NO_KEY;

#pragma unroll 1
  for (int i = first; i < keys.length; i += step)
    best = better_of (get_key (keys, i), best);
  return best;
}

INLINE uint
lowest_word (uint_n words)
{
  PARTS (uint) parts = { words };
  uint lowest = UINT_MAX;

#pragma unroll
  for (int i = 0; i < LANES; i++)
    lowest = LESSER (lowest, parts.lane[i]);
  return lowest;
}

/* The last vector overlaps the one before it. */
INLINE Key
best_of_all (Keys keys)
{
  int last = keys.length - LANES;
  uint_n ranks = UINT_MAX, places = UINT_MAX;

  if (GROUP > 1 || last < 0)
    return best_of_share (keys, 0, 1);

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

/* Every work-item of the group must call this, and the first gets the answer.
 */
INLINE Key
best_in_group (Key key, local Key *shared)
{
  if (GROUP == 1)
    return key;

  shared[my_item ()] = key;
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (my_item () == 0) {
#pragma unroll 1
    for (int i = 1; i < items_in_group (); i++)
      key = better_of (shared[i], key);
  }
  return key;
}

/* Finds the best of many vectors, and where it is. Each lane keeps its best
 * rank, and the number that came with it. */
typedef struct {
  rank_n ranks;
  rank_n numbers;
} Contest;

INLINE Contest
open_contest (Values values)
{
  return (Contest){ (rank_n) (RANK) values.ranking.worst, (rank_n) LAST_RANK };
}

/* Numbers count up from first across the lanes. Vectors must enter from the
 * highest number down, because a later one wins a tie. */
INLINE void
enter_contest (Contest *contest, rank_n ranks, mask_n allowed, int first)
{
  rank_n entrants = ranks | AS (RANK, ~allowed);
  rank_n best = LESSER (contest->ranks, entrants);

  contest->numbers = (allowed & (best == entrants))
      ? LANE_INDEX (RANK) + (RANK) first
      : contest->numbers;
  contest->ranks = best;
}

/* The numbers count the pixels from (left, top) on, in rows of width. */
INLINE Key
close_contest (Contest contest, int left, int top, uint width)
{
  RANK rank = lowest_lane (contest.ranks);
  RANK number =
      lowest_lane (contest.numbers | AS (RANK, contest.ranks != rank));

  return number == LAST_RANK
      ? NO_KEY
      : make_key (rank, left + number % width, top + number / width);
}
