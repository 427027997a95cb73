/* Gives kernels the frame in a GstBuffer, with as few copies as can be.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuframe.h"
#include "gstgpumemory.h"

/* The memories that a plane lies in, and how far into the first it begins. */
typedef struct {
  guint index;
  guint count;
  gsize skip;
} Location;

static Location
locate (GstBuffer *buffer, GstGpuSpan span)
{
  Location at = { 0 };

  gst_buffer_find_memory (
      buffer, span.start, span.size, &at.index, &at.count, &at.skip);
  return at;
}

static void
set_plane (GstGpuFrame *frame, int plane, cl_mem mem, gsize start)
{
  frame->frame.planes[plane].mem = mem;
  frame->frame.planes[plane].offset += (gint64) start;
}

static gboolean
is_on_device (GstBuffer *buffer, const GstGpuLayout *layout, GpuDevice *device)
{
  for (int i = 0; i < layout->frame.format->n_planes; i++) {
    Location at = locate (buffer, layout->spans[i]);
    GpuBuffer *resident = gst_gpu_memory_get_buffer (
        gst_buffer_peek_memory (buffer, at.index), device);

    if (at.count > 1 || !resident ||
        gpu_buffer_is_mapped_for_writing (resident))
      return FALSE;
  }
  return TRUE;
}

static gboolean
open_on_device (GstGpuFrame *frame, GstBuffer *buffer,
    const GstGpuLayout *layout, GError **error)
{
  for (int i = 0; i < frame->frame.format->n_planes; i++) {
    Location at = locate (buffer, layout->spans[i]);
    GstMemory *memory = gst_buffer_peek_memory (buffer, at.index);
    cl_mem mem = gpu_buffer_use (
        gst_gpu_memory_get_buffer (memory, frame->device), error);

    if (!mem)
      return FALSE;
    set_plane (frame, i, mem, memory->offset + at.skip);
  }
  return TRUE;
}

static gboolean
open_in_place (
    GstGpuFrame *frame, GstBuffer *buffer, const GstGpuLayout *layout)
{
  for (int i = 0; i < frame->frame.format->n_planes; i++) {
    Location at = locate (buffer, layout->spans[i]);
    /* Not gst_buffer_map_range (), which would replace merged memories. */
    GstMemory *memory =
        gst_buffer_get_memory_range (buffer, at.index, (gint) at.count);
    GstMapInfo *map = &frame->maps[i];
    cl_mem mem;

    if (!memory || !gst_memory_map (memory, map, GST_MAP_READ)) {
      g_clear_pointer (&memory, gst_memory_unref);
      return FALSE;
    }
    mem = gpu_device_wrap (frame->device, map->data, map->size);
    if (!mem)
      return FALSE;
    set_plane (frame, i, mem, at.skip);
  }
  return TRUE;
}

static gboolean
open_staged (GstGpuFrame *frame, GstBuffer *buffer, const GstGpuLayout *layout,
    GpuBuffer **staging, GError **error)
{
  int n_planes = frame->frame.format->n_planes;
  gsize starts[GPU_MAX_PLANES + 1] = { 0 };
  gboolean copied = TRUE;
  guint8 *pinned;
  cl_mem mem;

  /* Aligned planes get the widest loads. */
  for (int i = 0; i < n_planes; i++)
    starts[i + 1] = GST_ROUND_UP_128 (starts[i] + layout->spans[i].size);
  if (*staging && gpu_buffer_get_size (*staging) != starts[n_planes])
    g_clear_pointer (staging, gpu_buffer_free);
  if (!*staging)
    *staging = gpu_buffer_new (frame->device, starts[n_planes], error);

  pinned = *staging ? gpu_buffer_map (*staging, TRUE, error) : NULL;
  if (!pinned)
    return FALSE;
  for (int i = 0; i < n_planes && copied; i++)
    copied =
        gst_buffer_extract (buffer, layout->spans[i].start, pinned + starts[i],
            layout->spans[i].size) == layout->spans[i].size;
  gpu_buffer_unmap (*staging);
  if (!copied) {
    g_set_error_literal (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "Could not map the input buffer's memory for reading.");
    return FALSE;
  }

  mem = gpu_buffer_use (*staging, error);
  for (int i = 0; i < n_planes; i++)
    set_plane (frame, i, mem, starts[i]);
  return mem != NULL;
}

gboolean
gst_gpu_frame_open_input (GstGpuFrame *frame, GstBuffer *buffer,
    const GstGpuLayout *layout, GpuDevice *device, GpuBuffer **staging,
    GError **error)
{
  *frame = (GstGpuFrame){ .frame = layout->frame, .device = device };
  if (is_on_device (buffer, layout, device))
    return open_on_device (frame, buffer, layout, error);
  if (device->info.shares_memory) {
    if (open_in_place (frame, buffer, layout))
      return TRUE;
    /* An integrated GPU cannot pin all memory: a camera's, for one. */
    gst_gpu_frame_close (frame);
    *frame = (GstGpuFrame){ .frame = layout->frame, .device = device };
  }
  return open_staged (frame, buffer, layout, staging, error);
}

gboolean
gst_gpu_frame_open_output (GstGpuFrame *frame, GstBuffer *buffer,
    const GstGpuLayout *layout, GpuQueue *queue, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  cl_mem mem;

  *frame = (GstGpuFrame){ .frame = layout->frame,
    .output = gst_gpu_memory_get_buffer (memory, queue->device) };
  mem = gpu_buffer_begin_overwrite (frame->output, queue, error);
  for (int i = 0; i < frame->frame.format->n_planes; i++)
    set_plane (frame, i, mem, memory->offset + layout->spans[i].start);
  return mem != NULL;
}

void
gst_gpu_frame_close (GstGpuFrame *frame)
{
  for (int i = 0; i < GPU_MAX_PLANES && frame->maps[i].memory; i++) {
    GstMemory *memory = frame->maps[i].memory;

    if (frame->frame.planes[i].mem)
      gpu_device_unwrap (frame->device, frame->frame.planes[i].mem);
    gst_memory_unmap (memory, &frame->maps[i]);
    gst_memory_unref (memory);
  }
}
