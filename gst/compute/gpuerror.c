/* Errors and debug output of the compute library.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuerror.h"

#define NAMED(status) #status, status
#define FREE_MEMORY \
  "There is not enough memory: use smaller frames, or run less on the device."
#define DEVICE_LOST \
  "The device failed or was reset: see the system log, and restart the pipeline."

static const struct {
  const char *name;
  cl_int status;
  const char *remedy;
} statuses[] = {
  { NAMED (CL_MEM_OBJECT_ALLOCATION_FAILURE), FREE_MEMORY },
  { NAMED (CL_OUT_OF_HOST_MEMORY), FREE_MEMORY },
  { NAMED (CL_INVALID_BUFFER_SIZE), FREE_MEMORY },
  { NAMED (CL_OUT_OF_RESOURCES),
      "The device is out of memory or was reset: use smaller frames, or restart the pipeline." },
  { NAMED (CL_DEVICE_NOT_AVAILABLE), DEVICE_LOST },
  { NAMED (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), DEVICE_LOST },
  { NAMED (CL_INVALID_COMMAND_QUEUE), DEVICE_LOST },
  { NAMED (CL_INVALID_WORK_GROUP_SIZE), "Try kernel-variant=vector." },
  { NAMED (CL_IMAGE_FORMAT_NOT_SUPPORTED), "Try kernel-variant=auto." },
  { NAMED (CL_INVALID_IMAGE_SIZE),
      "The frame is too large for an image: try kernel-variant=auto." },
  { NAMED (CL_BUILD_PROGRAM_FAILURE), "" },
  { NAMED (CL_COMPILER_NOT_AVAILABLE), "" },
  { NAMED (CL_DEVICE_NOT_FOUND), "" },
  { NAMED (CL_INVALID_ARG_SIZE), "" },
  { NAMED (CL_INVALID_CONTEXT), "" },
  { NAMED (CL_INVALID_DEVICE), "" },
  { NAMED (CL_INVALID_EVENT), "" },
  { NAMED (CL_INVALID_KERNEL_ARGS), "" },
  { NAMED (CL_INVALID_MEM_OBJECT), "" },
  { NAMED (CL_INVALID_OPERATION), "" },
  { NAMED (CL_INVALID_VALUE), "" },
  { NAMED (CL_MAP_FAILURE), "" },
};

static GpuLogFunc log_func;

GQuark
gpu_error_quark (void)
{
  return g_quark_from_static_string ("gpu-error-quark");
}

gboolean
gpu_check (cl_int status, const char *action, GError **error)
{
  const char *name = "OpenCL error", *remedy = "";

  if (status == CL_SUCCESS)
    return TRUE;
  if (!error || *error)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (statuses); i++) {
    if (statuses[i].status == status) {
      name = statuses[i].name;
      remedy = statuses[i].remedy;
    }
  }
  g_set_error (error, GPU_ERROR,
      g_str_equal (remedy, FREE_MEMORY) ? GPU_ERROR_NO_MEMORY
                                        : GPU_ERROR_DRIVER,
      "Could not %s: %s (%d).%s%s", action, name, status, *remedy ? " " : "",
      remedy);
  return FALSE;
}

void
gpu_set_log_func (GpuLogFunc func)
{
  log_func = func;
}

void
gpu_log (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  if (log_func)
    log_func (format, args);
  va_end (args);
}
