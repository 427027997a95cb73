/* The last stage of either search on a GPU: picking from the keys of tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gputiles.h"

/* 256 pieces or blocks, each of which may loop over its lanes. */
#define STEPS_PER_TILE (256 * (GPU_PICK_TILE_LANES + 2))

GpuPickTiles
gpu_tiles_cover (int width, int height, int shift)
{
  int columns = 4 * gpu_divide_up (width, 4 << shift);

  return (GpuPickTiles){ shift, columns,
    columns * gpu_divide_up (height, 1 << shift) };
}

void
gpu_tiles_pick (GpuQueue *queue, const GpuKernel *pick, const GpuSearch *search,
    GpuPickTiles tiles, cl_mem keys, cl_mem details)
{
  const GpuView *view = &search->from.view;
  /* The most tiles that a pick reaches, across or down. */
  int span = MIN (gpu_divide_up (2 * search->reach, 1 << tiles.shift) + 1,
      gpu_divide_up (MAX (view->width, view->height), 1 << tiles.shift));
  /* Only the tiles on the rim of its reach are searched, by a team each. */
  int rim = MAX (4 * (span - 1), 1);
  int count = MIN (rim, pick->group_size);
  GpuPickTeams teams = { count, pick->group_size / count };
  int steps = gpu_divide_up (tiles.count / 2, pick->group_size) +
      gpu_divide_up (span, count) * (gpu_divide_up (span, teams.size) + 1) +
      gpu_divide_up (rim, count) * gpu_divide_up (STEPS_PER_TILE, teams.size);
  GpuPickRound round = { 0 };

  while (gpu_search_next_round (search, pick, steps, &round))
    GPU_LAUNCH (queue, pick, gpu_kernel_one_group (pick),
        GPU_SURFACE_ARGS (&search->from), GPU_ARG (search->ranking),
        GPU_ARG (tiles), GPU_ARG (keys), GPU_ARG (teams), GPU_ARG (round),
        GPU_ARG (search->results), GPU_ARG (details));
}
