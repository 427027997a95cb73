/* Shows GLib's locks to ThreadSanitizer, which cannot see the futexes they are
 * made of.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

/* The function that the enclosing one stands in front of. */
#define REAL(function) \
  __extension__({ \
    static gpointer real; \
    gpointer found = __atomic_load_n (&real, __ATOMIC_RELAXED); \
    if (!found) \
      __atomic_store_n ( \
          &real, found = dlsym (RTLD_NEXT, #function), __ATOMIC_RELAXED); \
    (__typeof__ (function) *) found; \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}
