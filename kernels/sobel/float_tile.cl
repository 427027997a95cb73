/* On a GPU: from luma to the picture or map of its blurred gradient or corners,
 * with all that comes between in local memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "layers.cl"

typedef Layer Rows;

#include "float_mask.cl"

INLINE float_n
read_near (Rows rows, ptrdiff_t x, int across, int down)
{
  return read_shifted (rows + x, down * COLUMNS + across);
}

typedef struct {
  Surface from; /* for its alpha */
  Surface to;
  global uchar *map;
  GpuShading shading;
  float tolerance;
} Target;

/* Whether this work-group gives the i-th vector, of a row between its margins.
 */
INLINE bool
is_given (Tile tile, GpuFloatTile shape, uint i)
{
  int column = i % ROW * LANES;

  return (column >= shape.margin_columns) &
      (column < COLUMNS - shape.margin_columns) &
      (frame_x (tile, i) < tile.width) & (frame_y (tile, i) < tile.height);
}

#if CORNER_RADIUS > 0
/* A layer of gx, and then one of gy. */
typedef Layer Gradients;

#include "tensor.cl"

INLINE Gradient
read_gradient (Gradients gradients, ptrdiff_t x, int y)
{
  local const float *at = (local const float *) (gradients + y * ROW) + x;

  return (Gradient){ (float_n) (JOIN (at, 0)),
    (float_n) (JOIN (at, LAYER * LANES)) };
}

INLINE Tensor
sum_across (Gradients at)
{
  Tensor sum = { 0.0f, 0.0f, 0.0f };

#pragma unroll
  for (int i = -CORNER_RADIUS; i <= CORNER_RADIUS; i++)
    add_gradient (
        &sum, (Gradient){ read_shifted (at, i), read_shifted (at + LAYER, i) });
  return sum;
}

INLINE Tensor
add_tensors (Tensor a, Tensor b)
{
  return (Tensor){ a.xx + b.xx, a.xy + b.xy, a.yy + b.yy };
}

INLINE void
give_corners (Tile tile, Target target, Gradients gradients, uint i, Tensor sum)
{
  int x = frame_x (tile, i), y = frame_y (tile, i);
  float_n squares = measure_corners (gradients, x - tile.left, y - tile.top,
      CORNER_RADIUS, sum, target.tolerance);

  if (TO_MAP)
    *(global float_n *) (map_row (target.map, tile.width, y) + x) = squares;
  else
    store_grey (target.from, target.to, x, y,
        level_of_corners (squares, target.shading));
}

/* A work-item takes two rows, whose windows share most of their sums. */
INLINE void
give_tile (
    Tile tile, GpuFloatTile shape, Target target, Layer luma, Layer spare)
{
  int rim = shape.margin_rows - CORNER_RADIUS;

  FOR_MY_VECTORS (i, rim) {
    Gradient g = apply_mask (luma, i);

    spare[i] = g.x;
    spare[i + LAYER] = g.y;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  mend_border (tile, spare, 2, rim);

#pragma unroll 1
  for (uint pair = my_item (); pair < LAYER / 2 - shape.margin_rows * ROW;
       pair += items_in_group ()) {
    uint i = shape.margin_rows * ROW + 2 * pair - pair % ROW;

    if (!is_given (tile, shape, i))
      continue;

    Tensor upper = sum_across (spare + i - CORNER_RADIUS * ROW);
    Tensor lower = { 0.0f, 0.0f, 0.0f };

#pragma unroll 1
    for (int row = 1 - CORNER_RADIUS; row <= CORNER_RADIUS; row++) {
      Tensor own = sum_across (spare + i + row * ROW);

      upper = add_tensors (upper, own);
      lower = add_tensors (lower, own);
    }
    lower =
        add_tensors (lower, sum_across (spare + i + (CORNER_RADIUS + 1) * ROW));
#pragma unroll 1
    for (int row = 0; row < 2 && frame_y (tile, i) + row < tile.height;
         row++, upper = lower)
      give_corners (tile, target, spare, i + row * ROW, upper);
  }
}
#else
INLINE void
give_tile (
    Tile tile, GpuFloatTile shape, Target target, Layer luma, Layer spare)
{
  FOR_MY_VECTORS (i, shape.margin_rows) {
    int x = frame_x (tile, i), y = frame_y (tile, i);

    if (!is_given (tile, shape, i))
      continue;

    Gradient g = apply_mask (luma, i);

    if (TO_MAP)
      store_in_map (target.map, tile.width, x, y, g.x, g.y);
    else
      store_grey (
          target.from, target.to, x, y, level_of (g.x, g.y, target.shading));
  }
}
#endif

kernel void
filter_tile (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global const GpuFindings *findings, GpuFloatTile shape,
    GpuBlurWeights weights, float tolerance)
{
  local float_n memory[LAYERS * LAYER + 2 * GUARD];
  Layer luma = memory + GUARD, spare = luma + LAYER + GUARD;
  Tile tile = { get_group_id (0) * (COLUMNS - 2 * shape.margin_columns) -
        shape.margin_columns,
    get_group_id (1) * (ROWS - 2 * shape.margin_rows) - shape.margin_rows,
    source_view.width, source_view.height, shape.border };

  fill_layer (tile, open_surface (source, source_view, IN), luma);
  if (MOST_BLUR > 0)
    blur_layer (tile, luma, spare, &weights, shape.blur_radius);
  /* Where there is alpha, both have the same format. */
  give_tile (tile, shape,
      (Target){ open_surface (source, source_view, OUT),
          open_surface (target, target_view, OUT), target,
          complete_shading (shading, findings), tolerance },
      luma, spare);
}
