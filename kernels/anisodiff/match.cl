/* Finds the motion of each node, on one level of the pyramid.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every test here compares errors with each other, so none of it needs to know
 * the noise or the depth. */

#include "crew.cl"
#include "field.cl"
#include "interpolate.cl"
#include "../common/ramp.cl"
#include "sums.cl"

/* A work-item's part of the CELL x CELL pixels around a node. */
typedef struct {
  Picture now;
  Picture past;
  local float4 *exchange;
  int x;
  int top;
} Window;

/* The rows of the window that are in both pictures, for motion from up to
 * down. */
INLINE int2
shared_rows (Window window, int up, int down)
{
  return (int2) (GREATER (window.top, -up),
      LESSER (window.top + CELL, window.now.shape.height - GREATER (down, 0)));
}

/* A change of light is no reason to move, so this much of a window's mean
 * difference is ignored. */
#define LIGHT_SHARE 0.97f

/* The mean square difference, or infinity if too little overlaps or it is not
 * wanted. A GPU's whole work-group calls this, and so all that calls it. */
INLINE float
mismatch (Window window, int2 motion, bool is_wanted)
{
  GpuPadded shape = window.now.shape;
  float4 sums = 0;

  if (is_wanted) {
    int2 rows = shared_rows (window, motion.y, motion.y);
    global const float *now = address_of (window.now, window.x, rows.s0);
    global const float *past = address_of (window.past,
        within_apron (shape, window.x + motion.x), rows.s0 + motion.y);
    float_n inside = count_inside (window.x, shape.width) *
        count_inside (window.x + motion.x, shape.width);
    float_n sum = 0, squares = 0,
            known = HOLES ? 0 : GREATER (rows.s1 - rows.s0, 0);

    for (int y = 0; y < rows.s1 - rows.s0; y++) {
      float_n difference = read_floats (now + y * shape.pitch) -
          read_floats (past + y * shape.pitch);

      if (HOLES)
        known += count_known (difference);
      difference = fill_holes (difference, 0);
      sum += difference;
      squares += difference * difference;
    }
    sums.x = add_lanes (inside * squares);
    sums.y = add_lanes (inside * known);
    sums.z = add_lanes (inside * sum);
  }

  sums = add_over_crew (sums, window.exchange);
  return sums.y < CELL
      ? INFINITY
      : (sums.x - LIGHT_SHARE * sums.z * sums.z / sums.y) / sums.y;
}

/* The vector of the last frame, no motion, and the vectors around the node on
 * the coarser level, which tell of a nearby object's edge. */
enum {
  GUESSES = 6
};

INLINE float2
get_guess (int guess, float2 last, Field coarser, int2 node)
{
  if (guess < 2)
    return guess == 0 ? last : (float2) 0;
  return 2 *
      vector_of (coarser, (node.x + (guess & 1 ? 2 : -1)) >> 1,
          (node.y + (guess & 2 ? 2 : -1)) >> 1);
}

/* The coarsest level has few nodes and a wide search, so there the rows of a
 * GPU's work-group all take the same nodes, and share their vectors to try. */
INLINE int
count_helpers (int reach)
{
  return TILED && reach > GPU_FINER_REACH ? get_local_size (1) : 1;
}

INLINE int
my_helper (int reach)
{
  return count_helpers (reach) > 1 ? get_local_id (1) : 0;
}

