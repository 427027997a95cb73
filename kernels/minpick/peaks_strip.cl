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

/* What the keys of their eight neighbours tell about a vector of blocks, with a
 * bit for each block. They tell nothing about the blocks at the row's ends. */
typedef struct {
  uint beaten; /* a better key lies within the radius */
  uint unrivalled; /* there is no better key */
} Verdicts;

INLINE uint
to_bits (int_n mask, int start, int first)
{
  uint bits = mask_to_bits (CONVERT (short, mask));

  return start > first ? bits << 1 : bits >> (first - start);
}

INLINE Verdicts
ask_neighbors (Search search, int row, int first, int radius)
{
  Keys blocks = blocks_of_row (search, row);
  int start = LESSER (GREATER (first, 1), blocks.length - LANES - 1);

  if (start < 1)
    return (Verdicts){ 0, 0 };

  global uint *own = blocks.ranks + start;
  uint_n ranks = UNALIGNED (global, uint_n, own);
  uint_n places = UNALIGNED (global, uint_n, own + blocks.length);
  int_n beaten = places == NO_KEY.place, rivalled = 0;

#pragma unroll
  for (int i = 0; i < 9; i++) {
    int dx = i % 3 - 1, dy = i / 3 - 1;

    if (i == 4 || row + dy < 0 || row + dy >= search.rows.length)
      continue;

    global uint *at = blocks_of_row (search, row + dy).ranks + start + dx;
    uint_n other_ranks = UNALIGNED (global, uint_n, at);
    uint_n others = UNALIGNED (global, uint_n, at + blocks.length);
    int_n better =
        (other_ranks < ranks) | ((other_ranks == ranks) & (others < places));
    int_n across = dx * AS (int, (others & 0xffff) - (places & 0xffff));
    int_n down = dy * AS (int, (others >> 16) - (places >> 16));

    rivalled |= better;
    beaten |= better & (GREATER (across, down) <= radius);
  }
  return (Verdicts){ to_bits (beaten, start, first),
    to_bits (~rivalled, start, first) };
}

/* Returns the best of the row's peaks. */
INLINE Key
sift_row (Search search, int row, GpuPickBox region, int radius, Keys peaks)
{
  for (int i = 0; i < 2 * peaks.length; i++)
    peaks.ranks[i] = UINT_MAX;

  for (int first = 0; first < peaks.length; first += LANES) {
    Verdicts verdicts = ask_neighbors (search, row, first, radius);
    uint left =
        ((1u << LESSER (peaks.length - first, LANES)) - 1) & ~verdicts.beaten;
    /* A larger window reaches past the neighbours. */
    uint certain = radius <= search.side ? verdicts.unrivalled : 0;

    for (; left; left &= left - 1) {
      int i = first + popcount (~left & (left - 1));
      Key key = get_key (blocks_of_row (search, row), i);

      if (is_in_box (key, region))
        set_key (peaks, i,
            (certain & left & -left) || is_peak (search, key, radius) ? key
                                                                      : NO_KEY);
    }
  }
  return best_of_all (peaks);
}
