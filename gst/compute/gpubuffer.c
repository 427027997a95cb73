/* Memory that both kernels and the host can use, moved only on demand.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpubuffer.h"
#include "gpustorage.h"

#include <string.h>

/* Whether to upload as soon as the host has written, while the kernels of the
 * frame before still run. */
typedef enum {
  EARLY_UPLOAD_UNDECIDED,
  EARLY_UPLOAD_ON, /* kernels have asked for what the host wrote */
  EARLY_UPLOAD_UNUSED, /* on, and no kernel has asked for the last one yet */
  EARLY_UPLOAD_OFF, /* the host wrote again before any kernel asked */
} EarlyUpload;

struct _GpuBuffer {
  GpuDevice *device;
  gsize size;
  gsize alignment;
  cl_mem mem;
  /* Where the host finds memory that needs no maps, or NULL. */
  gpointer coherent;

  GMutex lock;
  GpuFence *fence;
  gpointer host;
  guint map_count;
  gboolean host_writes;

  /* For other memory that a device shares. A wait for a map costs as much as a
   * small frame there. So a map for reading lasts until the next write, and if
   * the host read the last frame, the next is mapped right behind its kernels.
   */
  gboolean host_read;

  /* For a device with memory of its own. host is the staging buffer's map. */
  cl_mem staging;
  gboolean host_stale;
  gboolean device_stale;
  EarlyUpload early_upload;
};

static gboolean
shares_memory (const GpuBuffer *buffer)
{
  return buffer->device->info.shares_memory != CL_FALSE;
}

static void
set_fence (GpuBuffer *buffer, GpuFence *fence)
{
  g_clear_pointer (&buffer->fence, gpu_fence_unref);
  buffer->fence = fence;
}

/* Takes the outcome of one command, and sends it to the device. */
static GpuFence *
fence_command (const GpuBuffer *buffer, cl_command_queue queue, cl_int status,
    cl_event event, const char *action)
{
  GpuFence *fence = gpu_fence_new (&buffer->device->info, queue);
  GError *error = NULL;

  if (gpu_fence_add_command (fence, status, event, action) &&
      !gpu_check (clFlush (queue), action, &error))
    gpu_fence_add_error (fence, error);
  return fence;
}

static gboolean
track_upload (GpuBuffer *buffer, cl_int status, cl_event event, GError **error)
{
  set_fence (buffer,
      fence_command (buffer, buffer->device->upload_queue, status, event,
          "hand a frame to the device"));
  return !gpu_fence_has_failed (buffer->fence, error);
}

static cl_mem
allocate (GpuDevice *device, gsize size, gsize alignment, gboolean mappable,
    GError **error)
{
  if (mappable && alignment > GPU_MAP_ALIGNMENT)
    return gpu_storage_new_aligned (device, size, alignment, error);
  return gpu_storage_new (device, size, mappable, error);
}

GpuBuffer *
gpu_buffer_new (GpuDevice *device, gsize size, GError **error)
{
  return gpu_buffer_new_aligned (device, size, GPU_MAP_ALIGNMENT, error);
}

GpuBuffer *
gpu_buffer_new_aligned (
    GpuDevice *device, gsize size, gsize alignment, GError **error)
{
  const cl_uint4 zeros = { 0 };
  gsize padded = gpu_round_up (size, sizeof zeros);
  gpointer coherent = NULL;
  cl_mem mem =
      device->info.has_coherent_memory && alignment <= GPU_MAP_ALIGNMENT
      ? gpu_storage_new_coherent (device, padded, &coherent, error)
      : allocate (device, padded, alignment,
            device->info.shares_memory != CL_FALSE, error);
  cl_event event = NULL;
  GpuBuffer *buffer;
  cl_int status;

  if (!mem)
    return NULL;

  buffer = g_new0 (GpuBuffer, 1);
  buffer->device = gpu_device_ref (device);
  buffer->size = size;
  buffer->alignment = alignment;
  buffer->mem = mem;
  buffer->coherent = coherent;
  g_mutex_init (&buffer->lock);

  /* No kernel writes the padding of rows, which must not show old memory. */
  status = clEnqueueFillBuffer (device->upload_queue, mem, &zeros, sizeof zeros,
      0, padded, 0, NULL, &event);
  if (!track_upload (buffer, status, event, error))
    g_clear_pointer (&buffer, gpu_buffer_free);
  return buffer;
}

