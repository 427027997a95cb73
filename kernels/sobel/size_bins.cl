/* The bins of a histogram of the gradient's sizes, in samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

/* They are the leading bits of a size: 8 an octave. */
enum {
  BIN_SHIFT = 20
};

#define SMALLEST_SIZE 0x1p-5f

INLINE int
find_bin (float size)
{
  int bin = (as_int (size) - as_int (SMALLEST_SIZE)) >> BIN_SHIFT;

  return LESSER (GREATER (bin, 0), GPU_HISTOGRAM_BINS - 1);
}

INLINE int_n
find_bins (float_n sizes)
{
  int_n bins = (AS (int, sizes) - as_int (SMALLEST_SIZE)) >> BIN_SHIFT;

  bins = GREATER (bins, (int_n) 0);
  return LESSER (bins, (int_n) (GPU_HISTOGRAM_BINS - 1));
}

INLINE float
bin_start (int bin)
{
  return bin ? as_float (as_int (SMALLEST_SIZE) + (bin << BIN_SHIFT)) : 0;
}
