/* The gradient of luma in whole numbers, straight from the samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuexactgradient.h"
#include "gpusources.h"

static GpuExactPass
add_pass (GpuExactGradient *self, const GpuGradientKind *kind, GpuOutput output)
{
  GpuOperation *operation = self->operation;
  gboolean image = operation->limits.variant == GPU_VARIANT_IMAGE;
  g_autofree char *common = gpu_gradient_get_defines (kind, output);
  g_autofree char *defines = g_strdup_printf ("%s -DIMAGE=%d", common, image);
  int map_cell = output == GPU_OUTPUT_CANNY ? (int) kind->strength.size : 0;
  const GpuRecipe recipe = { .source = gpu_source_sobel,
    .defines = defines,
    .in = gpu_format_get_luma_packing (&operation->in_format),
    .out = gpu_gradient_get_target (kind, output),
    .lanes = gpu_limits_get_stencil_lanes (&operation->limits,
        MAX (operation->in_format.components[0].pitch, map_cell),
        self->radius) };

  if (output == GPU_OUTPUT_TALLY)
    self->merge_tallies =
        gpu_operation_add_kernel (operation, &recipe, "merge_tallies");
  return (GpuExactPass){
    image ? gpu_operation_add_kernel (operation, &recipe, "store_luma") : NULL,
    gpu_operation_add_kernel (operation, &recipe, "sobel"),
  };
}

void
gpu_exact_gradient_configure (GpuExactGradient *self, GpuOperation *operation,
    const GpuGradientKind *kind, gboolean with_tally)
{
  self->operation = operation;
  self->radius = kind->mask_size / 2;
  self->for_picture = add_pass (self, kind, kind->output);
  if (with_tally)
    self->for_tally = add_pass (self, kind, GPU_OUTPUT_TALLY);
}

static int
count_texels (int width)
{
  return gpu_divide_up (width, 4);
}

void
gpu_exact_gradient_begin (
    GpuExactGradient *self, GpuQueue *queue, const GpuFrame *frame)
{
  if (self->operation->limits.variant == GPU_VARIANT_IMAGE)
    gpu_operation_reserve_image (self->operation, queue, &self->image,
        count_texels (frame->width), frame->height);
}

static void
launch_pass (GpuExactGradient *self, GpuQueue *queue, const GpuExactPass *pass,
    const GpuGradientJob *job, GpuArea area)
{
  const GpuSurface *from = &job->from;
  cl_int border = job->border;
  const GpuArg args[] = { GPU_SURFACE_ARGS (from), GPU_SURFACE_ARGS (&job->to),
    GPU_ARG (job->shading), GPU_ARG (job->findings), GPU_ARG (border),
    GPU_ARG (area), GPU_ARG (job->chroma), GPU_ARG (self->image.mem) };

  if (pass->store_luma)
    GPU_LAUNCH (queue, pass->store_luma,
        gpu_kernel_cover (pass->store_luma, count_texels (from->view.width),
            from->view.height),
        GPU_SURFACE_ARGS (from), GPU_ARG (self->image.mem));
  gpu_queue_launch (queue, pass->sobel,
      gpu_kernel_cover_stencil (pass->sobel, &from->view, self->radius), args,
      G_N_ELEMENTS (args) - (pass->store_luma ? 0 : 1));
}

static int
count_groups (const GpuExactGradient *self, const GpuSurface *from)
{
  GpuGrid grid = gpu_kernel_cover_stencil (
      self->for_tally.sobel, &from->view, self->radius);

  return grid.groups[0] * grid.groups[1];
}

void
gpu_exact_gradient_tally (GpuExactGradient *self, GpuQueue *queue,
    const GpuFrame *frame, const GpuRect *region, GpuBorder border,
    cl_mem findings)
{
  GpuGradientJob job = { .border = border,
    .findings = findings,
    .from = gpu_gradient_get_luma (frame, 0) };
  cl_int count = 0;

  job.to.mem = gpu_operation_reserve (self->operation, queue, &self->parts,
      2 * sizeof (GpuTally) * count_groups (self, &job.from));
  for (int field = 0; field < gpu_frame_get_n_fields (frame); field++) {
    job.from = gpu_gradient_get_luma (frame, field);
    job.to.view.offset = (cl_long) sizeof (GpuTally) * count;
    launch_pass (self, queue, &self->for_tally, &job,
        gpu_gradient_get_area (frame, region, field));
    count += count_groups (self, &job.from);
  }
  GPU_LAUNCH (queue, self->merge_tallies,
      gpu_kernel_one_group (self->merge_tallies), GPU_ARG (job.to.mem),
      GPU_ARG (count), GPU_ARG (findings));
}

void
gpu_exact_gradient_draw (
    GpuExactGradient *self, GpuQueue *queue, const GpuGradientJob *job)
{
  launch_pass (self, queue, &self->for_picture, job, (GpuArea){ 0 });
}
