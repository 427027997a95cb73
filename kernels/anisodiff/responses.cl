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
  float_n pixels; /* that have a response */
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

#if IS_NVIDIA
#pragma unroll 2
#else
#pragma unroll 1
#endif
  for (int step = 0; step < PART_ROWS; step++) {
    int i = first + step;
    Row above = row;

    row = below;
    below = read_row (from, valid, x, y + i + 2);

    float_n fine = fine_response (above, row, below);
    float_n middle = middle_response (above, below);
    float_n rise = below.here - above.here;

    /* Among many holes few masks are whole. Three samples in a line, scaled to
     * respond as much to white noise, then stand in for them. */
    if (HOLES) {
      float_n line =
          fill_holes (row.bend, above.here + below.here - 2 * row.here);

      middle = count_known (fine) != 0 ? middle : 0.816f * line;
      fine = fill_holes (fine, 2.449f * line);
    }

    float_n known = count_known (fine);

    sums.fine += fill_holes (magnitude (fine), 0);
    sums.middle += fill_holes (magnitude (middle), 0);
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

/* The same eight values for each block. */
INLINE float_n
repeat (float8 eight)
{
  float lanes[16];

  SPLIT_8 (lanes, 0, eight);
  SPLIT_8 (lanes, 8, eight);
  return (float_n) (JOIN (lanes, 0));
}

/* Sums across the blocks of eight vectors at once. */
INLINE float_n
add_across (const float_n *v)
{
  return add_in_twos (
      add_in_twos (add_in_twos (v[0], v[1]), add_in_twos (v[2], v[3])),
      add_in_twos (add_in_twos (v[4], v[5]), add_in_twos (v[6], v[7])));
}

/* One block's eight of those sums. */
INLINE float8
take_side (float_n sums, int side)
{
  float lanes[LANES], first[BLOCK], last[BLOCK];

  SPLIT (lanes, 0, sums);
#pragma unroll
  for (int i = 0; i < BLOCK; i++) {
    first[i] = lanes[i * SIDES];
    last[i] = lanes[i * SIDES + SIDES - 1];
  }
  return side ? (float8) (JOIN_8 (last, 0)) : (float8) (JOIN_8 (first, 0));
}

INLINE float_n
add_up_columns (const Columns *sums)
{
  const float_n halves = repeat ((float8) (1, 1, 1, 1, -1, -1, -1, -1));
  const float_n ends = repeat ((float8) (1, 1, -1, -1, -1, -1, 1, 1));
  float_n all[8];

  all[0] = sums->fine;
  all[1] = sums->middle;
  all[2] = sums->flat;
  all[3] = sums->level;
  all[4] = sums->pixels;
  all[5] = sums->halves * halves;
  all[6] = sums->halves * ends;
  all[7] = sums->ends * halves;
  return add_across (all);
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

/* The first four are means over its pixels that have a response. */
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
add_up_block (float8 own, local float8 *exchange)
{
  float8 all = add_over_parts (own, exchange);
  float pixels = all.s4, share = 1 / GREATER (pixels, 1);

  return (Block){ share * all.s0, share * all.s1, share * all.s2,
    share * all.s3, pixels, fabs (all.s5) + fabs (all.s6) + fabs (all.s7) };
}
