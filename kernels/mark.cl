/* Draws a square ring around each pick, in one component.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

/* Where rings overlap, they write the same bytes. */
kernel void
mark (global uchar *target, GpuView to, int2 subsampling,
    global const uint *results, int2 origin, int2 frame_size, int inner,
    int outer, uint sample)
{
  global const GpuPickResult *picks =
      (global const GpuPickResult *) (results + 1);
  int bytes = divide_up (OUT.depth, 8);
  uint stored = swap_if_big_endian ((ushort_n) sample, OUT).s0
      << to.shift[0] % 8;

  FOR_EACH_ROW (i, results[0]) {
    int2 centre = origin + (int2) (picks[i].x, picks[i].y);

    FOR_EACH_COLUMN (column, 2 * outer + 1, 1) {
      for (int dx = column - outer, dy = -outer; dy <= outer; dy++) {
        int2 at = centre + (int2) (dx, dy);

        if (GREATER (SIZE_OF (dx), SIZE_OF (dy)) < inner || at.x < 0 ||
            at.y < 0 || at.x >= frame_size.x || at.y >= frame_size.y)
          continue;
        at >>= subsampling;
        write_cell (ROW (target, to, at.y) + at.x * OUT.pitch + to.shift[0] / 8,
            bytes, stored);
      }
    }
  }
}
