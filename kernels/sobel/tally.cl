/* Finds the largest gradient of a frame, and the sum of all.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "arguments.h"

/* A work-item's own, lane by lane. */
typedef struct {
  float_n largest;
  float_n total;
  float_n lost; /* to the rounding of total, as in Kahan's summation */
} LaneTally;

INLINE void
add_to_tally (LaneTally *tally, float_n sizes)
{
  float_n addend = sizes - tally->lost;
  float_n total = tally->total + addend;

  tally->lost = (total - tally->total) - addend;
  tally->total = total;
  tally->largest = GREATER (sizes, tally->largest);
}

INLINE GpuTally
merge (GpuTally a, GpuTally b)
{
  return (GpuTally){ GREATER (a.largest, b.largest), a.total + b.total };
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
  PARTS (float) largest = { tally.largest }, total = { tally.total };
  GpuTally own = { 0, 0 };

#pragma unroll
  for (int i = 0; i < LANES; i++)
    own = merge (own, (GpuTally){ largest.lane[i], total.lane[i] });
  own = merge_in_group (own, tallies);
  if (my_item () == 0)
    parts[get_group_id (1) * get_num_groups (0) + get_group_id (0)] = own;
}

kernel void
merge_tallies (global const GpuTally *parts, int count, global GpuTally *whole)
{
  local GpuTally tallies[GROUP];
  GpuTally own = { 0, 0 };

  for (int i = my_item (); i < count; i += items_in_group ())
    own = merge (own, parts[i]);
  own = merge_in_group (own, tallies);
  if (my_item () == 0)
    *whole = own;
}
