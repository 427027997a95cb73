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
  PARTS (float) parts = { all };

#if LANES == 16
  return add_eight (parts.side[0] + parts.side[1]);
#else
  float2 two = parts.side[0] + parts.side[1];

  return two.lo + two.hi;
#endif
}
