/* Memory that both kernels and the host can use, moved only on demand.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpubuffer.h"

#include <string.h>

#define LOCK_UNTIL_RETURN(buffer) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = \
      g_mutex_locker_new (&(buffer)->lock)

/* Whether to upload as soon as the host has written, while the kernels of the
 * frame before still run. */
typedef enum {
  PREFETCH_UNDECIDED,
  PREFETCH_ON, /* kernels have asked for what the host wrote */
  PREFETCH_OFF, /* an early upload went unused */
} Prefetch;

struct _GpuBuffer {
  GpuDevice *device;
  gsize size;
  cl_mem mem;

  GMutex lock;
  gpointer host;
  guint map_count;
  gboolean host_writes;
  /* An unmap or an upload that nobody has waited for, or why it never began. */
  cl_event pending;
  cl_int pending_status;

  /* For a device that shares memory, where each wait for a map or an unmap
   * costs as much as a small frame. A map for reading lasts until the next
   * write, and follows the kernels in their queue if the host read the frame
   * before. */
  gboolean host_read;

  /* For a device with memory of its own. host is the staging buffer's map. */
  cl_mem staging;
  gboolean host_stale;
  gboolean device_stale;
  Prefetch prefetch;
};

static gboolean
shares_memory (const GpuBuffer *buffer)
{
  return buffer->device->info.shares_memory != CL_FALSE;
}

static void
flush_pending (GpuBuffer *buffer, cl_int status)
{
  buffer->pending_status =
      status == CL_SUCCESS ? clFlush (buffer->device->upload_queue) : status;
}

static gboolean
wait_for_pending (GpuBuffer *buffer, GError **error)
{
  const char *action = "hand a frame to the device";
  cl_event event = g_steal_pointer (&buffer->pending);
  gboolean ok = gpu_check (buffer->pending_status, action, error);

  buffer->pending_status = CL_SUCCESS;
  if (event && !gpu_wait_for (event, action, error))
    ok = FALSE;
  if (!ok) {
    clFinish (buffer->device->upload_queue);
    buffer->device_stale = buffer->staging && !buffer->host_stale;
  }
  return ok;
}

GpuBuffer *
gpu_buffer_new (GpuDevice *device, gsize size, GError **error)
{
  const cl_uint4 zeros = { 0 };
  gsize padded = (size + sizeof zeros - 1) / sizeof zeros * sizeof zeros;
  cl_mem mem = gpu_device_create_buffer (device,
      device->info.shares_memory ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE,
      padded, NULL, error);
  GpuBuffer *buffer;

  if (!mem)
    return NULL;

  buffer = g_new0 (GpuBuffer, 1);
  buffer->device = gpu_device_ref (device);
  buffer->size = size;
  buffer->mem = mem;
  g_mutex_init (&buffer->lock);

  /* No kernel writes the padding of rows, which must not show old memory. */
  flush_pending (buffer,
      clEnqueueFillBuffer (device->upload_queue, mem, &zeros, sizeof zeros, 0,
          padded, 0, NULL, &buffer->pending));
  if (!wait_for_pending (buffer, error))
    g_clear_pointer (&buffer, gpu_buffer_free);
  return buffer;
}

static void
enqueue_unmap (GpuBuffer *buffer, cl_mem mem)
{
  flush_pending (buffer,
      clEnqueueUnmapMemObject (buffer->device->upload_queue, mem,
          g_steal_pointer (&buffer->host), 0, NULL, &buffer->pending));
}

void
gpu_buffer_free (GpuBuffer *buffer)
{
  wait_for_pending (buffer, NULL);
  if (buffer->host) {
    enqueue_unmap (buffer, buffer->staging ? buffer->staging : buffer->mem);
    wait_for_pending (buffer, NULL);
  }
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
  buffer->staging = gpu_device_create_buffer (
      buffer->device, CL_MEM_ALLOC_HOST_PTR, buffer->size, NULL, error);
  if (buffer->staging && map_now (buffer, buffer->staging, TRUE, error))
    memset (buffer->host, 0, buffer->size);
  else
    g_clear_pointer (&buffer->staging, clReleaseMemObject);
  return buffer->staging != NULL;
}

