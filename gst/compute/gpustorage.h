/* The kinds of memory that an OpenCL buffer can lie in.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevice.h"

/* What OpenCL promises for the address of any buffer's memory. */
#define GPU_MAP_ALIGNMENT 128

/* The driver's memory, for kernels alone or also for maps. */
cl_mem gpu_storage_new (
    GpuDevice *device, gsize size, gboolean mappable, GError **error);

/* Mappable memory whose maps are aligned to more than OpenCL promises. */
cl_mem gpu_storage_new_aligned (
    GpuDevice *device, gsize size, gsize alignment, GError **error);

/* Memory that needs no maps: the host uses it at *host whenever no command
 * does. On a CPU, a map and an unmap cost a fifth as much as a light filter. */
cl_mem gpu_storage_new_coherent (
    GpuDevice *device, gsize size, gpointer *host, GError **error);

/* The caller's memory, for reading. Use it through gpu_device_wrap (). */
cl_mem gpu_storage_borrow (
    GpuDevice *device, gconstpointer data, gsize size, GError **error);