static gboolean
enqueue_unmap (GpuBuffer *buffer, cl_mem mem, GError **error)
{
  g_autoptr (GPtrArray) waits = g_ptr_array_new ();
  cl_event event = NULL;
  cl_int status;

  gpu_fence_list_events (buffer->fence, waits);
  status = clEnqueueUnmapMemObject (buffer->device->upload_queue, mem,
      g_steal_pointer (&buffer->host), waits->len,
      waits->len > 0 ? (cl_event *) waits->pdata : NULL, &event);
  return track_upload (buffer, status, event, error);
}

void
gpu_buffer_free (GpuBuffer *buffer)
{
  /* For ThreadSanitizer, which does not see GStreamer's reference counts. */
  g_mutex_lock (&buffer->lock);
  /* The contents are going, so a failure to hand them back loses nothing. */
  if (buffer->host)
    enqueue_unmap (
        buffer, buffer->staging ? buffer->staging : buffer->mem, NULL);
  g_mutex_unlock (&buffer->lock);
  gpu_fence_unref (buffer->fence);
  g_clear_pointer (&buffer->staging, clReleaseMemObject);
  clReleaseMemObject (buffer->mem);
  gpu_device_unref (buffer->device);
  g_mutex_clear (&buffer->lock);
  g_free (buffer);
}

gsize
gpu_buffer_get_size (const GpuBuffer *buffer)
{
  return buffer->size;
}

gsize
gpu_buffer_get_alignment (const GpuBuffer *buffer)
{
  return buffer->alignment;
}

static gboolean
map_now (GpuBuffer *buffer, cl_mem mem, gboolean write, GError **error)
{
  cl_int status;

  buffer->host = clEnqueueMapBuffer (buffer->device->download_queue, mem,
      CL_TRUE, CL_MAP_READ | (write ? CL_MAP_WRITE : 0), 0, buffer->size, 0,
      NULL, NULL, &status);
  if (status != CL_SUCCESS)
    buffer->host = NULL;
  return gpu_check (status, "map a frame", error) && buffer->host;
}

/* Pinned memory, which the device reads and writes at the bus's full speed. A
 * frame that only kernels touch never gets any. */
static gboolean
create_staging (GpuBuffer *buffer, GError **error)
{
  buffer->staging =
      allocate (buffer->device, buffer->size, buffer->alignment, TRUE, error);
  if (buffer->staging && map_now (buffer, buffer->staging, TRUE, error))
    memset (buffer->host, 0, buffer->size);
  else
    g_clear_pointer (&buffer->staging, clReleaseMemObject);
  return buffer->staging != NULL;
}

static gboolean
download (GpuBuffer *buffer, GError **error)
{
  cl_command_queue queue = buffer->device->download_queue;
  cl_event event = NULL;
  cl_int status = clEnqueueReadBuffer (queue, buffer->mem, CL_FALSE, 0,
      buffer->size, buffer->host, 0, NULL, &event);
  g_autoptr (GpuFence) fence =
      fence_command (buffer, queue, status, event, "download a frame");

  gpu_log ("Downloading %" G_GSIZE_FORMAT " bytes", buffer->size);
  buffer->host_stale = !gpu_fence_wait (fence, GPU_NEVER_CANCEL, error);
  return !buffer->host_stale;
}

static gboolean
enqueue_upload (GpuBuffer *buffer, GError **error)
{
  cl_event event = NULL;
  cl_int status = clEnqueueWriteBuffer (buffer->device->upload_queue,
      buffer->mem, CL_FALSE, 0, buffer->size, buffer->host, 0, NULL, &event);

  gpu_log ("Uploading %" G_GSIZE_FORMAT " bytes", buffer->size);
  buffer->device_stale = FALSE;
  return track_upload (buffer, status, event, error);
}

