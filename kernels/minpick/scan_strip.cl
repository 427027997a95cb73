/* The keys of segments on a CPU, where each has its segment's first column.
 * The true column is sought only for the few that get picked.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

enum {
  CACHE_LINE = 64
};

INLINE rank_n
scan_whole_segment (Values values, int left, int y)
{
  rank_n best[2] = { (rank_n) LAST_RANK, (rank_n) LAST_RANK };

  /* Saves a quarter of the time on large frames; a nearer row saves less. */
#pragma unroll
  for (int i = 0; i < SEGMENT * IN_PITCH; i += CACHE_LINE)
    prefetch_line (cell_address (values.from, left, y + 2) + i);
#pragma unroll
  for (int i = 0; i < SEGMENT / LANES; i++) {
    rank_n ranks = load_ranks (values, left + i * LANES, y, true);

    best[i % 2] = LESSER (best[i % 2], ranks);
  }
  return LESSER (best[0], best[1]);
}

INLINE rank_n
scan_segment (Values values, int left, int y)
{
  int right = LESSER (left + SEGMENT, values.from.width);
  rank_n best = LAST_RANK;

  if (IN_PITCH <= 4 && right - left == SEGMENT)
    return scan_whole_segment (values, left, y);

  for (int x = left; x < right; x += LANES) {
    rank_n ranks = load_ranks (values, x, y, false);

    best = LESSER (best, ranks);
  }
  return best;
}

INLINE Key
make_segment_key (Values values, rank_n ranks, int left, int y)
{
  RANK rank = lowest_lane (ranks);

  return rank > values.ranking.worst ? NO_KEY : make_key (rank, left, y);
}

INLINE void
scan_rows (Search search, local Key *shared)
{
  Range rows = my_strip (search.rows.length);

  for (int y = rows.first; y < rows.end; y++) {
    Keys segments = segments_of_row (search, y);
    Key best = NO_KEY;

    for (int i = 0; i < segments.length; i++) {
      Key key = make_segment_key (search.values,
          scan_segment (search.values, i * SEGMENT, y), i * SEGMENT, y);

      set_key (segments, i, key);
      best = better_of (key, best);
    }
    set_key (search.rows, y, best);
    search.row_touched[y] = false;
  }
}

INLINE Key
rescan_segment (Search search, int left, int y)
{
  global const ushort *bits = bits_of_row (search, y) + left / LANES;
  int right = LESSER (left + SEGMENT, search.values.from.width);
  rank_n best = LAST_RANK;
  ushort always_out = 0xffff;

#pragma unroll 1
  for (int x = left; x < right; x += LANES, bits++) {
    rank_n ranks = load_ranks (search.values, x, y, false) |
        AS (RANK, CONVERT (RANK_MASK, bits_to_mask (*bits)));

    best = LESSER (best, ranks);
    always_out &= *bits;
  }
  return always_out == 0xffff ? NO_KEY
                              : make_segment_key (search.values, best, left, y);
}

/* For the key of a segment that box reaches. */
INLINE bool
may_lie_in (Key key, GpuPickBox box)
{
  return key.place != NO_KEY.place;
}

INLINE Key
make_exact (Search search, Key key)
{
  int y = key_y (key);
  int right = LESSER (key_x (key) + SEGMENT, search.values.from.width);

#pragma unroll 1
  for (int x = key_x (key); x < right && y < search.rows.length; x += LANES) {
    rank_n ranks = load_ranks (search.values, x, y, false);
    uint hits = mask_to_bits (CONVERT (short, ranks == (RANK) key.rank));

    if (search.row_touched[y])
      hits &= ~bits_of_row (search, y)[x / LANES];
    if (hits)
      return make_key (key.rank, x + popcount (~hits & (hits - 1)), y);
  }
  return NO_KEY;
}
