/* Takes the best key, rules out what lies within reach of it, and repeats.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a search defines the type Search, with the fields
 * values and rows: the best key of each row of its table. After that it defines
 * the two functions below. Its kernel runs as a single work-group. */

/* Returns a row's key with its true column. */
INLINE Key make_exact (Search search, Key key);
/* This work-item's share of taking box out of the table, and out of rows. */
INLINE void rule_out (Search search, GpuPickBox box);

INLINE void
report (Surface from, int x, int y, global GpuPickResult *pick,
    global uchar *record)
{
#if IS_MATRIX
  uint bits = fetch_cell (from, x, y, GPU_BORDER_CLAMP);

#pragma unroll 1
  for (int i = 0; i < IN_PITCH; i++)
    record[i] = cell_address (from, x, y)[i];
#else
  uint bits = fetch_sample (from, x, y, GPU_BORDER_CLAMP);
#endif
  *pick = (GpuPickResult){ x, y, bits, 0, 0 };
}

/* Every work-item of the group must call this, and all get the answer. */
INLINE Key
agree_on_best (Search search, local Key *shared)
{
  if (GROUP == 1)
    return make_exact (search, best_of_all (search.rows));

  Key best = best_in_group (
      best_of_share (search.rows, my_item (), items_in_group ()), shared);
  if (my_item () == 0)
    shared[0] = make_exact (search, best);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return shared[0];
}

/* results gets the number of picks, room for round.count picks, then a matrix's
 * records. The loop has one exit, because PoCL compiles whatever follows a
 * barrier once for each way to reach it. */
INLINE void
pick_greedily (
    Search search, GpuPickRound round, global uint *results, local Key *shared)
{
  Surface from = search.values.from;
  global GpuPickResult *picks = (global GpuPickResult *) (results + 1);
  global uchar *records = (global uchar *) (picks + round.count);
  int found = round.first ? min (results[0], (uint) round.first) : 0;
  bool goes_on;

  do {
    Key best = agree_on_best (search, shared);
    int x = key_x (best), y = key_y (best);

    /* This also keeps the leftovers of a failed scan inside the frame. */
    goes_on = x < from.width && y < from.height;
    if (goes_on) {
      if (my_item () == 0)
        report (from, x, y, picks + found, records + found * IN_PITCH);
      rule_out (search, window_around (from, x, y, round.reach));
      found++;
    }
    if (GROUP > 1)
      barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  } while (goes_on & (found < round.last));

  if (my_item () == 0)
    results[0] = found;
}
