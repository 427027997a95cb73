/* Finds the OpenCL devices, and chooses among them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuerror.h"

typedef struct {
  cl_device_id id;
  cl_platform_id platform;
  cl_device_type type;
  char name[1024];
  char version[1024];
  char driver_version[1024];
  cl_ulong local_memory;
  cl_ulong max_allocation;
  size_t max_group_size;
  cl_uint compute_units;
  cl_bool shares_memory;
  /* See gpu_storage_new_coherent (). */
  gboolean has_coherent_memory;
  cl_bool has_images;
  gboolean has_int64;
  /* Its compiler takes a limit of registers. */
  gboolean limits_registers;
  /* See prologue.cl. */
  gboolean is_rusticl;
  /* PoCL compiles every kernel once more to hand out a binary, and holds up all
   * running kernels meanwhile. */
  gboolean binaries_cost_a_build;
  /* With LLVM 18, that compilation in PoCL 6 can end the process. */
  gboolean binaries_may_abort;
  /* See gpu_queue_spread_workers (). */
  gboolean workers_crowd;
  /* Its driver keeps a core busy for as long as a call waits. */
  gboolean waits_spin;
  /* What the address and the size of host memory must be multiples of, for
   * kernels to read it without a copy by the driver. 0 if they never can. */
  gsize wrap_alignment;
  gsize wrap_granularity;
  /* Why the kernels cannot run on it, or NULL. */
  const char *obstacle;
} GpuDeviceInfo;

gboolean gpu_device_info_query (
    GpuDeviceInfo *info, cl_device_id id, GError **error);

/* Every device of every driver, as GpuDeviceInfo. Finding none is an error.
 * Thread-safe. */
GArray *gpu_device_list (GError **error);

/* A line for each device, with the index that selects it. */
char *gpu_device_list_describe (const GArray *list);

/* selector is "auto", "gpu", "cpu", an index, or part of a name. */
gboolean gpu_device_list_matches (
    const GArray *list, const GpuDeviceInfo *info, const char *selector);
const GpuDeviceInfo *gpu_device_list_choose (
    const GArray *list, const char *selector, GError **error);
