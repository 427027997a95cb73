/* Every format in every element, both ranges, and gpusobel's grey outputs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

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
  rig_ask_for (rig,
      __i__ % 2 ? "video/x-raw,format=GRAY8" : "video/x-raw,format=GRAY16_LE");
  check_format (rig, video_formats[__i__]);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_format_in_every_element_and_variant, 0,
      N_VIDEO_FORMATS);
  tcase_add_loop_test (
      tests, test_grey_output_from_every_format, 0, N_VIDEO_FORMATS);
}
