/* What makes two programs the same.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "compute/gpustorage.h"
#include "driver.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

static gint
run_answer (const gchar *source, const gchar *defines)
{
  g_autoptr (GpuDevice) device = open_device ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GpuQueue) queue = gpu_queue_new (device, GPU_NEVER_CANCEL, &error);
  cl_mem mem = gpu_storage_new (device, sizeof (cl_int), FALSE, &error);
  GpuLimits limits;
  cl_int answer = 0;

  assert_ok (queue && mem &&
          gpu_limits_init (&limits, &device->info, GPU_VARIANT_VECTOR, &error),
      error);
  GpuKernel *kernel = gpu_kernel_new (device, &limits,
      &(GpuRecipe){ .source = source, .defines = defines }, "answer");
  assert_ok (gpu_kernel_load (kernel, device, &error), error);

  GPU_LAUNCH (queue, kernel, gpu_kernel_one_group (kernel), GPU_ARG (mem));
  gpu_queue_read (queue, mem, sizeof answer, &answer);
  fail_unless (gpu_queue_wait (queue));
  /* On PoCL, only such programs are stored. */
  gpu_program_set_warm (kernel->program, "answer");
  gpu_kernel_free (kernel);
  clReleaseMemObject (mem);
  return answer;
}

static void
check_three_answers (void)
{
  static const gchar plus[] = "kernel void answer (global int *a) { *a = N; }";
  static const gchar minus[] =
      "kernel void answer (global int *a) { *a = -N; }";

  fail_unless_equals_int (run_answer (plus, "-DN=1"), 1);
  fail_unless_equals_int (run_answer (minus, "-DN=1"), -1);
  fail_unless_equals_int (run_answer (plus, "-DN=2"), 2);
}

/* The second process gets them from the disk. */
GST_START_TEST (test_both_source_and_options_tell_kernels_of_one_name_apart)
{
  g_autofree gchar *home = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar *folder = g_build_filename (home, "new", NULL);
  gint n_files = 0;

  g_setenv ("GST_GPUFILTERS_CACHE_DIR", folder, TRUE);
  for (gint run = 0; run < 2; run++) {
    pid_t process = fork ();
    gint status;

    if (process == 0) {
      check_three_answers ();
      exit (EXIT_SUCCESS);
    }
    fail_unless (waitpid (process, &status, 0) == process && status == 0);
  }

  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);
  for (const gchar *name; files && (name = g_dir_read_name (files));
       n_files++) {
    g_autofree gchar *path = g_build_filename (folder, name, NULL);

    g_remove (path);
  }
  g_rmdir (folder);
  g_rmdir (home);
  fail_unless_equals_int (n_files, 3);
}
GST_END_TEST;

GST_START_TEST (test_tests_fail_on_a_warning_in_a_kernel)
{
  static const gchar source[] =
      "#warning look out\nkernel void answer (void) {}";
  g_autoptr (GpuDevice) device = open_device ();
  g_autoptr (GError) error = NULL;
  GpuLimits limits;

  fail_unless (
      gpu_limits_init (&limits, &device->info, GPU_VARIANT_AUTO, NULL));
  GpuKernel *kernel = gpu_kernel_new (
      device, &limits, &(GpuRecipe){ .source = source }, "answer");
  fail_if (gpu_kernel_load (kernel, device, &error));
  fail_unless (strstr (error->message, "look out"), "%s", error->message);
  gpu_kernel_free (kernel);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_test (
      tests, test_both_source_and_options_tell_kernels_of_one_name_apart);
  tcase_add_test (tests, test_tests_fail_on_a_warning_in_a_kernel);
}
