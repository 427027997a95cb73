/* Sums over the lanes of a vector.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"

INLINE float
add_eight (float8 eight)
{
  float4 four = eight.lo + eight.hi;
  float2 two = four.lo + four.hi;

  return two.lo + two.hi;
}

INLINE float
add_lanes (float_n all)
{
  float lanes[LANES];

  SPLIT (lanes, 0, all);
#if LANES == 16
  return add_eight (
      (float8) (JOIN_8 (lanes, 0)) + (float8) (JOIN_8 (lanes, 8)));
#elif LANES == 8
  return add_eight ((float8) (JOIN_8 (lanes, 0)));
#else
  return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
#endif
}
