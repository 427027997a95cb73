/* gpusobel for GPUs: a work-group shares a tile of luma in local memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sobel_columns.cl"

#define TILE_ROWS (GROUP_ROWS * GPU_SOBEL_ITEM_ROWS + 2 * RADIUS)
#define TILE_VECTORS (GPU_SOBEL_TILE_ITEMS + 2)

INLINE ushort4
load_with_border (Frames frames, int x, int y, int border)
{
  GpuView from = frames.from;
  int row_index = border_index (y, from.height, border);
  ushort lanes[LANES];

  if (row_index < 0)
    return 0;

  global const uchar *row = ROW (frames.source, from, row_index);
  if (x >= 0 && x + LANES <= from.width)
    return read_samples (row, IN, from, x);

#pragma unroll
  for (int i = 0; i < LANES; i++) {
    int column = border_index (x + i, from.width, border);

    lanes[i] = column < 0 ? 0 : load_sample (row, IN, from, column);
  }
  return (ushort4) (lanes[0], lanes[1], lanes[2], lanes[3]);
}

kernel
GROUP_OF (GPU_SOBEL_TILE_ITEMS, GROUP_ROWS) void sobel (SOBEL_ARGUMENTS)
{
  local ushort4 tile[TILE_ROWS][TILE_VECTORS];
  local GpuTally tallies[GROUP];
  Sink sink = OPEN_SINK ();
  int column = get_local_id (0);
  int first_row = get_local_id (1) * GPU_SOBEL_ITEM_ROWS;
  int left = (int) (get_group_id (0) * GPU_SOBEL_TILE_ITEMS - 1) * LANES;
  int top = get_group_id (1) * GROUP_ROWS * GPU_SOBEL_ITEM_ROWS - RADIUS;
  Walk walk = { { 0 }, { 0 } };

  for (int i = get_local_id (1) * GPU_SOBEL_TILE_ITEMS + column;
       i < TILE_ROWS * TILE_VECTORS; i += GROUP) {
    int row = i / TILE_VECTORS, v = i % TILE_VECTORS;

    tile[row][v] =
        load_with_border (sink.frames, left + v * LANES, top + row, border);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int step = 0; step < GPU_SOBEL_ITEM_ROWS + 2 * RADIUS; step++) {
    local const ushort4 *luma = &tile[first_row + step][column];

    walk_down (&walk, &sink, step, left + (column + 1) * LANES,
        top + first_row + step, luma[0], luma[1], luma[2]);
  }
  close_sink (&sink, tallies);
}
