/* Keys order pixels: by rank, and among equals in raster order.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "ranks.cl"

typedef struct {
  uint rank;
  uint place; /* the row in the upper half, the column in the lower */
} Key;

/* Every rank may be a value's, so it is the place that marks this one. */
#define NO_KEY ((Key){ UINT_MAX, UINT_MAX })

INLINE Key
make_key (uint rank, int x, int y)
{
  return (Key){ rank, y << 16 | x };
}

INLINE int
key_x (Key key)
{
  return key.place & 0xffff;
}

INLINE int
key_y (Key key)
{
  return key.place >> 16;
}

/* NO_KEY is in no box. */
INLINE bool
is_in_box (Key key, GpuPickBox box)
{
  return ((uint) (key_x (key) - box.left) < (uint) (box.right - box.left)) &
      ((uint) (key_y (key) - box.top) < (uint) (box.bottom - box.top));
}

INLINE bool
is_better (Key a, Key b)
{
  return (a.rank < b.rank) | ((a.rank == b.rank) & (a.place < b.place));
}

INLINE Key
better_of (Key a, Key b)
{
  return is_better (a, b) ? a : b;
}

/* A list of keys. Its ranks lie together, so that vectors can search them. */
typedef struct {
  global uint *ranks;
  int length;
  int unused;
} Keys;

/* Row y of a table that has length keys in each. */
INLINE Keys
open_keys (global uint *table, int length, int y)
{
  return (Keys){ table + 2 * length * y, length };
}

INLINE Key
get_key (Keys keys, int i)
{
  return (Key){ keys.ranks[i], keys.ranks[keys.length + i] };
}

INLINE void
set_key (Keys keys, int i, Key key)
{
  keys.ranks[i] = key.rank;
  keys.ranks[keys.length + i] = key.place;
}
