/* The float gradient or corners of luma on a GPU, in one launch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpufloattiles.h"
#include "gpugaussian.h"
#include "gpusources.h"

/* With less, the margins are most of a tile. With more, few work-groups run at
 * once. */
#define MIN_TILE_BYTES (24 * 1024)
#define MAX_TILE_BYTES (32 * 1024)

gboolean
gpu_float_tiles_suit (const GpuLimits *limits)
{
  return limits->tiled && limits->local_bytes >= MIN_TILE_BYTES;
}

/* Luma, and then the blur's first pass, or gx and gy. */
static int
count_layers (const GpuGradientKind *kind)
{
  return kind->corner_radius > 0 ? 3 : 2;
}

/* An even number, which leaves a row's room for the guards. */
static int
count_rows (const GpuLimits *limits, const GpuGradientKind *kind)
{
  int rows = MIN (limits->local_bytes, MAX_TILE_BYTES) /
      (GPU_FLOAT_TILE_COLUMNS * (int) sizeof (cl_float));

  return (rows - 1) / count_layers (kind) & ~1;
}

static int
get_unblurred_reach (const GpuGradientKind *kind)
{
  return kind->mask_size / 2 + kind->corner_radius;
}

GpuKernel *
gpu_float_tiles_add_kernel (GpuOperation *operation,
    const GpuGradientKind *kind, gboolean to_map, const char *name)
{
  /* Every map of gradients is Canny's. */
  GpuOutput output = to_map && kind->output != GPU_OUTPUT_CORNERS
      ? GPU_OUTPUT_CANNY
      : kind->output;
  g_autofree char *common = gpu_gradient_get_defines (kind, output);
  g_autofree char *defines = g_strdup_printf (
      "%s -DCOMPONENTS=1 -DLAYERS=%d -DROWS=%d -DMOST_BLUR=%d -DCORNER_RADIUS=%d -DTO_MAP=%d",
      common, count_layers (kind), count_rows (&operation->limits, kind),
      kind->may_blur ? GPU_FLOAT_TILE_REACH - get_unblurred_reach (kind) : 0,
      kind->corner_radius, to_map);
  const GpuRecipe recipe = { .source = gpu_source_float_tile,
    .defines = defines,
    .in = gpu_format_get_luma_packing (&operation->in_format),
    .out = gpu_gradient_get_target (kind, output) };

  return gpu_operation_add_kernel (operation, &recipe, name);
}

void
gpu_float_tiles_launch (GpuQueue *queue, const GpuKernel *kernel,
    const GpuGradientKind *kind, double sigma, const GpuGradientJob *job)
{
  int blur_radius = gpu_gaussian_get_radius (sigma);
  int reach = blur_radius + get_unblurred_reach (kind);
  const GpuFloatTile shape = { blur_radius,
    gpu_divide_up (reach, kernel->lanes) * kernel->lanes, reach, job->border };
  const GpuGrid grid = {
    { gpu_divide_up (job->from.view.width,
          GPU_FLOAT_TILE_COLUMNS - 2 * shape.margin_columns),
        gpu_divide_up (job->from.view.height,
            count_rows (kernel->limits, kind) - 2 * shape.margin_rows) },
    { kernel->group_size, 1 }
  };
  GpuBlurWeights weights = gpu_gaussian_get_weights (sigma);

  GPU_LAUNCH (queue, kernel, grid, GPU_SURFACE_ARGS (&job->from),
      GPU_SURFACE_ARGS (&job->to), GPU_ARG (job->shading),
      GPU_ARG (job->findings), GPU_ARG (shape), GPU_ARG (weights),
      GPU_ARG (job->tolerance));
}
