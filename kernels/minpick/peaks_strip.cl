/* On a CPU: picks among the pixels that are the best of the window around them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "blocks.cl"

#include "greedy_strip.cl"

/* Finds the best of many vectors, and where it is. Each lane keeps its best
 * rank, and the number that came with it. */
typedef struct {
  rank_n ranks;
  rank_n numbers;
} Contest;

INLINE Contest
open_contest (Values values)
{
  return (Contest){ (rank_n) (RANK) values.ranking.worst, (rank_n) LAST_RANK };
}

/* The numbers count the pixels from (left, top) on, in rows of width. */
INLINE Key
close_contest (Contest contest, int left, int top, uint width)
{
  RANK rank = lowest_lane (contest.ranks);
  RANK number =
      lowest_lane (contest.numbers | AS (RANK, contest.ranks != rank));

  return number == LAST_RANK
      ? NO_KEY
      : make_key (rank, left + number % width, top + number / width);
}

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

/* A work-item takes a row of blocks. */
kernel void
scan_blocks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys)
{
  Search search = open_search (source, view, ranking, side, block_keys);
  int row = get_group_id (1);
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
  /* The distance to a better key: all ones for none, and 0 for a block that has
   * no key of its own. */
  uint_n nearest = AS (uint, places != NO_KEY.place);

#pragma unroll
  for (int i = 0; i < 9; i++) {
    int dx = i % 3 - 1, dy = i / 3 - 1;

    if (i == 4 || row + dy < 0 ||
        (row + dy) * search.side >= search.values.from.height)
      continue;

    global uint *at = blocks_of_row (search, row + dy).ranks + start + dx;
    uint_n other_ranks = UNALIGNED (global, uint_n, at);
    uint_n others = UNALIGNED (global, uint_n, at + blocks.length);
    int_n better =
        (other_ranks < ranks) | ((other_ranks == ranks) & (others < places));
    int_n across = dx * AS (int, (others & 0xffff) - (places & 0xffff));
    int_n down = dy * AS (int, (others >> 16) - (places >> 16));
    uint_n distance = AS (uint, GREATER (across, down) | ~better);

    nearest = LESSER (nearest, distance);
  }
  return (Verdicts){ to_bits (nearest <= radius, start, first),
    to_bits (nearest == UINT_MAX, start, first) };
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
      int i = first + index_of_lowest_bit (left);
      Key key = get_key (blocks_of_row (search, row), i);

      if (is_in_box (key, region))
        set_key (peaks, i,
            (certain & left & -left) || is_peak (search, key, radius) ? key
                                                                      : NO_KEY);
    }
  }
  return best_of_all (peaks);
}

/* Copies the keys that are peaks in region. A work-item takes a row. */
kernel void
find_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys, global uint *peak_keys,
    global uint *row_keys, GpuPickBox region, int radius)
{
  Search search = open_search (source, view, ranking, side, block_keys);
  int row = get_group_id (1);
  Keys peaks = open_keys (peak_keys, count_blocks (search, view.width), row);

  set_key (open_keys (row_keys, get_num_groups (1), 0), row,
      sift_row (search, row, region, radius, peaks));
}

INLINE Key
make_exact (Search search, Key key)
{
  return key;
}

INLINE void
rule_out (Search search, Keys rows, GpuPickBox box)
{
  GpuPickBox blocks = blocks_under (search, box);

  for (int row = blocks.top; row < blocks.bottom; row++) {
    Keys peaks = blocks_of_row (search, row);

#pragma unroll 1
    for (int i = blocks.left; i < blocks.right; i++)
      if (is_in_box (get_key (peaks, i), box))
        set_key (peaks, i, NO_KEY);
    set_key (rows, row, best_of_all (peaks));
  }
}

kernel void
pick_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *peak_keys, global uint *row_keys, GpuPickRound round,
    global uint *results)
{
  Search search = open_search (source, view, ranking, side, peak_keys);

  pick_greedily (search,
      open_keys (row_keys, count_blocks (search, view.height), 0), round,
      open_results (results, round.count));
}
