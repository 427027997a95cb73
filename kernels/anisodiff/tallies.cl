/* On a GPU, all work-items count in one tally. A CPU's cores would spend most
 * of their time on its atomics, so each work-item there has a tally of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

enum {
  TALLIES = TILED ? 1 : GPU_CPU_TALLIES
};

INLINE void
tally_add (global int *sum, int term)
{
  if (TILED)
    atomic_add (sum, term);
  else
    *sum += term;
}

INLINE void
tally_one (global int *count)
{
  tally_add (count, 1);
}

INLINE void
tally_max (global int *most, int value)
{
  if (TILED)
    atomic_max (most, value);
  else
    *most = GREATER (*most, value);
}

INLINE void
tally_bits (global uint *all, uint bits)
{
  if (TILED)
    atomic_or (all, bits);
  else
    *all |= bits;
}

/* Leaves part at zero. */
INLINE void
move_tally (global GpuChangeCounts *whole, global GpuChangeCounts *part)
{
  global int *to = (global int *) whole, *from = (global int *) part;

  /* These are no sums, so only what the whole lacks is added. */
  part->patches.scatter.places &= ~whole->patches.scatter.places;
  part->patches.flares.places &= ~whole->patches.flares.places;
  part->smears.scatter.places &= ~whole->smears.scatter.places;
  part->shot.darkness = GREATER (part->shot.darkness - whole->shot.darkness, 0);
  part->brightest = GREATER (part->brightest - whole->brightest, 0);

  for (int i = 0; i < (int) (sizeof *part / sizeof *from); i++) {
    to[i] += from[i];
    from[i] = 0;
  }
}

/* Leaves all in the first. */
INLINE void
add_up_tallies (global GpuChangeCounts *tallies)
{
#pragma unroll 1
  for (int i = 1; i < TALLIES; i++)
    move_tally (tallies, tallies + i);
}
