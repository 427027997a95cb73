/* Divides diffusion into launches, and a launch into strips or tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpudiffusiongrid.h"

#include <math.h>

#define RIM_BYTES ((int) sizeof (cl_float[GPU_DIFFUSION_RIM_FLOATS]))
#define SPARE_RIMS 2

typedef struct {
  int across;
  int down;
} TileItems;

/* Twice as wide as high, because the halo's columns are rounded up to whole
 * blocks. Even the smallest has room for a halo of one block. */
static TileItems
get_tile_items (const GpuKernel *kernel)
{
  int items = MIN (
      kernel->group_size, kernel->limits->local_bytes / RIM_BYTES - SPARE_RIMS);
  int down = MAX ((int) sqrt (items) / 2, 2);

  return (TileItems){ items / down, down };
}

/* A halo of two blocks is a third of a tile, and pays only if it spares the
 * state of floats altogether. */
static int
get_most_tile_iterations (const GpuKernel *kernel, int iterations)
{
  return get_tile_items (kernel).down >= 6 &&
          iterations <= GPU_DIFFUSION_TILE_HALO
      ? GPU_DIFFUSION_TILE_HALO
      : kernel->lanes;
}

static GpuGrid
get_tiles (const GpuKernel *kernel, const GpuView *view,
    GpuDiffusion *diffusion, gsize *local_size)
{
  TileItems items = get_tile_items (kernel);
  int halo = diffusion->iterations;

  diffusion->halo_columns = (int) gpu_round_up (halo, kernel->lanes);
  /* After a temporal average, blocks begin where its runs do. */
  diffusion->halo_rows = diffusion->average.width > 0
      ? (int) gpu_round_up (halo, GPU_RUN_ROWS)
      : halo;
  *local_size = (gsize) RIM_BYTES * (items.across * items.down + SPARE_RIMS);

  int width = items.across * kernel->lanes - 2 * diffusion->halo_columns;
  int height = items.down * GPU_DIFFUSION_ITEM_ROWS - 2 * diffusion->halo_rows;

  return (GpuGrid){
    { gpu_divide_up (view->width, MAX (width, 1)),
        gpu_divide_up (view->height, MAX (height, 1)) },
    { items.across, items.down },
  };
}

/* The columns of a strip's rows in local memory that are not its own. */
static int
get_strip_margin (const GpuKernel *kernel)
{
  return 2 * GPU_DIFFUSION_STRIP_HALO + kernel->lanes;
}

/* Strips overlap by their halos, so there are as few as keep the cores busy. */
static int
count_strips (
    const GpuKernel *kernel, int height, const GpuDiffusion *diffusion)
{
  int vectors =
      (diffusion->strip_width + get_strip_margin (kernel)) / kernel->lanes;
  /* As llvmpipe counts them, with a step for each loop that it passes by. */
  int steps_per_row = (diffusion->iterations + 2) * (4 * vectors + 32);
  GpuLimits limits = *kernel->limits;

  limits.max_steps -= 2 * diffusion->iterations * steps_per_row;
  return gpu_limits_count_strips (
      &limits, height, 1, 8 * MAX (diffusion->iterations, 1), steps_per_row);
}

static GpuGrid
get_strips (const GpuKernel *kernel, const GpuView *view,
    GpuDiffusion *diffusion, gsize *local_size)
{
  const GpuLimits *limits = kernel->limits;
  int lanes = kernel->lanes, margin = get_strip_margin (kernel);
  int column_size = (2 * diffusion->iterations + 1) * (int) sizeof (cl_float);
  int widest = (limits->local_bytes / column_size - margin) / lanes * lanes;
  int columns = gpu_divide_up (view->width, widest);

  diffusion->strip_width = gpu_divide_up (view->width, columns * lanes) * lanes;
  *local_size = (gsize) column_size * (diffusion->strip_width + margin);

  int strips = count_strips (kernel, view->height, diffusion);

  return (GpuGrid){
    { gpu_divide_up (view->width, diffusion->strip_width), strips }, { 1, 1 }
  };
}

static int
get_most_strip_iterations (const GpuKernel *kernel)
{
  int narrowest = get_strip_margin (kernel) + kernel->lanes;
  int rows = kernel->limits->local_bytes / narrowest / (int) sizeof (cl_float);

  return CLAMP ((rows - 1) / 2, 1, GPU_DIFFUSION_STRIP_HALO);
}

int
gpu_diffusion_count_launches (const GpuKernel *kernel, int iterations)
{
  int most = kernel->limits->tiled
      ? get_most_tile_iterations (kernel, iterations)
      : get_most_strip_iterations (kernel);

  return MAX (gpu_divide_up (iterations, most), 1);
}

GpuGrid
gpu_diffusion_cover (const GpuKernel *kernel, const GpuView *view,
    GpuDiffusion *diffusion, gsize *local_size)
{
  return kernel->limits->tiled
      ? get_tiles (kernel, view, diffusion, local_size)
      : get_strips (kernel, view, diffusion, local_size);
}

gboolean
gpu_diffusion_takes_teams (const GpuKernel *kernel, int iterations)
{
  /* The floats between launches hold one component. So does a strip, where a
   * work-item's steps are limited. */
  return gpu_diffusion_count_launches (kernel, iterations) == 1 &&
      (kernel->limits->tiled || kernel->limits->max_steps == G_MAXINT);
}
