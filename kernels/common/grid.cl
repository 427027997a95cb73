/* How work-items divide a picture, on a grid from gpu_kernel_cover ().
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

typedef struct {
  int first;
  int end;
} Range;

/* The grid's second dimension cuts the rows into equal strips. */
INLINE Range
my_strip (int height)
{
  uint strip = get_global_id (1), strips = get_global_size (1);

  return (Range){ height * strip / strips, height * (strip + 1) / strips };
}

/* With these two, one pair of loops serves a CPU, where a work-item takes a
 * strip of whole rows, and a GPU, where it takes one step of one row. */
INLINE Range
my_rows (int height)
{
  int row = get_global_id (1);

  return TILED ? (Range){ row, LESSER (row + 1, height) } : my_strip (height);
}

/* In place of my_rows (), on a grid from gpu_kernel_cover_view (). */
INLINE Range
my_view_rows (int height)
{
  int top = get_global_id (1) * GPU_VIEW_ITEM_ROWS;

  return TILED ? (Range){ top, LESSER (top + GPU_VIEW_ITEM_ROWS, height) }
               : my_strip (height);
}

INLINE Range
my_columns (int width, int step)
{
  int first = get_global_id (0) * step;

  return TILED ? (Range){ first, LESSER (first + step, width) }
               : (Range){ 0, width };
}

/* The work-item's number in its group, and how many the group has. That is at
 * most GROUP, and need not be a power of two. */
INLINE int
my_item (void)
{
  return GROUP == 1 ? 0
                    : get_local_id (1) * get_local_size (0) + get_local_id (0);
}

INLINE int
items_in_group (void)
{
  return GROUP == 1 ? 1 : get_local_size (0) * get_local_size (1);
}
