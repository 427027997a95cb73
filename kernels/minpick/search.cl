/* Ranks values, and keeps the best of each segment of a row.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "arguments.h"

#define SEGMENT GPU_PICK_SEGMENT
#define IS_MATRIX (IN_DEPTH == 32)

#if IS_MATRIX
#define RANK uint
#define RANK_MASK int
#else
#define RANK ushort
#define RANK_MASK short
#endif
typedef VECTOR (RANK) rank_n;

INLINE RANK
lowest_lane (rank_n ranks)
{
  PARTS (RANK) parts = { ranks };
  PASTE (RANK, 8) eight = LESSER (parts.side[0], parts.side[1]);
  PASTE (RANK, 4) four = LESSER (eight.lo, eight.hi);
  PASTE (RANK, 2) two = LESSER (four.lo, four.hi);

  return LESSER (two.lo, two.hi);
}

/* A key is rank, row and column in one number, so the lowest key is the best
 * value and, among equals, the first in raster order. */
#define NO_KEY ULONG_MAX
#define KEY_RANK(key) ((RANK) ((key) >> 32))
#define KEY_Y(key) ((int) ((key) >> 16 & 0xffff))
#define KEY_X(key) ((int) ((key) &0xffff))

typedef struct {
  Surface from;
  GpuRanking ranking;
  /* The best key of each segment and each row, with the segment's first column
   * for x. The exact column is looked up only for the keys that get picked. */
  global ulong *segment_keys;
  global ulong *row_keys;
  /* Whether an earlier pick rules out some of the row. */
  global uchar *row_touched;
} Search;

INLINE int
segments_in_row (Search search)
{
  return divide_up (search.from.width, SEGMENT);
}

/* Columns past the row's end repeat its last. inside promises that there are
 * none, which saves the test. */
INLINE rank_n
load_ranks (Search search, int x, int y, bool inside)
{
#if IS_MATRIX
  uint_n ordinal = inside ? read_cells (cell_address (search.from, x, y), 4)
                          : load_cells (search.from, x, y);

  /* Makes signed integers that sort as the floats do. -0 becomes 0, and NaN
   * lies beyond the infinities, where no value range reaches. */
  if (FLOATS)
    ordinal = AS (int, ordinal) < 0 ? 0x80000000u - ordinal : ordinal;
#else
  ushort_n ordinal = inside ? read_samples (search.from, x, y)
                            : load_samples (search.from, x, y);
#endif
  return (ordinal ^ (RANK) search.ranking.flip) - (RANK) search.ranking.best;
}

INLINE ulong
make_key (Search search, RANK rank, int x, int y)
{
  if (rank > search.ranking.worst)
    return NO_KEY;
  return (ulong) rank << 32 | (uint) (y << 16 | x);
}

INLINE void
update_row_key (Search search, int y)
{
  int segments = segments_in_row (search);
  ulong best = NO_KEY;

  for (int i = y * segments; i < (y + 1) * segments; i++)
    best = LESSER (best, search.segment_keys[i]);
  search.row_keys[y] = best;
}
