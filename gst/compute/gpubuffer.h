/* Memory that both kernels and the host can use, moved only on demand.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

/* Thread-safe, with the rule of GstMemory: many readers, or one writer. It
 * carries the fence of its last write, which every use goes behind. */
typedef struct _GpuBuffer GpuBuffer;

/* It starts as zeros. */
GpuBuffer *gpu_buffer_new (GpuDevice *device, gsize size, GError **error);
/* The same, with maps that are aligned to a power of two. */
GpuBuffer *gpu_buffer_new_aligned (
    GpuDevice *device, gsize size, gsize alignment, GError **error);
/* Never blocks. Commands that use it keep its memory alive. */
void gpu_buffer_free (GpuBuffer *buffer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuBuffer, gpu_buffer_free)

gsize gpu_buffer_get_size (const GpuBuffer *buffer);
gsize gpu_buffer_get_alignment (const GpuBuffer *buffer);

/* For the host. Waits for the last write, and fails if that did. Maps nest. */
gpointer gpu_buffer_map (GpuBuffer *buffer, gboolean write, GError **error);
gboolean gpu_buffer_unmap (GpuBuffer *buffer, GError **error);

/* Kernels cannot use it then. Decoders keep their reference frames so. */
gboolean gpu_buffer_is_mapped_for_writing (GpuBuffer *buffer);

/* The fence of the last write. */
GpuFence *gpu_buffer_get_fence (GpuBuffer *buffer);

/* For kernels of queue that read it. Their fence must have passed before the
 * next write. */
cl_mem gpu_buffer_use (GpuBuffer *buffer, GpuQueue *queue);

/* Around the launches of kernels that write all of it. The second ends the
 * batch, and returns its fence. */
cl_mem gpu_buffer_begin_overwrite (GpuBuffer *buffer, GpuQueue *queue);
GpuFence *gpu_buffer_end_overwrite (GpuBuffer *buffer, GpuQueue *queue);
