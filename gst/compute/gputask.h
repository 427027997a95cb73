/* Work on a thread of its own, which its starter may wait for or abandon.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuerror.h"

/* Asked now and then during a long wait. A NULL func never cancels. */
typedef struct {
  gboolean (*func) (gpointer data);
  gpointer data;
} GpuCancel;

#define GPU_NEVER_CANCEL ((GpuCancel){ NULL, NULL })

/* Sets GPU_ERROR_CANCELLED if it returns TRUE. */
gboolean gpu_is_cancelled (GpuCancel cancel, GError **error);

/* Thread-safe. */
typedef struct _GpuTask GpuTask;

/* abandoned fires once the task has been released, and its result is moot. */
typedef gboolean (*GpuTaskFunc) (
    gpointer data, GpuCancel abandoned, GError **error);

/* free_data, unless NULL, is called before the task counts as done. */
GpuTask *gpu_task_start (
    GpuTaskFunc func, gpointer data, GDestroyNotify free_data);
/* Never blocks: an unfinished task runs on. */
void gpu_task_release (GpuTask *task);

gboolean gpu_task_is_done (GpuTask *task);
/* Gives the task's error, if it had one. */
gboolean gpu_task_wait (GpuTask *task, GpuCancel cancel, GError **error);

/* Whether any task of the process is running, and a wait until none is. */
gboolean gpu_tasks_are_running (void);
void gpu_tasks_join (void);
/* FALSE in a forked child, which inherits the tasks without their threads. */
gboolean gpu_tasks_are_ours (void);

/* Makes the main thread's exit wait for abandoned tasks before it tears down a
 * compiler that they use. Call it early: it blocks while a driver loads. */
void gpu_tasks_guard_exit (void);
