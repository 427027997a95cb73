/* Measures a map of float strengths: the tally, a rank, and thresholds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "strength.cl"
#include "tally.cl"

INLINE float_n
to_sizes (GpuMapArea area, strength_n cells)
{
  float_n strengths = AS (float, cells >> SECTOR_BITS << SECTOR_BITS);

  return area.is_squared ? sqrt (strengths) : strengths;
}

/* The area's columns, widened to whole vectors. */
INLINE Range
my_area_columns (GpuArea area)
{
  int first = area.x & -LANES;
  Range columns = my_columns (area.x + area.width - first, LANES);

  return (Range){ first + columns.first, first + columns.end };
}

kernel void
tally_map (global const strength *map, GpuMapArea area, global GpuTally *parts,
    int first_part)
{
  local GpuTally tallies[GROUP];
  Range rows = my_view_rows (area.part.height);
  Range columns = my_area_columns (area.part);
  LaneTally tally = { 0 };

  for (int y = area.part.y + rows.first; y < area.part.y + rows.end; y++)
    for (int x = columns.first; x < columns.end; x += LANES)
      add_to_tally (&tally,
          is_inside (area.part, x, y)
              ? to_sizes (area, read_map (map, area.map_width, x, y))
              : (float_n) 0);
  store_tally (tally, tallies, parts + first_part);
}

#include "rank.cl"
#include "thresholds.cl"
