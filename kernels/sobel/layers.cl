/* A tile of a frame as layers of floats in local memory, and its blur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each step goes through whole rows, and reads past their ends into the next.
 * What comes of that stays in the margins. */

#include "../common/grid.cl"
#include "arguments.h"
#include "level.cl"

enum {
  COLUMNS = GPU_FLOAT_TILE_COLUMNS,
  ROW = COLUMNS / LANES, /* in vectors, as are the next two */
  LAYER = ROW * ROWS,
  GUARD = GPU_FLOAT_TILE_REACH / LANES, /* on each side of the first layer */
  /* A rim that empties a loop. PoCL is slow to compile barriers in a branch. */
  ALL_ROWS = ROWS / 2,
};

typedef local float_n *Layer;

typedef struct {
  int left; /* in the frame, and with the margins */
  int top;
  int width; /* of the frame */
  int height;
  int border;
} Tile;

/* Takes this work-item's vectors in all rows but so many at the top and bottom.
 */
#define FOR_MY_VECTORS(i, rim) \
  _Pragma ("unroll 1") for (int i = ROW * (rim) + my_item (); \
                            i < LAYER - ROW * (rim); i += items_in_group ())

INLINE int
frame_x (Tile tile, uint i)
{
  return tile.left + i % ROW * LANES;
}

INLINE int
frame_y (Tile tile, uint i)
{
  return tile.top + i / ROW;
}

INLINE bool
is_inside (Tile tile)
{
  return (tile.left >= 0) & (tile.left + COLUMNS <= tile.width) &
      (tile.top >= 0) & (tile.top + ROWS <= tile.height);
}

/* The vector a constant number of columns on. Whole loads spare the banks. */
INLINE float_n
read_shifted (Layer at, int columns)
{
  float_n a = at[columns >> 2], b = at[(columns + 3) >> 2];
  float lanes[2 * LANES];

  SPLIT (lanes, 0, a);
  SPLIT (lanes, LANES, b);
  return (float_n) (JOIN (lanes, columns & 3));
}

INLINE void
fill_layer (Tile tile, Surface from, Layer layer)
{
  /* Differences of unblurred samples are exact at any level. */
  float level = MOST_BLUR > 0 ? find_level (from, tile.border) : 0;
  bool is_plain = is_inside (tile) & is_aligned (from);

#pragma unroll 1
  for (int i = my_item (); i < GUARD; i += items_in_group ())
    layer[i - GUARD] = layer[i + LAYER] = 0;

  FOR_MY_VECTORS (i, 0) {
    int x = frame_x (tile, i), y = frame_y (tile, i);
    ushort_n samples = is_plain ? read_samples (trust (from), x, y)
                                : fetch_samples (from, x, y, tile.border);

    layer[i] = CONVERT (float, samples) - level;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
mend_cell (Tile tile, local float *cells, int layers, int rim, uint i)
{
  int x = border_index (tile.left + i % COLUMNS, tile.width, tile.border);
  int y = border_index (tile.top + i / COLUMNS, tile.height, tile.border);
  int source = (y - tile.top) * COLUMNS + x - tile.left;
  bool is_zero = (x | y) < 0;
  /* Any other cell is too far outside to matter. */
  bool is_at_hand =
      (x >= tile.left) & (y >= tile.top + rim) & (y < tile.top + ROWS - rim);

  if (is_zero | (is_at_hand & (source != i)))
#pragma unroll
    for (int at = 0; at < layers * LAYER * LANES; at += LAYER * LANES)
      cells[at + i] = is_zero ? 0 : cells[at + source];
}

/* Applies the border anew, to what a step has made of so many layers. */
INLINE void
mend_border (Tile tile, Layer first, int layers, int rim)
{
  FOR_MY_VECTORS (i, is_inside (tile) ? ALL_ROWS : rim) {
    int x = frame_x (tile, i);

    if ((x < 0) | (x + LANES > tile.width) |
        ((uint) frame_y (tile, i) >= tile.height))
#pragma unroll 1
      for (int lane = 0; lane < LANES; lane++)
        mend_cell (tile, (local float *) first, layers, rim, i * LANES + lane);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
}

/* The sums go in blurring.cl's order, so that both give the same bits. A GPU
 * would copy the weights to its stack if the loop were not unrolled. */
INLINE float_n
add_taps (Layer at, int step, const GpuBlurWeights *weights, int radius)
{
  float_n sum = 0;

#pragma unroll
  for (int i = MOST_BLUR; i > 0; i--)
    if (i <= radius)
      sum += weights->at[i] *
          (read_shifted (at, -i * step) + read_shifted (at, i * step));
  return sum + weights->at[0] * *at;
}

INLINE void
blur_layer (Tile tile, Layer layer, Layer spare, const GpuBlurWeights *weights,
    int radius)
{
  int rim = radius > 0 ? 0 : ALL_ROWS;

  FOR_MY_VECTORS (i, rim)
    spare[i] = add_taps (layer + i, 1, weights, radius);
  barrier (CLK_LOCAL_MEM_FENCE);
  FOR_MY_VECTORS (i, rim + radius)
    layer[i] = add_taps (spare + i, COLUMNS, weights, radius);
  barrier (CLK_LOCAL_MEM_FENCE);
  mend_border (tile, layer, 1, rim + radius);
}
