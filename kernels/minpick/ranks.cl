/* Reads the values of a frame or matrix as ranks: see GpuRanking.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/samples.cl"
#include "arguments.h"

#define IS_MATRIX (IN_DEPTH == 32)
#define IS_RECORD (IN_PITCH > 4)
#define ON_TILES (LANES == 4)

/* Narrow ranks double what a CPU's vectors hold, and only hinder a GPU. */
#if IS_MATRIX || ON_TILES
#define RANK uint
#define RANK_MASK int
#else
#define RANK ushort
#define RANK_MASK short
#endif
#define LAST_RANK ((RANK) ~0)
typedef VECTOR (RANK) rank_n;
typedef VECTOR (RANK_MASK) mask_n;

typedef struct {
  Surface from;
  GpuRanking ranking;
  int unused;
} Values;

#if IS_MATRIX
INLINE rank_n
to_ranks (Values values, uint_n bits)
{
  /* Makes signed integers that sort as the floats do. -0 becomes 0, and NaN
   * lies beyond the infinities, where no value range reaches. */
  if (FLOATS)
    bits = AS (int, bits) < 0 ? 0x80000000u - bits : bits;
  return (bits ^ values.ranking.flip) - values.ranking.best;
}
#else
INLINE rank_n
to_ranks (Values values, ushort_n samples)
{
  RANK flip = values.ranking.flip, best = values.ranking.best;

  /* The same, in one instruction of a GPU. */
  if (ON_TILES)
    return CONVERT (RANK, samples) * (RANK) (flip | 1) + (RANK) (flip - best);
  return (CONVERT (RANK, samples) ^ flip) - best;
}
#endif

INLINE bool
has_aligned_rows (Surface from)
{
  return IS_RECORD ? (size_t) from.first_row % 4 == 0 : is_aligned (from);
}

/* Of records that are step columns apart. is_plain promises that they are
 * aligned, and inside the row. */
INLINE uint_n
gather_values (Surface from, int x, int y, int step, bool is_plain)
{
  uint values[LANES];

#pragma unroll
  for (int i = 0; i < LANES; i++) {
    int column = x + i * step;
    global const uchar *at = from.shift[0] / 8 +
        cell_address (
            from, is_plain ? column : LESSER (column, from.width - 1), y);

    values[i] = ON_TILES && (is_plain || has_aligned_rows (from))
        ? *(global const uint *) at
        : read_cell (at, 4);
  }
  return (uint_n) (JOIN (values, 0));
}

/* Columns past the row's end repeat its last. inside promises that there are
 * none, which saves the test. */
INLINE rank_n
load_ranks (Values values, int x, int y, bool inside)
{
  Surface from = values.from;

#if IS_RECORD
  return to_ranks (values,
      ON_TILES ? gather_values (from, x, y, 1, false)
               : load_cells (from, x, y));
#elif IS_MATRIX
  return to_ranks (values,
      inside ? read_cells (cell_address (from, x, y), 4)
             : load_cells (from, x, y));
#else
  return to_ranks (
      values, inside ? read_samples (from, x, y) : load_samples (from, x, y));
#endif
}

/* A CPU's compiler knows this loop, and has one instruction for 16 bits. */
INLINE RANK
lowest_lane (rank_n ranks)
{
  RANK lanes[LANES], lowest = ranks.s0;

  SPLIT (lanes, 0, ranks);
#pragma unroll
  for (int i = 1; i < LANES; i++)
    lowest = LESSER (lowest, lanes[i]);
  return lowest;
}

/* The lanes of the vector at x that lie before column end. */
INLINE mask_n
lanes_before (int x, int end)
{
  return LANE_INDEX (RANK_MASK) < (mask_n) (RANK_MASK) (end - x);
}

/* Where the vectors that cover a box begin. A GPU wants them aligned. */
INLINE int
first_vector (GpuPickBox box)
{
  return ON_TILES ? box.left & -LANES : box.left;
}

INLINE mask_n
lanes_within (int x, GpuPickBox box)
{
  mask_n before_end = lanes_before (x, box.right);

  return ON_TILES ? before_end & ~lanes_before (x, box.left) : before_end;
}

INLINE GpuPickBox
box_around (int x, int y, int radius)
{
  return (GpuPickBox){ x - radius, y - radius, x + radius + 1, y + radius + 1 };
}

INLINE GpuPickBox
box_overlap (GpuPickBox a, GpuPickBox b)
{
  return (GpuPickBox){ GREATER (a.left, b.left), GREATER (a.top, b.top),
    LESSER (a.right, b.right), LESSER (a.bottom, b.bottom) };
}

/* The part of the surface within radius columns and rows of (x, y). */
INLINE GpuPickBox
window_around (Surface from, int x, int y, int radius)
{
  return box_overlap (
      box_around (x, y, radius), (GpuPickBox){ 0, 0, from.width, from.height });
}
