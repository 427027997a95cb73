/* What Oclgrind needs to follow a program like ours.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "internal.h"

/* Its search for uninitialised reads keeps a pool for each thread, and makes
 * one only on a thread that makes a context. That context has to stay. */
void
oclgrind_enter_thread (void)
{
  static _Thread_local cl_context context;
  static GMutex lock;

  if (!context && g_getenv ("OCLGRIND_UNINITIALIZED")) {
    G_GNUC_UNUSED g_autoptr (GMutexLocker) turn = g_mutex_locker_new (&lock);

    context = driver.clCreateContextFromType (
        NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
  }
}

/* Two builds at once crash its compiler. */
GMutexLocker *
oclgrind_lock_compiler (void)
{
  static GMutex lock;

  return g_getenv ("OCLGRIND_CHECK_API") ? g_mutex_locker_new (&lock) : NULL;
}

/* It gives a freed buffer's number to the next, with the old record of which
 * bytes were written. So none is freed. */
cl_mem
oclgrind_keep_buffer (cl_mem mem)
{
  if (mem && g_getenv ("OCLGRIND_UNINITIALIZED"))
    driver.clRetainMemObject (mem);
  return mem;
}
