/* A row of blocks on a GPU, where the work-items take the blocks in turn.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* box is a block, which is at most a vector wide. */
INLINE Key
best_in_box (Values values, GpuPickBox box)
{
  Contest contest = open_contest (values);

#pragma unroll 1
  for (int y = box.bottom - 1; y >= box.top; y--)
    enter_contest (&contest, load_ranks (values, box.left, y, false),
        lanes_before (box.left, box.right), (y - box.top) * LANES);
  return close_contest (contest, box.left, box.top, LANES);
}

INLINE void
scan_row (Search search, int row)
{
  Keys blocks = blocks_of_row (search, row);

  for (int i = my_item (); i < blocks.length; i += items_in_group ())
    set_key (blocks, i,
        best_in_box (search.values, pixels_of_block (search, i, row)));
}

/* Returns the best of this work-item's peaks. */
INLINE Key
sift_row (Search search, int row, GpuPickBox region, int radius, Keys peaks)
{
  Key best = NO_KEY;

  for (int i = my_item (); i < peaks.length; i += items_in_group ()) {
    Key key = get_key (blocks_of_row (search, row), i);

    if (!is_in_box (key, region) || !is_peak (search, key, radius))
      key = NO_KEY;
    set_key (peaks, i, key);
    best = better_of (key, best);
  }
  return best;
}
