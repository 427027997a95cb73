/* The end of some commands, and whether all of them worked.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpufence.h"

#define MAX_POLL_MICROSECONDS 50
/* A nap is this part of the wait so far. Linux adds up to 50 microseconds. */
#define NAPS_PER_WAIT 16

/* A failed command shows only on its own event, so each has one. */
typedef struct {
  cl_event event;
  const char *action;
} Command;

typedef struct {
  gpointer data;
  GDestroyNotify release;
} Loan;

struct _GpuFence {
  gatomicrefcount ref_count;
  cl_command_queue queue;
  gboolean waits_spin;
  GArray *commands;

  /* Never held during a wait that can be cancelled. */
  GMutex lock;
  gboolean passed;
  GError *error;
  GSList *earlier;
  GArray *loans;
};

static void
release_command (gpointer command)
{
  clReleaseEvent (((Command *) command)->event);
}

static void
return_loan (gpointer data)
{
  const Loan *loan = data;

  loan->release (loan->data);
}

GpuFence *
gpu_fence_new (const GpuDeviceInfo *info, cl_command_queue queue)
{
  GpuFence *fence = g_new0 (GpuFence, 1);

  g_atomic_ref_count_init (&fence->ref_count);
  g_mutex_init (&fence->lock);
  clRetainCommandQueue (queue);
  fence->queue = queue;
  fence->waits_spin = info->waits_spin;
  fence->commands = g_array_new (FALSE, FALSE, sizeof (Command));
  g_array_set_clear_func (fence->commands, release_command);
  fence->loans = g_array_new (FALSE, FALSE, sizeof (Loan));
  g_array_set_clear_func (fence->loans, return_loan);
  return fence;
}

GpuFence *
gpu_fence_ref (GpuFence *fence)
{
  g_atomic_ref_count_inc (&fence->ref_count);
  return fence;
}

static void
forget_earlier (GpuFence *fence)
{
  g_slist_free_full (
      g_steal_pointer (&fence->earlier), (GDestroyNotify) gpu_fence_unref);
}

static void
free_fence (gpointer data)
{
  GpuFence *fence = data;

  forget_earlier (fence);
  g_array_unref (fence->loans);
  g_array_unref (fence->commands);
  clReleaseCommandQueue (fence->queue);
  g_clear_error (&fence->error);
  g_mutex_clear (&fence->lock);
  g_free (fence);
}

static gboolean
wait_in_task (gpointer fence, G_GNUC_UNUSED GpuCancel abandoned, GError **error)
{
  return gpu_fence_wait (fence, GPU_NEVER_CANCEL, error);
}

void
gpu_fence_unref (GpuFence *fence)
{
  if (!g_atomic_ref_count_dec (&fence->ref_count))
    return;
  if (fence->loans->len > 0)
    gpu_task_release (gpu_task_start (wait_in_task, fence, free_fence));
  else
    free_fence (fence);
}

gboolean
gpu_fence_add_command (
    GpuFence *fence, cl_int status, cl_event event, const char *action)
{
  if (!gpu_check (status, action, &fence->error))
    return FALSE;
  g_array_append_vals (fence->commands, &(Command){ event, action }, 1);
  return TRUE;
}

void
gpu_fence_add_error (GpuFence *fence, GError *error)
{
  g_propagate_error (fence->error ? NULL : &fence->error, error);
}

void
gpu_fence_add_earlier (GpuFence *fence, GpuFence *earlier)
{
  GError *error = NULL;

  if (gpu_fence_has_failed (earlier, &error))
    gpu_fence_add_error (fence, error);
  fence->earlier = g_slist_prepend (fence->earlier, gpu_fence_ref (earlier));
}

void
gpu_fence_add_loan (GpuFence *fence, gpointer data, GDestroyNotify release)
{
  g_array_append_vals (fence->loans, &(Loan){ data, release }, 1);
}

gboolean
gpu_fence_has_failed (GpuFence *fence, GError **error)
{
  GPU_LOCK_UNTIL_RETURN (&fence->lock);

  if (fence->error)
    g_propagate_error (error, g_error_copy (fence->error));
  return fence->error != NULL;
}

