/* Links most of a strip's weak pixels, a vector of words at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A sweep follows every edge for as long as it runs down the picture, or up. A
 * few of them leave a flood little to do, at a fraction of its cost. */

#include "../common/cells.cl"
#include "bitmaps.cl"

#if STREAMS
enum {
  SWEEPS = 4
};

/* The pixels of the words from first on that are in the same column as one that
 * is set in any of three rows, or in the next. */
INLINE uint_n
touch_rows (
    global const uint *bits, int words, int first, int one, int two, int three)
{
  global const uint *a = bits + one * words + first;
  global const uint *b = bits + two * words + first;
  global const uint *c = bits + three * words + first;
  uint_n near = *(global const uint_n *) a | *(global const uint_n *) b |
      *(global const uint_n *) c;
  uint before = first > 0 ? a[-1] | b[-1] | c[-1] : 0;
  uint after = first + LANES < words ? a[LANES] | b[LANES] | c[LANES] : 0;

  return near | near << 1 | near >> 1 |
      prepend_lane (before, near) >> (WORD - 1) |
      append_lane (near, after) << (WORD - 1);
}

/* Spreads seeds along their runs: rightward to the end, which is what a carry
 * does, and leftward by up to seven pixels. */
INLINE uint_n
spread_in_runs (uint_n seeds, uint_n runs)
{
  seeds |= runs & ~(runs + seeds);
#pragma unroll
  for (int step = 1; step < 8; step *= 2) {
    seeds |= seeds >> step & runs;
    runs &= runs >> step;
  }
  return seeds;
}

/* Moves the pixels that it links from weak to strong. */
INLINE void
sweep_strip (global uint *weak, global uint *strong, int words, Range strip)
{
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    int step = sweep % 2 ? -1 : 1;
    int y = sweep % 2 ? strip.end - 1 : strip.first;

    for (int last = y; y >= strip.first && y < strip.end; last = y, y += step) {
      for (int first = 0; first < words; first += LANES) {
        global uint_n *runs = (global uint_n *) (weak + y * words + first);
        uint_n linked = spread_in_runs (
            *runs & touch_rows (strong, words, first, last, y, y), *runs);

        *runs &= ~linked;
        *(global uint_n *) (strong + y * words + first) |= linked;
      }
    }
  }
}
#endif
