/* The reference for the picture and the figures that gpusobel makes of edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gradient.h"

#include <math.h>

static gboolean
is_in_span (const Settings *settings, const gchar *start_name,
    const gchar *size_name, gint at)
{
  gdouble start = settings_number (settings, start_name, 0);
  gdouble size = settings_number (settings, size_name, 0);

  return at >= start && (size == 0 || at < start + size);
}

static gint
compare_descending (gconstpointer first, gconstpointer second)
{
  const gdouble *a = first, *b = second;

  return (*a < *b) - (*a > *b);
}

/* The sizes in the region. */
static GArray *
list_sizes (const Settings *settings, Gradient gradient, Bound bound)
{
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autofree gboolean *columns = g_new (gboolean, gradient.x.width);

  for (gint x = 0; x < gradient.x.width; x++)
    columns[x] = is_in_span (settings, "region-x", "region-width", x);
  for (gint y = 0; y < gradient.x.height; y++) {
    if (!is_in_span (settings, "region-y", "region-height", y))
      continue;
    for (gint x = 0; x < gradient.x.width; x++)
      if (columns[x])
        g_array_append_vals (
            sizes, &(gdouble){ gradient_size (gradient, x, y, bound) }, 1);
  }
  return sizes;
}

static GradientStatistics
get_statistics (const Settings *settings, Gradient gradient, Bound bound)
{
  g_autoptr (GArray) sizes = list_sizes (settings, gradient, bound);
  GradientStatistics statistics = { 0 };

  for (guint i = 0; i < sizes->len; i++) {
    gdouble size = g_array_index (sizes, gdouble, i);

    statistics.max = MAX (statistics.max, size);
    statistics.mean += size / sizes->len;
    statistics.rms += size * size / sizes->len;
  }
  statistics.rms = sqrt (statistics.rms);
  return statistics;
}

/* The e of a gradient of 1. Where normalize finds only zeros, any other size
 * saturates. */
static gdouble
get_scale (
    const Settings *settings, Levels levels, Gradient gradient, Bound bound)
{
  if (!settings_is (settings, "normalize", "true"))
    return settings_number (settings, "gain", 1) /
        (levels.white - levels.black);

  g_autoptr (GArray) sizes = list_sizes (settings, gradient, -bound);
  guint rank =
      (guint) (settings_number (settings, "normalize-clip", 0) * sizes->len);

  g_array_sort (sizes, compare_descending);
  return 1 /
      fmax (sizes->len > 0 ? g_array_index (sizes, gdouble, rank) : 0, 1e-15);
}

/* In turns. An error that reaches across the angle 0 allows any. */
static gdouble
direction_at (Gradient gradient, gint x, gint y, Bound bound)
{
  gdouble gx = AT (gradient.x, x, y), gy = AT (gradient.y, x, y);
  gdouble error = bound == BOUND_NONE ? 0 : AT (gradient.error, x, y);
  gdouble turn = fmod (atan2 (gy, gx) / (2 * G_PI) + 1, 1);

  if (error == 0)
    return turn;
  if (error >= (gx > 0 ? fabs (gy) : hypot (gx, gy)))
    return bound == BOUND_UPPER;
  return turn + bound * asin (error / hypot (gx, gy)) / (2 * G_PI);
}

/* Every output but canny. */
static void
shade (const Settings *settings, Levels levels, Gradient gradient, Bound bound,
    Plane e)
{
  gdouble threshold = settings_number (settings, "threshold", 0);
  gboolean direction = settings_is (settings, "output", "direction");
  gboolean along_x = settings_is (settings, "output", "x");
  gboolean along_y = settings_is (settings, "output", "y");
  gdouble scale = get_scale (settings, levels, gradient, bound);
  gdouble scale_below_zero = get_scale (settings, levels, gradient, -bound);

  FOR_EACH_SAMPLE (e, x, y) {
    gboolean reaches = gradient_strength (gradient, x, y, bound) >=
        gradient_strength_of_size (gradient, threshold);
    gdouble value = scale * gradient_size (gradient, x, y, bound);

    if (direction) {
      value = reaches ? direction_at (gradient, x, y, bound) : 0;
    } else if (threshold > 0) {
      value = reaches;
    } else if (along_x || along_y) {
      gdouble part = AT (along_x ? gradient.x : gradient.y, x, y) +
          bound * AT (gradient.error, x, y);

      value = 0.5 +
          (part < 0 ? scale_below_zero : scale) * (part / gradient.sum) / 2;
    }
    AT (e, x, y) = CLAMP (value, 0, 1);
  }
}

