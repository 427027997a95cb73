/* Ranks values, and picks the best from the minima of row segments.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

#define SEGMENT GPU_PICK_SEGMENT
#define IS_MATRIX (IN_DEPTH == 32)

#if IS_MATRIX
#define RANK uint
#define RANK_MASK int
#else
#define RANK ushort
#define RANK_MASK short
#endif
typedef VECTOR (RANK) rank_n;
DEFINE_FOLD (lowest_lane, RANK, LESSER)

/* A key is rank, row and column in one number, so the lowest key is the best
 * value and, among equals, the first in raster order. */
#define NO_KEY ULONG_MAX
#define KEY_RANK(key) ((RANK) ((key) >> 32))
#define KEY_Y(key) ((int) ((key) >> 16 & 0xffff))
#define KEY_X(key) ((int) ((key) &0xffff))

typedef struct {
  global const uchar *source;
  GpuView from;
  GpuRanking ranking;
  /* The best key of each segment and each row, with the segment's first column
   * for x: finding the very column is left to the few that win. */
  global ulong *segment_keys;
  global ulong *row_keys;
  /* Whether an earlier pick rules out some of the row. */
  global uchar *row_touched;
} Search;

#define SEARCH_ARGUMENTS \
  global const uchar *source, GpuView from, GpuRanking ranking, \
      global ulong *segment_keys, global ulong *row_keys, \
      global uchar *row_touched
#define OPEN_SEARCH() \
  ((Search){ source, from, ranking, segment_keys, row_keys, row_touched })

INLINE int
segments_in_row (Search search)
{
  return divide_up (search.from.width, SEGMENT);
}

/* Columns past the row's end repeat its last. With whole, there are none. */
INLINE rank_n
load_ranks (Search search, int x, int y, bool whole)
{
  global const uchar *row = ROW (search.source, search.from, y);

#if IS_MATRIX
  uint_n ordinal;

  if (IN_PITCH > 4)
    ordinal = gather_cells (
        row + search.from.shift[0] / 8, IN_PITCH, 4, x, search.from.width);
  else
    ordinal = whole ? read_wide (row + 4 * x, 4)
                    : load_cells (row, 4, x, search.from.width);

  /* As signed integers, floats are in order with -0 at 0 and NaN beyond the
   * infinities, where no value range reaches. */
  if (VALUE_TYPE == GPU_VALUE_F32)
    ordinal = AS (int, ordinal) < 0 ? 0x80000000u - ordinal : ordinal;
#else
  ushort_n ordinal = whole ? read_samples (row, IN, search.from, x)
                           : load_samples (row, IN, search.from, x);
#endif
  return (ordinal ^ (RANK) search.ranking.flip) - (RANK) search.ranking.best;
}

INLINE ulong
make_key (Search search, RANK rank, int x, int y)
{
  if (rank > search.ranking.worst)
    return NO_KEY;
  return (ulong) rank << 32 | (uint) (y << 16 | x);
}

INLINE void
update_row_key (Search search, int y)
{
  int segments = segments_in_row (search);
  ulong best = NO_KEY;

  for (int i = y * segments; i < (y + 1) * segments; i++)
    best = LESSER (best, search.segment_keys[i]);
  search.row_keys[y] = best;
}

/* One bit for each column of a row, set where it is ruled out. A row's bits
 * mean something only once it is touched, so no frame has to clear them all. */
INLINE global ushort *
row_bits (Search search, global ushort *ruled_out, int y)
{
  return ruled_out + y * divide_up (search.from.width, LANES);
}

/* The bits of columns left to right - 1, in the vector that starts at x. */
INLINE ushort
column_bits (int x, int left, int right)
{
  return ((1u << clamp (right - x, 0, LANES)) - 1) &
      ~((1u << clamp (left - x, 0, LANES)) - 1);
}

INLINE ulong
rescan_segment (Search search, global const ushort *bits, int left, int y)
{
  int right = min (left + SEGMENT, search.from.width);
  rank_n best = (RANK) ~0;
  bool any_left = false;

  for (int x = left; x < right; x += LANES) {
    ushort out = bits[x / LANES];

    if (out == 0xffff)
      continue;

    rank_n ranks = load_ranks (search, x, y, false) |
        AS (RANK, CONVERT (RANK_MASK, bits_to_mask (out)));
    best = LESSER (best, ranks);
    any_left = true;
  }
  return any_left ? make_key (search, lowest_lane (best), left, y) : NO_KEY;
}

