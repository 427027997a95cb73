/* Copies and fills whole planes, as a part of other operations.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuplane.h"
#include "gpusources.h"

#define BYTES_PER_STEP 16

static const GpuRecipe recipe = { .source = gpu_source_plane };

static GpuGrid
cover_bytes (const GpuKernel *kernel, const GpuSurface *bytes)
{
  return gpu_kernel_cover (kernel,
      gpu_divide_up (bytes->view.width, BYTES_PER_STEP), bytes->view.height);
}

GpuKernel *
gpu_plane_add_copy (GpuOperation *operation)
{
  return gpu_operation_add_kernel (operation, &recipe, "copy_plane");
}

void
gpu_copy_plane (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out, int plane)
{
  GpuSurface from = gpu_frame_get_plane (in, plane);
  GpuSurface to = gpu_frame_get_plane (out, plane);

  GPU_LAUNCH (queue, copy, cover_bytes (copy, &to), GPU_SURFACE_ARGS (&from),
      GPU_SURFACE_ARGS (&to));
}

void
gpu_copy_frame (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out)
{
  for (int plane = 0; plane < in->format->n_planes; plane++)
    gpu_copy_plane (copy, queue, in, out, plane);
}

GpuKernel *
gpu_plane_add_fill (GpuOperation *operation, const GpuFormat *format)
{
  return format->model == GPU_MODEL_YUV
      ? gpu_operation_add_kernel (operation, &recipe, "fill_plane")
      : NULL;
}

void
gpu_fill_neutral_chroma (
    const GpuKernel *fill, GpuQueue *queue, const GpuFrame *frame)
{
  const GpuFormat *format = frame->format;
  cl_uint pattern = 0x80808080;

  if (!fill)
    return;
  if (format->depth > 8)
    pattern = 0x00010001U * gpu_format_get_neutral_chroma (format)
        << format->components[1].shift % 16;

  for (int i = format->components[1].plane == format->components[2].plane ? 2
                                                                          : 1;
       i < 3; i++) {
    int plane = format->components[i].plane;
    GpuSurface to = gpu_frame_get_plane (frame, plane);

    /* Packed chroma is written with its luma, but for an odd width's last. */
    if (plane == 0) {
      int written = frame->width * format->components[0].pitch;

      to.view.offset += written;
      to.view.width -= written;
    }
    if (to.view.width > 0)
      GPU_LAUNCH (queue, fill, cover_bytes (fill, &to), GPU_SURFACE_ARGS (&to),
          GPU_ARG (pattern));
  }
}
