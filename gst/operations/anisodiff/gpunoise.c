/* Measures the noise of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpunoise.h"
#include "gpusources.h"

#include <math.h>

/* Enough for a kappa that moves by one percent between frames. */
#define NOISE_SAMPLES 500e3
#define PAIR_WIDTH (2 * GPU_NOISE_BLOCK)
/* Fewer would not repay a work-group's own histograms. */
#define MIN_PAIRS_PER_GROUP 64
#define STEPS_PER_PAIR 128

void
gpu_noise_meter_configure (GpuNoiseMeter *meter, GpuOperation *operation,
    int n_components, gboolean holes)
{
  for (int i = 0; i < n_components; i++) {
    const GpuRecipe recipe = {
      .source = gpu_source_noise,
      .defines = holes ? "-DHOLES=1" : "-DHOLES=0",
      .in = gpu_format_get_packing (&operation->in_format, i),
      .lanes = operation->limits.tiled ? GPU_NOISE_BLOCK : PAIR_WIDTH,
    };

    meter->kernels[i].begin =
        gpu_operation_add_kernel (operation, &recipe, "begin_survey");
    meter->kernels[i].survey =
        gpu_operation_add_kernel (operation, &recipe, "survey_blocks");
    meter->kernels[i].waves =
        gpu_operation_add_kernel (operation, &recipe, "survey_waves");
    meter->kernels[i].finish =
        gpu_operation_add_kernel (operation, &recipe, "finish_survey");
  }
}

/* A block needs a pixel on each side. Where there is room, blocks straddle
 * JPEG's, so that each holds some of four of those. */
static GpuBlockGrid
lay_out_blocks (const GpuView *view)
{
  int width = MAX (view->width - 2, 0), height = MAX (view->height - 2, 0);
  GpuBlockGrid grid = {
    .left = width % PAIR_WIDTH < GPU_NOISE_OFFSET ? 0 : GPU_NOISE_OFFSET,
    .top = MIN (height % GPU_NOISE_BLOCK, GPU_NOISE_OFFSET),
    .step =
        (int) ceil (sqrt (MAX ((double) width * height, 1) / NOISE_SAMPLES)),
  };

  grid.columns = gpu_divide_up (width / PAIR_WIDTH, grid.step);
  grid.rows = gpu_divide_up (height / GPU_NOISE_BLOCK, grid.step);
  return grid;
}

static int
count_pairs_per_group (const GpuKernel *kernel, int pairs)
{
  const GpuLimits *limits = kernel->limits;
  int share = gpu_divide_up (pairs, 2 * limits->compute_units);

  if (limits->tiled)
    return MIN_PAIRS_PER_GROUP;
  return MAX (
      MIN (share, limits->max_steps / STEPS_PER_PAIR), MIN_PAIRS_PER_GROUP);
}

void
gpu_noise_meter_enqueue (GpuNoiseMeter *meter, GpuOperation *operation,
    GpuQueue *queue, const GpuSurface *from, cl_int component, GpuRange valid,
    cl_mem noises)
{
  const GpuKernel *begin = meter->kernels[component].begin;
  const GpuKernel *survey = meter->kernels[component].survey;
  const GpuKernel *waves = meter->kernels[component].waves;
  const GpuKernel *finish = meter->kernels[component].finish;
  cl_mem results = gpu_operation_reserve (
      operation, queue, &meter->survey, sizeof (GpuSurvey));
  GpuBlockGrid blocks = lay_out_blocks (&from->view);
  GpuGrid groups = gpu_kernel_one_group (survey);
  int pairs = MAX (blocks.columns * blocks.rows, 1);

  blocks.pairs_per_group = count_pairs_per_group (survey, pairs);
  groups.groups[0] = gpu_divide_up (pairs, blocks.pairs_per_group);
  if (operation->limits.tiled)
    groups.items[0] -= groups.items[0] % GPU_NOISE_TILED_PARTS;

  GPU_LAUNCH (queue, begin, gpu_kernel_one_group (begin),
      GPU_SURFACE_ARGS (from), GPU_ARG (valid), GPU_ARG (results));
  GPU_LAUNCH (queue, survey, groups, GPU_SURFACE_ARGS (from), GPU_ARG (valid),
      GPU_ARG (blocks), GPU_ARG (results));
  groups.items[0] = MIN (waves->group_size, 2 * blocks.pairs_per_group);
  GPU_LAUNCH (queue, waves, groups, GPU_SURFACE_ARGS (from), GPU_ARG (valid),
      GPU_ARG (blocks), GPU_ARG (results));
  GPU_LAUNCH (queue, finish, gpu_kernel_one_group (finish), GPU_ARG (results),
      GPU_ARG (blocks), GPU_ARG (noises), GPU_ARG (component));
}
