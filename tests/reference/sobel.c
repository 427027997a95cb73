/* The reference for gpusobel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "reference.h"

#include <math.h>

typedef struct {
  gint size;
  gdouble derivative[7], smoother[7], sum;
} Mask;

/* Of one frame or field, times the mask's sum. With no blur they are whole
 * numbers, which doubles hold exactly. */
typedef struct {
  Plane x, y;
  /* How far rounding may move the vector, and its size. The first is the larger
   * where another component's gradient is about as large. */
  Plane error, size_error;
  gdouble sum;
  gboolean l1;
  Picture *storage;
} Gradient;

/* Of a component's range: what a few roundings of a float add up to. */
#define FLOAT_ERROR 1e-6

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

gboolean
reference_sobel_has_bounds (const Settings *settings)
{
  return settings_number (settings, "sigma", 0) > 0 ||
      settings_number (settings, "normalize-clip", 0) > 0 ||
      settings_is (settings, "components", "all") ||
      settings_is (settings, "output", "corners") ||
      settings_is (settings, "auto-threshold", "true");
}

/* All zeros. */
static Gradient
gradient_new (const Settings *settings, gint width, gint height)
{
  Picture *storage = picture_new_scratch (width, 4 * MAX (height, 1));
  Plane all = storage->components[0];

  return (Gradient){ plane_window (all, 0, 0, width, height),
    plane_window (all, 0, height, width, height),
    plane_window (all, 0, 2 * height, width, height),
    plane_window (all, 0, 3 * height, width, height),
    choose_mask (settings)->sum, settings_is (settings, "norm", "l1"),
    storage };
}

static Gradient
gradient_field (Gradient gradient, gint field, gint n_fields)
{
  gradient.x = plane_field (gradient.x, field, n_fields);
  gradient.y = plane_field (gradient.y, field, n_fields);
  gradient.error = plane_field (gradient.error, field, n_fields);
  gradient.size_error = plane_field (gradient.size_error, field, n_fields);
  return gradient;
}

/* One direction of the blur, into a new picture. Summing differences leaves a
 * flat area exactly as it is. */
