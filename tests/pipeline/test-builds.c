/* Builds hold up as little as can be, and are done once.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <sys/wait.h>
#include <unistd.h>

#define SOURCE \
  "videotestsrc num-buffers=2 ! video/x-raw,format=GRAY8,width=96,height=64"
/* Only the mask of 5 is built with this. */
#define SLOW_BUILD "-DMASK=5"

static void
wait_for_a_held_build (void)
{
  while (cl_probe_count_held_builds () == 0)
    g_usleep (1000);
}

static Player *
start_a_held_build (void)
{
  Player *player = player_new (SOURCE " ! gpusobel mask-size=5 ! fakesink");

  cl_probe_hold_builds (SLOW_BUILD);
  gst_element_set_state (player, GST_STATE_PLAYING);
  wait_for_a_held_build ();
  return player;
}

/* These tests hang, and so fail, if anything waits for the held build. */

GST_START_TEST (test_a_build_holds_up_no_other_pipeline)
{
  g_autoptr (Player) building = start_a_held_build ();
  g_autoptr (GPtrArray) frames = record (SOURCE " ! " CHAIN);

  fail_unless_equals_int (frames->len, 2);
  fail_unless_equals_int (cl_probe_count_held_builds (), 1);
  cl_probe_hold_builds (NULL);
  player_run_to_end (building);
}
GST_END_TEST

GST_START_TEST (test_a_chain_builds_side_by_side)
{
  g_autoptr (Player) player =
      player_new (SOURCE " ! gpusobel ! gpuminpick ! fakesink");

  cl_probe_hold_builds ("");
  gst_element_set_state (player, GST_STATE_PLAYING);
  while (cl_probe_count_held_builds () < 2)
    g_usleep (1000);
  cl_probe_hold_builds (NULL);
  player_run_to_end (player);
}
GST_END_TEST

GST_START_TEST (test_a_stop_does_not_wait_for_a_build)
{
  g_autoptr (Player) player = start_a_held_build ();

  player_set_state (player, GST_STATE_READY);
  fail_if (gst_bus_pop_filtered (GST_ELEMENT_BUS (player), GST_MESSAGE_ERROR));
  g_clear_pointer (&player, player_free);
  fail_unless_equals_int (cl_probe_count_held_builds (), 1);

  /* The abandoned build still serves the next to ask. */
  cl_probe_take_counts ();
  cl_probe_hold_builds (NULL);
  g_ptr_array_unref (record (SOURCE " ! gpusobel mask-size=5"));
  fail_unless_equals_int (cl_probe_take_counts ().builds, 0);
}
GST_END_TEST

#define CLEAN_EXIT 42

static void
tear_compiler_down (void)
{
  if (cl_probe_count_held_builds () > 0)
    _Exit (EXIT_FAILURE);
}

static gpointer
let_builds_go_on_later (G_GNUC_UNUSED gpointer data)
{
  g_usleep (G_USEC_PER_SEC / 4);
  cl_probe_hold_builds (NULL);
  return NULL;
}

/* A compiler goes on registering exit handlers after the stop. */
GST_START_TEST (test_an_exit_waits_for_a_build_before_any_handler)
{
  player_free (start_a_held_build ());
  fail_if (atexit (tear_compiler_down));
  g_thread_unref (g_thread_new (NULL, let_builds_go_on_later, NULL));
  exit (CLEAN_EXIT);
}
GST_END_TEST

static pid_t child = -1;

/* The handlers that remain are the test library's, which cannot run there. */
static void
end_child (void)
{
  if (child == 0)
    _Exit (CLEAN_EXIT);
}

GST_START_TEST (test_a_forked_child_does_not_wait_for_its_parents_build)
{
  int status;

  fail_if (atexit (end_child));
  player_free (start_a_held_build ());
  child = fork ();
  if (child == 0)
    exit (EXIT_FAILURE);
  waitpid (child, &status, 0);
  cl_probe_hold_builds (NULL);
  fail_unless (WIFEXITED (status) && WEXITSTATUS (status) == CLEAN_EXIT);
}
GST_END_TEST

GST_START_TEST (test_a_live_stream_keeps_its_old_settings_during_a_build)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  g_autoptr (Picture) before = rig_filter (rig, in);

  gst_harness_set_live (rig->harness, TRUE);
  cl_probe_hold_builds (SLOW_BUILD);
  rig_set (rig, "mask-size=5 gain=2");
  for (guint frame = 0; frame < 5; frame++) {
    g_autoptr (Picture) during = rig_filter (rig, in);

    assert_same_picture (during, before);
    wait_for_a_held_build ();
  }

  cl_probe_hold_builds (NULL);
  wait_for_background_work ();
  g_autoptr (Picture) after = rig_filter (rig, in);
  g_autoptr (Picture) expected =
      filter_stepwise ("gpusobel mask-size=5 gain=2", in);
  assert_same_picture (after, expected);

  /* Kernels that are built take over at once. */
  rig_set (rig, "mask-size=3 gain=1");
  g_autoptr (Picture) again = rig_filter (rig, in);
  assert_same_picture (again, before);
}
GST_END_TEST

/* Each field has kernels of its own, and here the top one is a mode ahead. */
GST_START_TEST (test_a_live_field_waits_for_no_build_either)
{
  static const gchar *const changes[] = { "norm=l1", "norm=l2", "norm=l1",
    "mask-size=5" };
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 32, PATTERN_SCENE);
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=GRAY8,width=96,height=64,framerate=30/1,interlace-mode=alternate");
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  cl_probe_hold_builds (SLOW_BUILD);
  for (guint i = 0; i < G_N_ELEMENTS (changes); i++) {
    GstBuffer *field = picture_to_buffer (in, NULL);

    GST_BUFFER_FLAG_SET (field,
        i % 2 ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
              : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    gst_harness_set_live (rig->harness, i == 3);
    rig_set (rig, "%s", changes[i]);
    gst_buffer_unref (rig_process (rig, caps, field));
  }
  wait_for_a_held_build ();
  cl_probe_hold_builds (NULL);
}
GST_END_TEST

