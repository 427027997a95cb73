/* Finds the best of the keys that several work-items hold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "keys.cl"

INLINE void
meet (void)
{
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* A vote has two halves, and only the winners of the first need a place. */
INLINE uint
vote_on_rank (uint rank, local Key *ballot)
{
  atomic_min (&ballot->rank, rank);
  meet ();
  return ballot->rank;
}

INLINE void
vote_on_place (uint place, local Key *ballot)
{
  if (place != NO_KEY.place)
    atomic_min (&ballot->place, place);
  meet ();
}

/* Every work-item of the group must call this. Each ballot must have been
 * NO_KEY when they last met, and gets the best key of those who share it. */
INLINE void
vote (Key key, local Key *ballot)
{
  uint rank = vote_on_rank (key.rank, ballot);

  vote_on_place (key.rank == rank ? key.place : NO_KEY.place, ballot);
}
