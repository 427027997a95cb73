/* How a block of pixels responds to the noise meter's masks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bars.cl"
#include "rows.cl"
#include "sums.cl"

/* There are too few blocks to keep a GPU busy, so two work-items share each. */
enum {
  BLOCK = GPU_NOISE_BLOCK,
  SIDES = LANES / BLOCK, /* the blocks in a vector */
  PARTS_OF_BLOCK = TILED ? GPU_NOISE_TILED_PARTS : 1,
  PART_ROWS = BLOCK / PARTS_OF_BLOCK,
};

INLINE int
items_in_part (void)
{
  return items_in_group () / PARTS_OF_BLOCK;
}

/* The group's first half takes the upper parts, so that loads lie side by side.
 */
INLINE int
my_part (void)
{
  return my_item () >= items_in_part ();
}

/* Sums down the columns of this work-item's part of a vector's blocks. */
typedef struct {
  float_n fine;
  float_n middle;
  float_n flat; /* pixels of a bar, or with no middle response */
  float_n level;
  float_n pixels; /* with no hole beside them */
  float_n halves; /* the upper four rows, less the lower four */
  float_n ends; /* the outer four rows, less the inner four */
  float_n gradients[PART_ROWS / 2]; /* not summed: those of every other row */
} Columns;

/* The blocks begin at (x + 1, y + 1). */
INLINE Columns
measure_columns (Surface from, GpuRange valid, GpuBars bars, int x, int y)
{
  int first = my_part () * PART_ROWS;
  Columns sums = { 0, 0, 0, 0, HOLES ? 0 : PART_ROWS, 0, 0, { 0 } };
  Row row = read_row (from, valid, x, y + first),
      below = read_row (from, valid, x, y + first + 1);

#pragma unroll IS_NVIDIA ? 2 : 1
  for (int step = 0; step < PART_ROWS; step++) {
    int i = first + step;
    Row above = row;

    row = below;
    below = read_row (from, valid, x, y + i + 2);

    float_n fine = fine_response (above, row, below);
    float_n middle = below.slope - above.slope;
    float_n rise = below.here - above.here;
    float_n known = count_known (fine);

    sums.fine += fill_holes (magnitude (fine), 0);
    sums.middle += known * fill_holes (magnitude (middle), 0);
    sums.flat += middle == 0 || are_in_bar (bars, row.here, magnitude (fine))
        ? known
        : (float_n) 0;
    sums.level += known * fill_holes (row.here, 0);
    if (HOLES)
      sums.pixels += known;
    sums.halves += (i < 4 ? 1.0f : -1.0f) * row.here;
    sums.ends += (i < 2 || i >= 6 ? 1.0f : -1.0f) * row.here;
    if (step % 2) {
#pragma unroll
      for (int k = 1; k < PART_ROWS / 2; k++)
        sums.gradients[k - 1] = sums.gradients[k];
      sums.gradients[PART_ROWS / 2 - 1] =
          magnitude (row.slope) + magnitude (rise);
    }
  }
  return sums;
}

INLINE float
add_across (float_n columns, int side, float8 weights)
{
  float lanes[] = { SPLIT (columns) };

  return add_eight (weights *
      (side ? (float8) (JOIN_8 (lanes, LANES - BLOCK))
            : (float8) (JOIN_8 (lanes, 0))));
}

INLINE float8
add_over_parts (float8 own, local float8 *exchange)
{
#if TILED
  exchange[my_item ()] = own;
  barrier (CLK_LOCAL_MEM_FENCE);
  own += exchange[my_item () + (my_part () ? -1 : 1) * items_in_part ()];
  barrier (CLK_LOCAL_MEM_FENCE);
#endif
  return own;
}

/* The first four are means over its pixels that have no hole beside them. */
typedef struct {
  float fine;
  float middle;
  float flat;
  float level;
  float pixels;
  float coarse;
} Block;

/* The whole work-group calls this, with room for a vector from each. */
INLINE Block
add_up_block (const Columns *sums, int side, local float8 *exchange)
{
  const float8 across_halves = (float8) (1, 1, 1, 1, -1, -1, -1, -1);
  const float8 across_ends = (float8) (1, 1, -1, -1, -1, -1, 1, 1);
  float8 all = add_over_parts (
      (float8) (add_across (sums->fine, side, 1),
          add_across (sums->middle, side, 1), add_across (sums->flat, side, 1),
          add_across (sums->level, side, 1), add_across (sums->pixels, side, 1),
          add_across (sums->halves, side, across_halves),
          add_across (sums->halves, side, across_ends),
          add_across (sums->ends, side, across_halves)),
      exchange);
  float pixels = all.s4, share = 1 / GREATER (pixels, 1);

  return (Block){ share * all.s0, share * all.s1, share * all.s2,
    share * all.s3, pixels, fabs (all.s5) + fabs (all.s6) + fabs (all.s7) };
}
