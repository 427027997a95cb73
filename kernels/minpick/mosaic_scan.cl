/* Finds the keys of a mosaic's segments on a CPU, without storing its luma.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "segments.cl"

/* The least ranks so far in each lane of each row, times 16. The lowest four
 * bits mean nothing. */
typedef struct {
  Pairs of[MOSAIC_ROWS];
} Least;

/* All bits are set in the lanes that lie outside columns. */
INLINE Pairs
mask_outside (int first, Range columns)
{
  Pairs x;

#pragma unroll
  for (int i = 0; i < PAIRS; i++)
    x[i] = 2 * i;
  return __builtin_astype (x + (Pair) (first - columns.first) >=
          (Pair) (columns.end - columns.first),
      Pairs);
}

/* ~sum is -sum - 1, so ranking needs only a sign and an offset. */
INLINE void
rank_vector (Surface from, Rows rows, int x, Range columns, GpuRanking ranking,
    Least *least)
{
  int sign = ranking.flip | 1;
  Sums sums[MOSAIC_ROWS];

  sum_vector (
      from, rows, x, sign, (ROUNDING ^ ranking.flip) - 16 * ranking.best, sums);
  if (x < columns.first || x + PIXELS > columns.end) {
#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS; i++) {
      sums[i].even |= mask_outside (x, columns);
      sums[i].odd |= mask_outside (x + 1, columns);
    }
  }
#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS; i++) {
    Pairs both = LESSER (sums[i].even, sums[i].odd);

    least->of[i] = LESSER (least->of[i], both);
  }
}

INLINE uint
least_of_lanes (Pairs all)
{
#if PAIRS == 32
  return lowest_word (convert_uint16 (LESSER (all.lo, all.hi)));
#elif PAIRS == 16
  return lowest_word (convert_uint16 (all));
#else
  return lowest_word ((uint16) (all, all));
#endif
}

INLINE void
rank_columns (
    Surface from, Rows rows, Range columns, GpuRanking ranking, uint *ranks)
{
  int last = last_vector (from);
  Least least;

#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS; i++)
    least.of[i] = (Pair) UINT_MAX;
  for (int x = columns.first; last > 0 && x < columns.end; x += PIXELS)
    rank_vector (
        from, rows, LESSER (GREATER (x, 1), last), columns, ranking, &least);
#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS; i++)
    ranks[i] = least_of_lanes (least.of[i]) / 16;

#pragma unroll 1
  for (int x = 0; x < columns.end; x += get_column_step (from)) {
    uint means[MOSAIC_ROWS];

    if (x < columns.first)
      continue;
    average_column (from, rows, x, means);
#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS; i++)
      ranks[i] = LESSER (ranks[i], (means[i] ^ ranking.flip) - ranking.best);
  }
}

INLINE void
scan_mosaic (Search search, Range strip)
{
  Surface from = open_mosaic (search.source);
  GpuRanking ranking = search.values.ranking;
  int width = search.values.from.width, left = search.source.layout->left;

  for (int y = strip.first; y < strip.end; y += MOSAIC_ROWS) {
    Rows rows = find_rows (from, search.source.layout->top + y);

    for (int x = 0; x < width; x += SEGMENT) {
      uint ranks[MOSAIC_ROWS];

      rank_columns (from, rows,
          (Range){ left + x, left + LESSER (x + SEGMENT, width) }, ranking,
          ranks);
#pragma unroll
      for (int i = 0; i < MOSAIC_ROWS; i++)
        if (y + i < strip.end)
          set_key (segments_of_row (search, y + i), (uint) x / SEGMENT,
              ranks[i] > ranking.worst ? NO_KEY
                                       : make_key (ranks[i], x, y + i));
    }
  }
}
