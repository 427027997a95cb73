/* On a CPU: scans a frame once, then picks from the keys of its segments.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A key has its segment's first column. The true column is sought only for the
 * few that get picked. */

#include "segments.cl"

#include "greedy_strip.cl"

#if defined(__x86_64__) && IN_PITCH == 1
/* Ranks of bytes fit in bytes, so a register takes twice as many. OpenCL has no
 * such vector, but the compilers for this processor do. */
typedef uchar uchar32 __attribute__ ((ext_vector_type (32)));

INLINE rank_n
scan_whole_segment (Values values, int left, int y)
{
  global const uchar *first = cell_address (values.from, left, y);
  union {
    uchar32 bytes;
    rank_n pairs;
  } best = { (uchar32) UCHAR_MAX };

#pragma unroll
  for (int i = 0; i < SEGMENT; i += 32) {
    uchar32 ranks = (UNALIGNED (global const, uchar32, first + i) ^
                        (uchar) values.ranking.flip) -
        (uchar) values.ranking.best;

    best.bytes = LESSER (best.bytes, ranks);
  }
  return LESSER (best.pairs >> 8, best.pairs & (RANK) UCHAR_MAX);
}
#else
INLINE rank_n
scan_whole_segment (Values values, int left, int y)
{
  rank_n best[2] = { (rank_n) LAST_RANK, (rank_n) LAST_RANK };

  /* Constant columns need no arithmetic for their addresses. */
  values.from.first_row = cell_address (values.from, left, y);
#pragma unroll
  for (int i = 0; i < SEGMENT / LANES; i++) {
    rank_n ranks = load_ranks (values, i * LANES, 0, true);

    best[i % 2] = LESSER (best[i % 2], ranks);
  }
  return LESSER (best[0], best[1]);
}
#endif

/* A core's own prefetching stops at each page. Reading several rows at once
 * makes up for that on some processors, and halves the speed of others. */
INLINE void
prefetch_segment (Surface from, int left, int y)
{
#pragma unroll
  for (int i = 0; !IS_RECORD && i < SEGMENT * IN_PITCH; i += 64)
    prefetch_line (cell_address (from, left, y) + i);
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

kernel void
scan (global const uchar *source, GpuView view, GpuRanking ranking,
    global uint *segment_keys, global uint *row_keys, global uchar *row_touched)
{
  Search search =
      open_search (source, view, ranking, segment_keys, row_touched, 0);
  Range rows = my_strip (view.height);

  for (int y = rows.first; y < rows.end; y++) {
    Key best = NO_KEY;

    for (int i = 0; i * SEGMENT < view.width; i++) {
      prefetch_segment (search.values.from, i * SEGMENT, y + 2);

      Key key = make_segment_key (search.values,
          scan_segment (search.values, i * SEGMENT, y), i * SEGMENT, y);
      set_key (segments_of_row (search, y), i, key);
      best = better_of (key, best);
    }
    set_key (open_keys (row_keys, view.height, 0), y, best);
    row_touched[y] = false;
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

INLINE Key
make_exact (Search search, Key key)
{
  int y = key_y (key);
  int right = LESSER (key_x (key) + SEGMENT, search.values.from.width);

#pragma unroll 1
  for (int x = key_x (key); x < right && y < search.values.from.height;
       x += LANES) {
    rank_n ranks = load_ranks (search.values, x, y, false);
    uint hits = mask_to_bits (CONVERT (short, ranks == (RANK) key.rank));

    if (search.row_touched[y])
      hits &= ~bits_of_row (search, y)[x / LANES];
    if (hits)
      return make_key (key.rank, x + popcount (~hits & (hits - 1)), y);
  }
  return NO_KEY;
}

INLINE void
rule_out (Search search, Keys rows, GpuPickBox box)
{
  for (int y = box.top; y < box.bottom; y++) {
    Keys segments = segments_of_row (search, y);

    set_bits (search, box.left, box.right, y);
#pragma unroll 1
    for (int i = (uint) box.left / SEGMENT; i * SEGMENT < box.right; i++)
      if (get_key (segments, i).place != NO_KEY.place)
        set_key (segments, i, rescan_segment (search, i * SEGMENT, y));
    set_key (rows, y, best_of_all (segments));
  }
}

kernel void
pick (global const uchar *source, GpuView view, GpuRanking ranking,
    global uint *segment_keys, global uint *row_keys, global uchar *row_touched,
    global ushort *ruled_out, GpuPickRound round, global uint *results)
{
  pick_greedily (
      open_search (source, view, ranking, segment_keys, row_touched, ruled_out),
      open_keys (row_keys, view.height, 0), round,
      open_results (results, round.count));
}
