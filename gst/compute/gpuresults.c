/* Host memory that an operation's results are read into.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuresults.h"

void
gpu_results_init (GpuResults *results, gsize size)
{
  *results = (GpuResults){ g_malloc0 (size), size, NULL };
}

void
gpu_results_clear (GpuResults *results)
{
  if (results->pinned)
    gpu_buffer_free (results->pinned);
  else
    g_free (results->data);
}

/* A card takes longer to write to memory that is not pinned than to run a
 * pick's kernels. */
static void
pin (GpuResults *results, GpuDevice *device, GpuQueue *queue)
{
  GError *error = NULL;
  g_autoptr (GpuBuffer) buffer = gpu_buffer_new (device, results->size, &error);
  gpointer map = buffer ? gpu_buffer_map (buffer, TRUE, &error) : NULL;

  if (!map) {
    gpu_queue_fail (queue, error);
    return;
  }
  g_free (results->data);
  results->data = map;
  results->pinned = g_steal_pointer (&buffer);
}

void
gpu_results_read (GpuResults *results, GpuDevice *device, GpuQueue *queue,
    cl_mem mem, gsize size)
{
  g_return_if_fail (size <= results->size);

  if (!device->info.shares_memory && !results->pinned)
    pin (results, device, queue);
  gpu_queue_read (queue, mem, size, results->data);
}