static gpointer
end_the_held_build (G_GNUC_UNUSED gpointer data)
{
  wait_for_a_held_build ();
  cl_probe_hold_builds (NULL);
  return NULL;
}

/* The old kernels cannot read the new format. */
GST_START_TEST (test_a_live_stream_waits_for_the_kernels_of_new_caps)
{
  g_autoptr (Picture) before = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  gst_harness_set_live (rig->harness, TRUE);
  picture_free (rig_filter (rig, before));
  cl_probe_hold_builds ("");
  GThread *thread = g_thread_new (NULL, end_the_held_build, NULL);
  g_autoptr (Picture) actual = rig_filter (rig, in);
  g_thread_join (thread);

  g_autoptr (Picture) expected = filter_stepwise ("gpusobel", in);
  assert_same_picture (actual, expected);
}
GST_END_TEST

GST_START_TEST (test_a_stream_that_is_not_live_waits_for_a_build)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  picture_free (rig_filter (rig, in));
  cl_probe_hold_builds (SLOW_BUILD);
  GThread *thread = g_thread_new (NULL, end_the_held_build, NULL);
  rig_set (rig, "mask-size=5");
  g_autoptr (Picture) actual = rig_filter (rig, in);
  g_thread_join (thread);

  g_autoptr (Picture) expected = filter_stepwise ("gpusobel mask-size=5", in);
  assert_same_picture (actual, expected);
}
GST_END_TEST

/* The first frame gets its kernels, and the second asks for a mask of 5. */
static void
fail_a_build_while_live (Rig *rig, const Picture *in)
{
  picture_free (rig_filter (rig, in));
  gst_harness_set_live (rig->harness, TRUE);
  cl_probe_disguise (CL_PROBE_BROKEN_COMPILER);
  rig_set (rig, "mask-size=5");
  picture_free (rig_filter (rig, in));
  wait_for_background_work ();
}

GST_START_TEST (test_a_live_stream_hears_of_a_failed_build)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  fail_a_build_while_live (rig, in);
  fail_unless_equals_int (
      rig_push (rig, in->caps, picture_to_buffer (in, NULL)), GST_FLOW_ERROR);
  g_autofree gchar *error = rig_pop_complaint (rig, GST_MESSAGE_ERROR);
  assert_mentions (error, CL_PROBE_BUILD_LOG);
}
GST_END_TEST

GST_START_TEST (test_a_failed_build_that_is_no_longer_wanted_is_no_error)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", "norm=l1");
  g_autoptr (Picture) expected = rig_filter (rig, in);

  rig_set (rig, "norm=l2");
  fail_a_build_while_live (rig, in);
  rig_set (rig, "mask-size=3 norm=l1");
  g_autoptr (Picture) actual = rig_filter (rig, in);
  assert_same_picture (actual, expected);
}
GST_END_TEST

/* A kernel that it left out would be compiled on the streaming thread. */
GST_START_TEST (test_a_rehearsal_searches_whatever_the_limits)
{
  static const gchar *const limits[] = { "region-x=96", "min-value=300" };
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuminpick", "%s", limits[__i__]);

  /* The frame itself has nothing to search. */
  picture_free (rig_filter (rig, in));
  fail_unless_equals_int (cl_probe_take_counts ().launches, 2);
}
GST_END_TEST

GST_START_TEST (test_a_second_start_builds_nothing)
{
  g_autoptr (GPtrArray) first = record (SOURCE " ! " CHAIN);
  ClProbeCounts counts = cl_probe_take_counts ();

  fail_unless (counts.contexts == 1 && counts.builds == N_ELEMENTS);
  g_autoptr (GPtrArray) second = record (SOURCE " ! " CHAIN);
  counts = cl_probe_take_counts ();
  fail_unless_equals_int (counts.contexts + counts.builds, 0);
  assert_same_pictures (second, first);
}
GST_END_TEST

static Suite *
builds_suite (void)
{
  Suite *suite = suite_create ("builds");
  TCase *tests = probed_case_new (suite);

  tcase_set_timeout (tests, 120);
  tcase_add_test (tests, test_a_build_holds_up_no_other_pipeline);
  tcase_add_test (tests, test_a_chain_builds_side_by_side);
  tcase_add_test (tests, test_a_stop_does_not_wait_for_a_build);
  tcase_add_exit_test (
      tests, test_an_exit_waits_for_a_build_before_any_handler, CLEAN_EXIT);
  tcase_add_test (
      tests, test_a_forked_child_does_not_wait_for_its_parents_build);
  tcase_add_test (
      tests, test_a_live_stream_keeps_its_old_settings_during_a_build);
  tcase_add_test (tests, test_a_live_field_waits_for_no_build_either);
  tcase_add_test (tests, test_a_stream_that_is_not_live_waits_for_a_build);
  tcase_add_test (tests, test_a_live_stream_hears_of_a_failed_build);
  tcase_add_test (
      tests, test_a_failed_build_that_is_no_longer_wanted_is_no_error);
  tcase_add_loop_test (
      tests, test_a_rehearsal_searches_whatever_the_limits, 0, 2);
  tcase_add_test (tests, test_a_second_start_builds_nothing);
  tcase_add_test (tests, test_a_live_stream_waits_for_the_kernels_of_new_caps);
  return suite;
}

GST_CHECK_MAIN (builds)