INLINE void
rule_out (Search search, global ushort *ruled_out, int left, int right, int y)
{
  global ushort *bits = row_bits (search, ruled_out, y);
  global ulong *keys = search.segment_keys + y * segments_in_row (search);
  int width = search.from.width;

  if (!search.row_touched[y]) {
    for (int x = 0; x < width; x += LANES)
      bits[x / LANES] = 0;
    bits[(width - 1) / LANES] = ~column_bits ((width - 1) & -LANES, 0, width);
    search.row_touched[y] = true;
  }
  for (int x = left & -LANES; x < right; x += LANES)
    bits[x / LANES] |= column_bits (x, left, right);

  for (int x = left & -SEGMENT; x < right; x += SEGMENT)
    if (keys[x / SEGMENT] != NO_KEY)
      keys[x / SEGMENT] = rescan_segment (search, bits, x, y);
  update_row_key (search, y);
}

/* Every work-item of the group must call this, and all get the answer. */
INLINE ulong
lowest_in_group (ulong key, local ulong *keys)
{
  keys[get_local_id (0)] = key;
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < TEAM; i++)
    key = LESSER (key, keys[i]);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return key;
}

DEFINE_FOLD (lowest_key, ulong, LESSER)

/* Among this work-item's share of the rows. */
INLINE ulong
lowest_row_key (Search search)
{
  int height = search.from.height, whole = TEAM == 1 ? height & -LANES : 0;
  VECTOR (ulong) lowest = NO_KEY;

  for (int v = 0; v < whole / LANES; v++) {
    VECTOR (ulong) keys = ((global const VECTOR (ulong) *) search.row_keys)[v];

    lowest = LESSER (lowest, keys);
  }

  ulong best = lowest_key (lowest);
  for (int y = whole + get_local_id (0); y < height; y += TEAM)
    best = LESSER (best, search.row_keys[y]);
  return best;
}

/* This work-item's share of the search for the column of a segment's key. */
INLINE ulong
find_column (Search search, global ushort *ruled_out, ulong key)
{
  int y = KEY_Y (key);
  int right = min (KEY_X (key) + SEGMENT, search.from.width);

  for (int x = KEY_X (key) + get_local_id (0) * LANES; x < right;
       x += TEAM * LANES) {
    rank_n ranks = load_ranks (search, x, y, false);
    uint hits = mask_to_bits (CONVERT (short, ranks == KEY_RANK (key)));

    if (search.row_touched[y])
      hits &= ~row_bits (search, ruled_out, y)[x / LANES];
    if (hits)
      return x + popcount (~hits & (hits - 1));
  }
  return NO_KEY;
}

INLINE void
report (Search search, int x, int y, global GpuPickResult *pick,
    global uchar *record)
{
  GpuView from = search.from;
  global const uchar *row = ROW (search.source, from, y);

#if IS_MATRIX
  uint bits = read_cell (row + x * IN_PITCH + from.shift[0] / 8, 4);

  for (int i = 0; i < IN_PITCH; i++)
    record[i] = row[x * IN_PITCH + i];
#else
  uint bits = load_sample (row, IN, from, x);
#endif
  *pick = (GpuPickResult){ x, y, bits };
}

/* Takes the best key, rules out the pixels within reach of it, mends the keys
 * of the few segments that those lie in, and repeats. results gets the number
 * of picks, room for count picks, then a matrix's records. One launch makes
 * the picks from first to last - 1. */
kernel
GROUP_OF (TEAM, 1) void pick (SEARCH_ARGUMENTS, global ushort *ruled_out,
    int count, int first, int last, int reach, global uint *results)
{
  local ulong keys[TEAM];
  Search search = OPEN_SEARCH ();
  global GpuPickResult *picks = (global GpuPickResult *) (results + 1);
  global uchar *records = (global uchar *) (picks + count);
  int item = get_local_id (0);
  int found;

  for (found = first ? min (results[0], (uint) first) : 0; found < last;
       found++) {
    ulong best = lowest_in_group (lowest_row_key (search), keys);
    int y = KEY_Y (best);

    /* NO_KEY is outside the frame, and so may be any key after a failed scan.
     */
    if (y >= from.height)
      break;

    int x = lowest_in_group (find_column (search, ruled_out, best), keys);
    if (x < 0)
      break;

    if (item == 0)
      report (search, x, y, picks + found, records + found * IN_PITCH);
    for (int row = max (y - reach, 0) + item;
         row <= min (y + reach, from.height - 1); row += TEAM)
      rule_out (search, ruled_out, max (x - reach, 0),
          min (x + reach + 1, from.width), row);
    barrier (CLK_GLOBAL_MEM_FENCE);
  }
  if (item == 0)
    results[0] = found;
}
