/* Canny, from the map of strengths on: thinning, hysteresis, the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "../common/grid.cl"
#include "strength.cl"

enum {
  WORD = GPU_CANNY_WORD,
  STACK_SIZE = 32,
};

INLINE global uint *
bitmap (global uint *bitmaps, int which, int width, int height)
{
  return bitmaps + which * divide_up (width, WORD) * height;
}

/* The strengths from (x, y) on, zero above and below the frame. */
INLINE strength_n
load_strengths (global const strength *map, int width, int height, int x, int y)
{
  if (y < 0 || y >= height)
    return 0;
  return UNALIGNED (global const, strength_n, map_row (map, width, y) + x) >>
      SECTOR_BITS;
}

/* Keeps the strengths that peak across their edge. Of two equal ones side by
 * side or one above the other, the first stays. */
INLINE strength_n
thin (global const strength *map, int width, int height, int x, int y)
{
#define AT(dx, dy) load_strengths (map, width, height, x + (dx), y + (dy))
  strength_n cell = *(global const strength_n *) (map_row (map, width, y) + x);
  strength_n here = cell >> SECTOR_BITS;
  strength_n diagonal = (cell & (strength) 2) != (strength) 0;
  strength_n odd = (cell & (strength) 1) != (strength) 0;
  strength_n before = diagonal ? (odd ? AT (1, -1) : AT (-1, -1))
                               : (odd ? AT (0, -1) : AT (-1, 0));
  strength_n after =
      diagonal ? (odd ? AT (-1, 1) : AT (1, 1)) : (odd ? AT (0, 1) : AT (1, 0));

  /* diagonal is -1 where true, so there a peak must exceed both neighbours. */
  return here & (here > before) & (here + diagonal >= after);
#undef AT
}

kernel void
classify (global const strength *map, int width, int height, GpuInt64 low,
    GpuInt64 high, global uint *bitmaps, global int *rounds)
{
  int words = divide_up (width, WORD);
  Range rows = my_rows (height), columns = my_columns (words, 1);

  if (get_global_id (0) == 0 && get_global_id (1) == 0)
    *rounds = 1;

  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      uint candidates = 0, strong = 0;
      int at = y * words + word;

#pragma unroll
      for (int i = 0; i < WORD; i += LANES) {
        strength_n peaks = thin (map, width, height, word * WORD + i, y);

        candidates |=
            (uint) mask_to_bits (CONVERT (short, peaks > to_strength (low)))
            << i;
        strong |=
            (uint) mask_to_bits (CONVERT (short, peaks > to_strength (high)))
            << i;
      }
      bitmap (bitmaps, GPU_CANNY_WEAK, width, height)[at] =
          candidates & ~strong;
      bitmap (bitmaps, GPU_CANNY_EDGES, width, height)[at] = strong;
      bitmap (bitmaps, GPU_CANNY_SEEDS, width, height)[at] = strong;
      bitmap (bitmaps, GPU_CANNY_SEEDS + 1, width, height)[at] = 0;
    }
  }
}

/* New edge pixels in one word, whose neighbours are still to be looked at. */
typedef struct {
  short word;
  short y;
  uint bits;
} Front;

typedef struct {
  global const uint *weak;
  global uint *edges;
  global uint *next_seeds;
  global int *rounds;
  int round;
  int words;
  int budget;
  int depth;
} Flood;

/* What exceeds the work-item's stack or budget is left to the next launch. */
INLINE void
follow (Flood *flood, Front *stack, int word, int y, uint bits)
{
  if (flood->depth < STACK_SIZE && flood->budget-- > 0) {
    stack[flood->depth++] = (Front){ word, y, bits };
  } else {
    atomic_or (flood->next_seeds + y * flood->words + word, bits);
    atomic_max (flood->rounds, flood->round + 2);
  }
}

/* Makes edges of the weak pixels in reach, and of the runs of weak pixels that
 * they are part of. The atomic gives each pixel to
 * one work-item, so the order of the flood cannot change its result. */
INLINE void
claim (Flood *flood, Front *stack, int word, int y, uint reach)
{
  int at = y * flood->words + word;
  uint weak = flood->weak[at];

  reach &= weak;
  if (!reach)
    return;
  for (uint before = 0; reach != before;) {
    before = reach;
    reach |= (reach << 1 | reach >> 1) & weak;
  }

  reach &= ~atomic_or (flood->edges + at, reach);
  if (reach)
    follow (flood, stack, word, y, reach);
}

/* Follows weak pixels from the seeds, which are edge pixels not yet followed.
 * *rounds becomes the number of launches that this is known to take. */
kernel void
link_edges (global uint *bitmaps, int width, int height, int round, int budget,
    global int *rounds)
{
  int turn = round % 2;
  global uint *seeds = bitmap (bitmaps, GPU_CANNY_SEEDS + turn, width, height);
  Flood flood = { bitmap (bitmaps, GPU_CANNY_WEAK, width, height),
    bitmap (bitmaps, GPU_CANNY_EDGES, width, height),
    bitmap (bitmaps, GPU_CANNY_SEEDS + !turn, width, height), rounds, round,
    divide_up (width, WORD), budget, 0 };
  Range rows = my_rows (height), columns = my_columns (flood.words, 1);
  Front stack[STACK_SIZE];

  for (int y = rows.first; y < rows.end; y++) {
    for (int word = columns.first; word < columns.end; word++) {
      uint bits = seeds[y * flood.words + word];

      if (!bits)
        continue;
      seeds[y * flood.words + word] = 0;
      follow (&flood, stack, word, y, bits);

      while (flood.depth > 0) {
        Front front = stack[--flood.depth];
        uint reach = front.bits | front.bits << 1 | front.bits >> 1;
        int last = LESSER (front.y + 1, height - 1);

        for (int row = GREATER (front.y - 1, 0); row <= last; row++) {
          claim (&flood, stack, front.word, row,
              row == front.y ? reach & ~front.bits : reach);
          if (front.bits & 1 && front.word > 0)
            claim (&flood, stack, front.word - 1, row, 1u << (WORD - 1));
          if (front.bits >> (WORD - 1) && front.word < flood.words - 1)
            claim (&flood, stack, front.word + 1, row, 1);
        }
      }
    }
  }
}

kernel void
paint_edges (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global uint *bitmaps)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_rows (to.height), columns = my_columns (to.width, LANES);

  for (int y = rows.first; y < rows.end; y++) {
    global const uint *edges =
        bitmap (bitmaps, GPU_CANNY_EDGES, to.width, to.height) +
        y * divide_up (to.width, WORD);

    for (int x = columns.first; x < columns.end; x += LANES) {
      ushort bits = edges[(uint) x / WORD] >> (uint) x % WORD;

      store_grey (from, to, x, y, on_or_off (bits_to_mask (bits), shading));
    }
  }
}
