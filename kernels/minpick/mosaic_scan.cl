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

/* ~sum is -sum - 1, so ranking needs only a sign and an offset. is_inside
 * promises that all of the vector lies within columns. */
INLINE void
rank_vector (Surface from, Rows rows, ptrdiff_t x, Range columns,
    bool is_inside, GpuRanking ranking, Least *least)
{
  int sign = ranking.flip | 1;
  Sums sums[MOSAIC_ROWS];

  sum_vector (
      from, rows, x, sign, (ROUNDING ^ ranking.flip) - 16 * ranking.best, sums);
  if (!is_inside) {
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

/* As words whose least has the least rank, from bit RANK_SHIFT on. */
enum {
  RANK_SHIFT = IN_PITCH == 1 ? 20 : 4
};

INLINE uint16
to_words (Pairs all)
{
#if HAS_AVX512
  uint16 words = __builtin_astype (all, uint16);
#else
  uint16 words = (uint16) (as_uint8 (all), as_uint8 (all));
#endif

  return IN_PITCH == 1 ? LESSER (words, words << 16) : words;
}

/* Each half of the result has what is left of one argument. */
INLINE uint16
fold_two (uint16 a, uint16 b)
{
  return LESSER ((uint16) (a.lo, b.lo), (uint16) (a.hi, b.hi));
}

/* Of each row. Together they take half the steps that they would alone. */
INLINE uint4
least_ranks (const Least *least)
{
  uint16 a = fold_two (to_words (least->of[0]), to_words (least->of[1]));
  uint16 b = fold_two (to_words (least->of[2]), to_words (least->of[3]));
  uint16 all = LESSER (
      (uint16) (a.s012389ab, b.s012389ab), (uint16) (a.s4567cdef, b.s4567cdef));

  all = LESSER (all, all.s23016745ab89efcd);
  all = LESSER (all, all.s1032547698badcfe);
  return all.s048c >> RANK_SHIFT;
}

INLINE uint4
rank_columns (Surface from, Rows rows, Range columns, GpuRanking ranking)
{
  int last = last_vector (from);
  Least least;

#pragma unroll
  for (int i = 0; i < MOSAIC_ROWS; i++)
    least.of[i] = (Pair) UINT_MAX;
  if (last > 0) {
    ptrdiff_t x = GREATER (columns.first, 1);
    ptrdiff_t end = LESSER (columns.end, from.width - 1);

#pragma unroll 1
    for (; x + PIXELS <= end; x += PIXELS)
      rank_vector (from, rows, x, columns, true, ranking, &least);
    if (x < end)
      rank_vector (
          from, rows, LESSER (x, last), columns, false, ranking, &least);
  }

  uint4 ranks = least_ranks (&least);
#pragma unroll 1
  for (int x = 0; x < columns.end; x += get_column_step (from)) {
    uint means[MOSAIC_ROWS];

    if (x < columns.first)
      continue;
    average_column (from, rows, x, means);
    ranks = LESSER (
        ranks, ((uint4) (JOIN_4 (means, 0)) ^ ranking.flip) - ranking.best);
  }
  return ranks;
}

/* One for each of the rows that share their loads. */
typedef struct {
  uint4 ranks;
  uint4 places;
} FourKeys;

INLINE Key
key_of_row (FourKeys keys, int i)
{
  return (Key){ keys.ranks[i], keys.places[i] };
}

/* Returns the best key of each row. Only the first count are in the strip. */
INLINE FourKeys
scan_rows (Search search, int y, int count)
{
  Surface from = open_mosaic (search.source);
  Rows rows = find_rows (from, search.source.layout->top + y);
  GpuRanking ranking = search.values.ranking;
  int width = search.values.from.width, left = search.source.layout->left;
  FourKeys best = { NO_KEY.rank, NO_KEY.place };

  for (int x = 0; x < width; x += SEGMENT) {
    uint4 ranks = rank_columns (from, rows,
        (Range){ left + x, left + LESSER (x + SEGMENT, width) }, ranking);
    uint4 out = as_uint4 (ranks > ranking.worst);
    FourKeys keys = { ranks | out,
      ((uint) y + (uint4) (0, 1, 2, 3)) << 16 | (uint) x | out };

#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS; i++)
      if (i < count)
        set_key (segments_of_row (search, y + i), (uint) x / SEGMENT,
            key_of_row (keys, i));
    best.places = keys.ranks < best.ranks ? keys.places : best.places;
    best.ranks = LESSER (best.ranks, keys.ranks);
  }
  return best;
}

INLINE void
scan_mosaic (Search search, Range strip, Keys row_keys)
{
  for (int y = strip.first; y < strip.end; y += MOSAIC_ROWS) {
    FourKeys best = scan_rows (search, y, strip.end - y);

#pragma unroll
    for (int i = 0; i < MOSAIC_ROWS; i++)
      if (y + i < strip.end)
        set_key (row_keys, y + i, key_of_row (best, i));
  }
}