/* A trial is a motion, its error, and its number, which settles a tie. */
INLINE float4
choose_among_helpers (Window window, float4 own, int reach)
{
#if TILED
  local const float4 *trials =
      window.exchange + my_item () - my_helper (reach) * get_local_size (0);

  window.exchange[my_item ()] = own;
  barrier (CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
  for (int i = 0; i < count_helpers (reach); i++) {
    float4 other = trials[i * get_local_size (0)];

    if ((other.s2 < own.s2) | ((other.s2 == own.s2) & (other.s3 < own.s3)))
      own = other;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
#endif
  return own;
}

INLINE float2
search_around (
    Window window, float2 motion, float least, bool has_past, int reach)
{
  int2 center = round_off (motion);
  uint side = 2 * reach + 1;
  float4 best = (float4) (motion.x, motion.y, least, 0);

  for (uint first = 0; first < side * side; first += count_helpers (reach)) {
    uint i = first + my_helper (reach);
    int x = i % side - reach, y = i / side - reach;
    int2 tried = center + (int2) (x, y);
    float error = mismatch (window, tried, has_past && (x | y) && y <= reach) *
        (1 + 0.01f * (x * x + y * y));

    if (error < best.s2)
      best = (float4) (tried.x, tried.y, error, i);
  }
  best = choose_among_helpers (window, best, reach);
  return (float2) (best.x, best.y);
}

/* Tries the guesses, and then every whole vector within reach of the best. Each
 * must be clearly better than what it replaces, or noise would choose. */
INLINE float2
search (Window window, float2 motion, float2 last, Field coarser, int2 node,
    int guesses, int reach, float margin)
{
  float least = margin * mismatch (window, round_off (motion), true);
  /* What has just come into the picture moves as its surroundings do. */
  bool has_past = least != INFINITY;

  for (int i = 0; i < guesses; i++) {
    float2 guess = get_guess (i, last, coarser, node);
    int2 apart = round_off (guess) - round_off (motion);
    bool is_near = (apart.x | apart.y) == 0;
    float error = mismatch (window, round_off (guess), has_past && !is_near);

    if (error < least) {
      least = error;
      motion = guess;
    } else if (i == 0 && has_past && is_near) {
      /* Steady motion gets more exact from frame to frame. */
      motion += 0.3f * (guess - motion);
    }
  }
  return search_around (window, motion, 0.95f * least, has_past, reach);
}

/* Solves (xx xy; xy yy) v = right. The matrix of a straight edge is singular,
 * which the factor keeps clear of rounding errors. */
INLINE float2
solve (float xx, float xy, float yy, float2 right)
{
  return (float2) (yy * right.x - xy * right.y, xx * right.y - xy * right.x) /
      (1.0001f * xx * yy - xy * xy);
}

/* One step of Lucas and Kanade's method, for the fraction of a pixel. */
INLINE GpuMatch
refine (Window window, float2 motion)
{
  int width = window.now.shape.width;
  float_n xx = 0, xy = 0, yy = 0, pull_x = 0, pull_y = 0, error = 0, pixels = 0;
  float_n sum_x = 0, sum_y = 0, rise = 0;
  int x = window.x;
  Column past = open_column (window.past, x, motion);
  int2 rows = shared_rows (window, past.whole.y, past.whole.y + 1);
  float_n inside =
      count_inside (x, width) * count_inside (x + past.whole.x, width - 1);

  for (int y = rows.s0 - COLUMN_LEAD; y < rows.s1; y++) {
    move_to_row (&past, y);
    if (y < rows.s0)
      continue;

    global const float *now = address_of (window.now, x, y);
    float_n change = read_floats (now) - column_value (&past);
    float_n weight = inside * count_known (change);
    float_n slope_x = weight * fill_holes (column_slope_x (&past, y), 0);
    float_n slope_y = weight * fill_holes (column_slope_y (&past), 0);

    prefetch_ahead (now);
    change = weight * fill_holes (change, 0);
    xx += slope_x * slope_x;
    xy += slope_x * slope_y;
    yy += slope_y * slope_y;
    pull_x += slope_x * change;
    pull_y += slope_y * change;
    error += change * change;
    pixels += weight;
    sum_x += slope_x;
    sum_y += slope_y;
    rise += change;
  }

  float4 slopes = add_four (xx, xy, yy, 0, window.exchange);
  float4 changes = add_four (pull_x, pull_y, error, pixels, window.exchange);
  float4 sums = add_four (sum_x, sum_y, rise, 0, window.exchange);
  /* A mean that noise explains is left in: on a ramp it is all that shows the
   * motion. */
  float significance = sums.s2 * sums.s2 / (changes.s2 + 0.001f);
  float4 means =
      LIGHT_SHARE * ramp (significance, 4, 16) * sums / fmax (changes.s3, 1);

  slopes.s012 -= sums.s001 * means.s011;
  changes.s012 -= sums.s012 * means.s2;

  /* The constants keep a perfect match and a flat window finite. */
  float trust = changes.s3 / (changes.s2 + 0.01f * changes.s3 + 0.001f);
  GpuMatch match = { 0, 0, trust * slopes.s0 + 2.5f, trust * slopes.s1,
    trust * slopes.s2 + 2.5f };
  /* The slopes are too low on fine detail, so a whole step would overshoot. */
  float2 step = 0.83f * trust *
      solve (match.xx, match.xy, match.yy, (float2) (changes.s0, changes.s1));

  match.x = motion.x + LESSER (GREATER (step.x, -1), 1);
  match.y = motion.y + LESSER (GREATER (step.y, -1), 1);
  return match;
}

/* A crew takes a node. The coarsest level has no coarser one, which a
 * width of 0 says. */
kernel void
match_nodes (global float *now, global float *past, GpuLevel level,
    GpuLevel coarser_level, int reach, float margin, global float2 *vectors,
    global GpuMatch *matches)
{
  Field field = open_field (vectors, level);
  Field coarser = open_field (vectors, coarser_level);
  int row = count_helpers (reach) > 1 ? get_group_id (1) : get_global_id (1);
  bool writes = my_block () < field.columns && my_column_in_block () == 0 &&
      row < field.rows && my_helper (reach) == 0;
  /* Those outside the field go along with its last node. */
  int2 node = (int2) (LESSER (my_block (), field.columns - 1),
      LESSER (row, field.rows - 1));
  bool coarsest = coarser_level.shape.width == 0;
  GpuPadded shape = level.shape;
  float2 motion = 0;
  local float4 exchange[GROUP];
  Window window = { { now, shape }, { past, shape }, exchange,
    GREATER (LESSER (node.x * CELL, shape.width) - CELL / 2, 0) +
        my_column_in_block (),
    GREATER (LESSER (node.y * CELL, shape.height) - CELL / 2, 0) };

  if (!coarsest)
    for (int i = 0; i < 4; i++)
      motion += 0.5f *
          vector_of (coarser, (node.x + i % 2) / 2, (node.y + i / 2) / 2);
  if (reach == GPU_INHERIT_MOTION) {
    if (writes)
      field.vectors[node.y * field.columns + node.x] = motion;
    return;
  }

  motion = search (window, motion, vector_of (field, node.x, node.y), coarser,
      node, coarsest ? 2 : GUESSES, reach, margin);

  GpuMatch match = refine (window, motion);
  if (writes)
    matches[node.y * field.columns + node.x] = match;
}

/* The square of a distance, in standard deviations of the match. */
INLINE float
square_distance (GpuMatch match, float2 d)
{
  return match.xx * d.x * d.x + 2 * match.xy * d.x * d.y + match.yy * d.y * d.y;
}

/* Averages a match with those of its neighbours that it cannot tell from its
 * own, each by its certainty. So flat areas and straight edges take their
 * motion from corners nearby, and objects keep theirs. */
kernel void
smooth_nodes (
    global const GpuMatch *matches, GpuLevel level, global float2 *vectors)
{
  Field field = open_field (vectors, level);
  int column = get_global_id (0), row = get_global_id (1);
  GpuMatch all = { 0, 0, 0, 0, 0 };
  float2 pull = 0;

  if (column >= field.columns || row >= field.rows)
    return;

  GpuMatch own = matches[row * field.columns + column];
  for (int y = GREATER (row - 1, 0); y < LESSER (row + 2, field.rows); y++) {
    for (int x = GREATER (column - 1, 0);
         x < LESSER (column + 2, field.columns); x++) {
      GpuMatch other = matches[y * field.columns + x];
      float2 d = (float2) (other.x - own.x, other.y - own.y);
      float distrust = 1 + 0.1f * GREATER (square_distance (own, d), 0);
      float weight =
          1 / (distrust * distrust * (1 + (x != column) + (y != row)));

      all.xx += weight * other.xx;
      all.xy += weight * other.xy;
      all.yy += weight * other.yy;
      pull += weight *
          (float2) (other.xx * d.x + other.xy * d.y,
              other.xy * d.x + other.yy * d.y);
    }
  }

  /* Motion that could be noise shrinks to none, and the rest is rounded, so
   * that a still scene is not interpolated at all. */
  float2 motion =
      (float2) (own.x, own.y) + solve (all.xx, all.xy, all.yy, pull);
  float evidence = GREATER (square_distance (all, motion), 0);
  motion =
      clamp (motion * GREATER (1 - 5 / (evidence + 1), 0), -4096.0f, 4096.0f);
  field.vectors[row * field.columns + column] =
      convert_float2 (round_off (256 * motion)) / 256;
}
