/* Follows weak pixels from the strong ones, as far as is cheap.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A flood visits only what it links, so on most pictures it is the quickest way
 * and does all. It is serial along each edge, though, so a work-item gives up
 * after a few steps and leaves the rest to runs.cl. */

#include "sweeps.cl"

enum {
  /* Half of the local memory at most: Rusticl takes more than is declared. */
  STACK_SIZE = LESSER (TILED ? 8 : 32, LOCAL_BYTES / GROUP / 16),
  /* Words that a work-item may follow: in all, and for each word of its own. */
  BUDGET = 96,
  BUDGET_PER_WORD = 2,
};

/* New edge pixels in one word, whose neighbours are still to be looked at. */
typedef struct {
  short word;
  short y;
  uint bits;
} Front;

typedef struct {
  global const uint *weak;
  global uint *edges;
  int words;
  int budget;
  int depth;
  int unused;
} Flood;

/* Makes edges of the weak pixels in reach, and of the runs that they are part
 * of. The atomic gives each pixel to one work-item. */
INLINE void
claim (Flood *flood, local Front *stack, int word, int y, uint reach)
{
  int at = y * flood->words + word;
  uint weak = flood->weak[at];

  reach &= weak;
  if (!reach)
    return;
  for (uint before = 0; reach != before;) {
    before = reach;
    reach = widen (reach) & weak;
  }

  reach &= ~atomic_or (flood->edges + at, reach);
  if (!reach)
    return;
  if (flood->depth == STACK_SIZE)
    flood->budget = 0;
  if (--flood->budget >= 0)
    stack[GROUP * flood->depth++] = (Front){ word, y, reach };
}

INLINE void
follow_fronts (Flood *flood, local Front *stack, int height)
{
  while (flood->depth > 0) {
    Front front = stack[GROUP * --flood->depth];
    int last = LESSER (front.y + 1, height - 1);

    for (int row = GREATER (front.y - 1, 0); row <= last; row++) {
      /* In its own row, a front holds whole runs. */
      if (row != front.y)
        claim (flood, stack, front.word, row, widen (front.bits));
      if (front.bits & 1 && front.word > 0)
        claim (flood, stack, front.word - 1, row, 1u << (WORD - 1));
      if (front.bits >> (WORD - 1) && front.word < flood->words - 1)
        claim (flood, stack, front.word + 1, row, 1);
    }
  }
}

/* A bit for each word from first on that may have weak pixels beside strong
 * ones: of a vector with STREAMS, and else of that one word. */
INLINE uint
find_starts (global const uint *weak, global const uint *strong, int words,
    int height, int first, int y)
{
#if STREAMS
  return int_mask_to_bits (
      (*(global const uint_n *) (weak + y * words + first) &
          touch_rows (strong, words, first, GREATER (y - 1, 0), y,
              LESSER (y + 1, height - 1))) != 0);
#else
  return weak[y * words + first] != 0;
#endif
}

kernel void
flood_edges (
    global uint *bitmaps, int width, int height, global int *is_unfinished)
{
  global const uint *strong = bitmap (bitmaps, GPU_CANNY_STRONG, width, height);
  int words = count_words (width);
  Range rows = my_stream_rows (height), columns = my_stream_columns (words, 1);
  int own_words = STREAMS ? words * (rows.end - rows.first) : 1;
  Flood flood = { bitmap (bitmaps, GPU_CANNY_WEAK, width, height),
    bitmap (bitmaps, GPU_CANNY_EDGES, width, height), words,
    BUDGET + BUDGET_PER_WORD * own_words, 0 };
  local Front stacks[STACK_SIZE * GROUP];
  local Front *stack = stacks + my_item ();

  for (int y = rows.first; y < rows.end && flood.budget >= 0; y++) {
    for (int first = columns.first; first < columns.end;
         first += STREAMS ? LANES : 1) {
      for (uint rest =
               find_starts (flood.weak, strong, words, height, first, y);
           rest; rest &= rest - 1) {
        int word = first + index_of_lowest_bit (rest);

        claim (&flood, stack, word, y,
            find_touching (strong, words, height, word, y));
        follow_fronts (&flood, stack, height);
      }
    }
  }
  if (flood.budget < 0)
    atomic_or (is_unfinished, 1);
}