/* Its queue is in order, so the others have ended when this one has. */
static const Command *
get_last_command (const GpuFence *fence)
{
  guint count = fence->commands->len;

  return count ? &g_array_index (fence->commands, Command, count - 1) : NULL;
}

void
gpu_fence_list_events (GpuFence *fence, GPtrArray *events)
{
  GPU_LOCK_UNTIL_RETURN (&fence->lock);

  if (!fence->passed && get_last_command (fence))
    g_ptr_array_add (events, get_last_command (fence)->event);
}

/* CL_COMPLETE, a higher number while it runs, or an error. */
static cl_int
get_outcome (const Command *command)
{
  cl_int outcome;
  cl_int status = clGetEventInfo (command->event,
      CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome, &outcome, NULL);

  return status == CL_SUCCESS ? outcome : status;
}

static gboolean
has_passed (GpuFence *fence)
{
  GPU_LOCK_UNTIL_RETURN (&fence->lock);

  return fence->passed;
}

static gboolean
is_running (GpuFence *fence)
{
  GPU_LOCK_UNTIL_RETURN (&fence->lock);
  const Command *last = get_last_command (fence);

  for (GSList *link = fence->earlier; link; link = link->next)
    if (is_running (link->data))
      return TRUE;
  return !fence->passed && last && get_outcome (last) > CL_COMPLETE;
}

/* A wait in the driver may spin, and cannot be cancelled. That matters during
 * builds, because PoCL holds up every kernel while it compiles one. */
static gboolean
poll_if_better (GpuFence *fence, GpuCancel cancel, GError **error)
{
  gint64 start = g_get_monotonic_time (), nap;

  while ((fence->waits_spin || (cancel.func && gpu_tasks_are_running ())) &&
      is_running (fence)) {
    if (gpu_is_cancelled (cancel, error))
      return FALSE;
    nap = (g_get_monotonic_time () - start) / NAPS_PER_WAIT;
    g_usleep (CLAMP (nap, 1, MAX_POLL_MICROSECONDS));
  }
  return TRUE;
}

static void pass (GpuFence *fence, cl_int wait_status);

/* Its commands have nearly always ended, since later ones waited for them. */
static void
pass_earlier (GpuFence *fence, GError **error)
{
  const Command *last = get_last_command (fence);
  gboolean running =
      !has_passed (fence) && last && get_outcome (last) != CL_COMPLETE;

  pass (fence, running ? clWaitForEvents (1, &last->event) : CL_SUCCESS);
  if (!*error)
    gpu_fence_has_failed (fence, error);
}

static void
pass (GpuFence *fence, cl_int wait_status)
{
  GPU_LOCK_UNTIL_RETURN (&fence->lock);

  if (fence->passed)
    return;

  /* The earliest failure is the cause; a wait only says that there was one. */
  for (GSList *link = fence->earlier; link; link = link->next)
    pass_earlier (link->data, &fence->error);
  for (guint i = 0; i < fence->commands->len; i++) {
    const Command *command = &g_array_index (fence->commands, Command, i);
    cl_int outcome = get_outcome (command);

    gpu_check (MIN (outcome, CL_SUCCESS), command->action, &fence->error);
  }
  /* It may be the wait that failed, with the commands still running. */
  if (!gpu_check (wait_status, "wait for the device", &fence->error))
    clFinish (fence->queue);

  fence->passed = TRUE;
  forget_earlier (fence);
  g_array_set_size (fence->loans, 0);
}

void
gpu_fence_watch (GpuFence *fence, gint64 deadline)
{
  while (g_get_monotonic_time () < deadline && is_running (fence))
    g_thread_yield ();
}

gboolean
gpu_fence_wait (GpuFence *fence, GpuCancel cancel, GError **error)
{
  const Command *last = has_passed (fence) ? NULL : get_last_command (fence);

  if (!poll_if_better (fence, cancel, error))
    return FALSE;
  pass (fence, last ? clWaitForEvents (1, &last->event) : CL_SUCCESS);
  return !gpu_fence_has_failed (fence, error);
}
