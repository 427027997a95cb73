/* Copies and fills whole planes, as a part of other operations.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuplane.h"
#include "gpusources.h"

#define BYTES_PER_STEP 16

static const GpuRecipe recipe = { .source = gpu_source_plane };

static GpuGrid
cover_bytes (const GpuKernel *kernel, const GpuView *bytes)
{
  return gpu_kernel_cover (
      kernel, gpu_divide_up (bytes->width, BYTES_PER_STEP), bytes->height);
}

GpuKernel *
gpu_plane_add_copy (GpuOperation *operation)
{
  return gpu_operation_add_kernel (operation, &recipe, "copy_plane");
}

void
gpu_copy_bytes (
    const GpuKernel *copy, GpuQueue *queue, GpuSurface from, GpuSurface to)
{
  GPU_LAUNCH (queue, copy, cover_bytes (copy, &to.view),
      GPU_SURFACE_ARGS (&from), GPU_SURFACE_ARGS (&to));
}

void
gpu_copy_plane (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out, int plane)
{
  gpu_copy_bytes (copy, queue, gpu_frame_get_plane (in, plane),
      gpu_frame_get_plane (out, plane));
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
      ? gpu_operation_add_kernel (operation, &recipe, "fill_planes")
      : NULL;
}

GpuFill
gpu_plan_neutral_chroma (const GpuFrame *frame)
{
  const GpuFormat *format = frame->format;
  const GpuComponent *chroma = &format->components[1];
  GpuFill fill = { .pattern = 0x80808080 };

  if (format->model != GPU_MODEL_YUV || frame->lacks_chroma)
    return fill;
  if (format->depth > 8)
    fill.pattern = 0x00010001U * gpu_format_get_neutral_chroma (format)
        << chroma->shift % 16;
  if (format->big_endian)
    fill.pattern = GUINT32_SWAP_LE_BE (fill.pattern);

  fill.planes[0] = gpu_frame_get_plane (frame, chroma[0].plane).view;
  if (chroma[1].plane != chroma[0].plane)
    fill.planes[1] = gpu_frame_get_plane (frame, chroma[1].plane).view;

  /* Packed chroma is written with its luma, but for an odd width's last. */
  if (chroma->plane == 0) {
    int written = frame->width * format->components[0].pitch;

    fill.planes[0].offset += written;
    fill.planes[0].width -= written;
    if (fill.planes[0].width == 0)
      fill.planes[0].height = 0;
  }
  return fill;
}

void
gpu_fill_planes (const GpuKernel *kernel, GpuQueue *queue,
    const GpuFrame *frame, const GpuFill *fill)
{
  GPU_LAUNCH (queue, kernel, cover_bytes (kernel, &fill->planes[0]),
      GPU_ARG (frame->planes[0].mem), GPU_ARG (*fill));
}
