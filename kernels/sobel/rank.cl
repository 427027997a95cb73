/* Finds the strength of a given rank, a few bits at a time from the top.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "histogram.cl"

enum {
  DIGITS = 1 << GPU_RANK_DIGIT_BITS
};

/* For one work-group. */
kernel void
reset_histogram (global GpuHistogram *histogram, uint rank)
{
  empty_bins (histogram->bins);
  if (my_item () == 0) {
    histogram->rank = rank;
    histogram->prefix = 0;
  }
}

/* Counts the digit at shift, of the cells that begin with the prefix. */
kernel void
count_digits (global const strength *map, GpuMapArea area,
    global GpuHistogram *histogram, int shift)
{
  local uint bins[GPU_HISTOGRAM_BINS];
  Range rows = my_view_rows (area.part.height);
  Range columns = my_area_columns (area.part);
  uint first = histogram->prefix << GPU_RANK_DIGIT_BITS;

  begin_counting (bins);
  for (int y = area.part.y + rows.first; y < area.part.y + rows.end; y++) {
    for (int x = columns.first; x < columns.end; x += LANES) {
      uint_n cells = AS (uint, read_map (map, area.map_width, x, y));
      uint_n digits = (cells >> shift) - first;
      int_n counts = (digits < (uint) DIGITS) & is_inside (area.part, x, y);

      if (!mask_to_bits (CONVERT (short, counts)))
        continue;
      /* The others go to a spare bin, because a branch costs more. */
      digits = counts ? digits : (uint_n) DIGITS + LANE_INDEX (uint);

      uint lanes[LANES];

      SPLIT (lanes, 0, digits);
#pragma unroll
      for (int i = 0; i < LANES; i++)
        count_in (bins + lanes[i]);
    }
  }
  end_counting (bins, histogram->bins);
}

/* Appends the digit in which the rank lies to the prefix. Rank 0 is the
 * largest. For one work-group. */
kernel void
choose_digit (global GpuHistogram *histogram, int shift, int is_squared,
    global GpuFindings *findings)
{
  local uint bins[DIGITS];

#pragma unroll 1
  for (int bin = my_item (); bin < DIGITS; bin += items_in_group ())
    bins[bin] = histogram->bins[bin];
  empty_bins (histogram->bins);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () != 0)
    return;

  uint rank = histogram->rank;
  int digit = DIGITS - 1;

  for (; digit > 0 && bins[digit] <= rank; digit--)
    rank -= bins[digit];
  histogram->rank = rank;
  histogram->prefix = histogram->prefix << GPU_RANK_DIGIT_BITS | digit;

  float found = as_float (histogram->prefix << shift);

  findings->white = is_squared ? sqrt (found) : found;
}
