/* Video frames as plain numbers, whatever their format, and patterns to fill
 * them with. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picture.h"

#include <math.h>

const gchar *const video_formats[N_VIDEO_FORMATS] = { "GRAY8", "GRAY16_LE",
  "GRAY16_BE", "I420", "YV12", "Y42B", "Y444", "NV12", "NV21", "NV16", "YUY2",
  "UYVY", "YVYU", "P010_10LE", "I420_10LE", "RGB", "BGR", "RGBx", "BGRx",
  "xRGB", "xBGR", "RGBA", "BGRA", "ARGB", "ABGR" };

/* From 0 to 1, and the same for all the samples of a 7x5 block. */
static gdouble
block_level (guint32 seed, gint x, gint y)
{
  guint32 hash =
      (seed + (guint32) (x / 7) * 7919U + (guint32) (y / 5) * 104729U) *
      2654435761U;

  return ((hash ^ (hash >> 15)) * 2246822519U) / 4294967296.0;
}

/* From 0 to 1. */
static gdouble
pattern_level (
    Pattern pattern, GRand *rand, guint32 seed, Plane plane, gint x, gint y)
{
  switch (pattern) {
    case PATTERN_NOISE:
      return g_rand_double (rand);
    case PATTERN_SCENE:
      return 0.6 * block_level (seed, x, y) +
          0.15 * (1 + sin (x / 11.0 + y / 17.0)) + 0.1 * g_rand_double (rand);
    case PATTERN_EXTREMES:
      return g_rand_boolean (rand);
    case PATTERN_PLATEAUS:
      return floor (4 * block_level (seed, x, y)) / 3;
    case PATTERN_CHECKER:
      return (x + y) % 2;
    case PATTERN_RAMP:
      return 1 - (x + 2.0 * y) / (plane.width + 2 * plane.height);
    default:
      return pattern == PATTERN_WHITE;
  }
}

gboolean
picture_is_common (const Picture *picture)
{
  for (gint i = 0; i < N_VIDEO_FORMATS; i++)
    if (g_str_equal (video_formats[i], GST_VIDEO_INFO_NAME (&picture->info)))
      return TRUE;
  return FALSE;
}

static gboolean
has_room_for_a_row (const GstVideoInfo *info, gint component)
{
  guint plane = GST_VIDEO_INFO_COMP_PLANE (info, component);
  gsize end = plane + 1 < GST_VIDEO_INFO_N_PLANES (info)
      ? info->offset[plane + 1]
      : info->size;

  return end - info->offset[plane] >
      (gsize) GST_VIDEO_INFO_COMP_HEIGHT (info, component) *
      info->stride[plane];
}

Picture *
picture_new_for_caps (GstCaps *caps, Pattern pattern)
{
  Picture *picture = g_new0 (Picture, 1);
  const GstVideoInfo *info = &picture->info;
  g_autofree gchar *name = gst_caps_to_string (caps);
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_str_hash (name));

  if (!gst_video_info_from_caps (&picture->info, caps))
    g_error ("not video caps: %s", name);
  picture->caps = gst_caps_ref (caps);
  picture->n_fields = GST_VIDEO_INFO_IS_INTERLACED (info) ? 2 : 1;
  picture->n_components =
      GST_VIDEO_INFO_IS_RGB (info) && picture_is_common (picture)
      ? GST_VIDEO_INFO_COMP_PSTRIDE (info, 0)
      : (gint) GST_VIDEO_INFO_N_COMPONENTS (info);

  for (gint c = 0; c < picture->n_components; c++) {
    Plane plane = { .width = GST_VIDEO_INFO_COMP_WIDTH (info, c),
      .height = GST_VIDEO_INFO_COMP_HEIGHT (info, c) };
    guint32 seed = g_rand_int (rand);

    /* Each field of 4:2:0 rounds its chroma up, where the format has room. */
    if (picture->n_fields == 2 && info->height % 4 == 2 &&
        info->finfo->h_sub[c] == 1 && has_room_for_a_row (info, c))
      plane.height++;

    plane.stride = plane.width;
    plane.samples = g_new (gdouble, (gsize) plane.width * plane.height);
    FOR_EACH_SAMPLE (plane, x, y)
      AT (plane, x, y) = round (
          ((1 << (c < (gint) info->finfo->n_components ? info->finfo->depth[c]
                                                       : 8)) -
              1) *
          pattern_level (pattern, rand, seed, plane, x, y));
    picture->components[c] = plane;
  }
  return picture;
}

Picture *
picture_new (const gchar *format, gint width, gint height, Pattern pattern)
{
  g_autofree gchar *name = g_strdup_printf (
      "video/x-raw,width=%d,height=%d,framerate=30/1,format=%s", width, height,
      format);
  g_autoptr (GstCaps) caps = gst_caps_from_string (name);

  return picture_new_for_caps (caps, pattern);
}

Picture *
picture_new_scratch (gint width, gint height)
{
  return picture_new ("GRAY8", width, height, PATTERN_BLACK);
}

void
picture_make_progressive (Picture *picture)
{
  picture->n_fields = 1;
  for (gint c = 0; c < picture->n_components; c++)
    picture->components[c].height =
        GST_VIDEO_INFO_COMP_HEIGHT (&picture->info, c);
}

void
picture_free (Picture *picture)
{
  for (gint c = 0; c < picture->n_components; c++)
    g_free (picture->components[c].samples);
  gst_caps_unref (picture->caps);
  g_free (picture);
}

gint
picture_depth (const Picture *picture)
{
  return (gint) GST_VIDEO_INFO_COMP_DEPTH (&picture->info, 0);
}

gdouble
picture_peak (const Picture *picture)
{
  return (1 << picture_depth (picture)) - 1;
}

gboolean
picture_equal (const Picture *a, const Picture *b)
{
  if (a->info.finfo != b->info.finfo || a->info.width != b->info.width ||
      a->info.height != b->info.height)
    return FALSE;
  for (gint c = 0; c < a->n_components; c++)
    FOR_EACH_SAMPLE (a->components[c], x, y)
      if (AT (a->components[c], x, y) != AT (b->components[c], x, y))
        return FALSE;
  return TRUE;
}

Plane
plane_field (Plane plane, gint field, gint n_fields)
{
  return (Plane){ plane.width, (plane.height - field + n_fields - 1) / n_fields,
    plane.stride * n_fields, &AT (plane, 0, field) };
}

Plane
plane_window (Plane plane, gint x, gint y, gint width, gint height)
{
  return (Plane){ width, height, plane.stride, &AT (plane, x, y) };
}

void
plane_fill (Plane plane, gdouble value)
{
  FOR_EACH_SAMPLE (plane, x, y)
    AT (plane, x, y) = value;
}

void
plane_copy (Plane to, Plane from)
{
  FOR_EACH_SAMPLE (to, x, y)
    AT (to, x, y) = AT (from, x, y);
}
