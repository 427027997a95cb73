/* The reference for gpusobel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "reference.h"

#include <math.h>

typedef struct {
  gint size;
  gdouble derivative[7], smoother[7], sum;
} Mask;

/* Of one frame or field, times the mask's sum: whole numbers, which doubles
 * hold exactly. */
typedef struct {
  Plane x, y;
  gdouble sum;
  gboolean l1;
} Gradient;

static const Mask *
choose_mask (const Settings *settings)
{
  static const Mask sobel[] = {
    { 3, { -1, 0, 1 }, { 1, 2, 1 }, 4 },
    { 5, { -1, -2, 0, 2, 1 }, { 1, 4, 6, 4, 1 }, 48 },
    { 7, { -1, -4, -5, 0, 5, 4, 1 }, { 1, 6, 15, 20, 15, 6, 1 }, 640 },
  };
  static const Mask scharr = { 3, { -1, 0, 1 }, { 3, 10, 3 }, 16 };
  static const Mask prewitt = { 3, { -1, 0, 1 }, { 1, 1, 1 }, 3 };

  if (settings_is (settings, "operator", "scharr"))
    return &scharr;
  if (settings_is (settings, "operator", "prewitt"))
    return &prewitt;
  return &sobel[(gint) settings_number (settings, "mask-size", 3) / 2 - 1];
}

static Gradient
gradient_field (Gradient gradient, gint field, gint n_fields)
{
  gradient.x = plane_field (gradient.x, field, n_fields);
  gradient.y = plane_field (gradient.y, field, n_fields);
  return gradient;
}

static void
convolve (const Settings *settings, Plane luma, Gradient gradient)
{
  const gchar *border = gst_structure_get_string (settings, "border");
  const Mask *mask = choose_mask (settings);
  gint radius = mask->size / 2;

  FOR_EACH_SAMPLE (luma, x, y) {
    for (gint row = 0; row < mask->size; row++) {
      for (gint column = 0; column < mask->size; column++) {
        gdouble sample = reference_sample (
            border, luma, x + column - radius, y + row - radius);

        AT (gradient.x, x, y) +=
            mask->derivative[column] * mask->smoother[row] * sample;
        AT (gradient.y, x, y) +=
            mask->smoother[column] * mask->derivative[row] * sample;
      }
    }
  }
}

/* The L1 norm or the square of the L2 norm, both exact; 0 outside the picture.
 */
static gdouble
strength (Gradient gradient, gint x, gint y)
{
  gdouble gx = reference_sample ("zero", gradient.x, x, y);
  gdouble gy = reference_sample ("zero", gradient.y, x, y);

  return gradient.l1 ? fabs (gx) + fabs (gy) : gx * gx + gy * gy;
}

static gdouble
strength_of_size (Gradient gradient, gdouble size)
{
  return pow (size * gradient.sum, gradient.l1 ? 1 : 2);
}

static gdouble
size_at (Gradient gradient, gint x, gint y)
{
  return (gradient.l1 ? strength (gradient, x, y)
                      : sqrt (strength (gradient, x, y))) /
      gradient.sum;
}

/* OpenCV's non-maximum suppression, with its 15-bit tangent and its way with
 * ties. */
static gboolean
is_ridge (Gradient gradient, gint x, gint y)
{
  const gdouble tan_22_5 = 13573.0 / 32768;
  gdouble gx = AT (gradient.x, x, y), gy = AT (gradient.y, x, y);
  gdouble here = strength (gradient, x, y);
  gint side = gx * gy < 0 ? -1 : 1;

  if (fabs (gy) < fabs (gx) * tan_22_5)
    return here > strength (gradient, x - 1, y) &&
        here >= strength (gradient, x + 1, y);
  if (fabs (gy) > fabs (gx) * (tan_22_5 + 2))
    return here > strength (gradient, x, y - 1) &&
        here >= strength (gradient, x, y + 1);
  return here > strength (gradient, x - side, y - 1) &&
      here > strength (gradient, x + side, y + 1);
}

