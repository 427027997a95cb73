/* Where a search leaves its picks for the host.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "ranks.cl"

/* One buffer: the number of picks, room for count, then a matrix's records. */
typedef struct {
  global uint *found;
  global GpuPickResult *picks;
  global uchar *records;
} Results;

INLINE Results
open_results (global uint *memory, int count)
{
  global GpuPickResult *picks = (global GpuPickResult *) (memory + 1);

  return (Results){ memory, picks, (global uchar *) (picks + count) };
}

/* Those of the launches before. */
INLINE int
count_picks (Results results, GpuPickRound round)
{
  return round.first ? min (*results.found, (uint) round.first) : 0;
}

INLINE void
report_value (Results results, int i, Surface from, int x, int y)
{
  global const uchar *at = cell_address (from, x, y);
  uint cell = read_cell (at + (IS_RECORD ? from.shift[0] / 8 : 0), IN_PITCH);

  results.picks[i] = (GpuPickResult){ x, y,
    IS_MATRIX ? cell : cells_to_samples (from, (uint_n) cell).s0, 0, 0 };
}
