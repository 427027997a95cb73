/* Every format in every element, both ranges, and gpusobel's grey outputs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "check.h"

static void
check_format (Rig *rig, const gchar *format)
{
  static const struct {
    gint width, height;
    const gchar *fields;
  } frames[] = {
    { 1, 1, "" },
    { 3, 5, ",colorimetry=1:0:0:0" },
    { 66, 6, ",colorimetry=2:0:0:0" },
    { 131, 35, "" },
    { 37, 21, ",interlace-mode=interleaved" },
    { 18, 10, ",interlace-mode=interleaved" },
  };
  gboolean yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (
      gst_video_format_get_info (gst_video_format_from_string (format)));

  for (gint i = 0; i < COUNT (frames); i++) {
    g_autoptr (GString) caps = g_string_new (format);

    g_string_append (caps, frames[i].fields);
    /* Caps with a colorimetry are invalid unless its matrix suits the format.
     */
    g_string_replace (caps, ":0:0:0", yuv ? ":3:0:0" : ":1:0:0", 1);
    g_autoptr (Picture) in = picture_new (
        caps->str, frames[i].width, frames[i].height, PATTERN_SCENE);

    if (rig_is (rig, "gpuanisodiff"))
      rig_set (rig, "kappa=%g", picture_peak (in) / 10);
    check_picture (rig, in, NULL);
    check_picture (rig, in,
        &(Layout){ .stray_bits = TRUE, .storage = STORAGE_GUARD_AFTER });
    check_picture (rig, in,
        &(Layout){ .row_padding = 3, .storage = STORAGE_GUARD_BEFORE });
  }
  check_pattern (rig, format, 67, 9, PATTERN_EXTREMES);
}

GST_START_TEST (test_every_format_in_every_element_and_variant)
{
  for (gint kernel = 0; kernel < N_KERNELS; kernel++) {
    g_autoptr (Rig) rig = rig_new_for_kernel (kernel);

    check_format (rig, video_formats[__i__]);
    if (rig_is (rig, "gpuanisodiff")) {
      rig_set (rig, "components=luma");
      check_format (rig, video_formats[__i__]);
    } else if (rig_is (rig, "gpusobel") && kernel == __i__ % N_SOBEL_VARIANTS) {
      rig_set (rig, "overlay=true overlay-color=0xd0e02070 gain=3");
      check_format (rig, video_formats[__i__]);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_grey_output_from_every_format)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__ % N_SOBEL_VARIANTS);
  /* The other way round, GRAY8 and GRAY16_LE would come out as they went in. */
  const gchar *grey = __i__ % 2 ? "GRAY8" : "GRAY16_LE";

  gst_harness_set_sink_caps (rig->harness,
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, grey, NULL));
  check_format (rig, video_formats[__i__]);
}
GST_END_TEST;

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

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_format_in_every_element_and_variant, 0,
      N_VIDEO_FORMATS);
  tcase_add_loop_test (
      tests, test_grey_output_from_every_format, 0, N_VIDEO_FORMATS);
  tcase_add_loop_test (
      tests, test_black_and_white_come_from_each_sides_colorimetry, 0, 6);
  tcase_add_test (
      tests, test_the_output_format_is_the_inputs_where_downstream_takes_it);
}
