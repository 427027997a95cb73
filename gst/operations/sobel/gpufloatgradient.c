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
      common, self->is_fused ? 1 : self->blur.n_planes,
      gpu_streams_are_allowed (&self->operation->limits));
  GpuRecipe recipe = {
    .source =
        output == GPU_OUTPUT_CORNERS ? gpu_source_corners : gpu_source_gradient,
    .defines = defines,
    .out = gpu_gradient_get_target (&self->kind, output),
  };

  if (self->is_fused) {
    recipe.source = gpu_source_blurred_map;
    recipe.in = gpu_format_get_luma_packing (&self->operation->in_format);
  }
  return gpu_operation_add_kernel (self->operation, &recipe, name);
}

void
gpu_float_gradient_configure (GpuFloatGradient *self, GpuOperation *operation,
    const GpuGradientKind *kind, int n_planes, gboolean with_map)
{
  self->operation = operation;
  self->kind = *kind;
  self->is_fused = kind->output == GPU_OUTPUT_CANNY && n_planes == 1 &&
      gpu_streams_are_allowed (&operation->limits);
  if (self->is_fused) {
    self->map = add_kernel (self, kind->output, "map_blurred");
    return;
  }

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

void
gpu_float_gradient_begin (GpuFloatGradient *self, GpuQueue *queue,
    const GpuFrame *frame, double sigma, GpuBorder border)
{
  self->sigma = sigma;
  if (!self->is_fused)
    gpu_gaussian_enqueue (&self->blur, queue, frame, sigma, border);
}

static void
launch_fused (
    GpuFloatGradient *self, GpuQueue *queue, const GpuGradientJob *job)
{
  const GpuWindowFilter filter = { self->map, GPU_BLUR_LAYERS,
    job->from.view.width, job->from.view.height,
    gpu_gaussian_get_radius (self->sigma), job->border };
  GpuBlurWeights weights = gpu_gaussian_get_weights (self->sigma);
  /* Beside its ring, a strip has a row for the weights and one of zeros. */
  cl_mem rings = gpu_operation_reserve (self->operation, queue, &self->rings,
      sizeof (cl_float) * gpu_streams_get_stride (filter.width) *
          (GPU_BLURRED_RING_ROWS + 2) * gpu_streams_count_strips (&filter));
  const GpuArg args[] = { GPU_SURFACE_ARGS (&job->from), GPU_ARG (weights),
    GPU_ARG (rings), GPU_ARG (job->to.mem) };

  gpu_streams_launch_window (
      self->operation, queue, &self->work, &filter, args, G_N_ELEMENTS (args));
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
  if (self->is_fused)
    launch_fused (self, queue, job);
  else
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
