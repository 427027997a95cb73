/* Runs the commands of one stream of frames, in order.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuqueue.h"

struct _GpuQueue {
  GpuDevice *device;
  cl_command_queue handle;
  GpuCancel cancel;

  GpuFence *batch;
  gboolean has_reads;
  /* Events of other queues, which the next command waits for. */
  GPtrArray *waits;
};

GpuQueue *
gpu_queue_new (GpuDevice *device, GpuCancel cancel, GError **error)
{
  cl_int status;
  cl_command_queue handle =
      clCreateCommandQueue (device->context, device->info.id, 0, &status);
  GpuQueue *queue;

  if (!gpu_check (status, "create an OpenCL queue", error))
    return NULL;

  queue = g_new (GpuQueue, 1);
  *queue = (GpuQueue){
    .device = gpu_device_ref (device),
    .handle = handle,
    .cancel = cancel,
    .batch = gpu_fence_new (&device->info, handle),
    .waits = g_ptr_array_new (),
  };
  return queue;
}

void
gpu_queue_free (GpuQueue *queue)
{
  gpu_fence_unref (queue->batch);
  g_ptr_array_unref (queue->waits);
  clReleaseCommandQueue (queue->handle);
  gpu_device_unref (queue->device);
  g_free (queue);
}

static gboolean
has_failed (const GpuQueue *queue)
{
  return gpu_fence_has_failed (queue->batch, NULL);
}

static const cl_event *
get_waits (const GpuQueue *queue)
{
  return queue->waits->len > 0 ? (const cl_event *) queue->waits->pdata : NULL;
}

static gboolean
track (GpuQueue *queue, cl_int status, cl_event event, const char *action)
{
  g_ptr_array_set_size (queue->waits, 0);
  return gpu_fence_add_command (queue->batch, status, event, action);
}

void
gpu_queue_launch (GpuQueue *queue, const GpuKernel *kernel, GpuGrid grid,
    const GpuArg *args, guint n_args)
{
  const size_t local[2] = { grid.items[0], grid.items[1] };
  const size_t global[2] = { local[0] * grid.groups[0],
    local[1] * grid.groups[1] };
  cl_int status = CL_SUCCESS;
  cl_event event = NULL;

  if (has_failed (queue) || global[0] == 0 || global[1] == 0)
    return;

  for (cl_uint i = 0; i < n_args && status == CL_SUCCESS; i++)
    status = clSetKernelArg (kernel->handle, i, args[i].size, args[i].value);
  if (status == CL_SUCCESS)
    status = clEnqueueNDRangeKernel (queue->handle, kernel->handle, 2, NULL,
        global, local, queue->waits->len, get_waits (queue), &event);
  track (queue, status, event, "run a kernel");
}

static void CL_CALLBACK
yield_core (G_GNUC_UNUSED cl_event marker, G_GNUC_UNUSED cl_int status,
    G_GNUC_UNUSED void *data)
{
  g_thread_yield ();
}

/* The worker that runs the marker yields. One that is queued behind it finds no
 * work and goes back to sleep, and the kernel then wakes it on a free core. */
void
gpu_queue_spread_workers (GpuQueue *queue)
{
  cl_event marker;

  /* If another queue's kernels come first, the workers are awake already. */
  if (!queue->device->info.workers_crowd || queue->waits->len > 0)
    return;
  /* No result depends on these calls, so a failure is no error. */
  if (clEnqueueMarkerWithWaitList (queue->handle, 0, NULL, &marker) ==
      CL_SUCCESS) {
    clSetEventCallback (marker, CL_COMPLETE, yield_core, NULL);
    clReleaseEvent (marker);
  }
}

void
gpu_queue_read (GpuQueue *queue, cl_mem mem, gsize size, gpointer target)
{
  cl_event event = NULL;
  cl_int status;

  if (has_failed (queue))
    return;
  status = clEnqueueReadBuffer (queue->handle, mem, CL_FALSE, 0, size, target,
      queue->waits->len, get_waits (queue), &event);
  queue->has_reads = track (queue, status, event, "read a kernel's results");
}

gboolean
gpu_queue_has_reads (const GpuQueue *queue)
{
  return queue->has_reads;
}

void
gpu_queue_clear (GpuQueue *queue, cl_mem mem, gsize size)
{
  const cl_uint4 zeros = { 0 };
  cl_event event = NULL;
  cl_int status;

  if (has_failed (queue))
    return;
  status = clEnqueueFillBuffer (queue->handle, mem, &zeros, sizeof zeros, 0,
      size, queue->waits->len, get_waits (queue), &event);
  track (queue, status, event, "clear a buffer");
}

void
gpu_queue_copy (GpuQueue *queue, cl_mem mem, gsize from, gsize to, gsize size)
{
  cl_event event = NULL;
  cl_int status;

  if (has_failed (queue))
    return;
  status = clEnqueueCopyBuffer (queue->handle, mem, mem, from, to, size,
      queue->waits->len, get_waits (queue), &event);
  track (queue, status, event, "copy within a frame");
}

gpointer
gpu_queue_map (GpuQueue *queue, cl_mem mem, gsize size)
{
  cl_event event = NULL;
  cl_int status;
  gpointer host;

  if (has_failed (queue))
    return NULL;
  host = clEnqueueMapBuffer (queue->handle, mem, CL_FALSE, CL_MAP_READ, 0, size,
      queue->waits->len, get_waits (queue), &event, &status);
  return track (queue, status, event, "map a frame") ? host : NULL;
}

/* Even after a failure, or the memory would stay mapped. */
void
gpu_queue_unmap (GpuQueue *queue, cl_mem mem, gpointer host)
{
  cl_event event = NULL;
  cl_int status = clEnqueueUnmapMemObject (
      queue->handle, mem, host, queue->waits->len, get_waits (queue), &event);

  track (queue, status, event, "hand a frame to the device");
}

void
gpu_queue_lend (GpuQueue *queue, gpointer data, GDestroyNotify release)
{
  gpu_fence_add_loan (queue->batch, data, release);
}

void
gpu_queue_fail (GpuQueue *queue, GError *error)
{
  gpu_fence_add_error (queue->batch, error);
}

void
gpu_queue_follow (GpuQueue *queue, GpuFence *fence)
{
  gpu_fence_add_earlier (queue->batch, fence);
  gpu_fence_list_events (fence, queue->waits);
}

GpuFence *
gpu_queue_end_batch (GpuQueue *queue)
{
  GpuFence *fence = queue->batch;
  GError *error = NULL;

  /* Another queue may wait for these commands only after a flush. */
  if (!gpu_check (clFlush (queue->handle), "start the kernels", &error))
    gpu_queue_fail (queue, error);

  queue->batch = gpu_fence_new (&queue->device->info, queue->handle);
  queue->has_reads = FALSE;
  g_ptr_array_set_size (queue->waits, 0);
  return fence;
}

gboolean
gpu_queue_wait (GpuQueue *queue)
{
  g_autoptr (GpuFence) so_far = gpu_queue_end_batch (queue);
  GError *error = NULL;

  if (!gpu_fence_wait (so_far, queue->cancel, &error) ||
      gpu_is_cancelled (queue->cancel, &error))
    gpu_queue_fail (queue, error);
  gpu_queue_follow (queue, so_far);
  return !has_failed (queue);
}
