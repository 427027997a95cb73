/* gpuanisodiff for GPUs: several iterations on a tile in local memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "anisodiff.cl"

#define HALO GPU_DIFFUSION_TILE_HALO
#define ITEMS GPU_DIFFUSION_TILE_ITEMS
#define ITEM_ROWS GPU_DIFFUSION_ITEM_ROWS
#define TILE_WIDTH (ITEMS * LANES)
#define TILE_HEIGHT (GROUP / ITEMS * ITEM_ROWS)

/* A work-item's part of a row, and the pixel on each side. */
typedef struct {
  float left;
  float4 here;
  float4 right;
} Stretch;

/* Past the tile's edge any value will do: each iteration spoils one more ring
 * of the halo. */
INLINE Stretch
read_stretch (local const float4 *tile, int column, int row)
{
  local const float4 *line = tile + clamp (row, 0, TILE_HEIGHT - 1) * ITEMS;
  float4 here = line[column], right = here.s1233;

  right.s3 = line[min (column + 1, ITEMS - 1)].s0;
  return (Stretch){ line[max (column - 1, 0)].s3, here, right };
}

INLINE float4
advance_stretch (Job job, Stretch row, Stretch below, float4 *carry)
{
  Fluxes own =
      get_fluxes (row.here, row.right, below.here, below.right, job.shape);
  /* Only the last lane of these is used, so only one is computed. */
  Fluxes left = get_fluxes ((float4) row.left, row.here.s0000,
      (float4) below.left, below.here.s0000, job.shape);

  return advance (row.here, own, left, carry, job.rate);
}

kernel
GROUP_OF (ITEMS, GROUP / ITEMS) void anisodiff (ANISODIFF_ARGUMENTS)
{
  local float4 tile[TILE_HEIGHT * ITEMS];
  Job job = OPEN_JOB ();
  int column = get_local_id (0);
  int first_row = get_local_id (1) * ITEM_ROWS;
  int x =
      (int) get_group_id (0) * (TILE_WIDTH - 2 * HALO) - HALO + column * LANES;
  int y = (int) get_group_id (1) * (TILE_HEIGHT - 2 * HALO) - HALO + first_row;
  int4 outside = x + LANE_INDEX (int) < 0 || x + LANE_INDEX (int) >= from.width;
  float4 state[ITEM_ROWS];

#pragma unroll
  for (int r = 0; r < ITEM_ROWS; r++)
    state[r] = load_state (job, x, extended_index (job, y + r, from.height));

  for (int i = 0; i < diffusion.iterations; i++) {
#pragma unroll
    for (int r = 0; r < ITEM_ROWS; r++)
      tile[(first_row + r) * ITEMS + column] = state[r];
    barrier (CLK_LOCAL_MEM_FENCE);

    float4 carry = 0;
    Stretch row = read_stretch (tile, column, first_row);

    advance_stretch (
        job, read_stretch (tile, column, first_row - 1), row, &carry);
#pragma unroll
    for (int r = 0; r < ITEM_ROWS; r++) {
      Stretch below = read_stretch (tile, column, first_row + r + 1);

      state[r] = advance_stretch (job, row, below, &carry);
      if (diffusion.border == GPU_BORDER_ZERO)
        state[r] = outside || (int4) (y + r < 0 || y + r >= from.height)
            ? (float4) 0
            : state[r];
      row = below;
    }
    barrier (CLK_LOCAL_MEM_FENCE);
  }

  if (column * LANES < HALO || column * LANES >= TILE_WIDTH - HALO ||
      x >= from.width)
    return;
#pragma unroll
  for (int r = 0; r < ITEM_ROWS; r++)
    if (first_row + r >= HALO && first_row + r < TILE_HEIGHT - HALO &&
        y + r < from.height)
      store_state (job, x, y + r, state[r]);
}
