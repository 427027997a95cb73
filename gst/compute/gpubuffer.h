/* Memory that both kernels and the host can use, moved only on demand.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

/* Thread-safe, with the rule of GstMemory: many readers, or one writer. */
typedef struct _GpuBuffer GpuBuffer;

/* It starts as zeros. */
GpuBuffer *gpu_buffer_new (GpuDevice *device, gsize size, GError **error);
void gpu_buffer_free (GpuBuffer *buffer);

gsize gpu_buffer_get_size (const GpuBuffer *buffer);

/* For the host, which gets what kernels last wrote. Maps nest. */
gpointer gpu_buffer_map (GpuBuffer *buffer, gboolean write, GError **error);
void gpu_buffer_unmap (GpuBuffer *buffer);

/* Kernels cannot use it then. Decoders keep their reference frames so. */
gboolean gpu_buffer_is_mapped_for_writing (GpuBuffer *buffer);

/* For kernels that read it, which get what the host last wrote. They must have
 * finished before the next map for writing. */
cl_mem gpu_buffer_use (GpuBuffer *buffer, GError **error);

/* Around the launches of kernels that write all of it. The queue must have
 * finished before any other use. */
cl_mem gpu_buffer_begin_overwrite (
    GpuBuffer *buffer, GpuQueue *queue, GError **error);
void gpu_buffer_end_overwrite (GpuBuffer *buffer, GpuQueue *queue);
