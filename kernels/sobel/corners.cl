/* Shi and Tomasi's measure of blurred planes: as a map, and then as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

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
  float tolerance;
  int unused;
} Filter;

#include "window.cl"

typedef const Window *Gradients;

#include "tensor.cl"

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

    for (int i = -radius; i <= radius; i++)
      add_gradient (&sum, read_gradient (window, (ptrdiff_t) x + i, y));
    *find_sums (window, x, y, LAYER_XX) = sum.xx;
    *find_sums (window, x, y, LAYER_XY) = sum.xy;
    *find_sums (window, x, y, LAYER_YY) = sum.yy;
  }
}

INLINE void
sum_down (const Filter *filter, const Window *window, int y, int radius)
{
  global strength *out = map_row (filter->map, window->shape.width, y);

  for (int x = window->columns.first; x < window->columns.end; x += LANES) {
    Tensor sum = { 0.0f, 0.0f, 0.0f };

    for (int i = -radius; i <= radius; i++) {
      sum.xx += *find_sums (window, x, y + i, LAYER_XX);
      sum.xy += *find_sums (window, x, y + i, LAYER_XY);
      sum.yy += *find_sums (window, x, y + i, LAYER_YY);
    }
    *(global float_n *) (out + x) =
        measure_corners (window, x, y, radius, sum, filter->tolerance);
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

kernel void
map_corners (GpuWindow shape, global float *work, global const float *memory,
    GpuBlurred planes, global strength *map, float tolerance)
{
  Filter filter = { memory, planes, map, tolerance };

  run_window (&filter, shape, work);
}
