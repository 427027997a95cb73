/* Runs the commands of one stream of frames, in order.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpufence.h"
#include "gpukernel.h"

/* For one thread at a time. Commands gather in a batch, which a fence ends. The
 * batch's first failure sticks: later commands are skipped, and the fence
 * reports it. So operations need no error paths. */
typedef struct _GpuQueue GpuQueue;

/* cancel is asked during waits. */
GpuQueue *gpu_queue_new (GpuDevice *device, GpuCancel cancel, GError **error);
void gpu_queue_free (GpuQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuQueue, gpu_queue_free)

typedef struct {
  size_t size;
  gconstpointer value; /* NULL for local memory */
} GpuArg;

/* clang-format off */
#define GPU_ARG(lvalue) { sizeof (lvalue), &(lvalue) }
/* clang-format on */
/* The two arguments that open_surface () of samples.cl takes. */
#define GPU_SURFACE_ARGS(surface) \
  GPU_ARG ((surface)->mem), GPU_ARG ((surface)->view)

/* An empty grid does nothing. */
void gpu_queue_launch (GpuQueue *queue, const GpuKernel *kernel, GpuGrid grid,
    const GpuArg *args, guint n_args);
#define GPU_LAUNCH(queue, kernel, grid, ...) \
  gpu_queue_launch (queue, kernel, grid, (const GpuArg[]){ __VA_ARGS__ }, \
      sizeof ((const GpuArg[]){ __VA_ARGS__ }) / sizeof (GpuArg))

/* PoCL wakes a worker for each core while the calling thread still has one.
 * Linux may then put two on one core, frame after frame, and leave another
 * idle. Before a launch, this prevents that, for about 20 microseconds' work.
 */
void gpu_queue_spread_workers (GpuQueue *queue);

/* target is filled when the batch's fence has passed, and must last that long.
 */
void gpu_queue_read (GpuQueue *queue, cl_mem mem, gsize size, gpointer target);
/* Whether the batch has such a read. */
gboolean gpu_queue_has_reads (const GpuQueue *queue);

/* Copies size bytes within mem. */
void gpu_queue_copy (
    GpuQueue *queue, cl_mem mem, gsize from, gsize to, gsize size);

/* Sets the first size bytes, a multiple of 16, to zero. */
void gpu_queue_clear (GpuQueue *queue, cl_mem mem, gsize size);

/* The map is for reading, and NULL after a failure. */
gpointer gpu_queue_map (GpuQueue *queue, cl_mem mem, gsize size);
void gpu_queue_unmap (GpuQueue *queue, cl_mem mem, gpointer host);

/* Calls release on data when the batch's fence has passed. */
void gpu_queue_lend (GpuQueue *queue, gpointer data, GDestroyNotify release);
/* Takes error, and fails the batch with it. */
void gpu_queue_fail (GpuQueue *queue, GError *error);
/* Later commands run after those of fence, with no wait on the host. */
void gpu_queue_follow (GpuQueue *queue, GpuFence *fence);

/* Stalls the host in the middle of a batch, and returns whether to go on. It
 * fails the batch if the queue has been cancelled. */
gboolean gpu_queue_wait (GpuQueue *queue);

/* Sends the batch to the device. */
GpuFence *gpu_queue_end_batch (GpuQueue *queue);
