/* Finishes what a flood has left, in three launches for any picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs of weak pixels that touch are joined, and those that end up in the set
 * of the edges become edges. */

#include "own_runs.cl"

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
      set = join_sets (parents, set, EDGE_NODE);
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

/* Few words have more runs than one store takes. */
INLINE void
make_own_sets (global uint *parents, uint first, uint count)
{
#pragma unroll 1
  for (uint node = first; node < first + count; node += 4)
    *(global uint4 *) (parents + node) = node + (uint4) (0, 1, 2, 3);
}

/* Makes each run of the pixels that are still weak a set of its own, and with
 * STREAMS joins those within the strip. */
kernel void
make_sets (global uint *bitmaps, int width, int height,
    global const int *is_unfinished, global uint *parents)
{
  global uint *weak = bitmap (bitmaps, GPU_CANNY_WEAK, width, height);
  global const uint *edges = bitmap (bitmaps, GPU_CANNY_EDGES, width, height);
  int words = count_words (width);
  Range rows = my_stream_rows (height), columns = my_stream_columns (words, 1);

  if (!*is_unfinished)
    return;
  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      int at = y * words + word;

      weak[at] &= ~edges[at];
      if (!STREAMS)
        make_own_sets (
            parents, first_node (at), popcount (run_starts (weak[at])));
      if (!STREAMS && at == 0)
        parents[EDGE_NODE] = EDGE_NODE;
    }
  }
  if (STREAMS)
    join_strip (parents, weak, edges, words, height, rows);
}

kernel void
join_runs (global uint *bitmaps, int width, int height,
    global const int *is_unfinished, global uint *parents)
{
  global const uint *weak = bitmap (bitmaps, GPU_CANNY_WEAK, width, height);
  global const uint *edges = bitmap (bitmaps, GPU_CANNY_EDGES, width, height);
  int words = count_words (width);
  Range rows = my_stream_rows (height), columns = my_stream_columns (words, 1);
  /* Of a strip, only the seam with the one above is left. */
  int y = rows.first;

  if (!*is_unfinished || y >= rows.end)
    return;
  for (int word = columns.first; word < columns.end; word++) {
    int at = y * words + word;

    if (weak[at])
      join_word (parents, at, words, read_three_words (weak, words, word, y),
          y > 0 ? read_three_words (weak, words, word, y - 1)
                : (Words){ 0, 0, 0 },
          find_touching (edges, words, height, word, y));
  }
}

kernel void
keep_linked_runs (global uint *bitmaps, int width, int height,
    global const int *is_unfinished, global uint *parents)
{
  global const uint *weak = bitmap (bitmaps, GPU_CANNY_WEAK, width, height);
  global uint *edges = bitmap (bitmaps, GPU_CANNY_EDGES, width, height);
  int words = count_words (width);
  Range rows = my_stream_rows (height), columns = my_stream_columns (words, 1);

  if (!*is_unfinished)
    return;
  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      int at = y * words + word;
      uint node = first_node (at), linked = 0;

      for (uint rest = weak[at]; rest; node++) {
        uint run = lowest_run (rest);

        rest ^= run;
        linked |= find_parents_root (parents, node) == EDGE_NODE ? run : 0;
      }
      edges[at] |= linked;
    }
  }
}
