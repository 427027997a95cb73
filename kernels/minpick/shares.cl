/* Finds the best pixel of a work-item's share of a square tile, on a GPU.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pieces.cl"

enum {
  SIDE = 1 << GPU_PICK_TILE_SHIFT,
  PIECES_ACROSS = SIDE / LANES,
  PIECES = PIECES_ACROSS * SIDE,
  /* A share of a tile is a column of pieces, this many rows apart. */
  SHARES = GPU_PICK_TILE_SHARES,
  SHARE_PIECES = PIECES / SHARES,
  SHARE_STEP = SHARES / PIECES_ACROSS,
  /* Each value of a record is a load, so neighbours take them in turn. */
  STEP = IS_RECORD ? PIECES_ACROSS : 1,
};

INLINE int
first_column (uint piece)
{
  return piece % PIECES_ACROSS * (IS_RECORD ? 1 : LANES);
}

/* Whether the rows of a tile need no tests. */
INLINE bool
has_plain_rows (Values values, int left)
{
  return (left + SIDE <= values.from.width) & has_aligned_rows (values.from);
}

INLINE bool
is_whole_tile (Values values, int left, int top)
{
  return has_plain_rows (values, left) & (top + SIDE <= values.from.height);
}

/* The best key of the share that begins at (x, y). out has four bits for each
 * of its pieces. In a whole tile, all their loads are under way at once. */
INLINE Key best_of_share (Values values, int x, int y, uint out, bool is_whole);
/* The best key that is worse than pick, among this work-item's pieces when the
 * whole group shares a tile. is_plain is a constant, and promises that
 * has_plain_rows (). */
INLINE Key best_of_rest (
    Values values, int left, int top, Key pick, bool is_plain);

#if IS_MATRIX
INLINE rank_n
load_piece (Values values, int x, int y, bool is_plain)
{
#if IS_RECORD
  return to_ranks (values, gather_values (values.from, x, y, STEP, is_plain));
#else
  Cells cells = { cell_address (values.from, x, y), IN_PITCH, true };

  return is_plain ? to_ranks (values, read_any (cells))
                  : load_ranks (values, x, y, false);
#endif
}

INLINE Key
best_of_share (Values values, int x, int y, uint out, bool is_whole)
{
  Lead lead = open_lead (values);

  if (is_whole) {
#pragma unroll
    for (int i = SHARE_PIECES - 1; i >= 0; i--)
      challenge (&lead, load_piece (values, x, y + i * SHARE_STEP, true),
          out >> i * LANES, x, y + i * SHARE_STEP);
  } else {
#pragma unroll 1
    for (int i = SHARE_PIECES - 1; i >= 0; i--)
      if ((x < values.from.width) & (y + i * SHARE_STEP < values.from.height))
        challenge (&lead, load_piece (values, x, y + i * SHARE_STEP, false),
            out >> i * LANES, x, y + i * SHARE_STEP);
  }
  return close_lead (lead, STEP);
}

INLINE Key
best_of_rest (Values values, int left, int top, Key pick, bool is_plain)
{
  Surface from = values.from;
  Key best = { values.ranking.worst, NO_KEY.place };
  int i = PIECES - 1 - my_item ();

  do {
    int x = left + first_column (i), y = top + (uint) i / PIECES_ACROSS;

    if ((is_plain | (x < from.width)) & (y < from.height)) {
      uint_n piece = load_piece (values, x, y, is_plain);
      uint ranks[LANES];

      SPLIT (ranks, 0, piece);
#pragma unroll
      for (int lane = LANES - 1; lane >= 0; lane--) {
        Key key = { ranks[lane], make_key (0, x, y).place + lane * STEP };

        if (is_better (pick, key) & (key.rank <= best.rank) &
            (is_plain | (x + lane * STEP < from.width)))
          best = key;
      }
    }
    i -= items_in_group ();
  } while (i >= 0);
  return best.place == NO_KEY.place ? NO_KEY : best;
}
#else
/* A frame's ranks take the upper half of a word, which leaves room for a
 * pixel's number. One minimum then finds both. */
INLINE uint_n
load_words (Values values, int x, int y, bool is_plain)
{
  ushort_n samples = is_plain ? read_samples (trust (values.from), x, y)
                              : load_samples (values.from, x, y);

  return to_ranks (values, samples) << 16;
}

/* Lowers least to the words of the i-th piece that are not out. */
INLINE uint
lower_by_piece (uint least, uint_n words, int i, uint out)
{
  uint lanes[LANES];

  SPLIT (lanes, 0, words);
#pragma unroll
  for (int lane = 0; lane < LANES; lane++)
    if (!(out & 1u << (i * LANES + lane)))
      least = min (least, lanes[lane] + (i * LANES + lane));
  return least;
}

INLINE Key
best_of_share (Values values, int x, int y, uint out, bool is_whole)
{
  uint least = UINT_MAX;

  if (is_whole) {
    /* Saves working out each address from the start. */
    values.from.first_row = cell_address (values.from, x, y);
#pragma unroll
    for (int i = 0; i < SHARE_PIECES; i++)
      least = lower_by_piece (
          least, load_words (values, 0, i * SHARE_STEP, true), i, out);
  } else {
#pragma unroll 1
    for (int i = 0; i < SHARE_PIECES; i++)
      if ((x < values.from.width) & (y + i * SHARE_STEP < values.from.height))
        least = lower_by_piece (
            least, load_words (values, x, y + i * SHARE_STEP, false), i, out);
  }
  return least == UINT_MAX || least >> 16 > values.ranking.worst
      ? NO_KEY
      : make_key (least >> 16, x + least % LANES,
            y + least / LANES % SHARE_PIECES * SHARE_STEP);
}

/* Taking the pick's word + 1 from all words makes it and the better ones wrap
 * around to huge values, so the least is the next best. */
INLINE Key
best_of_rest (Values values, int left, int top, Key pick, bool is_plain)
{
  Surface from = values.from;
  uint first =
      (pick.rank << 16) + key_y (pick) % SIDE * SIDE + key_x (pick) % SIDE + 1;
  uint least = UINT_MAX, i = my_item ();

  do {
    int x = left + first_column (i), y = top + i / PIECES_ACROSS;

    if ((is_plain | (x < from.width)) & (y < from.height)) {
      rank_n words = load_words (values, x, y, is_plain) + LANE_INDEX (uint) +
          (i * LANES - first);

      if (!is_plain)
        words |= AS (uint, ~lanes_before (x, from.width));
      least = min (least, lowest_lane (words));
    }
    i += items_in_group ();
  } while (i < PIECES);

  uint word = first + least;
  return word < first || word >> 16 > values.ranking.worst
      ? NO_KEY
      : make_key (word >> 16, left + word % SIDE, top + word / SIDE % SIDE);
}
#endif
