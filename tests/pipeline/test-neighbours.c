/* The elements among real decoders, encoders, a compositor, OpenGL and playbin.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <glib/gstdio.h>
#include <gst/app/app.h>

/* Decoders pad a picture of this size. */
#define SHAPE "width=202,height=118"
#define SCENE "videotestsrc num-buffers=8 horizontal-speed=3"
#define SOURCE SCENE " ! video/x-raw,format=I420," SHAPE
#define H264 SOURCE " ! x264enc speed-preset=veryfast"
#define FILTERS CHAIN " draw=true"

static const struct {
  const gchar *before, *after;
} placements[] = {
  { SOURCE " ! jpegenc ! jpegdec", "identity" },
  { H264 " ! avdec_h264", "identity" },
  { SCENE " is-live=true ! video/x-raw,format=YUY2," SHAPE, "identity" },
  /* Whole blocks, or jpegenc would encode the rows' padding too. */
  { SCENE " ! video/x-raw,format=I420,width=208,height=112",
      "jpegenc ! jpegdec" },
  { SOURCE, "x264enc speed-preset=veryfast threads=1 ! avdec_h264" },
  { SOURCE, "compositor sink_0::xpos=8 ! video/x-raw,format=I420" },
  { SOURCE,
      "glupload ! glcolorconvert ! video/x-raw(memory:GLMemory),format=RGBA ! gldownload "
      "! video/x-raw" },
};

/* Passes host copies of @pictures through @description. */
static GPtrArray *
replay (const GPtrArray *pictures, const gchar *description)
{
  const Picture *first = pictures->pdata[0];
  g_autoptr (Player) player = player_new (
      "appsrc name=source format=time ! %s ! " RECORDER " name=sink",
      description);
  GstAppSrc *source = GST_APP_SRC (player_get (player, "source"));

  gst_app_src_set_caps (source, first->caps);
  gst_element_set_state (player, GST_STATE_PAUSED);
  for (guint i = 0; i < pictures->len; i++) {
    GstBuffer *frame = picture_to_buffer (pictures->pdata[i], NULL);

    GST_BUFFER_PTS (frame) = i * GST_SECOND / 30;
    GST_BUFFER_DURATION (frame) =
        (i + 1) * GST_SECOND / 30 - GST_BUFFER_PTS (frame);
    gst_app_src_push_buffer (source, frame);
  }
  gst_app_src_end_of_stream (source);
  player_run_to_end (player);
  return player_take_pictures (player, "sink");
}

/* One pipeline gives what its three parts give one after the other, through
 * host memory. */
GST_START_TEST (test_placement)
{
  const gchar *before = placements[__i__ / N_MEMORY_MODELS].before;
  const gchar *after = placements[__i__ / N_MEMORY_MODELS].after;

  use_memory_model (__i__ % N_MEMORY_MODELS);
  g_autoptr (GPtrArray) input = record ("%s", before);
  g_autoptr (GPtrArray) filtered = filter_each (FILTERS, input);
  g_autoptr (GPtrArray) expected = replay (filtered, after);
  g_autoptr (GPtrArray) actual =
      record ("%s ! " FILTERS " ! %s", before, after);

  fail_unless_equals_int (actual->len, 8);
  assert_same_pictures (actual, expected);
}
GST_END_TEST

