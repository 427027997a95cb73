/* Work on a thread of its own, which its starter may wait for or abandon.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define _GNU_SOURCE

#include "gputask.h"

#include <stdlib.h>
#include <unistd.h>

#define CANCEL_INTERVAL (5 * G_TIME_SPAN_MILLISECOND)

struct _GpuTask {
  GpuTaskFunc func;
  gpointer data;
  GDestroyNotify free_data;

  /* Under the lock. The later of done and released frees the task. */
  GError *error;
  gboolean done;
  gboolean released;
};

static GMutex lock;
static GCond any_done;
static guint n_running;
static gint any_abandoned;
static gint starting_process;

gboolean
gpu_is_cancelled (GpuCancel cancel, GError **error)
{
  if (!cancel.func || !cancel.func (cancel.data))
    return FALSE;
  g_set_error_literal (error, GPU_ERROR, GPU_ERROR_CANCELLED, "Cancelled.");
  return TRUE;
}

static void
free_if_over (GpuTask *task)
{
  if (task->done && task->released) {
    g_clear_error (&task->error);
    g_free (task);
  }
}

static void
finish (GpuTask *task, GError *error)
{
  if (task->free_data)
    task->free_data (task->data);

  g_mutex_lock (&lock);
  task->error = error;
  task->done = TRUE;
  free_if_over (task);
  n_running--;
  g_cond_broadcast (&any_done);
  g_mutex_unlock (&lock);
}

static gboolean
is_released (gpointer task)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  return ((GpuTask *) task)->released;
}

static gpointer
run (gpointer data)
{
  GpuTask *task = data;
  GError *error = NULL;

  task->func (task->data, (GpuCancel){ is_released, task }, &error);
  finish (task, error);
  return NULL;
}

GpuTask *
gpu_task_start (GpuTaskFunc func, gpointer data, GDestroyNotify free_data)
{
  GpuTask *task = g_new (GpuTask, 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (GThread) thread = NULL;

  g_atomic_int_set (&starting_process, getpid ());
  g_mutex_lock (&lock);
  *task = (GpuTask){ .func = func, .data = data, .free_data = free_data };
  n_running++;
  g_mutex_unlock (&lock);

  thread = g_thread_try_new ("gpufilters", run, task, &error);
  if (!thread)
    finish (task,
        g_error_new (GPU_ERROR, GPU_ERROR_NO_MEMORY,
            "There is not enough memory for a thread: %s", error->message));
  return task;
}

void
gpu_task_release (GpuTask *task)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  /* For an exit that gpu_tasks_guard_exit () does not cover. Handlers run
   * newest first, so this one is registered as late as can be. */
  if (!task->done) {
    g_atomic_int_set (&any_abandoned, TRUE);
    atexit (gpu_tasks_join);
  }
  task->released = TRUE;
  free_if_over (task);
}

gboolean
gpu_task_is_done (GpuTask *task)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  return task->done;
}

static gboolean
wait_briefly (GpuTask *task)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  if (!task->done)
    g_cond_wait_until (
        &any_done, &lock, g_get_monotonic_time () + CANCEL_INTERVAL);
  return task->done;
}

gboolean
gpu_task_wait (GpuTask *task, GpuCancel cancel, GError **error)
{
  while (!wait_briefly (task))
    if (gpu_is_cancelled (cancel, error))
      return FALSE;

  if (task->error)
    g_propagate_error (error, g_error_copy (task->error));
  return !task->error;
}

gboolean
gpu_tasks_are_running (void)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  return n_running > 0;
}

gboolean
gpu_tasks_are_ours (void)
{
  return g_atomic_int_get (&starting_process) == getpid ();
}

void
gpu_tasks_join (void)
{
  if (!gpu_tasks_are_ours ())
    return;

  g_mutex_lock (&lock);
  while (n_running > 0)
    g_cond_wait (&any_done, &lock);
  g_mutex_unlock (&lock);
}

#ifdef __GLIBC__
/* What C++ destroys its thread_local objects with. exit () runs these before
 * any handler, even one that a compiler registers at the last moment. */
int at_thread_exit (void (*func) (void *), void *data, void *in_module) __asm__(
    "__cxa_thread_atexit_impl");

static void
join_if_abandoned (G_GNUC_UNUSED void *data)
{
  if (g_atomic_int_get (&any_abandoned))
    gpu_tasks_join ();
}
#endif

void
gpu_tasks_guard_exit (void)
{
#ifdef __GLIBC__
  /* The end of any other thread must not wait. */
  if (gettid () == getpid ())
    at_thread_exit (join_if_abandoned, NULL, &lock);
#endif
}