static gboolean
download (GpuBuffer *buffer, GError **error)
{
  gpu_log ("Downloading %" G_GSIZE_FORMAT " bytes", buffer->size);
  buffer->host_stale = !gpu_check (
      clEnqueueReadBuffer (buffer->device->download_queue, buffer->mem, CL_TRUE,
          0, buffer->size, buffer->host, 0, NULL, NULL),
      "download a frame", error);
  return !buffer->host_stale;
}

static void
enqueue_upload (GpuBuffer *buffer)
{
  gpu_log ("Uploading %" G_GSIZE_FORMAT " bytes", buffer->size);
  flush_pending (buffer,
      clEnqueueWriteBuffer (buffer->device->upload_queue, buffer->mem, CL_FALSE,
          0, buffer->size, buffer->host, 0, NULL, &buffer->pending));
  buffer->device_stale = FALSE;
}

static gboolean
bring_to_host (GpuBuffer *buffer, gboolean write, GError **error)
{
  if (shares_memory (buffer)) {
    buffer->host_read = TRUE;
    if (write && buffer->host)
      enqueue_unmap (buffer, buffer->mem);
    return wait_for_pending (buffer, error) &&
        (buffer->host || map_now (buffer, buffer->mem, write, error));
  }

  if (write && buffer->pending) {
    buffer->prefetch = PREFETCH_OFF;
    if (!wait_for_pending (buffer, error))
      return FALSE;
  }
  return (buffer->staging || create_staging (buffer, error)) &&
      (!buffer->host_stale || download (buffer, error));
}

gpointer
gpu_buffer_map (GpuBuffer *buffer, gboolean write, GError **error)
{
  LOCK_UNTIL_RETURN (buffer);

  if (buffer->map_count == 0 && !bring_to_host (buffer, write, error))
    return NULL;
  buffer->map_count++;
  buffer->host_writes |= write;
  return buffer->host;
}

void
gpu_buffer_unmap (GpuBuffer *buffer)
{
  LOCK_UNTIL_RETURN (buffer);

  if (--buffer->map_count > 0 || !buffer->host_writes)
    return;

  if (shares_memory (buffer)) {
    enqueue_unmap (buffer, buffer->mem);
  } else {
    buffer->device_stale = TRUE;
    if (buffer->prefetch == PREFETCH_ON)
      enqueue_upload (buffer);
  }
  buffer->host_writes = FALSE;
}

gboolean
gpu_buffer_is_mapped_for_writing (GpuBuffer *buffer)
{
  LOCK_UNTIL_RETURN (buffer);

  return buffer->host_writes;
}

cl_mem
gpu_buffer_use (GpuBuffer *buffer, GError **error)
{
  LOCK_UNTIL_RETURN (buffer);

  if (buffer->device_stale) {
    enqueue_upload (buffer);
    if (buffer->prefetch == PREFETCH_UNDECIDED)
      buffer->prefetch = PREFETCH_ON;
  }
  return wait_for_pending (buffer, error) ? buffer->mem : NULL;
}

cl_mem
gpu_buffer_begin_overwrite (GpuBuffer *buffer, GpuQueue *queue, GError **error)
{
  LOCK_UNTIL_RETURN (buffer);

  buffer->device_stale = FALSE;
  buffer->host_stale = TRUE;
  if (!wait_for_pending (buffer, error))
    return NULL;
  if (shares_memory (buffer) && buffer->host)
    gpu_queue_unmap (queue, buffer->mem, g_steal_pointer (&buffer->host));
  return buffer->mem;
}

void
gpu_buffer_end_overwrite (GpuBuffer *buffer, GpuQueue *queue)
{
  LOCK_UNTIL_RETURN (buffer);

  if (buffer->host_read)
    buffer->host = gpu_queue_map (queue, buffer->mem, buffer->size);
  buffer->host_read = FALSE;
}
