/* The formats and ranges that the elements negotiate.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

GST_START_TEST (test_black_and_white_come_from_each_sides_colorimetry)
{
  static const struct {
    const gchar *in, *downstream;
    gdouble in_black, in_white, black, white;
  } cases[] = {
    { "I420", "video/x-raw", 16, 235, 16, 235 },
    { "I420,colorimetry=1:4:0:0", "video/x-raw", 0, 255, 0, 255 },
    { "P010_10LE", "video/x-raw", 64, 940, 64, 940 },
    { "I420", "video/x-raw,format=GRAY8", 16, 235, 0, 255 },
    { "I420", "video/x-raw,format=GRAY16_LE", 16, 235, 0, 65535 },
    { "GRAY8", "video/x-raw,format=GRAY16_LE,colorimetry=2:4:0:0", 0, 255, 4096,
        60160 },
  };
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  g_autoptr (Picture) in = picture_new (cases[__i__].in, 20, 6, PATTERN_NOISE);

  gst_harness_set_sink_caps_str (rig->harness, cases[__i__].downstream);
  plane_fill (in->components[0], cases[__i__].in_black);
  plane_fill (
      plane_window (in->components[0], 10, 0, 10, 6), cases[__i__].in_white);
  g_autoptr (Picture) out = check_and_read (rig, in);

  check_flat (
      rig, plane_window (out->components[0], 0, 0, 9, 6), cases[__i__].black);
  check_flat (
      rig, plane_window (out->components[0], 9, 0, 2, 6), cases[__i__].white);

  rig_set (rig, "overlay=true gain=2");
  check_pattern (rig, cases[__i__].in, 67, 9, PATTERN_SCENE);
}
GST_END_TEST;

GST_START_TEST (test_the_output_format_is_the_inputs_where_downstream_takes_it)
{
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  g_autoptr (Picture) in = picture_new ("NV12", 20, 6, PATTERN_NOISE);

  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw,format={GRAY8,I420,NV12}");
  g_autoptr (Picture) out = check_and_read (rig, in);

  fail_unless (gst_video_info_is_equal (&in->info, &out->info));
}
GST_END_TEST;

GST_START_TEST (test_an_overlay_brings_chroma_to_the_outputs_range)
{
  static const gdouble limited[] = { 235, 128, 184 },
                       full[] = { 255, 128, 192 };
  g_autoptr (Rig) rig = rig_new ("gpusobel", "overlay=true");
  g_autoptr (Picture) in = picture_new ("I420", 20, 6, PATTERN_BLACK);

  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw,colorimetry=1:4:0:0");
  for (gint c = 0; c < 3; c++)
    plane_fill (in->components[c], limited[c]);
  g_autoptr (Picture) out = rig_filter (rig, in);

  for (gint c = 0; c < 3; c++)
    check_flat (rig, out->components[c], full[c]);
}
GST_END_TEST;

/* Downstream may add a field that the input's caps leave out. */
GST_START_TEST (test_a_progressive_frame_stays_whole_under_interlaced_caps)
{
  static const gchar *const modes[] = { "interleaved", "fields" };
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  g_autoptr (Rig) plain = rig_new ("gpusobel", NULL);
  g_autoptr (Picture) in = picture_new ("I420", 66, 36, PATTERN_SCENE);
  g_autofree gchar *wanted =
      g_strdup_printf ("video/x-raw,interlace-mode=%s", modes[__i__]);

  gst_harness_set_sink_caps_str (rig->harness, wanted);
  g_autoptr (Picture) out = rig_filter (rig, in);
  g_autoptr (Picture) expected = check_and_read (plain, in);

  fail_unless (GST_VIDEO_INFO_IS_INTERLACED (&out->info));
  fail_unless (picture_equal (out, expected), "%s", rig->situation->str);
}
GST_END_TEST;

GST_START_TEST (test_fields_that_the_input_lacks_get_their_defaults)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw,format=GRAY8,width=8,height=8");

  rig_ask_for (rig,
      "video/x-raw,pixel-aspect-ratio=[1/100,100/1],interlace-mode={interleaved,progressive}");
  gst_buffer_unref (
      rig_process (rig, caps, gst_buffer_new_wrapped (g_malloc0 (64), 64)));

  g_autoptr (GstCaps) out = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;

  fail_unless (gst_video_info_from_caps (&info, out));
  fail_unless (
      info.par_n == info.par_d && !GST_VIDEO_INFO_IS_INTERLACED (&info), "%s",
      gst_caps_to_string (out));
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_fields_that_the_input_lacks_get_their_defaults, 0, N_ELEMENTS);
  tcase_add_test (tests, test_an_overlay_brings_chroma_to_the_outputs_range);
  tcase_add_loop_test (
      tests, test_a_progressive_frame_stays_whole_under_interlaced_caps, 0, 2);
  tcase_add_loop_test (
      tests, test_black_and_white_come_from_each_sides_colorimetry, 0, 6);
  tcase_add_test (
      tests, test_the_output_format_is_the_inputs_where_downstream_takes_it);
}
