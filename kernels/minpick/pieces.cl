/* Finds the best pixel of a work-item's pieces of a frame, on a GPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "keys.cl"

/* A piece is a vector of pixels of one row, step columns apart. Only the piece
 * that wins is searched for its pixel. */
typedef struct {
  rank_n ranks;
  uint rank;
  uint place; /* of its first pixel */
  uint out;
  int unused;
} Lead;

INLINE Lead
open_lead (Values values)
{
  return (
      Lead){ (rank_n) LAST_RANK, values.ranking.worst, NO_KEY.place, UINT_MAX };
}

/* Bit i of out rules out lane i. Pieces must come in reverse raster
 * order, because a later one wins a tie. */
INLINE void
challenge (Lead *lead, rank_n ranks, uint out, int x, int y)
{
  rank_n bits = (rank_n) 1 << LANE_INDEX (uint);
  uint all = bits.s0 | bits.s1 | bits.s2 | bits.s3;
  rank_n allowed = (bits & out) != 0 ? (rank_n) LAST_RANK : ranks;
  uint rank = lowest_lane (allowed);

  if ((rank <= lead->rank) & ((out & all) != all))
    *lead = (Lead){ allowed, rank, make_key (0, x, y).place, out };
}

INLINE Key
close_lead (Lead lead, int step)
{
  mask_n hits = lead.ranks == lead.rank;

  /* Only a matrix has values with the rank that stands for being ruled out. */
  if (IS_MATRIX)
    hits &= ((rank_n) 1 << LANE_INDEX (uint) & lead.out) == 0;

  uint column = hits.s0 ? 0 : hits.s1 ? step : hits.s2 ? 2 * step : 3 * step;
  return lead.place == NO_KEY.place ? NO_KEY
                                    : (Key){ lead.rank, lead.place + column };
}