static Picture *
blur (const Settings *settings, Plane samples, gint dx, gint dy)
{
  const gchar *border = gst_structure_get_string (settings, "border");
  gdouble sigma = settings_number (settings, "sigma", 0), total = 0;
  gint radius = (gint) ceil (3 * sigma);
  Picture *blurred = picture_new_scratch (samples.width, samples.height);
  Plane out = blurred->components[0];

  for (gint i = -radius; i <= radius; i++) {
    gdouble weight = i == 0 ? 1 : exp (-pow (i / sigma, 2) / 2);

    total += weight;
    FOR_EACH_SAMPLE (out, x, y)
      AT (out, x, y) += weight *
          (reference_sample (border, samples, x + i * dx, y + i * dy) -
              AT (samples, x, y));
  }
  FOR_EACH_SAMPLE (out, x, y)
    AT (out, x, y) = AT (samples, x, y) + AT (out, x, y) / total;
  return blurred;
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

/* Floats are exact for the small masks on 8 bits. */
static gdouble
get_rounding (const Settings *settings, Plane samples, gdouble peak)
{
  gdouble sum = choose_mask (settings)->sum;
  gdouble least = settings_is (settings, "border", "zero") ? 0 : peak, most = 0;

  if (!reference_sobel_has_bounds (settings) ||
      (peak * sum < 1024 && settings_number (settings, "sigma", 0) == 0 &&
          !settings_is (settings, "auto-threshold", "true")))
    return 0;
  FOR_EACH_SAMPLE (samples, x, y) {
    least = MIN (least, AT (samples, x, y));
    most = MAX (most, AT (samples, x, y));
  }
  return FLOAT_ERROR * (most - least) * sum;
}

static Gradient
gradient_of (const Settings *settings, Plane samples, gdouble peak)
{
  Gradient gradient = gradient_new (settings, samples.width, samples.height);
  g_autoptr (Picture) across = blur (settings, samples, 1, 0);
  g_autoptr (Picture) both = blur (settings, across->components[0], 0, 1);

  convolve (settings, both->components[0], gradient);
  plane_fill (gradient.error, get_rounding (settings, samples, peak));
  plane_copy (gradient.size_error, gradient.error);
  return gradient;
}

/* The L1 norm or the square of the L2 norm, both exact for whole numbers; 0
 * outside the picture. */
static gdouble
strength (Gradient gradient, gint x, gint y, Bound bound)
{
  gdouble gx = reference_sample ("zero", gradient.x, x, y);
  gdouble gy = reference_sample ("zero", gradient.y, x, y);
  gdouble shift = bound * reference_sample ("zero", gradient.size_error, x, y);

  if (gradient.l1)
    return fmax (fabs (gx) + fabs (gy) + shift, 0);
  return shift == 0 ? gx * gx + gy * gy
                    : pow (fmax (hypot (gx, gy) + shift, 0), 2);
}

static gdouble
strength_of_size (Gradient gradient, gdouble size)
{
  return pow (size * gradient.sum, gradient.l1 ? 1 : 2);
}

static gdouble
size_at (Gradient gradient, gint x, gint y, Bound bound)
{
  gdouble here = strength (gradient, x, y, bound);

  return (gradient.l1 ? here : sqrt (here)) / gradient.sum;
}

/* Each pixel of @best takes the gradient of @other where that is larger. */
static void
take_larger (Gradient best, Gradient other, gint x_shift, gint y_shift,
    gboolean is_blurred)
{
  FOR_EACH_SAMPLE (best.x, x, y) {
    gint i = x >> x_shift, j = MIN (y >> y_shift, other.x.height - 1);
    gdouble size = best.sum * size_at (best, x, y, BOUND_NONE);
    gdouble lead = best.sum * size_at (other, i, j, BOUND_NONE) - size;
    gdouble rounding = AT (best.size_error, x, y) + AT (other.size_error, i, j);
    gdouble distance = hypot (AT (other.x, i, j) - AT (best.x, x, y),
        AT (other.y, i, j) - AT (best.y, x, y));

    if (fabs (lead) <= rounding + FLOAT_ERROR * size &&
        (lead != 0 || is_blurred)) {
      AT (best.error, x, y) += distance + AT (other.error, i, j);
      AT (best.size_error, x, y) = fabs (lead) + rounding;
    } else if (lead > 0) {
      AT (best.error, x, y) = AT (other.error, i, j);
      AT (best.size_error, x, y) = AT (other.size_error, i, j);
    }
    if (lead > 0) {
      AT (best.x, x, y) = AT (other.x, i, j);
      AT (best.y, x, y) = AT (other.y, i, j);
    }
  }
}

/* Replaces the gradient with (Shi and Tomasi's measure, 0). */
static void
find_corners (const Settings *settings, Gradient gradient)
{
  const gchar *border = gst_structure_get_string (settings, "border");
  gint radius = (gint) settings_number (settings, "corner-window", 5) / 2;
  gdouble area = pow (2 * radius + 1, 2);
  Gradient found = gradient_new (settings, gradient.x.width, gradient.x.height);

  FOR_EACH_SAMPLE (gradient.x, x, y) {
    gdouble xx = 0, xy = 0, yy = 0, errors = 0;

    for (gint j = y - radius; j <= y + radius; j++) {
      for (gint i = x - radius; i <= x + radius; i++) {
        gdouble gx = reference_sample (border, gradient.x, i, j);
        gdouble gy = reference_sample (border, gradient.y, i, j);
        gdouble error = reference_sample (border, gradient.error, i, j);

        xx += gx * gx / area;
        xy += gx * gy / area;
        yy += gy * gy / area;
        errors += error * error / area;
      }
    }
    AT (found.x, x, y) =
        sqrt (fmax ((xx + yy) / 2 - hypot ((xx - yy) / 2, xy), 0));
    AT (found.error, x, y) = sqrt (errors) + FLOAT_ERROR * sqrt (xx + yy) +
        5 * FLOAT_ERROR * AT (found.x, x, y);
  }
  plane_copy (gradient.x, found.x);
  plane_fill (gradient.y, 0);
  plane_copy (gradient.size_error, found.error);
  picture_free (found.storage);
}

/* Fills @gradient, which comes in as zeros, for one field. */
static void
measure_field (const Settings *settings, const Picture *in, Plane luma,
    gint field, Gradient gradient)
{
  gboolean all = settings_is (settings, "components", "all");
  const GstVideoFormatInfo *format = in->info.finfo;

  for (gint c = 0; c < (all ? MIN (in->n_components, 3) : 1); c++) {
    Plane samples =
        plane_field (all ? in->components[c] : luma, field, in->n_fields);

    if (samples.height == 0)
      continue;

    Gradient own = gradient_of (settings, samples, picture_peak (in));

    if (c == 0) {
      plane_copy (gradient.x, own.x);
      plane_copy (gradient.y, own.y);
      plane_copy (gradient.error, own.error);
      plane_copy (gradient.size_error, own.size_error);
    } else {
      take_larger (gradient, own, (gint) format->w_sub[c],
          (gint) format->h_sub[c], settings_number (settings, "sigma", 0) > 0);
    }
    picture_free (own.storage);
  }
  if (settings_is (settings, "output", "corners"))
    find_corners (settings, gradient);
}

/* Of two equals side by side or one above the other, the first is a peak. */
static gboolean
is_peak (Gradient gradient, gint x, gint y, gint dx, gint dy, Bound bound)
{
  gdouble here = strength (gradient, x, y, bound);
  gdouble after = strength (gradient, x + dx, y + dy, -bound);

  return here > strength (gradient, x - dx, y - dy, -bound) &&
      (dx && dy ? here > after : here >= after);
}

/* OpenCV's non-maximum suppression, with its 15-bit tangent and its way with
 * ties. Within its error, a gradient may point into several sectors. */
static gboolean
is_ridge (Gradient gradient, gint x, gint y, Bound bound)
{
  const gdouble tan_22_5 = 13573.0 / 32768, tan_67_5 = tan_22_5 + 2;
  gdouble gx = AT (gradient.x, x, y), gy = AT (gradient.y, x, y);
  gdouble error = bound == BOUND_NONE ? 0 : AT (gradient.error, x, y);
  gdouble least_x = fabs (gx) - error, most_x = fabs (gx) + error;
  gdouble least_y = fabs (gy) - error, most_y = fabs (gy) + error;
  gboolean slants =
      most_y >= least_x * tan_22_5 && least_y <= most_x * tan_67_5;
  gboolean any_sign = least_x < 0 || least_y < 0;
  const struct {
    gint dx, dy;
    gboolean is_possible;
  } sectors[] = {
    { 1, 0, least_y < most_x * tan_22_5 },
    { 0, 1, most_y > least_x * tan_67_5 },
    { 1, 1, slants && (any_sign || gx * gy >= 0) },
    { -1, 1, slants && (any_sign || gx * gy < 0) },
  };
  gboolean in_any = FALSE, in_all = TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (sectors); i++) {
    if (sectors[i].is_possible) {
      gboolean peaks =
          is_peak (gradient, x, y, sectors[i].dx, sectors[i].dy, bound);

      in_any |= peaks;
      in_all &= peaks;
    }
  }
  return bound == BOUND_UPPER ? in_any : in_all;
}

