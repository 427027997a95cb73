/* Gives kernels the frame in a GstBuffer, with as few copies as can be.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuaccess.h"
#include "gstgpumemory.h"

struct _GstGpuInput {
  GpuFrame frame;
  GpuDevice *device;
  GstBuffer *buffer;
  /* Host memory that the kernels read in place. */
  GstMapInfo maps[GPU_MAX_PLANES];
};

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
set_plane (GpuFrame *frame, int plane, cl_mem mem, gsize start)
{
  frame->planes[plane].mem = mem;
  frame->planes[plane].offset += (gint64) start;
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

static void
open_on_device (GstGpuInput *input, const GstGpuLayout *layout, GpuQueue *queue)
{
  for (int i = 0; i < input->frame.format->n_planes; i++) {
    Location at = locate (input->buffer, layout->spans[i]);
    GstMemory *memory = gst_buffer_peek_memory (input->buffer, at.index);

    set_plane (&input->frame, i,
        gpu_buffer_use (
            gst_gpu_memory_get_buffer (memory, input->device), queue),
        memory->offset + at.skip);
  }
}

static gboolean
refuse_unmappable (GError **error)
{
  g_set_error_literal (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
      "Could not map the input buffer's memory for reading.");
  return FALSE;
}

/* GstBuffer's own map and extract replace its memories, even in a buffer that
 * others hold, and with NULL if they fail. */
static gboolean
map_memories (GstBuffer *buffer, Location at, GstMapInfo *map, GError **error)
{
  GstMemory *memory =
      gst_buffer_get_memory_range (buffer, at.index, (gint) at.count);

  if (memory && gst_memory_map (memory, map, GST_MAP_READ))
    return TRUE;
  g_clear_pointer (&memory, gst_memory_unref);
  return refuse_unmappable (error);
}

static void
unmap_memories (GstMapInfo *map)
{
  /* From 1.28 on, the unmap clears the map. */
  g_autoptr (GstMemory) memory = map->memory;

  gst_memory_unmap (memory, map);
  map->memory = NULL;
}

static gboolean
copy_span (GstGpuCopiers *copiers, GstBuffer *buffer, GstGpuSpan span,
    guint8 *target, GError **error)
{
  Location at = locate (buffer, span);
  GstMapInfo map;

  if (!map_memories (buffer, at, &map, error))
    return FALSE;
  gst_gpu_copy (copiers, target, map.data + at.skip, span.size);
  unmap_memories (&map);
  return TRUE;
}

static gboolean
open_in_place (GstGpuInput *input, const GstGpuLayout *layout, GError **error)
{
  for (int i = 0; i < input->frame.format->n_planes; i++) {
    Location at = locate (input->buffer, layout->spans[i]);
    GstMapInfo *map = &input->maps[i];
    cl_mem mem;

    if (!map_memories (input->buffer, at, map, error))
      return FALSE;
    mem = gpu_device_wrap (input->device, map->data, map->size, error);
    if (!mem)
      return FALSE;
    set_plane (&input->frame, i, mem, at.skip);
  }
  return TRUE;
}

static void
close_in_place (GstGpuInput *input)
{
  for (int i = 0; i < GPU_MAX_PLANES && input->maps[i].memory; i++) {
    if (input->frame.planes[i].mem)
      gpu_device_unwrap (input->device, input->frame.planes[i].mem);
    unmap_memories (&input->maps[i]);
  }
}

/* Aligned planes get the widest loads. */
static gsize
lay_out_spans (GpuFrame *frame, const GstGpuLayout *layout)
{
  gsize size = 0;

  for (int i = 0; i < frame->format->n_planes; i++) {
    frame->planes[i].offset += (gint64) size;
    size = GST_ROUND_UP_128 (size + layout->spans[i].size);
  }
  return size;
}

static gboolean
copy_spans (GstGpuCopiers *copiers, const GstGpuInput *input,
    const GstGpuLayout *layout, guint8 *pinned, GError **error)
{
  for (int i = 0; i < input->frame.format->n_planes; i++) {
    gint64 start =
        input->frame.planes[i].offset - layout->frame.planes[i].offset;

    if (!copy_span (
            copiers, input->buffer, layout->spans[i], pinned + start, error))
      return FALSE;
  }
  return TRUE;
}

/* Copies the rows of one plane of meta to where view says. */
static gboolean
copy_rows (GstGpuCopiers *copiers, const GstGpuLayout *layout,
    GstVideoMeta *meta, int plane, const GpuView *view, guint8 *pinned,
    GError **error)
{
  gboolean by_map = gst_gpu_meta_has_own_map (meta), copied = TRUE;
  gint stride = meta->stride[plane];
  gpointer data = NULL;
  GstMapInfo map;

  if (by_map &&
      !gst_video_meta_map (meta, plane, &map, &data, &stride, GST_MAP_READ))
    return refuse_unmappable (error);

  for (gint64 y = 0; y < view->height && copied; y++) {
    guint8 *target = pinned + view->offset + y * view->stride;
    gint64 row =
        gst_gpu_layout_get_window_offset (layout, plane, stride) + y * stride;

    if (by_map)
      memcpy (target, (const guint8 *) data + row, view->width);
    else
      copied = copy_span (copiers, meta->buffer,
          (GstGpuSpan){ meta->offset[plane] + row, view->width }, target,
          error);
  }

  if (by_map)
    gst_video_meta_unmap (meta, plane, &map);
  return copied;
}

static gboolean
gather_rows (GstGpuCopiers *copiers, const GstGpuInput *input,
    const GstGpuLayout *layout, guint8 *pinned, GError **error)
{
  const GpuFrame *frame = &input->frame;

  for (int id = 0; id < 2 && layout->metas[id]; id++) {
    for (int plane = 0; plane < frame->format->n_planes; plane++) {
      GpuSurface rows = gpu_frame_get_plane (frame, plane);

      if (layout->metas[1])
        rows = gpu_frame_get_field (frame, rows, id);
      if (!copy_rows (copiers, layout, layout->metas[id], plane, &rows.view,
              pinned, error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
open_staged (GstGpuInput *input, const GstGpuLayout *layout, GpuQueue *queue,
    GstGpuStaging *staging, GError **error)
{
  gboolean gathered = gst_gpu_layout_needs_gathering (layout), copied;
  gsize size = gathered ? gpu_frame_lay_out (&input->frame)
                        : lay_out_spans (&input->frame, layout);
  guint8 *pinned;

  if (staging->buffer && gpu_buffer_get_size (staging->buffer) != size)
    g_clear_pointer (&staging->buffer, gpu_buffer_free);
  if (!staging->buffer)
    staging->buffer = gpu_buffer_new (input->device, size, error);
  pinned =
      staging->buffer ? gpu_buffer_map (staging->buffer, TRUE, error) : NULL;
  if (!pinned)
    return FALSE;

  copied = gathered
      ? gather_rows (&staging->copiers, input, layout, pinned, error)
      : copy_spans (&staging->copiers, input, layout, pinned, error);
  if (!gpu_buffer_unmap (staging->buffer, copied ? error : NULL) || !copied)
    return FALSE;
  gpu_frame_set_memory (&input->frame, gpu_buffer_use (staging->buffer, queue));
  return TRUE;
}

void
gst_gpu_staging_clear (GstGpuStaging *staging)
{
  g_clear_pointer (&staging->buffer, gpu_buffer_free);
  gst_gpu_copiers_clear (&staging->copiers);
}

GstGpuInput *
gst_gpu_input_new (GstBuffer *buffer, const GstGpuLayout *layout,
    GpuDevice *device, GpuQueue *queue, GstGpuStaging *staging, GError **error)
{
  GstGpuInput *input = g_new0 (GstGpuInput, 1);
  gboolean has_spans = !gst_gpu_layout_needs_gathering (layout);
  g_autoptr (GError) refusal = NULL;

  input->frame = layout->frame;
  input->device = gpu_device_ref (device);
  input->buffer = gst_buffer_ref (buffer);
  if (has_spans && is_on_device (buffer, layout, device)) {
    open_on_device (input, layout, queue);
    return input;
  }

  /* An integrated GPU cannot pin all memory: a camera's, for one. Once it has
   * refused, the stream goes on through staging. */
  if (has_spans && device->info.shares_memory && !staging->buffer) {
    if (open_in_place (input, layout, &refusal))
      return input;
    gpu_log ("Copying frames from now on. %s", refusal->message);
    close_in_place (input);
    input->frame = layout->frame;
  }
  if (!open_staged (input, layout, queue, staging, error))
    g_clear_pointer (&input, gst_gpu_input_free);
  return input;
}

void
gst_gpu_input_free (GstGpuInput *input)
{
  close_in_place (input);
  gst_buffer_unref (input->buffer);
  gpu_device_unref (input->device);
  g_free (input);
}

const GpuFrame *
gst_gpu_input_get_frame (const GstGpuInput *input)
{
  return &input->frame;
}

void
gst_gpu_follow_buffer (GpuQueue *queue, GpuDevice *device, GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GpuBuffer *resident =
        gst_gpu_memory_get_buffer (gst_buffer_peek_memory (buffer, i), device);
    g_autoptr (GpuFence) fence =
        resident ? gpu_buffer_get_fence (resident) : NULL;

    if (fence)
      gpu_queue_follow (queue, fence);
  }
}

GpuBuffer *
gst_gpu_output_begin (GstBuffer *buffer, const GstGpuLayout *layout,
    GpuDevice *device, GpuQueue *queue, GpuFrame *frame)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  GpuBuffer *output = gst_gpu_memory_get_buffer (memory, device);
  cl_mem mem = gpu_buffer_begin_overwrite (output, queue);

  *frame = layout->frame;
  for (int i = 0; i < frame->format->n_planes; i++)
    set_plane (frame, i, mem, memory->offset + layout->spans[i].start);
  return output;
}
