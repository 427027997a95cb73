/* The one pass of gpuminpick over the frame, for CPUs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "minpick.cl"

kernel GROUP_OF (1, 1) void scan (SEARCH_ARGUMENTS)
{
  Search search = OPEN_SEARCH ();

  FOR_EACH_ROW (y, from.height) {
    for (int left = 0; left < from.width; left += SEGMENT) {
      int right = LESSER (left + SEGMENT, from.width);
      rank_n best = (RANK) ~0;
      int x;

      for (x = left; x + LANES <= right; x += LANES) {
        rank_n ranks = load_ranks (search, x, y, true);

        best = LESSER (best, ranks);
      }
      if (x < right) {
        rank_n ranks = load_ranks (search, x, y, false);

        best = LESSER (best, ranks);
      }
      segment_keys[y * segments_in_row (search) + left / SEGMENT] =
          make_key (search, lowest_lane (best), left, y);
    }
    update_row_key (search, y);
    row_touched[y] = false;
  }
}
