/* The elements on devices that pose as those of other drivers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <sys/resource.h>
#include <unistd.h>

/* Its size is a multiple of 64. */
static Picture *
scene_new (void)
{
  return picture_new ("GRAY8", 128, 64, PATTERN_SCENE);
}

/* Filters a few frames that lie as @storage has them, and returns the counts of
 * the last. */
static ClProbeCounts
filter_on (ClProbeDisguise disguise, Storage storage)
{
  g_autoptr (Picture) picture = scene_new ();
  g_autoptr (Picture) expected = filter_stepwise ("gpusobel", picture);

  cl_probe_disguise (disguise);
  g_autoptr (Rig) rig = rig_new ("gpusobel", "kernel-variant=vector");

  for (guint frame = 0; frame < 3; frame++) {
    cl_probe_take_counts ();
    g_autoptr (GstBuffer) output = rig_process (rig, picture->caps,
        picture_to_buffer (picture,
            &(Layout){ .storage = storage,
                .plane_padding = storage == STORAGE_HEAP }));
    g_autoptr (Picture) actual = rig_read (rig, output);

    assert_same_picture (actual, expected);
  }
  return cl_probe_take_counts ();
}

#define SHARED_GPU (CL_PROBE_GPU | CL_PROBE_SHARED)

GST_START_TEST (test_intel_wraps_only_what_it_would_not_copy)
{
  fail_unless_equals_int (
      filter_on (SHARED_GPU | CL_PROBE_INTEL, STORAGE_GUARD_BEFORE).wraps, 1);
  fail_unless_equals_int (
      filter_on (SHARED_GPU | CL_PROBE_INTEL, STORAGE_HEAP).wraps, 0);
}
GST_END_TEST

GST_START_TEST (test_mali_never_wraps)
{
  ClProbeCounts counts =
      filter_on (SHARED_GPU | CL_PROBE_MALI, STORAGE_GUARD_BEFORE);

  fail_unless_equals_int (
      counts.wraps + counts.uploads + counts.allocations, 0);
}
GST_END_TEST

GST_START_TEST (test_a_refused_wrap_is_not_tried_again)
{
  fail_unless_equals_int (
      filter_on (CL_PROBE_SHARED | CL_PROBE_REFUSES_WRAPS, STORAGE_HEAP).wraps,
      0);
}
GST_END_TEST

GST_START_TEST (test_rusticl_on_a_gpu_gets_transfers_and_no_maps)
{
  ClProbeCounts counts =
      filter_on (SHARED_GPU | CL_PROBE_RUSTICL, STORAGE_HEAP);

  fail_unless (counts.maps + counts.wraps == 0 && counts.bytes_up > 0 &&
      counts.bytes_down > 0);
}
GST_END_TEST

static gpointer
prolong_the_wait (G_GNUC_UNUSED gpointer data)
{
  g_usleep (100000);
  cl_probe_hold_kernels (FALSE);
  return NULL;
}

static guint
count_markers_of_frame (
    Rig *rig, const Picture *picture, const Picture *expected)
{
  cl_probe_take_counts ();
  g_autoptr (GstBuffer) output =
      rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));
  g_autoptr (Picture) actual = rig_read (rig, output);

  assert_same_picture (actual, expected);
  return cl_probe_take_counts ().markers;
}

static guint
count_markers_after_long_wait (ClProbeDisguise disguise)
{
  use_pocl ();
  g_autoptr (Picture) picture = scene_new ();
  g_autoptr (Picture) expected = filter_stepwise ("gpusobel", picture);
  guint markers = 0;

  cl_probe_disguise (disguise);
  g_autoptr (Rig) rig = rig_new ("gpusobel", "kernel-variant=vector");

  fail_unless_equals_int (count_markers_of_frame (rig, picture, expected), 0);
  /* A busy machine may come to a wait only when it is over. */
  for (guint attempt = 0; attempt < 5 && markers == 0; attempt++) {
    cl_probe_hold_kernels (TRUE);
    GThread *timer = g_thread_new (NULL, prolong_the_wait, NULL);

    markers = count_markers_of_frame (rig, picture, expected);
    g_thread_join (timer);
  }
  return markers;
}

GST_START_TEST (test_only_pocl_on_a_cpu_has_its_workers_spread)
{
  static const ClProbeDisguise devices[] = { 0, SHARED_GPU,
    CL_PROBE_OTHER_DRIVER };

  fail_unless_equals_int (
      count_markers_after_long_wait (devices[__i__]), __i__ == 0);
}
GST_END_TEST

GST_START_TEST (test_a_refused_marker_or_callback_costs_no_frame)
{
  ClProbeDisguise refusal =
      __i__ ? CL_PROBE_REFUSES_CALLBACKS : CL_PROBE_REFUSES_MARKERS;

  fail_unless_equals_int (count_markers_after_long_wait (refusal), 1);
}
GST_END_TEST

