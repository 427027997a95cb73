/* Each thing that can stop an element ends in one error that names it, and a
 * restart works. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <glib/gstdio.h>

#define CAPS "video/x-raw,format=GRAY8,width=320,height=240"
/* A pattern that is the same after a restart, as snow is not. */
#define SOURCE \
  "videotestsrc num-buffers=2 pattern=smpte75 ! capsfilter name=size caps=" CAPS

static Player *
element_player_new (gint element)
{
  return player_new (SOURCE " ! %s name=element ! " RECORDER " name=sink",
      element_names[element]);
}

static void
assert_recovers (Player *player, gint element)
{
  g_autoptr (GPtrArray) input = record (SOURCE);
  g_autoptr (GPtrArray) expected = filter_each (element_names[element], input);

  player_run_to_end (player);
  g_autoptr (GPtrArray) actual = player_take_pictures (player, "sink");
  assert_same_pictures (actual, expected);
}

/* So the plugin loads and describes itself whatever state the drivers are in.
 */
GST_START_TEST (test_no_opencl_call_before_paused)
{
  cl_probe_arm (CL_PROBE_FAULT_LOST_DEVICE, 0);
  g_autoptr (Player) player = player_new (SOURCE " ! " CHAIN " ! fakesink");

  player_set_state (player, GST_STATE_READY);
  fail_unless_equals_string (cl_probe_disarm (), NULL);
}
GST_END_TEST

GST_START_TEST (test_no_driver)
{
  g_autofree gchar *no_vendors = g_dir_make_tmp (NULL, NULL);

  g_setenv ("OCL_ICD_VENDORS", no_vendors, TRUE);
  g_autoptr (Player) player = element_player_new (__i__);
  g_autofree gchar *error = player_try (player);

  g_rmdir (no_vendors);
  assert_mentions (error, "OpenCL driver");
  assert_mentions (error, "pocl-opencl-icd");
}
GST_END_TEST

GST_START_TEST (test_unwritable_cache_folder)
{
  use_pocl ();
  /* Not even root can make this folder. */
  g_setenv ("POCL_CACHE_DIR", "/dev/null/cache", TRUE);
  g_autoptr (Player) player = element_player_new (0);
  g_autofree gchar *error = player_try (player);

  assert_mentions (error, "cache");
  assert_mentions (error, "POCL_CACHE_DIR");
}
GST_END_TEST

GST_START_TEST (test_failed_build_gives_its_log)
{
  g_autoptr (Player) player = element_player_new (__i__);

  cl_probe_disguise (CL_PROBE_BROKEN_COMPILER);
  g_autofree gchar *error = player_try (player);
  assert_mentions (error, CL_PROBE_BUILD_LOG);

  cl_probe_disguise (0);
  assert_recovers (player, __i__);
}
GST_END_TEST

GST_START_TEST (test_frame_too_large_for_the_device)
{
  gint element = __i__ % N_ELEMENTS;
  g_autoptr (Player) player = element_player_new (element);
  GObject *size = G_OBJECT (player_get (player, "size"));

  cl_probe_disguise (CL_PROBE_SMALL | get_disguise_for (__i__ / N_ELEMENTS));
  gst_util_set_object_arg (
      size, "caps", "video/x-raw,format=GRAY8,width=16384,height=8200");
  g_autofree gchar *error = player_try (player);
  assert_mentions (error, "too large");

  cl_probe_disguise (0);
  gst_util_set_object_arg (size, "caps", CAPS);
  assert_recovers (player, element);
}
GST_END_TEST

GST_START_TEST (test_each_branch_names_its_own_cause)
{
#define TOO_LARGE \
  "videotestsrc ! video/x-raw,format=GRAY8,width=16384,height=8200 ! gpusobel"
  g_autoptr (Player) player = player_new (
      TOO_LARGE " name=a ! fakesink " TOO_LARGE " name=b ! fakesink");

  cl_probe_disguise (CL_PROBE_SMALL);
  gst_element_set_state (player, GST_STATE_PLAYING);
  for (guint told = 0; told != 3;) {
    g_autoptr (GstMessage) error = player_wait_for (player, GST_MESSAGE_ERROR);

    told |= g_str_equal (GST_MESSAGE_SRC_NAME (error), "a") |
        g_str_equal (GST_MESSAGE_SRC_NAME (error), "b") << 1;
  }
}
GST_END_TEST

GST_START_TEST (test_image_variant_needs_images)
{
  g_autoptr (Player) player =
      player_new (SOURCE " ! gpusobel kernel-variant=image ! fakesink");

  cl_probe_disguise (CL_PROBE_SMALL);
  g_autofree gchar *error = player_try (player);
  assert_mentions (error, "image");
  assert_mentions (error, "kernel-variant");
}
GST_END_TEST

GST_START_TEST (test_frame_too_large_for_an_image)
{
  use_pocl ();
  /* In GiB. PoCL's images then reach 8192. */
  g_setenv ("POCL_MEMORY_LIMIT", "1", TRUE);
  g_autoptr (Player) player = player_new (
      "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,width=2,height=8193"
      " ! gpusobel kernel-variant=image ! fakesink");
  g_autofree gchar *error = player_try (player);

  assert_mentions (error, "too large");
  assert_mentions (error, "kernel-variant");
}
GST_END_TEST

GST_START_TEST (test_restart_after_a_short_buffer)
{
  g_autoptr (Player) player = player_new (SOURCE
      " ! " NO_POOL
      " ! capssetter name=liar caps=video/x-raw,height=480 ! %s ! " RECORDER
      " name=sink",
      element_names[__i__]);

  g_autofree gchar *error = player_try (player);
  assert_mentions (error, "bytes");

  gst_util_set_object_arg (
      G_OBJECT (player_get (player, "liar")), "caps", "video/x-raw");
  assert_recovers (player, __i__);
}
GST_END_TEST

static Suite *
failure_suite (void)
{
  Suite *suite = suite_create ("failure");
  TCase *tests = probed_case_new (suite);

  tcase_add_test (tests, test_no_opencl_call_before_paused);
  tcase_add_loop_test (tests, test_no_driver, 0, N_ELEMENTS);
  tcase_add_test (tests, test_unwritable_cache_folder);
  tcase_add_loop_test (tests, test_failed_build_gives_its_log, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, test_frame_too_large_for_the_device, 0,
      N_ELEMENTS * N_MEMORY_MODELS);
  tcase_add_test (tests, test_each_branch_names_its_own_cause);
  tcase_add_test (tests, test_image_variant_needs_images);
  tcase_add_test (tests, test_frame_too_large_for_an_image);
  tcase_add_loop_test (tests, test_restart_after_a_short_buffer, 0, N_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN (failure)
