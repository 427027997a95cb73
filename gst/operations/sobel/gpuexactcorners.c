/* The corner measure of 8-bit samples on a CPU, in integers and one pass.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuexactcorners.h"
#include "gpusources.h"

/* Of ints: the three sums, two of floats, and the mask's two halves in one. */
#define FIXED_LINES 6

gboolean
gpu_exact_corners_suit (
    const GpuOperation *operation, const GpuGradientKind *kind)
{
  /* A larger mask or sample would overflow the sums. A team of one means the
   * vector variant, on a device that lets a work-item run through a strip. */
  return kind->output == GPU_OUTPUT_CORNERS && !kind->may_blur &&
      kind->operator_ == GPU_OPERATOR_SOBEL && kind->mask_size == 3 &&
      operation->in_format.depth == 8 && operation->limits.team_size == 1;
}

void
gpu_exact_corners_configure (
    GpuExactCorners *self, GpuOperation *operation, const GpuGradientKind *kind)
{
  g_autofree char *defines = gpu_gradient_get_defines (kind, kind->output);
  const GpuRecipe recipe = { .source = gpu_source_exact_corners,
    .defines = defines,
    .in = gpu_format_get_luma_packing (&operation->in_format),
    .out = kind->picture };

  self->operation = operation;
  self->draw = gpu_operation_add_kernel (operation, &recipe, "draw_corners");
}

void
gpu_exact_corners_draw (GpuExactCorners *self, GpuQueue *queue,
    const GpuGradientJob *job, int radius)
{
  GpuGrid grid = gpu_kernel_cover_stencil (self->draw, &job->from.view, radius);
  int lanes = self->draw->lanes;
  cl_int stride = (gpu_divide_up (job->from.view.width, lanes) + 2) * lanes;
  cl_int lines = FIXED_LINES + 2 * radius + 1, border = job->border;
  cl_mem work = gpu_operation_reserve (self->operation, queue, &self->work,
      sizeof (cl_int) * stride * lines * grid.groups[1]);

  GPU_LAUNCH (queue, self->draw, grid, GPU_SURFACE_ARGS (&job->from),
      GPU_SURFACE_ARGS (&job->to), GPU_ARG (job->shading), GPU_ARG (border),
      GPU_ARG (radius), GPU_ARG (work), GPU_ARG (stride), GPU_ARG (lines));
}