GST_START_TEST (test_no_wait_in_a_driver_that_would_spin)
{
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", 1920, 1080, PATTERN_CHECKER);

  cl_probe_disguise (CL_PROBE_GPU | CL_PROBE_DISCRETE | CL_PROBE_INTEL);
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "kernel-variant=vector iterations=15");

  picture_free (rig_filter (rig, picture));
  cl_probe_take_counts ();
  picture_free (rig_filter (rig, picture));
  fail_unless_equals_int (cl_probe_take_counts ().waits_on_running, 0);
}
GST_END_TEST

static GstPadProbeReturn
ask_for_pages (G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info,
    G_GNUC_UNUSED gpointer data)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_param (
      info->data, NULL, &(GstAllocationParams){ .align = 65535 });
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_frames_and_their_copies_have_the_alignment_asked_for)
{
  use_memory_model (__i__);
  g_autoptr (Picture) picture = scene_new ();
  g_autoptr (Picture) expected = filter_stepwise ("gpusobel", picture);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      ask_for_pages, NULL, NULL);
  g_autoptr (GstBuffer) output =
      rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));
  g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (output);

  for (guint i = 0; i < 2; i++) {
    g_autoptr (Picture) actual = rig_read (rig, i ? copy : output);
    GstMapInfo map;

    fail_unless (gst_buffer_map (i ? copy : output, &map, GST_MAP_READ));
    fail_unless_equals_int ((guintptr) map.data % 65536, 0);
    gst_buffer_unmap (i ? copy : output, &map);
    assert_same_picture (actual, expected);
  }
}
GST_END_TEST

GST_START_TEST (test_tiles_refuse_work_groups_that_are_too_small)
{
  use_pocl ();
  g_setenv ("POCL_MAX_WORK_GROUP_SIZE", "4", TRUE);
  g_autoptr (Player) player = player_new (
      "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8 ! gpuminpick name=pick kernel-variant=tiled ! fakesink");
  g_autofree gchar *error = player_try (player);

  assert_mentions (error, "work-groups of 4");
  assert_mentions (error, "kernel-variant=vector");
  gst_util_set_object_arg (
      G_OBJECT (player_get (player, "pick")), "kernel-variant", "vector");
  fail_if (player_try (player));
}
GST_END_TEST

/* Leaves the process this much more address space. */
static void
limit_memory (rlim_t room)
{
  g_autofree gchar *pages = NULL;
  struct rlimit limit;

  fail_unless (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  fail_if (getrlimit (RLIMIT_AS, &limit));
  limit.rlim_cur = room == RLIM_INFINITY
      ? limit.rlim_max
      : g_ascii_strtoull (pages, NULL, 10) * sysconf (_SC_PAGESIZE) + room;
  fail_if (setrlimit (RLIMIT_AS, &limit));
}

/* The frames are larger than any arena that malloc has in reserve. */
GST_START_TEST (test_each_allocation_that_fails_is_one_error)
{
#define HUNGRY \
  "videotestsrc num-buffers=1 pattern=checkers-8 horizontal-speed=1 ! capsfilter name=size caps=video/x-raw,format=GRAY8 ! gpuanisodiff iterations=17 ! gpusobel ! gpuminpick ! fakesink"
  g_autoptr (Player) player = player_new (HUNGRY);
  g_autofree gchar *error = player_try (player);
  guint n_errors = 0;

  fail_if (error, "%s", error);
  gst_util_set_object_arg (G_OBJECT (player_get (player, "size")), "caps",
      "video/x-raw,format=GRAY8,width=8192,height=8192");
  for (rlim_t room = 32 << 20; n_errors == 0 || error;
       room += 48 << 20, n_errors++) {
    g_free (error);
    limit_memory (room);
    error = player_try (player);
    limit_memory (RLIM_INFINITY);
    if (error)
      assert_mentions (error, "not enough memory");
  }
  fail_unless (n_errors > 5, "only %u limits were too low", n_errors);
}
GST_END_TEST

static Suite *
drivers_suite (void)
{
  Suite *suite = suite_create ("drivers");
  TCase *tests = probed_case_new (suite);

  tcase_add_test (tests, test_intel_wraps_only_what_it_would_not_copy);
  tcase_add_test (tests, test_mali_never_wraps);
  tcase_add_test (tests, test_a_refused_wrap_is_not_tried_again);
  tcase_add_test (tests, test_rusticl_on_a_gpu_gets_transfers_and_no_maps);
  tcase_add_loop_test (
      tests, test_only_pocl_on_a_cpu_has_its_workers_spread, 0, 3);
  tcase_add_loop_test (
      tests, test_a_refused_marker_or_callback_costs_no_frame, 0, 2);
  tcase_add_test (tests, test_no_wait_in_a_driver_that_would_spin);
  tcase_add_loop_test (tests,
      test_frames_and_their_copies_have_the_alignment_asked_for, 0,
      N_MEMORY_MODELS);
  tcase_add_test (tests, test_tiles_refuse_work_groups_that_are_too_small);
  tcase_add_test (tests, test_each_allocation_that_fails_is_one_error);
  return suite;
}

GST_CHECK_MAIN (drivers)
