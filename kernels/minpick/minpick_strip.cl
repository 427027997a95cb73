/* On a CPU: scans a frame once, then picks from the keys of its segments.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A key has its segment's first column. The true column is sought only for the
 * few that get picked. */

#include "segments.cl"

#include "greedy_strip.cl"
#if FROM_MOSAIC
#include "mosaic_scan.cl"
#endif

#if defined(__x86_64__) && IN_PITCH <= 2
/* A cache line of ranks, which for bytes fit in bytes. OpenCL has no such
 * vector, but the compilers for this processor do. */
#if IN_PITCH == 1
typedef uchar Cell;
#else
typedef ushort Cell;
#endif
enum {
  STEP = 64 / IN_PITCH
};
typedef Cell Step __attribute__ ((ext_vector_type (STEP)));

INLINE Step
read_step (Values values, int x)
{
  Surface from = values.from;
  Step cells = UNALIGNED (global const, Step, cell_address (from, x, 0));

#if IN_BIG_ENDIAN
  cells = cells << (Cell) 8 | cells >> (Cell) 8;
#endif
  if (IN_DEPTH < 8 * IN_PITCH)
    cells = cells >> (Cell) from.shift[0] & (Cell) sample_max (from);
  return (cells ^ (Cell) values.ranking.flip) - (Cell) values.ranking.best;
}

INLINE rank_n
fold_step (Step ranks)
{
  rank_n halves = __builtin_astype (LESSER (ranks.lo, ranks.hi), rank_n);

  return IN_PITCH == 2 ? halves
                       : LESSER (halves >> 8, halves & (RANK) UCHAR_MAX);
}
#else
enum {
  STEP = LANES
};
typedef rank_n Step;

INLINE Step
read_step (Values values, int x)
{
  return load_ranks (values, x, 0, true);
}

INLINE rank_n
fold_step (Step ranks)
{
  return ranks;
}
#endif

/* A core's own prefetching stops at each page. Reading several rows at once
 * makes up for that on some processors, and halves the speed of others. Two
 * long rows ahead would crowd the first cache. */
INLINE void
prefetch_below (Surface from, int x, int y, int columns)
{
  if (FROM_PACKED | IS_RECORD)
    return;
  y += from.stride > 4096 ? 1 : 2;
#pragma unroll
  for (int i = 0; i < columns * IN_PITCH; i += 64)
    prefetch_line (cell_address (from, x, y) + i);
}

/* count is at least a step. The last one may overlap the one before. Memory
 * delivers most when the prefetches come singly, between the reads. */
INLINE rank_n
scan_steps (Values values, int left, int y, int count)
{
  Step best = ~(Step) 0;

  /* Constant columns need no arithmetic for their addresses. */
  values.from.first_row = cell_address (values.from, left, y);
#pragma unroll
  for (int x = 0; x < SEGMENT; x += STEP) {
    if (x * IN_PITCH % 64 < STEP * IN_PITCH)
      prefetch_below (values.from, x, 0, STEP);
    if (x < count) {
      Step ranks = read_step (values, LESSER (x, count - STEP));

      best = LESSER (best, ranks);
    }
  }
  return fold_step (best);
}