/* Sets the edges in @e, which comes in as zeros, to 1. */
static void
canny (const Settings *settings, Gradient gradient, Plane e)
{
  gdouble low = strength_of_size (
      gradient, settings_number (settings, "canny-low", 12.5));
  gdouble high = strength_of_size (
      gradient, settings_number (settings, "canny-high", 37.5));
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Pick));

  FOR_EACH_SAMPLE (e, x, y)
    if (strength (gradient, x, y) > MAX (low, high))
      g_array_append_vals (stack, &(Pick){ .x = x, .y = y }, 1);

  while (stack->len > 0) {
    Pick at = g_array_index (stack, Pick, stack->len - 1);

    g_array_set_size (stack, stack->len - 1);
    if (strength (gradient, at.x, at.y) <= MIN (low, high) ||
        AT (e, at.x, at.y) == 1 || !is_ridge (gradient, at.x, at.y))
      continue;
    AT (e, at.x, at.y) = 1;
    for (gint dy = -1; dy <= 1; dy++)
      for (gint dx = -1; dx <= 1; dx++)
        g_array_append_vals (
            stack, &(Pick){ .x = at.x + dx, .y = at.y + dy }, 1);
  }
}

/* Every output but canny. A gradient of 1 has an e of @scale. */
static void
shade (const Settings *settings, Gradient gradient, gdouble scale, Plane e)
{
  gdouble threshold = settings_number (settings, "threshold", 0);
  gboolean direction = settings_is (settings, "output", "direction");
  gboolean along_x = settings_is (settings, "output", "x");
  gboolean along_y = settings_is (settings, "output", "y");

  FOR_EACH_SAMPLE (e, x, y) {
    gdouble gx = AT (gradient.x, x, y) / gradient.sum,
            gy = AT (gradient.y, x, y) / gradient.sum;
    gboolean reaches =
        strength (gradient, x, y) >= strength_of_size (gradient, threshold);
    gdouble value = scale * size_at (gradient, x, y);

    if (direction)
      value = reaches ? fmod (atan2 (gy, gx) / (2 * G_PI) + 1, 1) : 0;
    else if (threshold > 0)
      value = reaches;
    else if (along_x || along_y)
      value = 0.5 + scale * (along_x ? gx : gy) / 2;
    AT (e, x, y) = CLAMP (value, 0, 1);
  }
}

static GradientStatistics
measure_edges (const Settings *settings, const Picture *in, Plane luma, Plane e)
{
  g_autoptr (Picture) gx = picture_new_scratch (luma.width, luma.height);
  g_autoptr (Picture) gy = picture_new_scratch (luma.width, luma.height);
  Gradient gradient = { gx->components[0], gy->components[0],
    choose_mask (settings)->sum, settings_is (settings, "norm", "l1") };
  GradientStatistics statistics = { 0 };
  Levels levels = reference_levels (in);
  gdouble scale =
      settings_number (settings, "gain", 1) / (levels.white - levels.black);

  for (gint field = 0; field < in->n_fields; field++)
    convolve (settings, plane_field (luma, field, in->n_fields),
        gradient_field (gradient, field, in->n_fields));
  FOR_EACH_SAMPLE (luma, x, y) {
    statistics.max = MAX (statistics.max, size_at (gradient, x, y));
    statistics.mean += size_at (gradient, x, y) / luma.width / luma.height;
  }
  if (settings_is (settings, "normalize", "true"))
    scale = statistics.max > 0 ? 1 / statistics.max : 0;

  if (settings_is (settings, "output", "canny"))
    for (gint field = 0; field < in->n_fields; field++)
      canny (settings, gradient_field (gradient, field, in->n_fields),
          plane_field (e, field, in->n_fields));
  else
    shade (settings, gradient, scale, e);
  if (settings_is (settings, "invert", "true"))
    FOR_EACH_SAMPLE (e, x, y)
      AT (e, x, y) = 1 - AT (e, x, y);
  return statistics;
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
reference_sobel (const Settings *settings, const Picture *in, Picture *out)
{
  g_autoptr (Picture) luma = reference_luma (in);
  g_autoptr (Picture) edges =
      picture_new_scratch (in->info.width, in->info.height);
  Plane e = edges->components[0];
  GradientStatistics statistics =
      measure_edges (settings, in, luma->components[0], e);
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
