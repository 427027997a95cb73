/* The gradient or the corner measure in floats, from blurred planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpufloatgradient.h"
#include "gpusources.h"
#include "gpustreams.h"

static GpuKernel *
add_kernel (const GpuFloatGradient *self, GpuOutput output, const char *name)
{
  g_autofree char *common = gpu_gradient_get_defines (&self->kind, output);
  g_autofree char *defines = g_strdup_printf ("%s -DCOMPONENTS=%d -DSTREAMS=%d",
      common, self->blur.n_planes,
      gpu_streams_are_allowed (&self->operation->limits));
  const GpuRecipe recipe = {
    .source =
        output == GPU_OUTPUT_CORNERS ? gpu_source_corners : gpu_source_gradient,
    .defines = defines,
    .out = gpu_gradient_get_target (&self->kind, output),
  };

  return gpu_operation_add_kernel (self->operation, &recipe, name);
}

void
gpu_float_gradient_configure (GpuFloatGradient *self, GpuOperation *operation,
    const GpuGradientKind *kind, int n_planes, gboolean with_map)
{
  self->operation = operation;
  self->kind = *kind;
  gpu_gaussian_configure (&self->blur, operation, n_planes);

  if (kind->output == GPU_OUTPUT_CORNERS) {
    self->map = add_kernel (self, kind->output, "map_corners");
    self->shade = add_kernel (self, kind->output, "shade_corners");
    return;
  }
  if (with_map)
    self->map = add_kernel (self, GPU_OUTPUT_CANNY, "shade_gradient");
  if (kind->output != GPU_OUTPUT_CANNY)
    self->shade = add_kernel (self, kind->output, "shade_gradient");
}

static void
launch_gradient (const GpuKernel *kernel, GpuQueue *queue,
    const GpuBlurredField *field, const GpuGradientJob *job)
{
  cl_int border = job->border;

  GPU_LAUNCH (queue, kernel, gpu_kernel_cover_view (kernel, &job->from.view),
      GPU_SURFACE_ARGS (&job->from), GPU_SURFACE_ARGS (&job->to),
      GPU_ARG (job->shading), GPU_ARG (job->findings), GPU_ARG (border),
      GPU_ARG (field->memory.mem), GPU_ARG (field->planes));
}

void
gpu_float_gradient_map (GpuFloatGradient *self, GpuQueue *queue, int field,
    const GpuGradientJob *job)
{
  launch_gradient (self->map, queue, &self->blur.fields[field], job);
}

void
gpu_float_gradient_map_corners (GpuFloatGradient *self, GpuQueue *queue,
    int field, const GpuGradientJob *job, int radius, cl_float tolerance)
{
  const GpuBlurredField *blurred = &self->blur.fields[field];
  const GpuWindowFilter filter = { self->map, GPU_CORNER_LAYERS,
    job->from.view.width, job->from.view.height, radius, job->border };
  const GpuArg args[] = { GPU_ARG (blurred->memory.mem),
    GPU_ARG (blurred->planes), GPU_ARG (job->to.mem), GPU_ARG (tolerance) };

  gpu_streams_launch_window (
      self->operation, queue, &self->work, &filter, args, G_N_ELEMENTS (args));
}

void
gpu_float_gradient_draw (GpuFloatGradient *self, GpuQueue *queue, int field,
    const GpuGradientJob *job)
{
  launch_gradient (self->shade, queue, &self->blur.fields[field], job);
}

void
gpu_float_gradient_draw_corners (GpuFloatGradient *self, GpuQueue *queue,
    cl_mem map, const GpuGradientJob *job)
{
  GPU_LAUNCH (queue, self->shade,
      gpu_kernel_cover_view (self->shade, &job->to.view),
      GPU_SURFACE_ARGS (&job->from), GPU_SURFACE_ARGS (&job->to),
      GPU_ARG (job->shading), GPU_ARG (job->findings), GPU_ARG (map));
}
