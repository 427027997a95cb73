/* The one pass of gpuminpick over the frame, for GPUs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Segments that a work-item loads from between barriers. */
enum {
  BATCH = 8
};

/* The spare column puts the batches in different banks. */
typedef struct {
  uint lowest[BATCH][GROUP + 1];
} ScanMemory;

/* The work-items in a row of the group read each segment side by side. */
INLINE void
scan_rows (Search search, local ScanMemory *memory)
{
  int item = get_local_id (0), items = get_local_size (0);
  int y = get_global_id (1), segments = segments_in_row (search);
  bool has_row = y < search.from.height;

  for (int first = 0; first < segments; first += BATCH) {
    for (int i = 0; i < BATCH; i++) {
      int left = (first + i) * SEGMENT;
      int right = has_row ? min (left + SEGMENT, search.from.width) : 0;
      RANK lowest = ~0;

      for (int x = left + item * LANES; x < right; x += items * LANES)
        lowest = min (lowest, lowest_lane (load_ranks (search, x, y, false)));
      memory->lowest[i][my_item ()] = lowest;
    }
    barrier (CLK_LOCAL_MEM_FENCE);

    for (int i = item; has_row && i < min ((int) BATCH, segments - first);
         i += items) {
      uint best = UINT_MAX;

      for (int other = 0; other < items; other++)
        best = min (best, memory->lowest[i][my_item () - item + other]);
      search.segment_keys[y * segments + first + i] =
          make_key (search, best, (first + i) * SEGMENT, y);
    }
    barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }

  if (item == 0 && has_row) {
    update_row_key (search, y);
    search.row_touched[y] = false;
  }
}
