/* Copies and fills whole planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuplane.h"
#include "gpusources.h"

static const GpuProgram program = { .source = gpu_source_plane };

static GpuGrid
cover_bytes (const GpuQueue *queue, const GpuSurface *bytes)
{
  return gpu_queue_cover (
      queue, gpu_divide_up (bytes->view.width, 16), bytes->view.height);
}

static void
copy (GpuQueue *queue, GpuSurface from, GpuSurface to)
{
  GPU_LAUNCH (queue, &program, "copy_plane", cover_bytes (queue, &to),
      GPU_SURFACE_ARGS (&from), GPU_SURFACE_ARGS (&to));
}

void
gpu_copy_plane (
    GpuQueue *queue, const GpuFrame *in, const GpuFrame *out, int plane)
{
  copy (
      queue, gpu_frame_get_plane (in, plane), gpu_frame_get_plane (out, plane));
}

void
gpu_copy_frame (GpuQueue *queue, const GpuFrame *in, const GpuFrame *out)
{
  for (int plane = 0; plane < in->format->n_planes; plane++)
    gpu_copy_plane (queue, in, out, plane);
}

void
gpu_repeat_last_chroma_row (GpuQueue *queue, const GpuFrame *frame)
{
  for (int plane = 1; plane < frame->format->n_planes; plane++) {
    GpuSurface from = gpu_frame_get_plane (frame, plane), to = from;
    gint64 last = to.view.height - 1;

    from.view.offset += MAX (last - 2, 0) * from.view.stride;
    to.view.offset += last * to.view.stride;
    to.view.height = 1;
    copy (queue, from, to);
  }
}

static void
fill (GpuQueue *queue, GpuSurface to, cl_uint pattern)
{
  if (to.view.width > 0)
    GPU_LAUNCH (queue, &program, "fill_plane", cover_bytes (queue, &to),
        GPU_SURFACE_ARGS (&to), GPU_ARG (pattern));
}

void
gpu_clear_frame (GpuQueue *queue, const GpuFrame *frame)
{
  for (int plane = 0; plane < frame->format->n_planes; plane++)
    fill (queue, gpu_frame_get_plane (frame, plane), 0);
}

void
gpu_fill_neutral_chroma (GpuQueue *queue, const GpuFrame *frame)
{
  const GpuFormat *format = frame->format;
  cl_uint pattern = 0x80808080;

  if (format->model != GPU_MODEL_YUV)
    return;
  if (format->depth > 8)
    pattern = 0x00010001U * gpu_format_get_neutral_chroma (format)
        << format->components[1].shift % 16;

  for (int plane = format->components[1].plane ? 1 : 0;
       plane < format->n_planes; plane++) {
    GpuSurface to = gpu_frame_get_plane (frame, plane);

    /* Packed chroma is written with its luma, but for an odd width's last. */
    if (plane == 0) {
      int written = frame->width * format->components[0].pitch;

      to.view.offset += written;
      to.view.width -= written;
    }
    fill (queue, to, pattern);
  }
}
