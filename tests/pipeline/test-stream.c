/* The elements keep GStreamer's rules of a stream: time, metas, caps, seeks,
 * states and QoS. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <gst/app/app.h>

#define SOURCE \
  "videotestsrc num-buffers=%d pattern=ball ! " \
  "video/x-raw,format=NV12,width=96,height=64,framerate=10/1"
#define FRAME_TIME (GST_SECOND / 10)

/* Each way in which a frame gets from input to output. */
static const gchar *const routes[] = { "gpuanisodiff",
  "gpuanisodiff iterations=0", "gpusobel",
  "gpusobel ! video/x-raw,format=GRAY8 ! identity", "gpuminpick",
  "gpuminpick draw=true" };

static GstBuffer *
frame_at (const Picture *picture, GstClockTime time)
{
  GstBuffer *frame = picture_to_buffer (picture, NULL);

  GST_BUFFER_PTS (frame) = time;
  GST_BUFFER_DURATION (frame) = FRAME_TIME;
  return frame;
}

GST_START_TEST (test_times_flags_and_metas_are_kept)
{
  const guint flags = GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER |
      GST_BUFFER_FLAG_DELTA_UNIT | GST_VIDEO_BUFFER_FLAG_TFF;
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (routes[__i__], NULL);
  g_autoptr (GstBuffer) input = frame_at (picture, 5 * GST_SECOND);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (input);

  GST_BUFFER_DTS (input) = 4 * GST_SECOND;
  GST_BUFFER_OFFSET (input) = 50;
  GST_BUFFER_OFFSET_END (input) = 51;
  GST_BUFFER_FLAG_SET (input, flags);
  *crop = (GstVideoCropMeta){ crop->meta, 2, 4, 80, 50 };
  gst_buffer_add_video_region_of_interest_meta (input, "face", 10, 11, 12, 13);
  gst_buffer_add_video_time_code_meta_full (
      input, 30, 1, NULL, 0, 1, 2, 3, 4, 0);

  GstBuffer *output = rig_process (rig, picture->caps, gst_buffer_ref (input));
  fail_unless_equals_clocktime (GST_BUFFER_PTS (output), 5 * GST_SECOND);
  fail_unless_equals_clocktime (GST_BUFFER_DTS (output), 4 * GST_SECOND);
  fail_unless_equals_clocktime (GST_BUFFER_DURATION (output), FRAME_TIME);
  fail_unless (
      GST_BUFFER_OFFSET (output) == 50 && GST_BUFFER_OFFSET_END (output) == 51);
  fail_unless_equals_int_hex (
      GST_BUFFER_FLAGS (output) & ~GST_BUFFER_FLAG_TAG_MEMORY, flags);

  const GstVideoRegionOfInterestMeta *roi =
      gst_buffer_get_video_region_of_interest_meta (output);
  const GstVideoTimeCodeMeta *timecode =
      gst_buffer_get_video_time_code_meta (output);
  crop = gst_buffer_get_video_crop_meta (output);
  fail_unless (crop && crop->x == 2 && crop->y == 4 && crop->width == 80 &&
      crop->height == 50);
  fail_unless (
      roi && roi->x == 10 && roi->y == 11 && roi->w == 12 && roi->h == 13);
  fail_unless (timecode && timecode->tc.hours == 1 && timecode->tc.frames == 4);
  fail_unless_equals_int (gst_buffer_get_n_meta (output,
                              GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      1);
  fail_unless (gst_buffer_get_n_meta (output, GST_VIDEO_META_API_TYPE) <= 1);
  gst_buffer_unref (output);

  /* The pool's buffer comes round again, and must remember nothing. */
  output = rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));
  fail_if (
      GST_BUFFER_PTS_IS_VALID (output) || (GST_BUFFER_FLAGS (output) & flags));
  fail_if (gst_buffer_get_video_region_of_interest_meta (output));
  fail_if (gst_buffer_get_video_crop_meta (output));
  gst_buffer_unref (output);
}
GST_END_TEST

static void
assert_time (
    const GstStructure *fields, const gchar *name, GstClockTime expected)
{
  GstClockTime time = 0;

  fail_unless (
      gst_structure_get_clock_time (fields, name, &time), "no %s", name);
  fail_unless_equals_clocktime (time, expected);
}