/* videocrop only attaches a meta if all that is downstream takes one. */
GST_START_TEST (test_picks_count_from_the_corner_of_an_odd_crop)
{
  static const gchar *const formats[] = { "GRAY8", "I420", "YUY2" };
  g_autoptr (Player) player = player_new (
      "videotestsrc num-buffers=1 pattern=black ! video/x-raw,format=%s,width=2,height=2 ! "
      "videobox left=-20 right=-20 top=-10 bottom=-10 fill=white ! videocrop left=3 top=3 ! "
      "gpuminpick count=1 ! fakevideosink",
      formats[__i__]);

  gst_element_set_state (player, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message =
      player_wait_for (player, GST_MESSAGE_ELEMENT);
  const GValue *columns =
      gst_structure_get_value (gst_message_get_structure (message), "x");

  fail_unless_equals_int (
      g_value_get_uint (gst_value_array_get_value (columns, 0)), 17);
}
GST_END_TEST

GST_START_TEST (test_a_filter_for_grey_leaves_the_source_its_format)
{
  static const gchar *const sources[] = { "video/x-bayer",
    "video/x-raw,format=NV12" };
  g_autoptr (GPtrArray) frames = record (
      "videotestsrc num-buffers=1 ! %s,width=64,height=32 ! gpusobel ! video/x-raw,format=GRAY8",
      sources[__i__]);

  fail_unless_equals_int (frames->len, 1);
}
GST_END_TEST

/* Numbers that are set for 8 bits must not depend on what comes after. */
GST_START_TEST (test_a_source_that_can_give_anything_gives_8_bits)
{
  static const gchar *const elements[] = { "gpusobel", "gpuanisodiff",
    "gpuminpick" };
  g_autoptr (Player) player =
      player_new ("videotestsrc num-buffers=1 ! %s name=ours ! videoconvert "
                  "! video/x-raw,format=Y444_16LE ! fakesink",
          elements[__i__]);
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (player_get (player, "ours"), "sink");
  GstVideoInfo info;

  player_set_state (player, GST_STATE_PAUSED);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  fail_unless (gst_video_info_from_caps (&info, caps));
  ck_assert_int_eq (GST_VIDEO_INFO_COMP_DEPTH (&info, 0), 8);
}
GST_END_TEST;

static const struct {
  const gchar *source, *between, *after;
  gint depth;
} mixes[] = {
  /* The source gives 16 bits, since the compositor lists them first. */
  { "video/x-raw", "identity", "identity", 8 },
  { "video/x-raw", "tee ! queue ! videoconvert ! textoverlay", "identity", 8 },
  { "video/x-raw,format=RGB16", "queue", "identity", 8 },
  { "video/x-raw,format=NV12", "identity",
      "video/x-raw,format={Y444_16LE,I420}", 8 },
  /* Any other format is there for the asking. */
  { "video/x-raw", "video/x-raw,format=Y444_16LE ! queue", "identity", 16 },
  { "video/x-raw", "video/x-raw,format=Y444_16LE ! gpusobel", "identity", 16 },
  { "video/x-raw", "identity", "video/x-raw,format=Y444_16LE", 16 },
};

/* NO_POOL, because 1.22's compositor leaks an allocator that it is offered. */
GST_START_TEST (test_a_compositor_gives_a_common_format_unless_told)
{
  g_autoptr (Player) player =
      player_new ("videotestsrc num-buffers=1 ! %s," SHAPE
                  " ! compositor ! " NO_POOL " ! %s ! "
                  "gpuminpick name=ours ! %s ! fakesink",
          mixes[__i__].source, mixes[__i__].between, mixes[__i__].after);
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (player_get (player, "ours"), "sink");

  player_set_state (player, GST_STATE_PAUSED);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, caps));
  ck_assert_int_eq (GST_VIDEO_INFO_COMP_DEPTH (&info, 0), mixes[__i__].depth);
}
GST_END_TEST

GST_START_TEST (test_playbin_video_filter)
{
  g_autofree gchar *path = NULL;

  g_close (g_file_open_tmp ("gpufilters-XXXXXX.mkv", &path, NULL), NULL);
  g_autoptr (Player) writer =
      player_new (H264 " ! matroskamux ! filesink location=\"%s\"", path);
  player_run_to_end (writer);
  player_set_state (writer, GST_STATE_NULL);

  g_autoptr (GPtrArray) input =
      record ("filesrc location=\"%s\" ! decodebin", path);
  g_autoptr (GPtrArray) expected = filter_each (FILTERS, input);
  g_autoptr (Player) player = player_new (
      "playbin uri=\"file://%s\" flags=video "
      "video-filter=\"" FILTERS "\" video-sink=\"" RECORDER " name=sink\"",
      path);

  player_run_to_end (player);
  g_unlink (path);
  g_autoptr (GPtrArray) actual = player_take_pictures (player, "sink");
  assert_same_pictures (actual, expected);
}
GST_END_TEST

static Suite *
neighbours_suite (void)
{
  Suite *suite = suite_create ("neighbours");
  TCase *tests = probed_case_new (suite);

  /* OpenGL with no display. */
  g_setenv ("GST_GL_PLATFORM", "egl", TRUE);
  g_setenv ("GST_GL_WINDOW", "egl-device", TRUE);
  tcase_add_loop_test (
      tests, test_placement, 0, G_N_ELEMENTS (placements) * N_MEMORY_MODELS);
  tcase_add_loop_test (
      tests, test_picks_count_from_the_corner_of_an_odd_crop, 0, 3);
  tcase_add_loop_test (
      tests, test_a_source_that_can_give_anything_gives_8_bits, 0, 3);
  tcase_add_loop_test (tests,
      test_a_compositor_gives_a_common_format_unless_told, 0,
      G_N_ELEMENTS (mixes));
  tcase_add_test (tests, test_playbin_video_filter);
  tcase_add_loop_test (
      tests, test_a_filter_for_grey_leaves_the_source_its_format, 0, 2);
  return suite;
}

GST_CHECK_MAIN (neighbours)
