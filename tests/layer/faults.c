/* Decides which call or command fails, and which builds hang.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "internal.h"

#include <string.h>

static gint armed = CL_PROBE_FAULT_NONE;
static gint countdown;
static const gchar *struck;

static const gchar *held_options;
static gint n_held;

void
cl_probe_arm (ClProbeFault fault, guint skip)
{
  g_atomic_pointer_set (&struck, NULL);
  g_atomic_int_set (&countdown, (gint) skip);
  g_atomic_int_set (&armed, fault);
}

const gchar *
cl_probe_disarm (void)
{
  g_atomic_int_set (&armed, CL_PROBE_FAULT_NONE);
  return g_atomic_pointer_get (&struck);
}

static gboolean
strikes (ClProbeFault fault, const gchar *call)
{
  if (g_atomic_int_get (&armed) != (gint) fault)
    return FALSE;

  gint left = g_atomic_int_add (&countdown, -1);
  if (left == 0)
    g_atomic_pointer_set (&struck, call);
  return left == 0 || (left < 0 && fault == CL_PROBE_FAULT_LOST_DEVICE);
}

gboolean
call_fails (const gchar *call)
{
  /* Every wrapper comes by here. */
  oclgrind_enter_thread ();
  return strikes (CL_PROBE_FAULT_CALL, call) ||
      strikes (CL_PROBE_FAULT_LOST_DEVICE, call);
}

gboolean
command_fails (const gchar *call)
{
  return strikes (CL_PROBE_FAULT_COMMAND, call);
}

void
cl_probe_hold_builds (const gchar *options)
{
  g_atomic_pointer_set (&held_options, options);
}

guint
cl_probe_count_held_builds (void)
{
  return g_atomic_int_get (&n_held);
}

static gboolean
is_held (const gchar *options)
{
  const gchar *held = g_atomic_pointer_get (&held_options);

  return held && strstr (options, held);
}

void
wait_for_the_compiler (const gchar *options)
{
  if (!is_held (options))
    return;
  g_atomic_int_inc (&n_held);
  while (is_held (options))
    g_usleep (1000);
  g_atomic_int_add (&n_held, -1);
}
