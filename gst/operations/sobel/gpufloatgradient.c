/* The gradient or the corner measure in floats, under a blur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpufloatgradient.h"
#include "gpufloattiles.h"
#include "gpusources.h"
#include "gpustreams.h"

static GpuKernel *
add_kernel (const GpuFloatGradient *self, GpuOutput output, const char *name)
{
  gboolean in_rings = self->method == GPU_FLOATS_IN_RINGS;
  g_autofree char *common = gpu_gradient_get_defines (&self->kind, output);
  g_autofree char *defines = g_strdup_printf ("%s -DCOMPONENTS=%d -DSTREAMS=%d",
      common, in_rings ? 1 : self->blur.n_planes,
      gpu_streams_are_allowed (&self->operation->limits));
  GpuRecipe recipe = {
    .source =
        output == GPU_OUTPUT_CORNERS ? gpu_source_corners : gpu_source_gradient,
    .defines = defines,
    .out = gpu_gradient_get_target (&self->kind, output),
  };

  if (in_rings) {
    recipe.source = gpu_source_blurred_map;
    recipe.in = gpu_format_get_luma_packing (&self->operation->in_format);
  }
  return gpu_operation_add_kernel (self->operation, &recipe, name);
}

static GpuFloatMethod
choose_method (
    const GpuLimits *limits, const GpuGradientKind *kind, int n_planes)
{
  if (n_planes > 1)
    return GPU_FLOATS_IN_PLANES;
  if (kind->has_short_reach && gpu_float_tiles_suit (limits))
    return GPU_FLOATS_IN_TILES;
  if (kind->output == GPU_OUTPUT_CANNY && gpu_streams_are_allowed (limits))
    return GPU_FLOATS_IN_RINGS;
  return GPU_FLOATS_IN_PLANES;
}

static void
configure_tiles (GpuFloatGradient *self, gboolean with_map)
{
  const GpuGradientKind *kind = &self->kind;

  if (with_map)
    self->map =
        gpu_float_tiles_add_kernel (self->operation, kind, TRUE, "filter_tile");
  if (with_map && kind->output == GPU_OUTPUT_CORNERS)
    self->shade = gpu_float_tiles_add_kernel (
        self->operation, kind, TRUE, "shade_corners");
  else if (kind->output != GPU_OUTPUT_CANNY)
    self->shade = gpu_float_tiles_add_kernel (
        self->operation, kind, FALSE, "filter_tile");
}

static void
configure_planes (GpuFloatGradient *self, int n_planes, gboolean with_map)
{
  GpuOutput output = self->kind.output;

  gpu_gaussian_configure (&self->blur, self->operation, n_planes);
  if (output == GPU_OUTPUT_CORNERS) {
    self->map = add_kernel (self, output, "map_corners");
    self->shade = add_kernel (self, output, "shade_corners");
    return;
  }
  if (with_map)
    self->map = add_kernel (self, GPU_OUTPUT_CANNY, "shade_gradient");
  if (output != GPU_OUTPUT_CANNY)
    self->shade = add_kernel (self, output, "shade_gradient");
}

void
gpu_float_gradient_configure (GpuFloatGradient *self, GpuOperation *operation,
    const GpuGradientKind *kind, int n_planes, gboolean is_measured)
{
  gboolean with_map = is_measured || kind->output == GPU_OUTPUT_CANNY;

  self->operation = operation;
  self->kind = *kind;
  self->method = choose_method (&operation->limits, kind, n_planes);
  self->map = self->shade = NULL;
  if (self->method == GPU_FLOATS_IN_TILES)
    configure_tiles (self, with_map);
  else if (self->method == GPU_FLOATS_IN_RINGS)
    self->map = add_kernel (self, kind->output, "map_blurred");
  else
    configure_planes (self, n_planes, with_map);
}

void
gpu_float_gradient_begin (GpuFloatGradient *self, GpuQueue *queue,
    const GpuFrame *frame, double sigma, GpuBorder border)
{
  self->sigma = sigma;
  if (self->method == GPU_FLOATS_IN_PLANES)
    gpu_gaussian_enqueue (&self->blur, queue, frame, sigma, border);
}

static void
launch_in_rings (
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

static void
launch_corners (GpuFloatGradient *self, GpuQueue *queue,
    const GpuBlurredField *field, const GpuGradientJob *job)
{
  const GpuWindowFilter filter = { self->map, GPU_CORNER_LAYERS,
    job->from.view.width, job->from.view.height, self->kind.corner_radius,
    job->border };
  const GpuArg args[] = { GPU_ARG (field->memory.mem), GPU_ARG (field->planes),
    GPU_ARG (job->to.mem), GPU_ARG (job->tolerance) };

  gpu_streams_launch_window (
      self->operation, queue, &self->work, &filter, args, G_N_ELEMENTS (args));
}

void
gpu_float_gradient_map (GpuFloatGradient *self, GpuQueue *queue, int field,
    const GpuGradientJob *job)
{
  if (self->method == GPU_FLOATS_IN_TILES)
    gpu_float_tiles_launch (queue, self->map, &self->kind, self->sigma, job);
  else if (self->method == GPU_FLOATS_IN_RINGS)
    launch_in_rings (self, queue, job);
  else if (self->kind.output == GPU_OUTPUT_CORNERS)
    launch_corners (self, queue, &self->blur.fields[field], job);
  else
    launch_gradient (self->map, queue, &self->blur.fields[field], job);
}

void
gpu_float_gradient_draw (GpuFloatGradient *self, GpuQueue *queue, int field,
    cl_mem map, const GpuGradientJob *job)
{
  if (self->map && self->kind.output == GPU_OUTPUT_CORNERS)
    GPU_LAUNCH (queue, self->shade,
        gpu_kernel_cover_view (self->shade, &job->to.view),
        GPU_SURFACE_ARGS (&job->from), GPU_SURFACE_ARGS (&job->to),
        GPU_ARG (job->shading), GPU_ARG (job->findings), GPU_ARG (map));
  else if (self->method == GPU_FLOATS_IN_TILES)
    gpu_float_tiles_launch (queue, self->shade, &self->kind, self->sigma, job);
  else
    launch_gradient (self->shade, queue, &self->blur.fields[field], job);
}