/* Sets the edges in @e, which comes in as zeros, to 1. */
static void
canny (const Settings *settings, Gradient gradient, Bound bound, Plane e)
{
  gdouble low = strength_of_size (
      gradient, settings_number (settings, "canny-low", 12.5));
  gdouble high = strength_of_size (
      gradient, settings_number (settings, "canny-high", 37.5));
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Pick));

  FOR_EACH_SAMPLE (e, x, y)
    if (strength (gradient, x, y, bound) > MAX (low, high))
      g_array_append_vals (stack, &(Pick){ .x = x, .y = y }, 1);

  while (stack->len > 0) {
    Pick at = g_array_index (stack, Pick, stack->len - 1);

    g_array_set_size (stack, stack->len - 1);
    if (strength (gradient, at.x, at.y, bound) <= MIN (low, high) ||
        AT (e, at.x, at.y) == 1 || !is_ridge (gradient, at.x, at.y, bound))
      continue;
    AT (e, at.x, at.y) = 1;
    for (gint dy = -1; dy <= 1; dy++)
      for (gint dx = -1; dx <= 1; dx++)
        g_array_append_vals (
            stack, &(Pick){ .x = at.x + dx, .y = at.y + dy }, 1);
  }
}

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
            sizes, &(gdouble){ size_at (gradient, x, y, bound) }, 1);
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
    gboolean reaches = strength (gradient, x, y, bound) >=
        strength_of_size (gradient, threshold);
    gdouble value = scale * size_at (gradient, x, y, bound);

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
    measure_field (settings, in, luma, field,
        gradient_field (gradient, field, in->n_fields));

  if (settings_is (settings, "output", "canny"))
    for (gint field = 0; field < in->n_fields; field++)
      canny (settings, gradient_field (gradient, field, in->n_fields), bound,
          plane_field (e, field, in->n_fields));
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
