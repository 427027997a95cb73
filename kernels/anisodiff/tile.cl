/* gpuanisodiff for GPUs: several iterations on a tile in local memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

enum {
  HALO = GPU_DIFFUSION_TILE_HALO,
  ITEM_ROWS = GPU_DIFFUSION_ITEM_ROWS,
};

/* A work-item's part of a row, and the pixel on each side. */
typedef struct {
  float left;
  float4 here;
  float4 right;
} Stretch;

/* Past the tile's edge any value will do: it reaches no further than the halo.
 */
INLINE Stretch
read_stretch (local const float4 *tile, int column, int row)
{
  int items = get_local_size (0), height = get_local_size (1) * ITEM_ROWS;
  local const float4 *line = tile + clamp (row, 0, height - 1) * items;
  float4 here = line[column], right = here.s1233;

  right.s3 = line[min (column + 1, items - 1)].s0;
  return (Stretch){ line[max (column - 1, 0)].s3, here, right };
}

/* Of a stretch, and of the pixel on its left. */
typedef struct {
  float left;
  float4 here;
} Shapes;

INLINE Shapes
fetch_shapes (Job job, int x, int y)
{
  return (
      Shapes){ fetch_shape (job, x - LANES, y).s3, fetch_shape (job, x, y) };
}

INLINE float4
advance_stretch (
    Conductance law, Shapes shapes, Stretch row, Stretch below, float4 *carry)
{
  Fluxes own =
      get_fluxes (row.here, row.right, below.here, below.right, shapes.here);
  /* Only the last lane of these is used, so only one is computed. */
  Fluxes left = get_fluxes ((float4) row.left, row.here.s0000,
      (float4) below.left, below.here.s0000, shapes.left);

  return advance (row.here, own, left, carry, law.rate);
}

/* memory holds ITEM_ROWS vectors for each work-item. */
INLINE void
diffuse (Job job, local float4 *memory)
{
  int items = get_local_size (0);
  int width = items * LANES, height = get_local_size (1) * ITEM_ROWS;
  int column = get_local_id (0), first_row = get_local_id (1) * ITEM_ROWS;
  int x = (int) get_group_id (0) * (width - 2 * HALO) - HALO + column * LANES;
  int y = (int) get_group_id (1) * (height - 2 * HALO) - HALO + first_row;
  int4 outside =
      x + LANE_INDEX (int) < 0 || x + LANE_INDEX (int) >= job.from.width;
  local float4 *own = memory + first_row * items + column;
  /* A work-item's rows are one run, and so share their kappas. */
  Shapes shapes = fetch_shapes (job, x, y),
         above = fetch_shapes (job, x, y - 1);

#pragma unroll 1
  for (int r = 0; r < ITEM_ROWS; r++)
    own[r * items] = fetch_state (job, x, y + r);

  for (int i = 0; i < job.diffusion.iterations; i++) {
    barrier (CLK_LOCAL_MEM_FENCE);

    float4 carry = 0, state[ITEM_ROWS] = { 0 };
    Stretch row = read_stretch (memory, column, first_row - 1);

    /* The row above only gives its carry. Results move up through state, which
     * so stays in registers even where this loop is not unrolled. */
    for (int r = -1; r < ITEM_ROWS; r++) {
      Stretch below = read_stretch (memory, column, first_row + r + 1);
      float4 next =
          advance_stretch (job.law, r < 0 ? above : shapes, row, below, &carry);

      if (job.border == GPU_BORDER_ZERO)
        next = outside || (int4) (y + r < 0 || y + r >= job.from.height)
            ? zero_border (job)
            : next;
#pragma unroll
      for (int k = 0; k < ITEM_ROWS - 1; k++)
        state[k] = state[k + 1];
      state[ITEM_ROWS - 1] = next;
      row = below;
    }
    barrier (CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int r = 0; r < ITEM_ROWS; r++)
      own[r * items] = state[r];
  }

  if (column * LANES < HALO || column * LANES >= width - HALO ||
      x >= job.from.width)
    return;
#pragma unroll 1
  for (int r = 0; r < ITEM_ROWS; r++)
    if (first_row + r >= HALO && first_row + r < height - HALO &&
        y + r < job.from.height)
      store_state (job, x, y + r, own[r * items]);
}
