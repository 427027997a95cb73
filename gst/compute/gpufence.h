/* The end of some commands, and whether all of them worked.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevicelist.h"
#include "gputask.h"

/* Reference-counted. One thread fills it; after that any may use it. */
typedef struct _GpuFence GpuFence;

/* For commands in one queue of a device. */
GpuFence *gpu_fence_new (const GpuDeviceInfo *info, cl_command_queue queue);
GpuFence *gpu_fence_ref (GpuFence *fence);
/* Never blocks. If the commands still run, a task waits for them. */
void gpu_fence_unref (GpuFence *fence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuFence, gpu_fence_unref)

/* Takes the outcome of an enqueue, with its event if status is CL_SUCCESS.
 * action, a static string, completes "Could not". */
gboolean gpu_fence_add_command (
    GpuFence *fence, cl_int status, cl_event event, const char *action);
/* Takes error. Only the first is kept. */
void gpu_fence_add_error (GpuFence *fence, GError *error);
/* Makes it wait for earlier too, and fail with it. */
void gpu_fence_add_earlier (GpuFence *fence, GpuFence *earlier);
/* Calls release on data when no command can use it any more. */
void gpu_fence_add_loan (
    GpuFence *fence, gpointer data, GDestroyNotify release);

/* Whether a failure is known already, without a wait. */
gboolean gpu_fence_has_failed (GpuFence *fence, GError **error);

/* Appends the events that a later command in another queue must wait for. They
 * last as long as the fence. */
void gpu_fence_list_events (GpuFence *fence, GPtrArray *events);

/* Keeps the thread awake until the commands have ended, or the monotonic clock
 * reaches deadline. A wait must follow. */
void gpu_fence_watch (GpuFence *fence, gint64 deadline);
/* Unless it is cancelled, no command runs afterwards and the loans are back.
 * Every wait gives the same error. */
gboolean gpu_fence_wait (GpuFence *fence, GpuCancel cancel, GError **error);
