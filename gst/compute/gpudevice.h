/* An OpenCL device with its context and its built programs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevicelist.h"

#include <glib-object.h>

/* Reference-counted and thread-safe. The fields never change. */
typedef struct {
  GpuDeviceInfo info;
  cl_context context;
  /* Whether an application made the context. */
  gboolean adopted;
  /* Apart from the queues of kernels, so that transfers overlap them. */
  cl_command_queue upload_queue;
  cl_command_queue download_queue;
} GpuDevice;

#define GPU_TYPE_DEVICE (gpu_device_get_type ())
GType gpu_device_get_type (void);

/* Both give the same object again while it is in use and has not failed. id
 * may be NULL, for the context's first device. */
GpuDevice *gpu_device_open (const GpuDeviceInfo *info, GError **error);
GpuDevice *gpu_device_adopt (
    cl_context context, cl_device_id id, GError **error);

GpuDevice *gpu_device_ref (GpuDevice *device);
void gpu_device_unref (GpuDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuDevice, gpu_device_unref)

/* After a failure the context may be dead: the next to open gets a new one. */
void gpu_device_retire (GpuDevice *device);

/* Builds it the first time. The device owns the program. */
cl_program gpu_device_get_program (
    GpuDevice *device, const char *source, const char *options, GError **error);

cl_mem gpu_device_create_buffer (GpuDevice *device, cl_mem_flags flags,
    gsize size, gpointer data, GError **error);

/* Lets kernels read host memory where it lies, on a device that shares memory.
 * data must stay as it is until the unwrap, which must follow the kernels.
 * NULL if the device cannot. */
cl_mem gpu_device_wrap (GpuDevice *device, gconstpointer data, gsize size);
void gpu_device_unwrap (GpuDevice *device, cl_mem mem);

/* Waits for a command, and releases its event. */
gboolean gpu_wait_for (cl_event event, const char *action, GError **error);
