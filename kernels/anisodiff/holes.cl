/* Holes, the samples outside min-value and max-value.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Among floats a hole is NaN, so whatever is computed from one shows it. In a
 * program built without HOLES, these functions cost nothing. */

#include "../common/lanes.cl"
#include "arguments.h"

INLINE float_n
mark_holes (float_n samples, GpuRange valid)
{
  if (!HOLES)
    return samples;
  return samples < valid.lowest || samples > valid.highest ? (float_n) NAN
                                                           : samples;
}

INLINE float_n
fill_holes (float_n values, float_n filling)
{
  return HOLES ? (values == values ? values : filling) : values;
}

/* 0 for a hole, and 1 for any other value. */
INLINE float_n
count_known (float_n values)
{
  return HOLES ? (values == values ? (float_n) 1 : (float_n) 0) : (float_n) 1;
}
