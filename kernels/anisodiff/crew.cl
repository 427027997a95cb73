/* A crew is the work-items that share a block of 16 columns, a vector each. On
 * a GPU their loads then lie side by side.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "arguments.h"
#include "sums.cl"

enum {
  CREW = GPU_CREW_COLUMNS / LANES
};

/* The block's number across, and the work-item's first column in it. */
INLINE int
my_block (void)
{
  return get_global_id (0) / CREW;
}

INLINE int
my_column_in_block (void)
{
  return get_global_id (0) % CREW * LANES;
}

/* The whole work-group calls this, with room for a vector from each. */
INLINE float4
add_over_crew (float4 own, local float4 *exchange)
{
#if TILED
  local const float4 *crew = exchange + my_item () / CREW * CREW;

  exchange[my_item ()] = own;
  barrier (CLK_LOCAL_MEM_FENCE);
  own = (crew[0] + crew[1]) + (crew[2] + crew[3]);
  barrier (CLK_LOCAL_MEM_FENCE);
#endif
  return own;
}

/* The same for four vectors, each over all its lanes too. */
INLINE float4
add_four (float_n a, float_n b, float_n c, float_n d, local float4 *exchange)
{
  return add_over_crew (
      (float4) (add_lanes (a), add_lanes (b), add_lanes (c), add_lanes (d)),
      exchange);
}