static GradientStatistics
measure_edges (const Settings *settings, const Picture *in, Plane luma,
    Bound bound, Plane e)
{
  Gradient gradient = gradient_new (settings, luma.width, luma.height);
  G_GNUC_UNUSED g_autoptr (Picture) storage = gradient.storage;

  for (gint field = 0; field < MIN (in->n_fields, luma.height); field++)
    gradient_measure (settings, in, luma, field,
        gradient_field (gradient, field, in->n_fields));

  if (settings_is (settings, "output", "canny"))
    for (gint field = 0; field < in->n_fields; field++)
      reference_canny (settings, gradient_field (gradient, field, in->n_fields),
          bound, plane_field (e, field, in->n_fields));
  else
    shade (settings, reference_levels (in), gradient, bound, e);
  if (settings_is (settings, "invert", "true"))
    FOR_EACH_SAMPLE (e, x, y)
      AT (e, x, y) = 1 - AT (e, x, y);
  return get_statistics (settings, gradient, bound);
}

static gboolean
is_chroma (const Picture *picture, gint c)
{
  return c > 0 && GST_VIDEO_INFO_IS_YUV (&picture->info);
}

/* Component @c of the colour @argb, in the samples of @picture. */
static gdouble
color_component (const Picture *picture, gint c, guint32 argb)
{
  gdouble rgb[] = { (argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0,
    (argb & 255) / 255.0 };
  Levels levels = reference_levels (picture);
  gdouble kr = 0.299, kb = 0.114;

  if (GST_VIDEO_INFO_IS_YUV (&picture->info))
    gst_video_color_matrix_get_Kr_Kb (
        picture->info.colorimetry.matrix, &kr, &kb);
  gdouble luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];

  if (is_chroma (picture, c)) {
    gdouble span =
        levels.black > 0 ? 224 << (picture_depth (picture) - 8) : levels.white;
    gdouble difference =
        c == 1 ? (rgb[2] - luma) / (1 - kb) : (rgb[0] - luma) / (1 - kr);

    return (picture_peak (picture) + 1) / 2 + span * difference / 2;
  }
  return levels.black +
      (levels.white - levels.black) *
      (GST_VIDEO_INFO_IS_RGB (&picture->info) ? rgb[c] : luma);
}

/* Moves each sample of @plane toward @color, by the mean of the @e that it
 * covers. */
static void
blend (Plane plane, gint x_shift, gint y_shift, Plane e, gdouble color,
    gdouble alpha)
{
  FOR_EACH_SAMPLE (plane, x, y) {
    Plane covered = plane_window (e, x << x_shift, y << y_shift,
        MIN (1 << x_shift, e.width - (x << x_shift)),
        MIN (1 << y_shift, e.height - (y << y_shift)));
    gdouble mean = 0;

    FOR_EACH_SAMPLE (covered, i, j)
      mean += AT (covered, i, j) / covered.width / covered.height;
    AT (plane, x, y) += (color - AT (plane, x, y)) * alpha * mean;
  }
}

static void
overlay (const Settings *settings, const Picture *in, Plane luma, Plane e,
    Picture *out)
{
  guint32 argb =
      (guint32) settings_number (settings, "overlay-color", 0xff00ff00);
  Levels from = reference_levels (in), to = reference_levels (out);
  const GstVideoFormatInfo *format = out->info.finfo;

  if (out->n_components == 1)
    FOR_EACH_SAMPLE (luma, x, y)
      AT (out->components[0], x, y) = to.black +
          (AT (luma, x, y) - from.black) * (to.white - to.black) /
              (from.white - from.black);

  for (gint c = 0; c < MIN (out->n_components, 3); c++) {
    if (out->n_components > 1)
      plane_copy (out->components[c], in->components[c]);
    for (gint field = 0; field < in->n_fields; field++)
      blend (plane_field (out->components[c], field, in->n_fields),
          (gint) format->w_sub[c], (gint) format->h_sub[c],
          plane_field (e, field, in->n_fields), color_component (out, c, argb),
          (argb >> 24) / 255.0);
  }
}

GradientStatistics
reference_sobel (
    const Settings *settings, const Picture *in, Bound bound, Picture *out)
{
  g_autoptr (Picture) luma = reference_luma (in);
  g_autoptr (Picture) edges =
      picture_new_scratch (in->info.width, in->info.height);
  Plane e = edges->components[0];
  GradientStatistics statistics =
      measure_edges (settings, in, luma->components[0], bound, e);
  Levels levels = reference_levels (out);

  if (out->n_components == 4)
    plane_copy (out->components[3], in->components[3]);
  if (settings_is (settings, "overlay", "true")) {
    overlay (settings, in, luma->components[0], e, out);
    return statistics;
  }
  for (gint c = 0; c < MIN (out->n_components, 3); c++) {
    if (is_chroma (out, c))
      plane_fill (out->components[c], (picture_peak (out) + 1) / 2);
    else
      FOR_EACH_SAMPLE (e, x, y)
        AT (out->components[c], x, y) =
            levels.black + AT (e, x, y) * (levels.white - levels.black);
  }
  return statistics;
}
