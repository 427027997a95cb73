/* The caps that the elements take.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpucaps.h"
#include "gstgpuvideoformat.h"

/* They have a structure of their own, ahead of the rest, so that a source that
 * can give anything is fixed to one of these. */
static const gchar *const common_formats[] = { "I420", "YV12", "Y42B", "Y444",
  "NV12", "NV21", "NV16", "YUY2", "UYVY", "YVYU", "P010_10LE", "I420_10LE",
  "RGB", "BGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGBA", "BGRA", "ARGB", "ABGR",
  "GRAY8", "GRAY16_LE", "GRAY16_BE", NULL };

static gchar *
list_other_formats (void)
{
  GString *list = g_string_new (NULL);
  guint count;
  const GstVideoFormat *all = gst_video_formats_raw (&count);

  for (guint i = 0; i < count; i++) {
    const GstVideoFormatInfo *info = gst_video_format_get_info (all[i]);

    if (gst_gpu_video_format_is_supported (info) &&
        !g_strv_contains (common_formats, info->name))
      g_string_append_printf (list, "%s%s", list->len ? ", " : "", info->name);
  }
  return g_string_free (list, FALSE);
}

static gchar *
list_bayer_formats (void)
{
  static const gchar *const orders[] = { "bggr", "gbrg", "grbg", "rggb" };
  static const gchar *const depths[] = { "", "10le", "10be", "12le", "12be",
    "14le", "14be", "16le", "16be" };
  GString *list = g_string_new (NULL);

  for (gsize depth = 0; depth < G_N_ELEMENTS (depths); depth++)
    for (gsize order = 0; order < G_N_ELEMENTS (orders); order++)
      g_string_append_printf (
          list, "%s%s%s", list->len ? ", " : "", orders[order], depths[depth]);
  return g_string_free (list, FALSE);
}

static void
add (GstCaps *caps, const gchar *type, const gchar *formats, const gchar *more)
{
  g_autofree gchar *text = g_strdup_printf (
      "%s, format = (string) { %s }, width = (int) [ 1, %d ], height = (int) [ 1, %d ]%s",
      type, formats, GPU_MAX_SIZE, GPU_MAX_SIZE, more);

  gst_caps_append (caps, gst_caps_from_string (text));
}

#define ANY_RATE ", framerate = " GST_VIDEO_FPS_RANGE

GstCaps *
gst_gpu_caps_new (GstGpuCapsKinds kinds)
{
  g_autofree gchar *common = g_strjoinv (", ", (gchar **) common_formats);
  g_autofree gchar *other = list_other_formats ();
  g_autofree gchar *all = g_strjoin (", ", common, other, NULL);
  g_autofree gchar *bayer = list_bayer_formats ();
  GstCaps *caps = gst_caps_new_empty ();

  add (caps, "video/x-raw", common, ANY_RATE);
  add (caps, "video/x-raw", other, ANY_RATE);
  add (caps, "video/x-raw(" GST_CAPS_FEATURE_FORMAT_INTERLACED ")", all,
      ANY_RATE ", interlace-mode = (string) alternate");
  if (kinds & GST_GPU_CAPS_BAYER)
    add (caps, "video/x-bayer", bayer, ANY_RATE);
  /* Optional fields cannot be in a template: record-size and value-offset. */
  if (kinds & GST_GPU_CAPS_MATRIX)
    add (caps, "application/x-gpu-matrix", "S32LE, U32LE, F32LE", "");
  return caps;
}

static GstCaps *
get_common_part (GstCaps *caps)
{
  g_autofree gchar *formats = g_strjoinv (", ", (gchar **) common_formats);
  g_autoptr (GstCaps) common = gst_caps_new_empty ();

  add (common, "video/x-raw", formats, "");
  return gst_caps_intersect_full (caps, common, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *
gst_gpu_caps_prefer_common (GstCaps *caps)
{
  return gst_caps_merge (get_common_part (caps), gst_caps_ref (caps));
}

GstCaps *
gst_gpu_caps_keep_common (GstCaps *caps)
{
  g_autoptr (GstCaps) common = get_common_part (caps);

  return gst_caps_ref (gst_caps_is_empty (common) ? caps : common);
}