GST_START_TEST (test_common_message_fields)
{
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (element_names[__i__], "post-messages=false");

  picture_free (rig_filter (rig, picture));
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT));

  rig_set (rig, "post-messages=true");
  push_segment (rig, 100 * GST_SECOND, 20 * GST_SECOND, 7 * GST_SECOND);
  gst_buffer_unref (
      rig_process (rig, picture->caps, frame_at (picture, 101 * GST_SECOND)));

  g_autoptr (GstStructure) fields = rig_pop_element_message (rig);
  guint width = 0, height = 0;
  fail_unless_equals_string (
      gst_structure_get_name (fields), element_names[__i__]);
  assert_time (fields, "timestamp", 101 * GST_SECOND);
  assert_time (fields, "stream-time", 21 * GST_SECOND);
  assert_time (fields, "running-time", 8 * GST_SECOND);
  assert_time (fields, "duration", FRAME_TIME);
  gst_structure_get_uint (fields, "width", &width);
  gst_structure_get_uint (fields, "height", &height);
  fail_unless (width == 96 && height == 64);

  picture_free (rig_filter (rig, picture));
  g_autoptr (GstStructure) untimed = rig_pop_element_message (rig);
  assert_time (untimed, "running-time", GST_CLOCK_TIME_NONE);
}
GST_END_TEST

GST_START_TEST (test_no_latency_is_added)
{
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);

  /* This fails unless the output is there when the push returns. */
  picture_free (rig_filter (rig, picture));
  gst_harness_set_live (rig->harness, TRUE);
  gst_harness_set_upstream_latency (rig->harness, 7 * GST_MSECOND);
  fail_unless_equals_clocktime (
      gst_harness_query_latency (rig->harness), 7 * GST_MSECOND);
}
GST_END_TEST

GST_START_TEST (test_only_filters_drop_late_frames)
{
  gboolean drops = !g_str_equal (element_names[__i__], "gpuminpick");
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (element_names[__i__], NULL);

  gst_buffer_unref (rig_process (rig, picture->caps, frame_at (picture, 0)));
  gst_harness_push_upstream_event (rig->harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
  cl_probe_take_counts ();

  fail_unless_equals_int (
      rig_push (rig, picture->caps, frame_at (picture, FRAME_TIME)),
      GST_FLOW_OK);
  g_autoptr (GstBuffer) late = gst_harness_try_pull (rig->harness);
  g_autoptr (GstMessage) report =
      gst_bus_pop_filtered (rig->bus, GST_MESSAGE_QOS);
  fail_unless_equals_int (late == NULL, drops);
  fail_unless_equals_int (report != NULL, drops);
  fail_unless_equals_int (cl_probe_take_counts ().launches == 0, drops);

  gst_buffer_unref (
      rig_process (rig, picture->caps, frame_at (picture, 10 * GST_SECOND)));
}
GST_END_TEST

GST_START_TEST (test_upstream_changes_size_and_format)
{
  static const struct {
    const gchar *format;
    gint width, height;
  } steps[] = { { "NV12", 96, 64 }, { "NV12", 64, 96 }, { "NV12", 333, 201 },
    { "GRAY8", 333, 201 }, { "NV12,interlace-mode=interleaved", 40, 32 },
    { "GRAY16_LE", 1, 1 }, { "NV12", 96, 64 } };

  use_memory_model (__i__);
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    g_autoptr (Picture) picture = picture_new (
        steps[i].format, steps[i].width, steps[i].height, PATTERN_SCENE);
    g_autoptr (Picture) actual = rig_filter (rig, picture);
    g_autoptr (Picture) expected = filter_stepwise (CHAIN, picture);

    fail_unless (picture_equal (actual, expected), "%s", rig->situation->str);
  }
}
GST_END_TEST

GST_START_TEST (test_downstream_changes_format)
{
  static const gchar *const formats[] = { "NV12", "GRAY8", "NV12" };
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autofree gchar *caps =
        g_strdup_printf ("video/x-raw,format=%s", formats[i]);
    g_autoptr (Rig) fresh = rig_new ("gpusobel", NULL);

    gst_harness_set_sink_caps_str (rig->harness, caps);
    gst_harness_set_sink_caps_str (fresh->harness, caps);
    g_autoptr (Picture) actual = rig_filter (rig, picture);
    g_autoptr (Picture) expected = rig_filter (fresh, picture);

    fail_unless_equals_string (GST_VIDEO_INFO_NAME (&actual->info), formats[i]);
    assert_same_picture (actual, expected);
  }
}
GST_END_TEST

