/* Shi and Tomasi's measure of blurred planes: as a map, and then as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "planes.cl"

enum {
  LAYER_X,
  LAYER_Y,
  LAYER_XX,
  LAYER_XY,
  LAYER_YY,
  LAYERS = GPU_CORNER_LAYERS,
};

enum {
  USUAL_RADIUS = 2
};

typedef struct {
  global const float *memory;
  GpuBlurred planes;
  global strength *map;
  float tolerance; /* an error in the measure that the picture cannot show */
} Filter;

#include "window.cl"

/* The sum of (gx, gy)' (gx, gy). */
typedef struct {
  float_n xx;
  float_n xy;
  float_n yy;
} Tensor;

INLINE void
fill_row (const Filter *filter, const Window *window, int y)
{
  GpuWindow shape = window->shape;
  int row = border_index (y, shape.height, shape.border);
  MaskRows mask = find_mask_rows (
      filter->memory, &filter->planes, shape.border, GREATER (row, 0));

  for (int x = window->columns.first; x < window->columns.end; x += LANES) {
    Gradient g = { 0.0f, 0.0f };

    if (row >= 0)
      g = gradient_at (&mask, x);
    store_floats (work_row (window, y, LAYER_X), x, shape.width, g.x);
    store_floats (work_row (window, y, LAYER_Y), x, shape.width, g.y);
  }
#pragma unroll 1
  for (int layer = LAYER_X; layer <= LAYER_Y; layer++)
    pad_row (work_row (window, y, layer), window->columns, shape.width,
        shape.radius, shape.border);
}

INLINE Gradient
read_gradient (const Window *window, ptrdiff_t x, int y)
{
  return (Gradient){ read_floats (work_row (window, y, LAYER_X) + x),
    read_floats (work_row (window, y, LAYER_Y) + x) };
}

INLINE global float_n *
find_sums (const Window *window, int x, int y, int layer)
{
  return (global float_n *) (work_row (window, y, layer) + x);
}

INLINE void
sum_across (const Window *window, int y, int radius)
{
  for (int x = window->columns.first; x < window->columns.end; x += LANES) {
    Tensor sum = { 0.0f, 0.0f, 0.0f };

    for (int i = -radius; i <= radius; i++) {
      Gradient g = read_gradient (window, (ptrdiff_t) x + i, y);

      sum.xx += g.x * g.x;
      sum.xy += g.x * g.y;
      sum.yy += g.y * g.y;
    }
    *find_sums (window, x, y, LAYER_XX) = sum.xx;
    *find_sums (window, x, y, LAYER_XY) = sum.xy;
    *find_sums (window, x, y, LAYER_YY) = sum.yy;
  }
}

/* The smaller eigenvalue once more, as the sum of the squares of the gradients
 * along its eigenvector. Nothing cancels in that. */
INLINE float_n
sum_along_edge (const Window *window, int x, int y, Tensor t, float_n larger)
{
  int radius = window->shape.radius;
  int_n is_upright = t.xx > t.yy;
  float_n across = (is_upright ? -t.xy : larger - t.xx) / larger;
  float_n down = (is_upright ? larger - t.yy : -t.xy) / larger;
  float_n sum = 0;

#pragma unroll 1
  for (int row = y - radius; row <= y + radius; row++) {
#pragma unroll 1
    for (int column = x - radius; column <= x + radius; column++) {
      Gradient g = read_gradient (window, column, row);
      float_n along = g.x * across + g.y * down;

      sum += along * along;
    }
  }
  return sum / (across * across + down * down);
}

INLINE float_n
smaller_eigenvalue (
    const Window *window, int x, int y, Tensor t, float tolerance)
{
  float_n half_gap = 0.5f * (t.xx - t.yy), diagonal = t.xx * t.yy;
  float_n larger =
      0.5f * (t.xx + t.yy) + sqrt (half_gap * half_gap + t.xy * t.xy);
  float_n inverse = 1 / GREATER (larger, (float_n) FLT_MIN);
  float_n smaller = (diagonal - t.xy * t.xy) * inverse;

  smaller = GREATER (smaller, (float_n) 0);

  /* On a clean slanted edge the determinant is mostly rounding. An error e in
   * the eigenvalue moves its root by less than e / root, and than sqrt (e). */
  float_n error = 4 * FLT_EPSILON * diagonal * inverse - 1e-5f * smaller;
  int_n shows = (error > tolerance * tolerance) &
      (error * error > tolerance * tolerance * smaller);

  if (mask_to_bits (CONVERT (short, shows)))
    return shows ? sum_along_edge (window, x, y, t, larger) : smaller;
  return smaller;
}

INLINE void
sum_down (const Filter *filter, const Window *window, int y, int radius)
{
  int side = 2 * radius + 1;
  global strength *out = map_row (filter->map, window->shape.width, y);
  float share = 1.0f / (side * side);

  for (int x = window->columns.first; x < window->columns.end; x += LANES) {
    Tensor sum = { 0.0f, 0.0f, 0.0f };

    for (int i = -radius; i <= radius; i++) {
      sum.xx += *find_sums (window, x, y + i, LAYER_XX);
      sum.xy += *find_sums (window, x, y + i, LAYER_XY);
      sum.yy += *find_sums (window, x, y + i, LAYER_YY);
    }
    *(global float_n *) (out + x) = share *
        smaller_eigenvalue (window, x, y, sum, filter->tolerance * side);
  }
}

/* On a CPU, the usual window gets loops of its own, which the compiler unrolls.
 */
INLINE bool
is_usual (const Window *window)
{
  return STREAMS ? window->shape.radius == USUAL_RADIUS : false;
}

INLINE void
pass_across (const Filter *filter, const Window *window, int y)
{
  if (is_usual (window))
    sum_across (window, y, USUAL_RADIUS);
  else
    sum_across (window, y, window->shape.radius);
}

INLINE void
pass_down (const Filter *filter, const Window *window, int y)
{
  if (is_usual (window))
    sum_down (filter, window, y, USUAL_RADIUS);
  else
    sum_down (filter, window, y, window->shape.radius);
}

/* The map gets the square of the measure, as it would of an L2 norm. */
kernel void
map_corners (GpuWindow shape, global float *work, global const float *memory,
    GpuBlurred planes, global strength *map, float tolerance)
{
  Filter filter = { memory, planes, map, tolerance };

  run_window (&filter, shape, work);
}

kernel void
shade_corners (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global const GpuFindings *findings, global const strength *map)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_rows (to.height), columns = my_columns (to.width, LANES);

  shading = complete_shading (shading, findings);

  strength threshold = to_strength (shading.threshold);

  for (int y = rows.first; y < rows.end; y++) {
    for (int x = columns.first; x < columns.end; x += LANES) {
      strength_n cells = read_map (map, to.width, x, y);
      short_n reached = CONVERT (short, cells >> SECTOR_BITS >= threshold);

      store_grey (from, to, x, y,
          threshold ? on_or_off (reached, shading)
                    : level_of_size (sqrt (AS (float, cells)), shading));
    }
  }
}
