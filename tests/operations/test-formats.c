/* Every format in every element, both ranges, and gpusobel's grey outputs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "memory/gstgpucaps.h"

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
    { 291, 2, "" }, /* where even 4:1:1 chroma fills the widest register */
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

/* The manual gives the same list, with the reasons. */
static gboolean
is_excluded (const GstVideoFormatInfo *info)
{
  static const gchar *const names[] = { "RGB8P", "RGB15", "BGR15", "RGB16",
    "BGR16", "GRAY10_LE32", "NV12_10LE32", "NV16_10LE32", "NV12_10LE40",
    "NV16_10LE40", "UYVP", NULL };

  return GST_VIDEO_FORMAT_INFO_IS_TILED (info) ||
      g_strv_contains (names, info->name);
}

static gboolean
is_in_caps (const gchar *format)
{
  g_autoptr (GstCaps) all = gst_gpu_caps_new (GST_GPU_CAPS_VIDEO);
  g_autoptr (GstCaps) one = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, format, NULL);

  return gst_caps_can_intersect (all, one);
}

/* Deep planes reach the operations' kernels as those of the common formats do,
 * so the tiled variant leaves them out. */
GST_START_TEST (test_each_other_format_of_gstreamer_is_right_or_excluded)
{
  const GstVideoFormatInfo *info =
      gst_video_format_get_info (gst_video_formats_raw (&(guint){ 0 })[__i__]);
  gboolean tiled = info->depth[0] == 8 || info->n_planes == 1;

  fail_unless (is_in_caps (info->name) != is_excluded (info), "%s", info->name);
  if (is_excluded (info))
    return;

  g_autoptr (Picture) dot = picture_new (info->name, 1, 1, PATTERN_BLACK);
  for (gint i = 0; !picture_is_common (dot) && i < N_ELEMENTS * (1 + tiled);
       i++) {
    g_autoptr (Rig) rig = rig_new (elements[i % N_ELEMENTS],
        "kernel-variant=%s", variants[i / N_ELEMENTS]);

    check_format (rig, info->name);
    if (i == 0) {
      rig_set (rig, "overlay=true overlay-color=0xd0e02070 gain=3");
      check_format (rig, info->name);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_edges_of_all_components_of_unpacked_formats)
{
  static const gchar *const formats[] = { "YUV9", "v210", "GBRA_12BE" };
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "components=all sigma=%d", __i__ % 2);

  check_format (rig, formats[__i__]);
}
GST_END_TEST;

GST_START_TEST (test_other_modes_on_cells_of_four_bytes)
{
  static const gchar *const cases[][3] = { { "gpusobel", "output=canny",
                                               "Y410" },
    { "gpusobel", "output=corners", "Y212_BE" },
    { "gpuminpick", "peak-radius=3 center-radius=2", "r210" } };
  const gchar *const *own = cases[__i__ / N_VARIANTS];
  g_autoptr (Rig) rig = rig_new (
      own[0], "kernel-variant=%s %s", variants[__i__ % N_VARIANTS], own[1]);

  check_pattern (rig, own[2], 131, 35, PATTERN_SCENE);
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
  tcase_add_loop_test (
      tests, test_edges_of_all_components_of_unpacked_formats, 0, 3);
  tcase_add_loop_test (
      tests, test_other_modes_on_cells_of_four_bytes, 0, 3 * N_VARIANTS);
  guint n_formats;

  gst_video_formats_raw (&n_formats);
  tcase_add_loop_test (tests,
      test_each_other_format_of_gstreamer_is_right_or_excluded, 0,
      (gint) n_formats);
  tcase_add_loop_test (tests, test_every_format_in_every_element_and_variant, 0,
      N_VIDEO_FORMATS);
  tcase_add_loop_test (
      tests, test_grey_output_from_every_format, 0, N_VIDEO_FORMATS);
}
