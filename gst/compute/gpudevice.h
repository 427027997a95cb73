/* An OpenCL device with its context and its programs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuprogram.h"

#include <glib-object.h>

/* Reference-counted and thread-safe. The fields never change. */
typedef struct {
  GpuDeviceInfo info;
  /* Never 0, and never the same for two devices of a process. */
  guint serial;
  cl_context context;
  /* Whether an application made the context. */
  gboolean adopted;
  GpuProgramCache *programs;
  /* Apart from the queues of kernels, so that transfers overlap them. */
  cl_command_queue upload_queue;
  cl_command_queue download_queue;
} GpuDevice;

#define GPU_TYPE_DEVICE (gpu_device_get_type ())
GType gpu_device_get_type (void);

/* Gives the same object until it is retired, so that its programs outlive the
 * pipelines that use them. */
GpuDevice *gpu_device_open (const GpuDeviceInfo *info, GError **error);
/* Gives the same object only while it is in use: the context is not ours to
 * keep. id may be NULL, for the context's first device. */
GpuDevice *gpu_device_adopt (
    cl_context context, cl_device_id id, GError **error);

GpuDevice *gpu_device_ref (GpuDevice *device);
void gpu_device_unref (GpuDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuDevice, gpu_device_unref)

/* After a failure the context may be dead: the next to open gets a new one. */
void gpu_device_retire (GpuDevice *device);

/* Lets kernels read host memory where it lies, on a device that shares memory.
 * data must stay as it is until the unwrap, which must follow the kernels. */
cl_mem gpu_device_wrap (
    GpuDevice *device, gconstpointer data, gsize size, GError **error);
void gpu_device_unwrap (GpuDevice *device, cl_mem mem);
