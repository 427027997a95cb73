/* Draws a square ring around each pick, in one component.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "arguments.h"

/* A row of the grid is a pick. Where rings overlap, they write the same bytes.
 */
kernel void
mark (global uchar *target, GpuView view, int2 subsampling, int n_fields,
    global const uint *results, uint most_picks, int2 origin, int2 frame_size,
    int inner, int outer, uint sample)
{
  global const GpuPickResult *picks =
      (global const GpuPickResult *) (results + 1);
  Surface to = open_surface (target, view, OUT);
  uint stored =
      samples_to_cells (to, (ushort_n) sample).s0 >> (to.shift[0] & ~7);
  Range mine = my_rows (min (results[0], most_picks));
  Range columns = my_columns (2 * outer + 1, 1);

  for (int i = mine.first; i < mine.end; i++) {
    int2 centre = origin + (int2) (picks[i].x, picks[i].y);

    for (int dx = columns.first - outer; dx < columns.end - outer; dx++) {
      for (int dy = -outer; dy <= outer; dy++) {
        int2 at = centre + (int2) (dx, dy);

        if (GREATER (ABSOLUTE (dx), ABSOLUTE (dy)) < inner || at.x < 0 ||
            at.y < 0 || at.x >= frame_size.x || at.y >= frame_size.y)
          continue;
        /* Each field has chroma rows of its own. */
        at.y = (at.y / n_fields >> subsampling.y) * n_fields + at.y % n_fields;
        at = (int2) (at.x >> subsampling.x, LESSER (at.y, view.height - 1));
        write_cell (cell_address (to, at.x, at.y) + to.shift[0] / 8,
            divide_up (OUT_DEPTH, 8), stored);
      }
    }
  }
}
