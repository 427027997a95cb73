/* Turns a frame's components into planes of floats, under a Gaussian blur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpugaussian.h"
#include "gpusources.h"
#include "gpustreams.h"

#include <math.h>

void
gpu_gaussian_configure (
    GpuGaussian *blur, GpuOperation *operation, int n_planes)
{
  const GpuFormat *format = &operation->in_format;
  g_autofree char *defines = g_strdup_printf (
      "-DSTREAMS=%d", gpu_streams_are_allowed (&operation->limits));
  GpuRecipe recipe = { .source = gpu_source_gaussian, .defines = defines };

  blur->operation = operation;
  blur->n_planes = n_planes;
  for (int i = 0; i < n_planes; i++) {
    recipe.in = n_planes == 1 ? gpu_format_get_luma_packing (format)
                              : gpu_format_get_packing (format, i);
    blur->blur[i] = gpu_operation_add_kernel (operation, &recipe, "blur");
  }
  blur->store_weights =
      gpu_operation_add_kernel (operation, &recipe, "store_weights");
}

int
gpu_gaussian_get_radius (double sigma)
{
  return MIN ((int) ceil (3 * sigma), GPU_MAX_BLUR_RADIUS);
}

GpuBlurWeights
gpu_gaussian_get_weights (double sigma)
{
  int radius = gpu_gaussian_get_radius (sigma);
  double bell[GPU_MAX_BLUR_RADIUS + 1] = { 1 }, total = 1;
  GpuBlurWeights weights = { { 0 } };

  for (int i = 1; i <= radius; i++) {
    bell[i] = exp (-0.5 * (i / sigma) * (i / sigma));
    total += 2 * bell[i];
  }
  for (int i = 0; i <= radius; i++)
    weights.at[i] = (float) (bell[i] / total);
  return weights;
}

static GpuSurface
get_source (
    const GpuGaussian *blur, const GpuFrame *frame, int plane, int field)
{
  return gpu_frame_get_field (frame,
      blur->n_planes == 1 ? gpu_frame_get_luma (frame)
                          : gpu_frame_get_component (frame, plane),
      field);
}

/* Returns the bytes of all. Each plane has a row of zeros before its first. */
static gsize
lay_out_planes (const GpuGaussian *blur, const GpuFrame *frame, int field,
    GpuBlurred *planes)
{
  int floats = 0;

  for (int i = 0; i < blur->n_planes; i++) {
    GpuView view = get_source (blur, frame, i, field).view;
    const GpuComponent *component = &frame->format->components[i];
    int stride = gpu_streams_get_stride (view.width);

    planes->of[i] = (GpuBlurredPlane){
      .origin = floats + stride + GPU_FLOAT_MARGIN,
      .stride = stride,
      .height = view.height,
      .row_mask = -1,
      .x_subsampling = blur->n_planes > 1 ? component->x_subsampling : 0,
      .y_subsampling = blur->n_planes > 1 ? component->y_subsampling : 0,
    };
    floats += stride * (view.height + 1);
    /* The second field of a very low frame has no chroma. */
    if (view.height == 0)
      planes->of[i] = planes->of[0];
  }
  return sizeof (cl_float) * floats;
}

void
gpu_gaussian_enqueue (GpuGaussian *blur, GpuQueue *queue, const GpuFrame *frame,
    double sigma, GpuBorder border)
{
  int radius = gpu_gaussian_get_radius (sigma);
  GpuBlurWeights weights = gpu_gaussian_get_weights (sigma);

  gpu_operation_reserve (
      blur->operation, queue, &blur->weights, sizeof weights);
  GPU_LAUNCH (queue, blur->store_weights,
      gpu_kernel_one_group (blur->store_weights), GPU_ARG (weights),
      GPU_ARG (blur->weights.mem));

  for (int field = 0; field < gpu_frame_get_n_fields (frame); field++) {
    GpuBlurredField *out = &blur->fields[field];

    gpu_operation_reserve (blur->operation, queue, &out->memory,
        lay_out_planes (blur, frame, field, &out->planes));
    for (int i = 0; i < blur->n_planes; i++) {
      GpuSurface from = get_source (blur, frame, i, field);
      const GpuWindowFilter filter = { blur->blur[i], GPU_BLUR_LAYERS,
        from.view.width, from.view.height, radius, border };
      const GpuArg args[] = { GPU_SURFACE_ARGS (&from),
        GPU_ARG (blur->weights.mem), GPU_ARG (out->memory.mem),
        GPU_ARG (out->planes.of[i]) };

      if (from.view.height > 0)
        gpu_streams_launch_window (blur->operation, queue, &blur->work, &filter,
            args, G_N_ELEMENTS (args));
    }
  }
}
