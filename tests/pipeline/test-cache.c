/* Programs are cached on disk, and no state of that cache changes a result.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#define _DEFAULT_SOURCE
#include "player.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* A flat frame has no edges, so inverted it is all white. */
#define PIPELINE \
  "videotestsrc num-buffers=1 pattern=black ! video/x-raw,format=GRAY8,width=96,height=64 ! gpusobel invert=true"

typedef enum {
  FROM_SOURCE = 10,
  FROM_CACHE,
} Origin;

/* The test's own process never opens a device, so each of these starts anew. */
static pid_t
start_process (void)
{
  pid_t process = fork ();

  if (process == 0) {
    GPtrArray *frames = record (PIPELINE);
    Plane plane = ((Picture *) frames->pdata[0])->components[0];

    FOR_EACH_SAMPLE (plane, x, y)
      fail_unless (AT (plane, x, y) == 255);
    g_ptr_array_unref (frames);
    exit (cl_probe_take_counts ().binaries ? FROM_CACHE : FROM_SOURCE);
  }
  return process;
}

static gint
finish_process (pid_t process)
{
  gint status;

  fail_unless (waitpid (process, &status, 0) == process && WIFEXITED (status));
  return WEXITSTATUS (status);
}

#define assert_next_process_builds(origin) \
  fail_unless_equals_int (finish_process (start_process ()), origin)

/* PoCL's binaries are stored at exit, and other drivers' at once. */
GST_START_TEST (test_the_next_process_loads_the_program)
{
  cl_probe_disguise (__i__ ? CL_PROBE_OTHER_DRIVER : 0);
  assert_next_process_builds (FROM_SOURCE);
  assert_next_process_builds (FROM_CACHE);
}
GST_END_TEST

GST_START_TEST (test_a_new_driver_does_not_get_old_programs)
{
  assert_next_process_builds (FROM_SOURCE);
  cl_probe_update_driver ();
  assert_next_process_builds (FROM_SOURCE);
}
GST_END_TEST

GST_START_TEST (test_a_binary_that_the_driver_refuses_is_no_error)
{
  cl_probe_disguise (CL_PROBE_REFUSES_BINARIES);
  assert_next_process_builds (FROM_SOURCE);
  /* It tries the cache, and its frame is right all the same. */
  assert_next_process_builds (FROM_CACHE);
}
GST_END_TEST

GST_START_TEST (test_pocl_6_is_asked_for_no_binary)
{
  use_pocl ();
  cl_probe_disguise (CL_PROBE_VERSION_6);
  assert_next_process_builds (FROM_SOURCE);
  assert_next_process_builds (FROM_SOURCE);
}
GST_END_TEST

GST_START_TEST (test_an_empty_name_turns_the_cache_off)
{
  g_setenv ("GST_GPUFILTERS_CACHE_DIR", "", TRUE);
  assert_next_process_builds (FROM_SOURCE);
  assert_next_process_builds (FROM_SOURCE);
}
GST_END_TEST

GST_START_TEST (test_a_damaged_file_is_rebuilt)
{
  g_autofree gchar *whole = NULL;
  gsize size;

  assert_next_process_builds (FROM_SOURCE);
  g_autoptr (GPtrArray) paths = list_cache_files ();
  fail_unless_equals_int (paths->len, 1);
  fail_unless (g_file_get_contents (paths->pdata[0], &whole, &size, NULL));

  /* One bit is wrong; then the file is also cut short, and shorter. */
  const gsize sizes[] = { size, size / 3, 5, 0 };
  whole[size / 2] ^= 1;
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    fail_unless (
        g_file_set_contents (paths->pdata[0], whole, (gssize) sizes[i], NULL));
    assert_next_process_builds (FROM_SOURCE);
  }
  assert_next_process_builds (FROM_CACHE);
}
GST_END_TEST

GST_START_TEST (test_a_whole_file_of_another_program_is_not_used)
{
  assert_next_process_builds (FROM_SOURCE);
  cl_probe_update_driver ();
  assert_next_process_builds (FROM_SOURCE);

  g_autoptr (GPtrArray) paths = list_cache_files ();
  g_autofree gchar *spare =
      g_build_filename (g_getenv ("GST_GPUFILTERS_CACHE_DIR"), "spare", NULL);
  fail_unless_equals_int (paths->len, 2);
  fail_if (g_rename (paths->pdata[0], spare) ||
      g_rename (paths->pdata[1], paths->pdata[0]) ||
      g_rename (spare, paths->pdata[1]));
  assert_next_process_builds (FROM_SOURCE);
}
GST_END_TEST

GST_START_TEST (test_an_unwritable_cache_is_no_error)
{
  assert_next_process_builds (FROM_SOURCE);

  /* Not even root can write a file where a folder is, or below a device. */
  g_autoptr (GPtrArray) paths = list_cache_files ();
  fail_if (g_remove (paths->pdata[0]) || g_mkdir (paths->pdata[0], 0700));
  assert_next_process_builds (FROM_SOURCE);
  g_setenv ("GST_GPUFILTERS_CACHE_DIR", "/dev/null/cache", TRUE);
  assert_next_process_builds (FROM_SOURCE);
}
GST_END_TEST

GST_START_TEST (test_processes_share_the_cache)
{
  pid_t processes[6];

  for (gsize i = 0; i < G_N_ELEMENTS (processes); i++)
    processes[i] = start_process ();
  for (gsize i = 0; i < G_N_ELEMENTS (processes); i++)
    fail_unless (finish_process (processes[i]) >= FROM_SOURCE);

  g_autoptr (GPtrArray) paths = list_cache_files ();
  fail_unless_equals_int (paths->len, 1);
  assert_next_process_builds (FROM_CACHE);
}
GST_END_TEST

static Suite *
cache_suite (void)
{
  Suite *suite = suite_create ("cache");
  TCase *tests = probed_case_new (suite);

  tcase_add_checked_fixture (tests, make_cache_folder, remove_cache_folder);
  tcase_add_loop_test (tests, test_the_next_process_loads_the_program, 0, 2);
  tcase_add_test (tests, test_a_new_driver_does_not_get_old_programs);
  tcase_add_test (tests, test_a_damaged_file_is_rebuilt);
  tcase_add_test (tests, test_a_whole_file_of_another_program_is_not_used);
  tcase_add_test (tests, test_an_unwritable_cache_is_no_error);
  tcase_add_test (tests, test_processes_share_the_cache);
  tcase_add_test (tests, test_a_binary_that_the_driver_refuses_is_no_error);
  tcase_add_test (tests, test_pocl_6_is_asked_for_no_binary);
  tcase_add_test (tests, test_an_empty_name_turns_the_cache_off);
  return suite;
}

GST_CHECK_MAIN (cache)
