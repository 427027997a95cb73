/* GstMemory on an OpenCL device, which the host can map like any other.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpubuffer.h"

#include <gst/gst.h>

#define GST_TYPE_GPU_ALLOCATOR (gst_gpu_allocator_get_type ())
G_DECLARE_FINAL_TYPE (
    GstGpuAllocator, gst_gpu_allocator, GST, GPU_ALLOCATOR, GstAllocator)

typedef void (*GstGpuFailureFunc) (
    GstElement *owner, GpuDevice *device, const GError *error);

/* GStreamer tells whoever allocates or maps only that it failed, so the cause
 * goes to on_failure, from any thread, for as long as owner lives. */
GstAllocator *gst_gpu_allocator_new (
    GpuDevice *device, GstElement *owner, GstGpuFailureFunc on_failure);

/* Drops a reference. Others may go on using the allocator, but it keeps no more
 * freed memory for reuse. */
void gst_gpu_allocator_retire (GstAllocator *allocator);

/* The buffer that memory is a part of, from memory->offset on, or NULL if it
 * is not on this device. */
GpuBuffer *gst_gpu_memory_get_buffer (GstMemory *memory, GpuDevice *device);
