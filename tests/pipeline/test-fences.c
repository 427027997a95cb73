/* A row of our elements waits once, and lets no unwritten frame out.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#define FRAMES 20

static const struct {
  const gchar *chain;
  guint stalls;
} rows[] = {
  { CHAIN, 1 },
  { "gpuanisodiff ! gpusobel", 1 },
  { "gpusobel ! gpuanisodiff iterations=0", 1 },
  { "gpuanisodiff ! ( gpusobel ) ! gpuminpick draw=true", 1 },
  { "gpuanisodiff ! identity ! gpusobel ! identity ! gpuminpick", 3 },
};

GST_START_TEST (test_stalls_a_frame)
{
  gint model = __i__ % N_MEMORY_MODELS;

  use_memory_model (model);
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (rows[__i__ / N_MEMORY_MODELS].chain, NULL);

  for (gint frame = -3; frame < FRAMES; frame++) {
    if (frame == 0)
      cl_probe_take_counts ();
    gst_buffer_unref (
        rig_process (rig, picture->caps, picture_to_buffer (picture, NULL)));
  }

  /* An element that only passes a frame on may find its kernels done. */
  guint stalls = cl_probe_take_counts ().stalls,
        most = FRAMES * rows[__i__ / N_MEMORY_MODELS].stalls;
  fail_unless (stalls <= most && stalls >= most - FRAMES, "%u stalls", stalls);
}
GST_END_TEST

static GstPadProbeReturn
count_frame (G_GNUC_UNUSED GstPad *pad, G_GNUC_UNUSED GstPadProbeInfo *info,
    gpointer count)
{
  ++*(guint *) count;
  return GST_PAD_PROBE_OK;
}

/* Every kernel runs before the element named other, which is not ours. */
static const gchar *const exits[] = {
  "gpuanisodiff ! gpusobel ! fakesink name=other",
  "gpuanisodiff ! gpusobel ! queue name=other ! fakesink",
  "gpuanisodiff ! gpusobel ! tee name=other ! queue ! fakesink other. ! queue ! fakesink",
  "gpusobel ! gpuanisodiff iterations=0 ! fakesink name=other",
  "( gpuanisodiff ! gpusobel ) ! fakesink name=other",
};

GST_START_TEST (test_a_frame_whose_kernel_fails_late_reaches_no_other_element)
{
  use_memory_model (__i__ % N_MEMORY_MODELS);
  g_autoptr (Player) player = player_new (
      "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8,width=96,height=64 ! %s",
      exits[__i__ / N_MEMORY_MODELS]);
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (player_get (player, "other"), "sink");
  guint n_frames = 0, n_failed_kernels = 0;

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &n_frames, NULL);
  for (guint skip = 0;; skip++) {
    fail_if (player_try (player));
    n_frames = 0;
    cl_probe_arm (CL_PROBE_FAULT_COMMAND, skip);
    g_autofree gchar *error = player_try (player);
    const gchar *call = cl_probe_disarm ();

    if (!call)
      break;
    if (g_str_equal (call, "clEnqueueNDRangeKernel")) {
      assert_mentions (error, "run a kernel");
      fail_unless_equals_int (n_frames, 0);
      n_failed_kernels++;
    }
  }
  fail_unless (n_frames == 1 && n_failed_kernels > 0);
}
GST_END_TEST

static GstPadProbeReturn
read_frame (GstPad *pad, GstPadProbeInfo *info, gpointer picture)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  *(Picture **) picture =
      picture_from_buffer (caps, GST_PAD_PROBE_INFO_BUFFER (info));
  return GST_PAD_PROBE_DROP;
}

/* There the frame's kernels may still be running, and then nobody else waits.
 */
GST_START_TEST (test_a_probe_between_two_of_ours_sees_the_written_frame)
{
  use_memory_model (__i__);
  g_autoptr (Picture) picture = picture_new ("GRAY8", 1280, 720, PATTERN_SCENE);
  g_autoptr (Picture) expected =
      filter_stepwise ("gpuanisodiff iterations=15", picture);
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff name=first iterations=15 ! gpusobel", NULL);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (
      player_get (rig->harness->element, "first"), "src");
  g_autoptr (GstBuffer) input = picture_to_buffer (picture, NULL);
  g_autoptr (Picture) actual = NULL;

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, read_frame, &actual, NULL);
  fail_unless_equals_int (
      rig_push (rig, picture->caps, gst_buffer_ref (input)), GST_FLOW_OK);
  assert_same_picture (actual, expected);
  ASSERT_BUFFER_REFCOUNT (input, "the input", 1);
}
GST_END_TEST

/* A source with few buffers needs each back, even if its frame is dropped. */
GST_START_TEST (test_the_input_is_let_go_when_the_next_element_drops_the_frame)
{
  g_autoptr (Picture) picture = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff qos=false ! gpusobel", NULL);
  g_autoptr (GstBuffer) input = picture_to_buffer (picture, NULL);

  picture_free (rig_filter (rig, picture));
  gst_harness_push_upstream_event (rig->harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
  GST_BUFFER_PTS (input) = 1;
  fail_unless_equals_int (
      rig_push (rig, picture->caps, gst_buffer_ref (input)), GST_FLOW_OK);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
  ASSERT_BUFFER_REFCOUNT (input, "the input", 1);
}
GST_END_TEST

static GstPadProbeReturn
start_flush (G_GNUC_UNUSED GstPad *pad, G_GNUC_UNUSED GstPadProbeInfo *info,
    gpointer harness)
{
  gst_harness_push_event (harness, gst_event_new_flush_start ());
  return GST_PAD_PROBE_REMOVE;
}

static GstPadProbeReturn
refuse_frame (G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info,
    G_GNUC_UNUSED gpointer data)
{
  gst_buffer_unref (GST_PAD_PROBE_INFO_BUFFER (info));
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_NOT_LINKED;
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_the_input_of_a_refused_frame_is_let_go_at_a_flush_or_drain)
{
  gboolean flushes = __i__;
  g_autoptr (Picture) picture = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff name=first ! gpusobel", NULL);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (
      player_get (rig->harness->element, "first"), "src");
  g_autoptr (GstBuffer) input = picture_to_buffer (picture, NULL);
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  picture_free (rig_filter (rig, picture));
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER,
      flushes ? start_flush : refuse_frame, rig->harness, NULL);
  fail_unless_equals_int (rig_push (rig, picture->caps, gst_buffer_ref (input)),
      flushes ? GST_FLOW_FLUSHING : GST_FLOW_NOT_LINKED);
  if (flushes)
    gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  else
    gst_pad_peer_query (rig->harness->srcpad, drain);
  ASSERT_BUFFER_REFCOUNT (input, "the input", 1);
}
GST_END_TEST

static Suite *
fences_suite (void)
{
  Suite *suite = suite_create ("fences");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (
      tests, test_stalls_a_frame, 0, G_N_ELEMENTS (rows) * N_MEMORY_MODELS);
  tcase_add_loop_test (tests,
      test_a_frame_whose_kernel_fails_late_reaches_no_other_element, 0,
      G_N_ELEMENTS (exits) * N_MEMORY_MODELS);
  tcase_add_loop_test (tests,
      test_a_probe_between_two_of_ours_sees_the_written_frame, 0,
      N_MEMORY_MODELS);
  tcase_add_test (
      tests, test_the_input_is_let_go_when_the_next_element_drops_the_frame);
  tcase_add_loop_test (tests,
      test_the_input_of_a_refused_frame_is_let_go_at_a_flush_or_drain, 0, 2);
  return suite;
}

GST_CHECK_MAIN (fences)
