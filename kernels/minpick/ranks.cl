/* Reads the values of a frame or matrix as ranks: see GpuRanking.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/samples.cl"
#include "arguments.h"

#define IS_MATRIX (IN_DEPTH == 32)

#if IS_MATRIX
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
} Values;

/* Columns past the row's end repeat its last. inside promises that there are
 * none, which saves the test. */
INLINE rank_n
load_ranks (Values values, int x, int y, bool inside)
{
#if IS_MATRIX
  uint_n ordinal = inside ? read_cells (cell_address (values.from, x, y), 4)
                          : load_cells (values.from, x, y);

  /* Makes signed integers that sort as the floats do. -0 becomes 0, and NaN
   * lies beyond the infinities, where no value range reaches. */
  if (FLOATS)
    ordinal = AS (int, ordinal) < 0 ? 0x80000000u - ordinal : ordinal;
#else
  ushort_n ordinal = inside ? read_samples (values.from, x, y)
                            : load_samples (values.from, x, y);
#endif
  return (ordinal ^ (RANK) values.ranking.flip) - (RANK) values.ranking.best;
}

INLINE RANK
lowest_lane (rank_n ranks)
{
#if LANES == 16
  PARTS (RANK) parts = { ranks };
  PASTE (RANK, 8) eight = LESSER (parts.side[0], parts.side[1]);
  PASTE (RANK, 4) four = LESSER (eight.lo, eight.hi);
#else
  rank_n four = ranks;
#endif
  PASTE (RANK, 2) two = LESSER (four.lo, four.hi);

  return LESSER (two.lo, two.hi);
}

/* The lanes of the vector at x that lie before column end. */
INLINE mask_n
lanes_before (int x, int end)
{
  return LANE_INDEX (RANK_MASK) < (mask_n) (RANK_MASK) (end - x);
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
