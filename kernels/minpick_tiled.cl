/* The one pass of gpuminpick over the frame, for GPUs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "minpick.cl"

#define ITEMS GPU_PICK_SEGMENT_ITEMS
#define ROWS (GROUP / ITEMS)
/* Segments that a work-item loads from between barriers. */
#define BATCH 8

/* ITEMS work-items read a segment side by side. */
kernel
GROUP_OF (ITEMS, ROWS) void scan (SEARCH_ARGUMENTS)
{
  /* The spare column puts the batches in different banks. */
  local uint partial[ROWS][BATCH][ITEMS + 1];
  Search search = OPEN_SEARCH ();
  int item = get_local_id (0), row = get_local_id (1);
  int y = get_global_id (1);
  int segments = segments_in_row (search);

  for (int first = 0; first < segments; first += BATCH) {
    for (int i = 0; i < BATCH; i++) {
      int x = (first + i) * SEGMENT + item * LANES;

      partial[row][i][item] = x < from.width && y < from.height
          ? lowest_lane (load_ranks (search, x, y, false))
          : (RANK) ~0;
    }
    barrier (CLK_LOCAL_MEM_FENCE);

    if (item < BATCH && first + item < segments && y < from.height) {
      uint best = UINT_MAX;

      for (int i = 0; i < ITEMS; i++)
        best = LESSER (best, partial[row][item][i]);
      segment_keys[y * segments + first + item] =
          make_key (search, best, (first + item) * SEGMENT, y);
    }
    barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }

  if (item == 0 && y < from.height) {
    update_row_key (search, y);
    row_touched[y] = false;
  }
}
