/* Keeps the best key of each segment of a row, as picks rule pixels out.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lazy_luma.cl"

enum {
  SEGMENT = GPU_PICK_SEGMENT
};

typedef struct {
  Values values;
  global uint *segment_keys;
  /* Whether an earlier pick rules out some of the row. */
  global uchar *row_touched;
  /* One bit for each pixel, set where it is ruled out. A row's bits mean
   * something only once it is touched, so no frame has to clear them all. */
  global ushort *ruled_out;
  LumaSource source;
  int reach; /* of a pick */
} Search;

INLINE Search
open_search (global const uchar *source, GpuView view, GpuRanking ranking,
    global uint *segment_keys, global uchar *row_touched,
    global ushort *ruled_out)
{
  return (Search){ { open_surface (source, view, IN), ranking }, segment_keys,
    row_touched, ruled_out };
}

INLINE Keys
segments_of_row (Search search, int y)
{
  return open_keys (
      search.segment_keys, divide_up (search.values.from.width, SEGMENT), y);
}

INLINE global ushort *
bits_of_row (Search search, int y)
{
  return search.ruled_out + y * divide_up (search.values.from.width, LANES);
}

/* The bits of columns left to right - 1, in the vector that starts at x. */
INLINE ushort
column_bits (int x, int left, int right)
{
  return ((1u << LESSER (right - x, LANES)) - 1) &
      ~((1u << GREATER (left - x, 0)) - 1);
}

INLINE void
set_bits (Search search, int left, int right, int y)
{
  global ushort *bits = bits_of_row (search, y);
  int width = search.values.from.width, last = (width - 1) & -LANES;

  if (!search.row_touched[y]) {
    for (int i = 0; i < last / LANES; i++)
      bits[i] = 0;
    bits[last / LANES] = ~column_bits (last, 0, width);
    search.row_touched[y] = true;
  }
#pragma unroll 1
  for (int x = left & -LANES; x < right; x += LANES)
    bits[(uint) x / LANES] |= column_bits (x, left, right);
}
