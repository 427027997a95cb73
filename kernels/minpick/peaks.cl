/* Picks among the pixels that are the best of the window around them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frame is cut into square blocks whose side is at most the radius plus 1.
 * Only the best pixel of a block can then be a peak, and the keys of the other
 * blocks settle most of its window without a second look at their pixels. */

#include "keys.cl"

typedef struct {
  Values values;
  int side;
  global uint *keys; /* one for each block */
  Keys rows;
} Search;

#include "greedy.cl"

INLINE Search
open_search (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *keys, global uint *row_keys)
{
  return (Search){ { open_surface (source, view, IN), ranking }, side, keys,
    open_keys (row_keys, divide_up (view.height, side), 0) };
}

INLINE Keys
blocks_of_row (Search search, int row)
{
  return open_keys (
      search.keys, divide_up (search.values.from.width, search.side), row);
}

INLINE GpuPickBox
pixels_of_block (Search search, int column, int row)
{
  return (GpuPickBox){ column * search.side, row * search.side,
    LESSER ((column + 1) * search.side, search.values.from.width),
    LESSER ((row + 1) * search.side, search.values.from.height) };
}

INLINE GpuPickBox
blocks_under (Search search, GpuPickBox pixels)
{
  uint side = search.side;

  return (GpuPickBox){ pixels.left / side, pixels.top / side,
    (pixels.right + side - 1) / side, (pixels.bottom + side - 1) / side };
}

/* box is at most a block, which is at most a vector wide. */
INLINE Key
best_in_box (Values values, GpuPickBox box)
{
  Contest contest = open_contest (values);

#pragma unroll 1
  for (int y = box.bottom - 1; y >= box.top; y--)
    enter_contest (&contest, load_ranks (values, box.left, y, false),
        lanes_before (box.left, box.right), (y - box.top) * LANES);
  return close_contest (contest, box.left, box.top, LANES);
}

/* A work-group takes a row of blocks. */
kernel void
scan_blocks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys)
{
  Search search = open_search (source, view, ranking, side, block_keys, 0);
  int row = get_group_id (1);
  Keys blocks = blocks_of_row (search, row);

  for (int i = my_item (); i < blocks.length; i += items_in_group ())
    set_key (blocks, i,
        best_in_box (search.values, pixels_of_block (search, i, row)));
}

INLINE bool
has_better_key (Search search, GpuPickBox window, Key key)
{
  GpuPickBox blocks = blocks_under (search, window);
  bool found = false;

#pragma unroll 1
  for (int row = blocks.top; row < blocks.bottom; row++) {
#pragma unroll 1
    for (int i = blocks.left; i < blocks.right; i++) {
      Key other = get_key (blocks_of_row (search, row), i);

      found |= is_better (other, key) & is_in_box (other, window);
    }
  }
  return found;
}

/* A block whose better key lies outside the window may have another inside. */
INLINE bool
has_better_pixel (Search search, GpuPickBox window, Key key)
{
  GpuPickBox blocks = blocks_under (search, window);

#pragma unroll 1
  for (int row = blocks.top; row < blocks.bottom; row++)
#pragma unroll 1
    for (int i = blocks.left; i < blocks.right; i++)
      if (is_better (get_key (blocks_of_row (search, row), i), key) &&
          is_better (
              best_in_box (search.values,
                  box_overlap (window, pixels_of_block (search, i, row))),
              key))
        return true;
  return false;
}

/* The window doubles. A quarter as many keys survive to see each next one, so
 * the work hardly grows with the radius. */
INLINE bool
is_peak (Search search, Key key, int radius)
{
  int reach = search.side;
  GpuPickBox window;

  do {
    window = window_around (
        search.values.from, key_x (key), key_y (key), LESSER (reach, radius));
    if (has_better_key (search, window, key))
      return false;
    reach *= 2;
  } while (reach < 2 * radius);
  return !has_better_pixel (search, window, key);
}

/* Copies the keys that are peaks in region. A work-group takes a row. */
kernel void
find_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *block_keys, global uint *peak_keys,
    global uint *row_keys, GpuPickBox region, int radius)
{
  local Key shared[GROUP];
  Search search =
      open_search (source, view, ranking, side, block_keys, row_keys);
  int row = get_group_id (1);
  Keys blocks = blocks_of_row (search, row);
  Keys peaks = open_keys (peak_keys, blocks.length, row);
  Key best = NO_KEY;

  for (int i = my_item (); i < blocks.length; i += items_in_group ()) {
    Key key = get_key (blocks, i);

    if (!is_in_box (key, region) || !is_peak (search, key, radius))
      key = NO_KEY;
    set_key (peaks, i, key);
    best = better_of (key, best);
  }

  best = best_in_group (best, shared);
  if (my_item () == 0)
    set_key (search.rows, row, best);
}

INLINE Key
make_exact (Search search, Key key)
{
  return key;
}

INLINE void
rule_out (Search search, GpuPickBox box)
{
  GpuPickBox blocks = blocks_under (search, box);

  for (int row = blocks.top + my_item (); row < blocks.bottom;
       row += items_in_group ()) {
    Keys peaks = blocks_of_row (search, row);

#pragma unroll 1
    for (int i = blocks.left; i < blocks.right; i++)
      if (is_in_box (get_key (peaks, i), box))
        set_key (peaks, i, NO_KEY);
    set_key (search.rows, row, best_of_all (peaks));
  }
}

kernel void
pick_peaks (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *peak_keys, global uint *row_keys, GpuPickRound round,
    global uint *results)
{
  local Key shared[GROUP];

  pick_greedily (open_search (source, view, ranking, side, peak_keys, row_keys),
      round, results, shared);
}
