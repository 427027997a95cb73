/* The keys of segments on a GPU, where each has its true column.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

INLINE Key
best_in_segment (Search search, int left, int y, bool is_touched)
{
  int right = LESSER (left + SEGMENT, search.values.from.width);
  Contest contest = open_contest (search.values);

#pragma unroll 1
  for (int x = (right - 1) & -LANES; x >= left; x -= LANES) {
    uint out = is_touched ? bits_of_row (search, y)[(uint) x / LANES] : 0;

    if (out != 0xffff)
      enter_contest (&contest, load_ranks (search.values, x, y, false),
          ~CONVERT (RANK_MASK, bits_to_mask (out)), x - left);
  }
  return close_contest (contest, left, y, SEGMENT);
}

/* A work-group takes a row, and its work-items take the segments in turn. */
INLINE void
scan_rows (Search search, local Key *shared)
{
  int y = get_group_id (1);
  Keys segments = segments_of_row (search, y);
  Key best = NO_KEY;

  for (int i = my_item (); i < segments.length; i += items_in_group ()) {
    Key key = best_in_segment (search, i * SEGMENT, y, false);

    set_key (segments, i, key);
    best = better_of (key, best);
  }

  best = best_in_group (best, shared);
  if (my_item () == 0) {
    set_key (search.rows, y, best);
    search.row_touched[y] = false;
  }
}

INLINE Key
rescan_segment (Search search, int left, int y)
{
  return best_in_segment (search, left, y, true);
}

INLINE bool
may_lie_in (Key key, GpuPickBox box)
{
  return is_in_box (key, box);
}

INLINE Key
make_exact (Search search, Key key)
{
  return key;
}
