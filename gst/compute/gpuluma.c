/* Makes the luma of formats that kernels cannot read it from in passing.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuluma.h"
#include "gpusources.h"

GpuKernel *
gpu_luma_add_kernel (
    GpuOperation *operation, const GpuFormat *stored, const GpuFormat *seen)
{
  GpuPacking luma = gpu_format_get_luma_packing (seen);

  if (seen->model == GPU_MODEL_BAYER)
    return gpu_operation_add_kernel (operation,
        &(GpuRecipe){ .source = gpu_source_mosaic,
            .in = gpu_format_get_packing (seen, 0),
            .out = luma,
            .lanes = gpu_limits_get_stencil_lanes (
                &operation->limits, luma.pitch, 1) },
        "luma_of_mosaic");
  if (seen->model != GPU_MODEL_RGB || seen->n_planes == 1)
    return NULL;
  return gpu_operation_add_kernel (operation,
      &(GpuRecipe){ .source = gpu_source_luma,
          .in = gpu_format_get_packing (stored, 0),
          .out = luma },
      "luma_of_rgb");
}

void
gpu_luma_enqueue (const GpuKernel *kernel, GpuQueue *queue,
    const GpuFrame *frame, GpuSurface to)
{
  GpuSurface first = gpu_frame_get_in_words (frame, 0);

  if (frame->format->model == GPU_MODEL_BAYER) {
    GPU_LAUNCH (queue, kernel, gpu_kernel_cover_stencil (kernel, &to.view, 1),
        GPU_SURFACE_ARGS (&first), GPU_SURFACE_ARGS (&to));
  } else {
    GpuSurface green = gpu_frame_get_in_words (frame, 1),
               blue = gpu_frame_get_in_words (frame, 2);

    GPU_LAUNCH (queue, kernel, gpu_kernel_cover_view (kernel, &to.view),
        GPU_SURFACE_ARGS (&first), GPU_SURFACE_ARGS (&green),
        GPU_SURFACE_ARGS (&blue), GPU_SURFACE_ARGS (&to));
  }
}
