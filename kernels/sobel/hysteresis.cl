/* Finds the weak pixels that are linked to a strong one, in two launches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each run of weak pixels within a word is a node of sets.cl. The first launch
 * joins the runs that touch, and the second keeps those that have ended up in
 * the set of the strong pixels. */

#include "arguments.h"
#include "sets.cl"
#include "streams.cl"

enum {
  WORD = GPU_CANNY_WORD,
  RUNS = GPU_CANNY_RUNS,
  STRONG_NODE = 0,
};

INLINE global uint *
bitmap (global uint *bitmaps, int which, int width, int height)
{
  return bitmaps + which * divide_up (width, WORD) * height;
}

INLINE uint
first_node (int at)
{
  return (at + 1) * RUNS;
}

/* For the runs of one word. The first word also makes the strong pixels'. */
INLINE void
make_sets (global uint *parents, int at)
{
  *(global uint16 *) (parents + first_node (at)) = NO_PARENT;
  if (at == 0)
    parents[STRONG_NODE] = NO_PARENT;
}

INLINE uint
run_starts (uint bits)
{
  return bits & ~(bits << 1);
}

/* The node of the run that holds a bit, which is given as a mask. */
INLINE uint
node_of_bit (int at, uint weak, uint bit)
{
  return first_node (at) + popcount (run_starts (weak) & (bit | (bit - 1))) - 1;
}

INLINE uint
lowest_bit (uint bits)
{
  return bits & -bits;
}

INLINE uint
lowest_run (uint bits)
{
  return bits & ~(bits + lowest_bit (bits));
}

INLINE uint
widen (uint bits)
{
  return bits | bits << 1 | bits >> 1;
}

/* A word with those on its left and right, which are zero outside the row. */
typedef struct {
  uint left;
  uint middle;
  uint right;
} Words;

INLINE Words
read_words (global const uint *bits, int words, int word, int y)
{
  global const uint *middle = bits + y * words + word;

  return (Words){ word > 0 ? middle[-1] : 0, *middle,
    word < words - 1 ? middle[1] : 0 };
}

/* The pixels of a word that touch a strong one. */
INLINE uint
near_strong (global const uint *strong, int words, int height, int word, int y)
{
  uint near = 0;

#pragma unroll
  for (int i = -1; i <= 1; i++) {
    Words row = read_words (
        strong, words, word, LESSER (GREATER (y + i, 0), height - 1));

    near |=
        widen (row.middle) | row.left >> (WORD - 1) | row.right << (WORD - 1);
  }
  return near;
}

/* Joins each run of a word with the runs before it in raster order. */
INLINE void
join_word (global uint *parents, int at, int words, Words here, Words above,
    uint seeded)
{
  const uint last_bit = 1u << (WORD - 1);
  uint node = first_node (at);

  for (uint rest = here.middle; rest; node++) {
    uint run = lowest_run (rest), set = node;

    rest ^= run;
    if (run & seeded)
      set = join_sets (parents, set, STRONG_NODE);
    for (uint touched = run_starts (widen (run) & above.middle); touched;
         touched &= touched - 1)
      set = join_sets (parents, set,
          node_of_bit (at - words, above.middle, lowest_bit (touched)));

    /* The pixel on the left has itself joined the one above it. */
    if (run & 1 && here.left & last_bit)
      join_sets (parents, set, node_of_bit (at - 1, here.left, last_bit));
    else if (run & 1 && above.left & last_bit)
      join_sets (
          parents, set, node_of_bit (at - words - 1, above.left, last_bit));
    if (run & last_bit && above.right & 1)
      join_sets (parents, set, first_node (at - words + 1));
  }
}

kernel void
join_runs (global uint *bitmaps, int width, int height, global uint *parents)
{
  global const uint *weak = bitmap (bitmaps, GPU_CANNY_WEAK, width, height);
  global const uint *strong = bitmap (bitmaps, GPU_CANNY_EDGES, width, height);
  int words = divide_up (width, WORD);
  Range rows = my_stream_rows (height), columns = my_stream_columns (words, 1);

  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      int at = y * words + word;

      if (weak[at])
        join_word (parents, at, words, read_words (weak, words, word, y),
            y > 0 ? read_words (weak, words, word, y - 1) : (Words){ 0, 0, 0 },
            near_strong (strong, words, height, word, y));
    }
  }
}

kernel void
keep_linked_runs (
    global uint *bitmaps, int width, int height, global uint *parents)
{
  global const uint *weak = bitmap (bitmaps, GPU_CANNY_WEAK, width, height);
  global uint *edges = bitmap (bitmaps, GPU_CANNY_EDGES, width, height);
  int words = divide_up (width, WORD);
  Range rows = my_stream_rows (height), columns = my_stream_columns (words, 1);

  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      int at = y * words + word;
      uint node = first_node (at), linked = 0;

      for (uint rest = weak[at]; rest; node++) {
        uint run = lowest_run (rest);

        rest ^= run;
        linked |= find_root (parents, node) == STRONG_NODE ? run : 0;
      }
      edges[at] |= linked;
    }
  }
}
