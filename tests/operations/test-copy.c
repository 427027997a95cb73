/* The copy into staging memory, with its threads and without.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "memory/gstgpucopy.h"

#include <dlfcn.h>
#include <errno.h>
#include <gst/check/gstcheck.h>
#include <pthread.h>

#define ROOM (3 << 20)

static gboolean refuses_threads;
static guint threads_asked_for;

/* GLib's calls come by here. */
int
pthread_create (pthread_t *newthread, const pthread_attr_t *attr,
    void *(*start_routine) (void *), void *arg)
{
  __typeof__ (&pthread_create) real = dlsym (RTLD_NEXT, "pthread_create");

  threads_asked_for++;
  return refuses_threads ? EAGAIN : real (newthread, attr, start_routine, arg);
}

GST_START_TEST (test_any_block_arrives_and_nothing_beside_it)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autofree guint8 *source = g_malloc (ROOM);
  GstGpuCopiers copiers = { 0 };

  for (gsize i = 0; i < ROOM; i++)
    source[i] = i % 251 + 1;
  refuses_threads = __i__;
  threads_asked_for = 0;
  for (guint round = 0; round < 40; round++) {
    g_autofree guint8 *target = g_malloc0 (ROOM);
    gint from = g_rand_int_range (rand, 0, 32),
         to = g_rand_int_range (rand, 1, 32);
    gint size = g_rand_int_range (rand, 0, ROOM - 32) >> round % 4;

    gst_gpu_copy (&copiers, target + to, source + from, size);
    fail_if (memcmp (target + to, source + from, size) != 0, "%d bytes", size);
    fail_if (target[to - 1] || target[to + size], "%d bytes", size);
  }
  gst_gpu_copiers_clear (&copiers);
  refuses_threads = FALSE;
  fail_unless (threads_asked_for > 0);
}
GST_END_TEST

static Suite *
copy_suite (void)
{
  Suite *suite = suite_create ("copy");
  TCase *tests = tcase_create ("general");

  tcase_set_timeout (tests, 60);
  tcase_add_loop_test (
      tests, test_any_block_arrives_and_nothing_beside_it, 0, 2);
  suite_add_tcase (suite, tests);
  return suite;
}

GST_CHECK_MAIN (copy)