static gboolean
wait_for_write (GpuBuffer *buffer, GError **error)
{
  return gpu_fence_wait (buffer->fence, GPU_NEVER_CANCEL, error);
}

static gboolean
bring_to_host (GpuBuffer *buffer, gboolean write, GError **error)
{
  if (!wait_for_write (buffer, error))
    return FALSE;

  if (buffer->coherent)
    return TRUE;
  if (shares_memory (buffer)) {
    buffer->host_read = TRUE;
    if (write && buffer->host &&
        !(enqueue_unmap (buffer, buffer->mem, error) &&
            wait_for_write (buffer, error)))
      return FALSE;
    return buffer->host || map_now (buffer, buffer->mem, write, error);
  }

  if (write && buffer->early_upload == EARLY_UPLOAD_UNUSED)
    buffer->early_upload = EARLY_UPLOAD_OFF;
  return (buffer->staging || create_staging (buffer, error)) &&
      (!buffer->host_stale || download (buffer, error));
}

gpointer
gpu_buffer_map (GpuBuffer *buffer, gboolean write, GError **error)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  if (buffer->map_count == 0 && !bring_to_host (buffer, write, error))
    return NULL;
  buffer->map_count++;
  buffer->host_writes |= write;
  return buffer->coherent ? buffer->coherent : buffer->host;
}

gboolean
gpu_buffer_unmap (GpuBuffer *buffer, GError **error)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  if (--buffer->map_count > 0 || !buffer->host_writes)
    return TRUE;

  buffer->host_writes = FALSE;
  if (buffer->coherent)
    return TRUE;
  if (shares_memory (buffer))
    return enqueue_unmap (buffer, buffer->mem, error);

  buffer->device_stale = TRUE;
  if (buffer->early_upload != EARLY_UPLOAD_ON)
    return TRUE;
  buffer->early_upload = EARLY_UPLOAD_UNUSED;
  return enqueue_upload (buffer, error);
}

gboolean
gpu_buffer_is_mapped_for_writing (GpuBuffer *buffer)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  return buffer->host_writes;
}

GpuFence *
gpu_buffer_get_fence (GpuBuffer *buffer)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  return gpu_fence_ref (buffer->fence);
}

cl_mem
gpu_buffer_use (GpuBuffer *buffer, GpuQueue *queue)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  /* A failed upload is in the fence, and so fails the queue's batch. */
  if (buffer->device_stale)
    enqueue_upload (buffer, NULL);
  if (buffer->early_upload != EARLY_UPLOAD_OFF)
    buffer->early_upload = EARLY_UPLOAD_ON;
  gpu_queue_follow (queue, buffer->fence);
  return buffer->mem;
}

cl_mem
gpu_buffer_begin_overwrite (GpuBuffer *buffer, GpuQueue *queue)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  buffer->device_stale = FALSE;
  buffer->host_stale = TRUE;
  /* A frame that failed or was abandoned has no bearing on the next. */
  if (gpu_fence_has_failed (buffer->fence, NULL))
    wait_for_write (buffer, NULL);
  else
    gpu_queue_follow (queue, buffer->fence);
  if (shares_memory (buffer) && buffer->host)
    gpu_queue_unmap (queue, buffer->mem, g_steal_pointer (&buffer->host));
  return buffer->mem;
}

GpuFence *
gpu_buffer_end_overwrite (GpuBuffer *buffer, GpuQueue *queue)
{
  GPU_LOCK_UNTIL_RETURN (&buffer->lock);

  if (buffer->host_read)
    buffer->host = gpu_queue_map (queue, buffer->mem, buffer->size);
  buffer->host_read = FALSE;
  set_fence (buffer, gpu_queue_end_batch (queue));
  return gpu_fence_ref (buffer->fence);
}
