/* Scans a frame once, then picks the best from the minima of its segments.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "search.cl"

#if TILED
#include "scan_tile.cl"
#else
#include "scan_strip.cl"
#endif

kernel void
scan (global const uchar *source, GpuView view, GpuRanking ranking,
    global ulong *segment_keys, global ulong *row_keys,
    global uchar *row_touched)
{
  local ScanMemory memory;

  scan_rows ((Search){ open_surface (source, view, IN), ranking, segment_keys,
                 row_keys, row_touched },
      &memory);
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
  keys[my_item ()] = key;
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < items_in_group (); i++)
    key = LESSER (key, keys[i]);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  return key;
}

/* Among this work-item's share of the rows. */
INLINE ulong
lowest_row_key (Search search)
{
  int height = search.from.height, whole = GROUP == 1 ? height & -LANES : 0;
  PARTS (ulong) lowest = { (VECTOR (ulong)) NO_KEY };
  ulong best = NO_KEY;

  for (int v = 0; v < whole / LANES; v++) {
    VECTOR (ulong) keys = ((global const VECTOR (ulong) *) search.row_keys)[v];

    lowest.all = LESSER (lowest.all, keys);
  }

  for (int i = 0; GROUP == 1 && i < LANES; i++)
    best = LESSER (best, lowest.lane[i]);
  for (int y = whole + my_item (); y < height; y += items_in_group ())
    best = LESSER (best, search.row_keys[y]);
  return best;
}

/* This work-item's share of the search for the column of a segment's key. */
INLINE ulong
find_column (Search search, global ushort *ruled_out, ulong key)
{
  int y = KEY_Y (key);
  int right = min (KEY_X (key) + SEGMENT, search.from.width);

  for (int x = KEY_X (key) + my_item () * LANES; x < right;
       x += items_in_group () * LANES) {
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
#if IS_MATRIX
  uint bits = fetch_cell (search.from, x, y, GPU_BORDER_CLAMP);

#pragma unroll 1
  for (int i = 0; i < IN_PITCH; i++)
    record[i] = cell_address (search.from, x, y)[i];
#else
  uint bits = fetch_sample (search.from, x, y, GPU_BORDER_CLAMP);
#endif
  *pick = (GpuPickResult){ x, y, bits };
}

/* Takes the best key, rules out the pixels within reach of it, mends the keys
 * of the few segments that those lie in, and repeats. results gets the number
 * of picks, room for count picks, then a matrix's records. One launch makes
 * the picks from first to last - 1. */
kernel void
pick (global const uchar *source, GpuView view, GpuRanking ranking,
    global ulong *segment_keys, global ulong *row_keys,
    global uchar *row_touched, global ushort *ruled_out, int count, int first,
    int last, int reach, global uint *results)
{
  local ulong keys[GROUP];
  Surface from = open_surface (source, view, IN);
  Search search = { from, ranking, segment_keys, row_keys, row_touched };
  global GpuPickResult *picks = (global GpuPickResult *) (results + 1);
  global uchar *records = (global uchar *) (picks + count);
  int item = my_item ();
  int found;

  for (found = first ? min (results[0], (uint) first) : 0; found < last;
       found++) {
    ulong best = lowest_in_group (lowest_row_key (search), keys);
    int y = KEY_Y (best);

    /* This also keeps the leftovers of a failed scan inside the frame. */
    if (y >= from.height)
      break;

    int x = lowest_in_group (find_column (search, ruled_out, best), keys);
    if (x < 0)
      break;

    if (item == 0)
      report (search, x, y, picks + found, records + found * IN_PITCH);
    for (int row = max (y - reach, 0) + item;
         row <= min (y + reach, from.height - 1); row += items_in_group ())
      rule_out (search, ruled_out, max (x - reach, 0),
          min (x + reach + 1, from.width), row);
    barrier (CLK_GLOBAL_MEM_FENCE);
  }
  if (item == 0)
    results[0] = found;
}
