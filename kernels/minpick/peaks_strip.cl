/* A row of blocks on a CPU, which takes a vector of blocks at a time.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The best of each column of a vector of blocks, and a spare vector. */
typedef struct {
  rank_n ranks[LANES + 1];
  rank_n numbers[LANES + 1];
} Columns;

/* Going down the columns first keeps every lane busy, however narrow a block.
 */
INLINE void
scan_columns (Values values, GpuPickBox box, Columns *columns)
{
#pragma unroll 1
  for (int v = 0, x = box.left; x < box.right; v++, x += LANES) {
    Contest contest = open_contest (values);
    rank_n number = (RANK) ((box.bottom - box.top) * LANES);

#pragma unroll 1
    for (int y = box.bottom - 1; y >= box.top; y--) {
      rank_n ranks = load_ranks (values, x, y, false);

      number -= (RANK) LANES;
      contest.ranks = LESSER (contest.ranks, ranks);
      contest.numbers = contest.ranks == ranks ? number : contest.numbers;
    }
    columns->ranks[v] = contest.ranks;
    columns->numbers[v] = contest.numbers;
  }
}

INLINE void
scan_row (Search search, int row)
{
  Keys blocks = blocks_of_row (search, row);
  Columns columns = { { 0 }, { 0 } };

  for (int first = 0; first < blocks.length; first += LANES) {
    int end = LESSER (first + LANES, blocks.length);
    GpuPickBox all = pixels_of_block (search, first, row);

    all.right = pixels_of_block (search, end - 1, row).right;
    scan_columns (search.values, all, &columns);
#pragma unroll 1
    for (int i = first, x = all.left; i < end; i++, x += search.side) {
      rank_n others =
          AS (RANK, ~lanes_before (0, LESSER (search.side, all.right - x)));
      Contest contest = { UNALIGNED (private, rank_n,
                              (RANK *) columns.ranks + x - all.left) |
            others,
        UNALIGNED (private, rank_n, (RANK *) columns.numbers + x - all.left) |
            others | LANE_INDEX (RANK) };

      set_key (blocks, i, close_contest (contest, x, all.top, LANES));
    }
  }
}

/* A bit for each block from first on whose key has a better one of a neighbour
 * within radius. The blocks at the row's ends get none. */
INLINE uint
find_beaten (Search search, int row, int first, int radius)
{
  Keys blocks = blocks_of_row (search, row);
  int start = LESSER (GREATER (first, 1), blocks.length - LANES - 1);
  int_n beaten = 0;

  if (start < 1)
    return 0;

  uint_n ranks = UNALIGNED (global, uint_n, blocks.ranks + start);
  int_n places =
      UNALIGNED (global, int_n, blocks.ranks + blocks.length + start);
#pragma unroll 1
  for (int y = GREATER (row - 1, 0); y < LESSER (row + 2, search.rows.length);
       y++) {
#pragma unroll
    for (int dx = -1; dx <= 1; dx++) {
      global uint *at = blocks_of_row (search, y).ranks + start + dx;
      uint_n other_ranks = UNALIGNED (global, uint_n, at);
      int_n others = UNALIGNED (global, int_n, at + blocks.length);
      int_n across = dx * ((others & 0xffff) - (places & 0xffff));
      int_n down = (others >> 16) - (places >> 16);

      beaten |= ((other_ranks < ranks) |
                    ((other_ranks == ranks) & (others < places))) &
          (others >= 0) & (across <= radius) & (ABSOLUTE (down) <= radius);
    }
  }

  /* The place of NO_KEY is negative. */
  uint bits = mask_to_bits (CONVERT (short, beaten | (places < 0)));
  return start > first ? bits << 1 : bits >> (first - start);
}

/* Returns the best of the row's peaks. */
INLINE Key
sift_row (Search search, int row, GpuPickBox region, int radius, Keys peaks)
{
  for (int i = 0; i < 2 * peaks.length; i++)
    peaks.ranks[i] = UINT_MAX;

  for (int first = 0; first < peaks.length; first += LANES) {
    uint left = ((1u << LESSER (peaks.length - first, LANES)) - 1) &
        ~find_beaten (search, row, first, radius);

    for (; left; left &= left - 1) {
      int i = first + popcount (~left & (left - 1));
      Key key = get_key (blocks_of_row (search, row), i);

      if (is_in_box (key, region))
        set_key (peaks, i, is_peak (search, key, radius) ? key : NO_KEY);
    }
  }
  return best_of_all (peaks);
}
