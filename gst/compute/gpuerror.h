/* Errors, locks and debug output of the compute library.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <CL/cl.h>
#include <glib.h>

#define GPU_ERROR (gpu_error_quark ())

typedef enum {
  GPU_ERROR_NO_DEVICE,
  GPU_ERROR_BUILD,
  GPU_ERROR_NO_MEMORY,
  GPU_ERROR_UNSUPPORTED,
  GPU_ERROR_DRIVER,
  /* The frame is not what its description says. */
  GPU_ERROR_BAD_FRAME,
  GPU_ERROR_CANCELLED,
} GpuError;

GQuark gpu_error_quark (void);

/* Returns whether status is CL_SUCCESS. If not, and *error is still unset, sets
 * it to "Could not <action>", with the cause and its remedy. */
gboolean gpu_check (cl_int status, const char *action, GError **error);

/* Locks mutex for the rest of the block. */
#define GPU_LOCK_UNTIL_RETURN(mutex) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (mutex)

typedef void (*GpuLogFunc) (const char *format, va_list args);

/* Call before anything else; without it nothing is logged. */
void gpu_set_log_func (GpuLogFunc func);
void gpu_log (const char *format, ...) G_GNUC_PRINTF (1, 2);
