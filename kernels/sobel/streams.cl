/* How work-items divide a picture, on a grid from gpu_streams_cover ().
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* With STREAMS, a work-item takes a strip of whole rows. Otherwise it takes one
 * step of one row, in either variant, because its loops must stay short. */

#include "../common/grid.cl"

INLINE Range
my_stream_rows (int height)
{
  int row = get_global_id (1);

  return STREAMS ? my_strip (height) : (Range){ row, LESSER (row + 1, height) };
}

INLINE Range
my_stream_columns (int width, int step)
{
  int first = get_global_id (0) * step;

  return STREAMS ? (Range){ 0, width }
                 : (Range){ first, LESSER (first + step, width) };
}
