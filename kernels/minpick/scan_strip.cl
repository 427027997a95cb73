/* The one pass of gpuminpick over the frame, for CPUs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

enum {
  CACHE_LINE = 64
};

typedef char ScanMemory;

INLINE rank_n
scan_whole_segment (Search search, int left, int y)
{
  rank_n best[2] = { (rank_n) ((RANK) ~0), (rank_n) ((RANK) ~0) };

  search.from.first_row += left * IN_PITCH;
  /* Saves a quarter of the time on large frames; a nearer row saves less. */
#pragma unroll
  for (int i = 0; i < SEGMENT * IN_PITCH; i += CACHE_LINE)
    prefetch_line (cell_address (search.from, 0, y + 2) + i);
#pragma unroll
  for (int i = 0; i < SEGMENT / LANES; i++) {
    rank_n ranks = load_ranks (search, i * LANES, y, true);

    best[i % 2] = LESSER (best[i % 2], ranks);
  }
  return LESSER (best[0], best[1]);
}

INLINE rank_n
scan_segment (Search search, int left, int y)
{
  int right = LESSER (left + SEGMENT, search.from.width);
  rank_n best = (RANK) ~0;

  if (IN_PITCH <= 4 && right - left == SEGMENT)
    return scan_whole_segment (search, left, y);

  for (int x = left; x < right; x += LANES) {
    rank_n ranks = load_ranks (search, x, y, false);

    best = LESSER (best, ranks);
  }
  return best;
}

INLINE void
scan_rows (Search search, local ScanMemory *memory)
{
  Range rows = my_strip (search.from.height);

  for (int y = rows.first; y < rows.end; y++) {
    global ulong *key = search.segment_keys + y * segments_in_row (search);
    ulong row_key = NO_KEY;

    for (int left = 0; left < search.from.width; left += SEGMENT, key++) {
      *key = make_key (
          search, lowest_lane (scan_segment (search, left, y)), left, y);
      row_key = LESSER (row_key, *key);
    }
    search.row_keys[y] = row_key;
    search.row_touched[y] = false;
  }
}