INLINE rank_n
scan_segment (Values values, int left, int y, int count)
{
  rank_n best = LAST_RANK;

  if (IN_PITCH <= 4 && count >= (STEP > LANES ? STEP : SEGMENT))
    return scan_steps (values, left, y, count);

  prefetch_below (values.from, left, y, SEGMENT);
  for (int x = left; x < left + count; x += LANES) {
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

/* Stores a segment's key, and returns the better of that and best. */
INLINE Key
add_segment (Values values, Keys segments, int i, int y, int count, Key best)
{
  Key key = make_segment_key (
      values, scan_segment (values, i * SEGMENT, y, count), i * SEGMENT, y);

  set_key (segments, i, key);
  /* Of equal ranks, the first has the least place. */
  if ((key.rank < best.rank) | (IS_MATRIX & (best.place == NO_KEY.place)))
    return key;
  return best;
}

/* Returns the best of the row's keys. Whole segments have a loop of their own,
 * which tests no width. */
INLINE Key
scan_row (Search search, Range strip, int y)
{
  Values values = search.values;
  Keys segments = segments_of_row (search, y);
  int whole = (uint) values.from.width / SEGMENT;
  int rest = (uint) values.from.width % SEGMENT;
  Key best = NO_KEY;

  if (FROM_PACKED)
    values.from = develop_row (search.source, values.from, strip, y);
#pragma unroll 1
  for (int i = 0; i < whole; i++)
    best = add_segment (values, segments, i, y, SEGMENT, best);
  return rest ? add_segment (values, segments, whole, y, rest, best) : best;
}

kernel void
scan (global const uchar *source, GpuView view, GpuRanking ranking,
    global uint *segment_keys, global uint *row_keys, global uchar *row_touched,
    global const uchar *stored, GpuLumaSource layout)
{
  local Bytes spare;
  Search search =
      open_search (source, view, ranking, segment_keys, row_touched, 0);
  Keys rows = open_keys (row_keys, view.height, 0);
  Range strip = my_strip (view.height);

  search.source = (LumaSource){ stored, &layout, &spare };
#if FROM_MOSAIC
  scan_mosaic (search, strip, rows);
#endif
  for (int y = strip.first; y < strip.end; y++) {
    if (!FROM_MOSAIC)
      set_key (rows, y, scan_row (search, strip, y));
    row_touched[y] = false;
  }
}

INLINE rank_n
last_rank_where (ushort bits)
{
  return AS (RANK, CONVERT (RANK_MASK, bits_to_mask (bits)));
}

INLINE Key
rescan_segment (Search search, int left, int y)
{
  global const ushort *bits = bits_of_row (search, y) + left / LANES;
  int right = LESSER (left + SEGMENT, search.values.from.width);
  rank_n best = LAST_RANK;
  ushort always_out = 0xffff;

  /* Many picks spend half of their time here. */
  if (IN_PITCH <= 2 && right - left == SEGMENT) {
    search.values.from.first_row = cell_address (search.values.from, left, y);
#pragma unroll
    for (int i = 0; i < SEGMENT / LANES; i++) {
      rank_n ranks = load_ranks (search.values, i * LANES, 0, true) |
          last_rank_where (bits[i]);

      best = LESSER (best, ranks);
      always_out &= bits[i];
    }
  } else {
#pragma unroll 1
    for (int x = left; x < right; x += LANES, bits++) {
      rank_n ranks =
          load_ranks (search.values, x, y, false) | last_rank_where (*bits);

      best = LESSER (best, ranks);
      always_out &= *bits;
    }
  }
  return always_out == 0xffff ? NO_KEY
                              : make_segment_key (search.values, best, left, y);
}

INLINE Key
make_exact (Search search, Key key)
{
  int y = key_y (key);
  int right = LESSER (key_x (key) + SEGMENT, search.values.from.width);

  if (IS_LAZY)
    develop_around (search.source, search.values.from, key, search.reach);
#pragma unroll 1
  for (int x = key_x (key); x < right && y < search.values.from.height;
       x += LANES) {
    rank_n ranks = load_ranks (search.values, x, y, false);
    uint hits = mask_to_bits (CONVERT (short, ranks == (RANK) key.rank));

    if (search.row_touched[y])
      hits &= ~bits_of_row (search, y)[x / LANES];
    if (hits)
      return make_key (key.rank, x + index_of_lowest_bit (hits), y);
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
    global ushort *ruled_out, GpuPickRound round, global uint *results,
    global const uchar *stored, GpuLumaSource layout)
{
  local Bytes spare;
  Search search =
      open_search (source, view, ranking, segment_keys, row_touched, ruled_out);

  search.source = (LumaSource){ stored, &layout, &spare };
  search.reach = round.reach;
  pick_greedily (search, open_keys (row_keys, view.height, 0), round,
      open_results (results, round.count));
}
