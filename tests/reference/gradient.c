/* The reference for gpusobel's gradient and its corner measure.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gradient.h"

#include <math.h>

typedef struct {
  gint size;
  gdouble derivative[7], smoother[7], sum;
} Mask;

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

Gradient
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

Gradient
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

gdouble
gradient_strength (Gradient gradient, gint x, gint y, Bound bound)
{
  gdouble gx = reference_sample ("zero", gradient.x, x, y);
  gdouble gy = reference_sample ("zero", gradient.y, x, y);
  gdouble shift = bound * reference_sample ("zero", gradient.size_error, x, y);

  if (gradient.l1)
    return fmax (fabs (gx) + fabs (gy) + shift, 0);
  return shift == 0 ? gx * gx + gy * gy
                    : pow (fmax (hypot (gx, gy) + shift, 0), 2);
}

gdouble
gradient_strength_of_size (Gradient gradient, gdouble size)
{
  return pow (size * gradient.sum, gradient.l1 ? 1 : 2);
}

gdouble
gradient_size (Gradient gradient, gint x, gint y, Bound bound)
{
  gdouble here = gradient_strength (gradient, x, y, bound);

  return (gradient.l1 ? here : sqrt (here)) / gradient.sum;
}

/* Each pixel of @best takes the gradient of @other where that is larger. */
static void
take_larger (Gradient best, Gradient other, gint x_shift, gint y_shift,
    gboolean is_blurred)
{
  FOR_EACH_SAMPLE (best.x, x, y) {
    gint i = x >> x_shift, j = MIN (y >> y_shift, other.x.height - 1);
    gdouble size = best.sum * gradient_size (best, x, y, BOUND_NONE);
    gdouble lead = best.sum * gradient_size (other, i, j, BOUND_NONE) - size;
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

void
gradient_measure (const Settings *settings, const Picture *in, Plane luma,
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
