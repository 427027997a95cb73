/* Errors and debug output of the compute library.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuerror.h"

#define NAMED(status) #status, status
#define NO_MEMORY \
  GPU_ERROR_NO_MEMORY, \
      "There is not enough memory: use smaller frames, or run less on the device."
#define DEVICE_LOST \
  GPU_ERROR_DRIVER, \
      "The device failed or was reset: see the system log, and restart the pipeline."
#define UNEXPECTED GPU_ERROR_DRIVER, ""

typedef struct {
  const char *name;
  cl_int status;
  GpuError code;
  const char *remedy;
} Cause;

static const Cause causes[] = {
  { NAMED (CL_MEM_OBJECT_ALLOCATION_FAILURE), NO_MEMORY },
  { NAMED (CL_OUT_OF_HOST_MEMORY), NO_MEMORY },
  { NAMED (CL_INVALID_BUFFER_SIZE), NO_MEMORY },
  { NAMED (CL_OUT_OF_RESOURCES), GPU_ERROR_DRIVER,
      "The device is out of memory or was reset: use smaller frames, or restart the pipeline." },
  { NAMED (CL_DEVICE_NOT_AVAILABLE), DEVICE_LOST },
  { NAMED (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), DEVICE_LOST },
  { NAMED (CL_INVALID_COMMAND_QUEUE), DEVICE_LOST },
  { NAMED (CL_INVALID_WORK_GROUP_SIZE), GPU_ERROR_UNSUPPORTED,
      "Try kernel-variant=vector." },
  { NAMED (CL_IMAGE_FORMAT_NOT_SUPPORTED), GPU_ERROR_UNSUPPORTED,
      "Try kernel-variant=auto." },
  { NAMED (CL_INVALID_IMAGE_SIZE), GPU_ERROR_UNSUPPORTED,
      "The frame is too large for an image: try kernel-variant=auto." },
  { NAMED (CL_COMPILER_NOT_AVAILABLE), UNEXPECTED },
  { NAMED (CL_INVALID_ARG_SIZE), UNEXPECTED },
  { NAMED (CL_INVALID_CONTEXT), UNEXPECTED },
  { NAMED (CL_INVALID_DEVICE), UNEXPECTED },
  { NAMED (CL_INVALID_EVENT), UNEXPECTED },
  { NAMED (CL_INVALID_KERNEL_ARGS), UNEXPECTED },
  { NAMED (CL_INVALID_MEM_OBJECT), UNEXPECTED },
  { NAMED (CL_INVALID_OPERATION), UNEXPECTED },
  { NAMED (CL_INVALID_VALUE), UNEXPECTED },
  { NAMED (CL_MAP_FAILURE), UNEXPECTED },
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
  Cause cause = { "OpenCL error", status, UNEXPECTED };

  if (status == CL_SUCCESS)
    return TRUE;
  if (!error || *error)
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (causes); i++)
    if (causes[i].status == status)
      cause = causes[i];
  g_set_error (error, GPU_ERROR, cause.code, "Could not %s: %s (%d).%s%s",
      action, cause.name, status, *cause.remedy ? " " : "", cause.remedy);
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
