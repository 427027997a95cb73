/* Histograms of whole numbers up to 2 ^ 26, with 16 bins an octave.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "arguments.h"

/* A bin is the leading bits of the float that is one more than the number. */
enum {
  BIN_SHIFT = 19,
  OCTAVES = GPU_NOISE_OCTAVES,
  OCTAVE_BINS = GPU_NOISE_BINS / OCTAVES,
};

INLINE int_n
bins_of (float_n numbers)
{
  return (AS (int, numbers + 1) - as_int (1.0f)) >> BIN_SHIFT;
}

/* The lowest whole number of a bin. */
INLINE float
bin_start (int bin)
{
  return ceil (as_float (as_int (1.0f) + (bin << BIN_SHIFT))) - 1;
}

/* A work-group counts in histograms of its own, if it has the room beside the
 * float8 that each work-item needs. */
#define OWN_HISTOGRAMS \
  (LOCAL_BYTES >= 4 * GPU_NOISE_HISTOGRAMS * GPU_NOISE_BINS + 32 * GROUP)
#if OWN_HISTOGRAMS
typedef local uint *Histogram;
#else
typedef global uint *Histogram;
#endif

/* The whole work-group calls these two, before and after it counts. */
INLINE void
open_histograms (Histogram own, int bins)
{
  for (int bin = my_item (); OWN_HISTOGRAMS && bin < bins;
       bin += items_in_group ())
    own[bin] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
close_histograms (Histogram own, int bins, global uint *all)
{
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int bin = my_item (); OWN_HISTOGRAMS && bin < bins;
       bin += items_in_group ())
    if (own[bin])
      atomic_add (all + bin, own[bin]);
}

INLINE void
count_in_bin (Histogram histogram, int bin)
{
#if OWN_HISTOGRAMS && GROUP == 1
  histogram[bin]++;
#else
  atomic_inc (histogram + bin);
#endif
}

INLINE void
count_number (Histogram histogram, float number)
{
  int bin = bins_of ((int) (number + 0.5f)).s0;

  count_in_bin (histogram, LESSER (bin, GPU_NOISE_BINS - 1));
}

INLINE uint
count_octave (global const uint *bins)
{
  uint count = 0;

  for (int bin = 0; bin < OCTAVE_BINS; bin++)
    count += bins[bin];
  return count;
}

/* What one octave adds to the mean of the numbers between two shares of their
 * count, in rising order. That is steadier from frame to frame than one rank.
 */
INLINE float
get_part_of_mean (global const uint *histogram, global const uint *octaves,
    int octave, float first_share, float last_share)
{
  uint all = 0, lower = 0;

  if (octaves[octave] == 0)
    return 0;
  for (int i = 0; i < OCTAVES; i++) {
    all += octaves[i];
    lower += i < octave ? octaves[i] : 0;
  }

  float first = first_share * all, last = last_share * all;
  float below = lower, total = 0;
#pragma unroll 1
  for (int bin = octave * OCTAVE_BINS;
       bin < (octave + 1) * OCTAVE_BINS && below < last; bin++) {
    float here = histogram[bin];
    float from = GREATER (first - below, 0), to = LESSER (last - below, here);

    if (to > from)
      total += (to - from) *
          mix (bin_start (bin), bin_start (bin + 1), 0.5f * (from + to) / here);
    below += here;
  }
  return last > first ? total / (last - first) : 0;
}

INLINE float
add_parts_of_mean (global const float *parts)
{
  float total = 0;

  for (int i = 0; i < OCTAVES; i++)
    total += parts[i];
  return GREATER (total - 0.5f, 0);
}