GST_START_TEST (test_seeks)
{
  static const guint targets[] = { 17, 3, 19, 0 };
  g_autoptr (GPtrArray) input = record (SOURCE, 20);
  g_autoptr (Player) player = player_new (SOURCE
      " ! gpuanisodiff ! queue ! gpusobel ! gpuminpick ! appsink name=sink",
      -1);

  player_set_state (player, GST_STATE_PAUSED);
  for (gsize i = 0; i < G_N_ELEMENTS (targets); i++) {
    fail_unless (gst_element_seek_simple (
        player, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, targets[i] * FRAME_TIME));
    player_set_state (player, GST_STATE_PAUSED);

    g_autoptr (GstSample) sample =
        gst_app_sink_pull_preroll (GST_APP_SINK (player_get (player, "sink")));
    GstBuffer *frame = gst_sample_get_buffer (sample);
    g_autoptr (Picture) actual =
        picture_from_buffer (gst_sample_get_caps (sample), frame);
    g_autoptr (Picture) expected =
        filter_stepwise (CHAIN, input->pdata[targets[i]]);

    fail_unless_equals_clocktime (
        GST_BUFFER_PTS (frame), targets[i] * FRAME_TIME);
    assert_same_picture (actual, expected);
  }
}
GST_END_TEST

static gpointer
flush_once_busy (gpointer rig)
{
  wait_for_a_launch ();
  gst_harness_push_event (((Rig *) rig)->harness, gst_event_new_flush_start ());
  return NULL;
}

GST_START_TEST (test_flush_abandons_a_long_frame)
{
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", 1920, 1080, PATTERN_CHECKER);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", "kappa=200");
  g_autoptr (Picture) before = rig_filter (rig, picture);

  rig_set (rig, "iterations=1000");
  cl_probe_take_counts ();
  GThread *flusher = g_thread_new (NULL, flush_once_busy, rig);
  fail_unless_equals_int (
      rig_push (rig, picture->caps, picture_to_buffer (picture, NULL)),
      GST_FLOW_FLUSHING);
  g_thread_join (flusher);
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ERROR));

  gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  push_segment (rig, 0, 0, 0);
  rig_set (rig, "iterations=5");
  g_autoptr (Picture) after = rig_filter (rig, picture);
  assert_same_picture (after, before);
}
GST_END_TEST

/* The branches read the same memory at once: the source's own, or a device
 * frame. */
GST_START_TEST (test_tee)
{
  static const gchar *const branches[] = { "gpusobel", "gpuanisodiff",
    "gpuminpick draw=true", "identity" };
  const gchar *head = __i__ / N_MEMORY_MODELS ? "gpuanisodiff" : "identity";
  g_autoptr (GString) description = g_string_new (NULL);

  use_memory_model (__i__ % N_MEMORY_MODELS);
  g_autoptr (GPtrArray) input = record (SOURCE " ! %s", 12, head);
  for (gsize i = 0; i < G_N_ELEMENTS (branches); i++)
    g_string_append_printf (description,
        " t. ! queue ! %s ! " RECORDER " name=\"%s\"", branches[i],
        branches[i]);

  g_autoptr (Player) player =
      player_new (SOURCE " ! %s ! tee name=t%s", 12, head, description->str);
  player_run_to_end (player);
  for (gsize i = 0; i < G_N_ELEMENTS (branches); i++) {
    g_autoptr (GPtrArray) actual = player_take_pictures (player, branches[i]);
    g_autoptr (GPtrArray) expected = filter_each (branches[i], input);

    assert_same_pictures (actual, expected);
  }
}
GST_END_TEST

GST_START_TEST (test_state_changes)
{
  static const GstState states[] = { GST_STATE_PAUSED, GST_STATE_READY,
    GST_STATE_PLAYING, GST_STATE_PAUSED, GST_STATE_PLAYING, GST_STATE_NULL };
  g_autoptr (GPtrArray) input = record (SOURCE, 5);
  g_autoptr (GPtrArray) expected = filter_each (CHAIN, input);
  g_autoptr (Player) player =
      player_new (SOURCE " ! " CHAIN " ! " RECORDER " name=sink", 5);

  for (gsize i = 0; i < G_N_ELEMENTS (states); i++)
    player_set_state (player, states[i]);

  player_run_to_end (player);
  g_autoptr (GPtrArray) actual = player_take_pictures (player, "sink");
  assert_same_pictures (actual, expected);
}
GST_END_TEST

