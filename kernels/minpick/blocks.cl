/* Tells whether a pixel is the best of the window around it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frame is cut into square blocks whose side is at most the radius plus 1.
 * Only the best pixel of a block can then be a peak, and the keys of the other
 * blocks settle most of its window without a second look at their pixels. */

#include "keys.cl"

typedef struct {
  Values values;
  global uint *keys; /* one for each block */
  int side;
  int unused;
} Search;

INLINE Search
open_search (global const uchar *source, GpuView view, GpuRanking ranking,
    int side, global uint *keys)
{
  return (Search){ { open_surface (source, view, IN), ranking }, keys, side };
}

/* On a GPU the side is a power of two. */
INLINE int
block_of (Search search, uint position)
{
  return ON_TILES ? position >> (31 - clz (search.side))
                  : position / search.side;
}

INLINE int
count_blocks (Search search, int pixels)
{
  return block_of (search, pixels + search.side - 1);
}

INLINE Keys
blocks_of_row (Search search, int row)
{
  return open_keys (
      search.keys, count_blocks (search, search.values.from.width), row);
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
  return (GpuPickBox){ block_of (search, pixels.left),
    block_of (search, pixels.top), count_blocks (search, pixels.right),
    count_blocks (search, pixels.bottom) };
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

/* Pixels before the key's in raster order win a tie, and the others lose it. */
INLINE bool
has_better_pixel (Values values, GpuPickBox box, Key key)
{
  RANK rank = key.rank;

#pragma unroll 1
  for (int x = first_vector (box); x < box.right; x += LANES) {
    rank_n lowest = LAST_RANK;
    mask_n ties = 0;

#pragma unroll 1
    for (int y = box.top; y < box.bottom; y++) {
      rank_n ranks = load_ranks (values, x, y, false);

      lowest = LESSER (lowest, ranks);
      if (y < key_y (key))
        ties |= ranks == rank;
      else if (y == key_y (key))
        ties |= (ranks == rank) & lanes_before (x, key_x (key));
    }
    if (mask_to_bits (
            CONVERT (short, (ties | (lowest < rank)) & lanes_within (x, box))))
      return true;
  }
  return false;
}

/* A block whose better key lies outside the window may have more inside. */
INLINE bool
has_better_rim (Search search, GpuPickBox window, Key key)
{
  GpuPickBox blocks = blocks_under (search, window);

#pragma unroll 1
  for (int row = blocks.top; row < blocks.bottom; row++)
#pragma unroll 1
    for (int i = blocks.left; i < blocks.right; i++)
      if (is_better (get_key (blocks_of_row (search, row), i), key) &&
          has_better_pixel (search.values,
              box_overlap (window, pixels_of_block (search, i, row)), key))
        return true;
  return false;
}

/* A CPU is quickest to read a small window. Any other is asked for its keys,
 * and doubles: a quarter as many candidates are left to see each next one, so
 * the work hardly grows with the radius. */
INLINE bool
is_peak (Search search, Key key, int radius)
{
  Surface from = search.values.from;
  GpuPickBox window = window_around (from, key_x (key), key_y (key), radius);

  if (!ON_TILES && radius < LANES)
    return !has_better_pixel (search.values, window, key);

  for (int reach = LESSER (search.side, radius); reach < 2 * radius; reach *= 2)
    if (has_better_key (search,
            box_overlap (window, box_around (key_x (key), key_y (key), reach)),
            key))
      return false;
  return !has_better_rim (search, window, key);
}
