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
count_in (local uint *bin)
{
  if (GROUP == 1)
    ++*bin;
  else
    atomic_inc (bin);
}

INLINE void
end_counting (local const uint *bins, global GpuHistogram *histogram)
{
  if (GROUP > 1)
    barrier (CLK_LOCAL_MEM_FENCE);
  for (int bin = my_item (); bin < GPU_HISTOGRAM_BINS; bin += items_in_group ())
    if (bins[bin])
      atomic_add (histogram->bins + bin, bins[bin]);
}

INLINE void
empty_bins (global GpuHistogram *histogram)
{
#pragma unroll 1
  for (int bin = my_item (); bin < GPU_HISTOGRAM_BINS; bin += items_in_group ())
    histogram->bins[bin] = 0;
}

/* For one work-group. */
kernel void
reset_histogram (global GpuHistogram *histogram, uint rank)
{
  empty_bins (histogram);
  if (my_item () == 0) {
    histogram->rank = rank;
    histogram->prefix = 0;
  }
}
