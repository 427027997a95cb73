/* Finds the largest gradient, and the sums of all and their squares.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "arguments.h"

/* Terms gather in recent, which stays small enough to add them precisely. It
 * then joins total by Kahan's summation. */
typedef struct {
  float_n recent;
  float_n total;
  float_n lost; /* to the rounding of total */
} LaneSum;

enum {
  RECENT_TERMS = 32
};

/* A work-item's own, lane by lane. */
typedef struct {
  float_n largest;
  LaneSum sizes;
  LaneSum squares;
  uint terms;
} LaneTally;

INLINE void
settle (LaneSum *sum)
{
  float_n addend = sum->recent - sum->lost;
  float_n total = sum->total + addend;

  *sum = (LaneSum){ 0.0f, total, (total - sum->total) - addend };
}

/* Which of the pixels from (x, y) on lie in the area. */
INLINE int_n
is_inside (GpuArea area, int x, int y)
{
  int width = y >= area.y && y < area.y + area.height ? area.width : 0;

  return LANE_INDEX (uint) + (uint) (x - area.x) < (uint) width;
}

INLINE void
add_to_tally (LaneTally *tally, float_n sizes)
{
  tally->largest = GREATER (sizes, tally->largest);
  tally->sizes.recent += sizes;
  tally->squares.recent += sizes * sizes;
  if (++tally->terms % RECENT_TERMS == 0) {
    settle (&tally->sizes);
    settle (&tally->squares);
  }
}

INLINE GpuTally
merge (GpuTally a, GpuTally b)
{
  return (GpuTally){ GREATER (a.largest, b.largest), a.total + b.total,
    a.squares + b.squares };
}

/* Every work-item of the group must call this. The first gets the answer. */
INLINE GpuTally
merge_in_group (GpuTally own, local GpuTally *tallies)
{
  int item = my_item ();

  tallies[item] = own;
  for (int left = items_in_group (); left > 1; left -= left / 2) {
    barrier (CLK_LOCAL_MEM_FENCE);
    if (item < left / 2)
      tallies[item] = own = merge (own, tallies[left - 1 - item]);
  }
  return own;
}

/* Leaves one tally for each work-group in parts. */
INLINE void
store_tally (LaneTally tally, local GpuTally *tallies, global GpuTally *parts)
{
  float largest[LANES], total[LANES], squares[LANES];
  GpuTally own = { 0, 0, 0 };

  SPLIT (largest, 0, tally.largest);
  SPLIT (total, 0, tally.sizes.total + tally.sizes.recent);
  SPLIT (squares, 0, tally.squares.total + tally.squares.recent);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    own = merge (own, (GpuTally){ largest[i], total[i], squares[i] });
  own = merge_in_group (own, tallies);
  if (my_item () == 0)
    parts[get_group_id (1) * get_num_groups (0) + get_group_id (0)] = own;
}

kernel void
merge_tallies (
    global const GpuTally *parts, int count, global GpuFindings *findings)
{
  local GpuTally tallies[GROUP];
  GpuTally own = { 0, 0, 0 };

  for (int i = my_item (); i < count; i += items_in_group ())
    own = merge (own, parts[i]);
  own = merge_in_group (own, tallies);
  if (my_item () == 0)
    *findings = (GpuFindings){ own, own.largest, 0, 0 };
}
