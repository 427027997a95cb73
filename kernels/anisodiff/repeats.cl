/* Tells a frame that is the one before, as from videorate or a stalled camera.
 * Merged again and again, its noise would take the place of the past.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "holes.cl"

#define MOST_REPEATED_CUTS 8

INLINE uint_n
add_to_hashes (uint_n hashes, ushort_n samples, GpuRange valid)
{
  uint_n terms = HOLES
      ? CONVERT (
            uint, fill_holes (mark_holes (CONVERT (float, samples), valid), 0))
      : CONVERT (uint, samples);

  return (hashes + terms) * 0x9e3779b1u;
}

/* The whole work-group calls this. A sum is the same in any order. */
INLINE void
report_hashes (global GpuVerdict *verdict, uint_n hashes, local uint *of_group)
{
  uint place = get_global_id (1) * get_global_size (0) + get_global_id (0);
  uint_n mixed = (hashes + (place * LANES + LANE_INDEX (uint))) * 0x85ebca6bu;
  uint_n done = (mixed ^ mixed >> 15) * 0xc2b2ae35u;
  uint lanes[LANES], own = 0;

  SPLIT (lanes, 0, done);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    own += lanes[i];
  if (!TILED) {
    atomic_add (&verdict->hash, own);
    return;
  }

  if (my_item () == 0)
    *of_group = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  atomic_add (of_group, own);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () == 0)
    atomic_add (&verdict->hash, *of_group);
}

INLINE bool
is_same_frame (global const GpuVerdict *verdict)
{
  return verdict->hash == verdict->last_hash;
}

/* The repeat of a cut's frame has only itself for a past, so it is a cut too.
 * But a cut is diffused for longer, so a still picture stops being one. */
INLINE bool
repeats_a_cut (global const GpuVerdict *verdict)
{
  return verdict->cut && is_same_frame (verdict) &&
      verdict->repeats < MOST_REPEATED_CUTS;
}

/* Only a frame that is noisier than its past is left out. The past must go on
 * catching up with a clean one. */
INLINE void
judge_repeat (global GpuVerdict *verdict, bool may_skip)
{
  verdict->is_repeat = is_same_frame (verdict) && may_skip && !verdict->cut &&
      verdict->past_value > 0.99f;
  verdict->repeats = is_same_frame (verdict)
      ? LESSER (verdict->repeats + 1, MOST_REPEATED_CUTS)
      : 0;
  verdict->last_hash = verdict->hash;
  verdict->hash = 0;
}