/* A pipeline stops from its sink up, so upstream may still be negotiating. */
GST_START_TEST (test_allocation_query_after_a_stop)
{
  g_autoptr (Player) player = player_new (
      SOURCE " ! %s name=filter ! fakesink", 1, element_names[__i__]);
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (player_get (player, "filter"), "sink");

  player_set_state (player, GST_STATE_PAUSED);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  player_set_state (player, GST_STATE_READY);
  fail_if (gst_pad_query (pad, query));
}
GST_END_TEST

static GstPadProbeReturn
stop_element (G_GNUC_UNUSED GstPad *pad, G_GNUC_UNUSED GstPadProbeInfo *info,
    gpointer element)
{
  gst_element_set_state (element, GST_STATE_NULL);
  return GST_PAD_PROBE_REMOVE;
}

static GstPadProbeReturn
stop_element_when_idle (
    GstPad *pad, G_GNUC_UNUSED GstPadProbeInfo *info, gpointer element)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_IDLE, stop_element, element, NULL);
  return GST_PAD_PROBE_REMOVE;
}

/* Applications take an element out of a playing pipeline so. The probe runs as
 * the element's own push returns. */
GST_START_TEST (test_a_stop_from_an_idle_probe)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (element_names[__i__], NULL);
  GstElement *element = rig->harness->element;

  gst_pad_add_probe (GST_PAD_PEER (rig->harness->sinkpad),
      GST_PAD_PROBE_TYPE_BUFFER, stop_element_when_idle, element, NULL);
  picture_free (rig_filter (rig, in));
  fail_unless_equals_int (GST_STATE (element), GST_STATE_NULL);
  gst_element_set_state (element, GST_STATE_PLAYING);
}
GST_END_TEST

static gint is_cycling;

static gpointer
drain_while_cycling (gpointer pad)
{
  while (g_atomic_int_get (&is_cycling)) {
    g_autoptr (GstQuery) query = gst_query_new_drain ();

    gst_pad_query (pad, query);
  }
  return NULL;
}

/* The stream lock is all that keeps such a query and a stop apart. */
GST_START_TEST (test_queries_during_a_stop)
{
  g_autoptr (Player) player =
      player_new ("appsrc ! gpusobel name=filter ! fakesink async=false");
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (player_get (player, "filter"), "sink");

  g_atomic_int_set (&is_cycling, TRUE);
  GThread *thread = g_thread_new (NULL, drain_while_cycling, pad);
  for (guint cycle = 0; cycle < 5000; cycle++) {
    player_set_state (player, GST_STATE_PAUSED);
    player_set_state (player, GST_STATE_READY);
  }
  g_atomic_int_set (&is_cycling, FALSE);
  g_thread_join (thread);
  fail_if (gst_bus_pop_filtered (GST_ELEMENT_BUS (player), GST_MESSAGE_ERROR));
}
GST_END_TEST

static Suite *
stream_suite (void)
{
  Suite *suite = suite_create ("stream");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (
      tests, test_times_flags_and_metas_are_kept, 0, G_N_ELEMENTS (routes));
  tcase_add_loop_test (tests, test_common_message_fields, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, test_a_stop_from_an_idle_probe, 0, N_ELEMENTS);
  tcase_add_test (tests, test_queries_during_a_stop);
  tcase_add_test (tests, test_no_latency_is_added);
  tcase_add_loop_test (
      tests, test_only_filters_drop_late_frames, 0, N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_upstream_changes_size_and_format, 0, N_MEMORY_MODELS);
  tcase_add_test (tests, test_downstream_changes_format);
  tcase_add_test (tests, test_seeks);
  tcase_add_test (tests, test_flush_abandons_a_long_frame);
  tcase_add_loop_test (tests, test_tee, 0, 2 * N_MEMORY_MODELS);
  tcase_add_test (tests, test_state_changes);
  tcase_add_loop_test (
      tests, test_allocation_query_after_a_stop, 0, N_ELEMENTS);
  return suite;
}

GST_CHECK_MAIN (stream)
