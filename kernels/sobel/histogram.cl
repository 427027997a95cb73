/* A work-group counts in local memory, and then adds that to the frame's bins.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "arguments.h"

INLINE void
begin_counting (local uint *bins)
{
  for (int bin = my_item (); bin < GPU_HISTOGRAM_BINS; bin += items_in_group ())
    bins[bin] = 0;
  if (GROUP > 1)
    barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
count_as (local uint *bin, uint weight)
{
  if (GROUP == 1)
    *bin += weight;
  else
    atomic_add (bin, weight);
}

INLINE void
count_in (local uint *bin)
{
  count_as (bin, 1);
}

INLINE void
end_counting (local const uint *bins, global uint *totals)
{
  if (GROUP > 1)
    barrier (CLK_LOCAL_MEM_FENCE);
  for (int bin = my_item (); bin < GPU_HISTOGRAM_BINS; bin += items_in_group ())
    if (bins[bin])
      atomic_add (totals + bin, bins[bin]);
}

INLINE void
empty_bins (global uint *bins)
{
#pragma unroll 1
  for (int bin = my_item (); bin < GPU_HISTOGRAM_BINS; bin += items_in_group ())
    bins[bin] = 0;
}
