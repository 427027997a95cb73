/* Holds kernels back, to show what does not wait for them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "internal.h"

G_LOCK_DEFINE_STATIC (gate);
static gint is_closed;
static cl_event opening;
static gint n_overtaking;

void
cl_probe_hold_kernels (gboolean hold)
{
  G_LOCK (gate);
  g_atomic_int_set (&is_closed, hold);
  g_atomic_int_set (&n_overtaking, 0);
  if (opening && !hold) {
    driver.clSetUserEventStatus (opening, CL_COMPLETE);
    driver.clReleaseEvent (g_steal_pointer (&opening));
  }
  G_UNLOCK (gate);
}

guint
cl_probe_count_overtaking_uploads (void)
{
  return g_atomic_int_get (&n_overtaking);
}

void
gate_before_launch (cl_command_queue queue)
{
  cl_context context;

  /* A lock at every launch would hide races from ThreadSanitizer. */
  if (!g_atomic_int_get (&is_closed))
    return;
  driver.clGetCommandQueueInfo (
      queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
  G_LOCK (gate);
  if (is_closed) {
    opening = opening ? opening : driver.clCreateUserEvent (context, NULL);
    driver.clEnqueueBarrierWithWaitList (queue, 1, &opening, NULL);
  }
  G_UNLOCK (gate);
}

static void CL_CALLBACK
count_upload (G_GNUC_UNUSED cl_event event, G_GNUC_UNUSED cl_int status,
    G_GNUC_UNUSED gpointer data)
{
  g_atomic_int_inc (&n_overtaking);
}

void
gate_watch_upload (cl_event event)
{
  if (g_atomic_int_get (&is_closed))
    driver.clSetEventCallback (event, CL_COMPLETE, count_upload, NULL);
}
