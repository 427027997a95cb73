/* A device's programs, each built once and on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevicelist.h"
#include "gputask.h"

/* All of this is thread-safe. */
typedef struct _GpuProgramCache GpuProgramCache;
typedef struct _GpuProgram GpuProgram;

/* It borrows both. Each of its programs must be waited for before it goes. */
GpuProgramCache *gpu_program_cache_new (
    cl_context context, const GpuDeviceInfo *info);
void gpu_program_cache_free (GpuProgramCache *cache);

/* Never blocks. Starts a build unless there is one that has not failed. source
 * is a static string. */
GpuProgram *gpu_program_cache_get (
    GpuProgramCache *cache, const char *source, const char *options);
void gpu_program_unref (GpuProgram *program);

/* Waits for the build. The program owns the result. */
cl_program gpu_program_wait (GpuProgram *program, GError **error);

/* Compilers abort the process when memory runs out, so ask before using one. */
gboolean gpu_has_room_to_compile (GError **error);

/* Drivers finish compiling a kernel at its first launch. After that it is warm,
 * and costs no stream any time. name is a static string. */
gboolean gpu_program_is_warm (GpuProgram *program, const char *name);
void gpu_program_set_warm (GpuProgram *program, const char *name);
