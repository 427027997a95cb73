/* Finds the centre of the values that stand out around each pick.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "ranks.cl"

#define FRACTION_BITS 23
#define INFINITE_EXPONENT 255

/* The best and the worst rank in a window, and the pick's. */
typedef struct {
  uint best;
  uint worst;
  uint pick;
} Levels;

/* The work-items of a group take the window's vectors and rows in turn. */
INLINE int2
my_local_id (void)
{
  return GROUP == 1 ? (int2) 0 : (int2) (get_local_id (0), get_local_id (1));
}

INLINE int2
group_shape (void)
{
  return GROUP == 1 ? (int2) 1
                    : (int2) (get_local_size (0), get_local_size (1));
}

/* The ranks at (x, y), and which of them are in the window and in range. */
INLINE mask_n
load_window (Values values, GpuPickBox window, int x, int y, rank_n *ranks)
{
  *ranks = load_ranks (values, x, y, false);
  return lanes_within (x, window) & (*ranks <= (RANK) values.ranking.worst);
}

/* Of this work-item's share of the window. */
INLINE uint2
find_extremes (Values values, GpuPickBox window)
{
  rank_n best = LAST_RANK, worst = 0, ranks;

  for (int y = window.top + my_local_id ().y; y < window.bottom;
       y += group_shape ().y) {
#pragma unroll 1
    for (int x = first_vector (window) + my_local_id ().x * LANES;
         x < window.right; x += group_shape ().x * LANES) {
      mask_n counts = load_window (values, window, x, y, &ranks);

      best = (counts & (ranks < best)) ? ranks : best;
      worst = (counts & (ranks > worst)) ? ranks : worst;
    }
  }
  return (uint2) (lowest_lane (best), (RANK) ~lowest_lane (~worst));
}

#if FLOATS
INLINE int
get_exponent (GpuRanking ranking, uint rank)
{
  int ordinal = (rank + ranking.best) ^ ranking.flip;

  return ABSOLUTE (ordinal) >> FRACTION_BITS;
}

/* The floats that have these ranks, scaled by a power of two so that those with
 * exponent top are near 2^24. No sum of them overflows, and denormals, which
 * the device takes as zeros, keep their values. Infinity counts as 2^128. */
INLINE float_n
to_scaled (GpuRanking ranking, rank_n ranks, int top)
{
  int_n ordinal = AS (int, (ranks + ranking.best) ^ ranking.flip);
  int_n bits = ABSOLUTE (ordinal);
  int_n exponent = GREATER (bits >> FRACTION_BITS, (int_n) 1);
  int_n digits = bits - ((exponent - 1) << FRACTION_BITS);
  int_n scale = GREATER (exponent - GREATER (top, 1) + 127, (int_n) 0);

  return CONVERT (float, ordinal < 0 ? -digits : digits) *
      AS (float, scale << FRACTION_BITS);
}

/* In proportion to how much better the values are than the halfway level. */
INLINE float_n
weigh (GpuRanking ranking, Levels levels, rank_n ranks)
{
  int top = max (get_exponent (ranking, levels.best),
      get_exponent (ranking, levels.worst));
  float_n values = to_scaled (ranking, ranks, top);
  float_n weights = (to_scaled (ranking, levels.worst, top) - values) +
      (to_scaled (ranking, levels.pick, top) - values);

  /* An infinite pick has no halfway level. */
  if (get_exponent (ranking, levels.pick) == INFINITE_EXPONENT)
    return 0;
  return ranking.flip ? -weights : weights;
}
#else
/* The differences are taken first, because a float cannot hold 32 bits. */
INLINE float_n
weigh (GpuRanking ranking, Levels levels, rank_n narrow_ranks)
{
  uint_n ranks = CONVERT (uint, narrow_ranks);
  uint_n lower = LESSER (ranks, (uint_n) levels.pick);

  return CONVERT (float, levels.worst - ranks) +
      CONVERT (float, levels.pick - lower) - CONVERT (float, ranks - lower);
}
#endif

INLINE float
add_lanes (float_n all)
{
  float lanes[LANES], sum = 0;

  SPLIT (lanes, 0, all);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    sum += lanes[i];
  return sum;
}

/* The weights of this work-item's share of the window, and their moments about
 * the pick. Each row is summed by itself, which keeps the rounding small. */
typedef struct {
  float weight;
  float x;
  float y;
} Moments;

INLINE Moments
find_moments (Values values, GpuPickBox window, Levels levels, int2 pick)
{
  float_n total = 0, across = 0, down = 0;
  rank_n ranks;

  for (int y = window.top + my_local_id ().y; y < window.bottom;
       y += group_shape ().y) {
    float_n in_row = 0, across_row = 0;

#pragma unroll 1
    for (int x = first_vector (window) + my_local_id ().x * LANES;
         x < window.right; x += group_shape ().x * LANES) {
      int_n counts = CONVERT (int, load_window (values, window, x, y, &ranks));
      float_n weights = weigh (values.ranking, levels, ranks);

      weights = (counts & (weights > 0)) ? weights : 0;
      in_row += weights;
      across_row += weights * (LANE_INDEX (float) + (float) (x - pick.x));
    }
    total += in_row;
    across += across_row;
    down += in_row * (float) (y - pick.y);
  }
  return (Moments){ add_lanes (total), add_lanes (across), add_lanes (down) };
}

INLINE uint
to_rank (GpuRanking ranking, uint bits)
{
  uint ordinal = FLOATS && (int) bits < 0 ? 0x80000000u - bits : bits;

  return (RANK) ((ordinal ^ ranking.flip) - ranking.best);
}

/* A work-group takes a pick, whose coordinates count from origin. */
kernel void
find_centers (global const uchar *source, GpuView view, GpuRanking ranking,
    int2 origin, int radius, global uint *results)
{
  local uint2 extremes[GROUP];
  local Moments moments[GROUP];
  Values values = { open_surface (source, view, IN), ranking };
  global GpuPickResult *pick =
      (global GpuPickResult *) (results + 1) + get_group_id (1);
  bool exists = get_group_id (1) < results[0];
  GpuPickBox window = { 0, 0, 0, 0 };
  Levels levels = { UINT_MAX, 0, 0 };
  int2 at = origin;

  if (exists) {
    /* The masks bound what a failed search may have left. */
    at += (int2) (pick->x & 0xffff, pick->y & 0xffff);
    window = window_around (values.from, at.x, at.y, radius);
    levels.pick = to_rank (ranking, pick->bits);
  }

  extremes[my_item ()] = find_extremes (values, window);
  if (GROUP > 1)
    barrier (CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (int i = 0; i < items_in_group (); i++) {
    levels.best = min (levels.best, extremes[i].x);
    levels.worst = max (levels.worst, extremes[i].y);
  }

  moments[my_item ()] = find_moments (values, window, levels, at);
  if (GROUP > 1)
    barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () == 0) {
    Moments sum = { 0, 0, 0 };

#pragma unroll 1
    for (int i = 0; i < items_in_group (); i++)
      sum = (Moments){ sum.weight + moments[i].weight, sum.x + moments[i].x,
        sum.y + moments[i].y };
    if (sum.weight > 0) {
      pick->center_dx = sum.x / sum.weight;
      pick->center_dy = sum.y / sum.weight;
    }
  }
}
