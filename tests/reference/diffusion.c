/* The reference for gpuanisodiff.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "reference.h"

#include <math.h>

typedef gdouble (*Conduction) (gdouble ratio_squared);

static gdouble
exponential (gdouble ratio_squared)
{
  return exp (-ratio_squared);
}

static gdouble
quadratic (gdouble ratio_squared)
{
  return 1 / (1 + ratio_squared);
}

static gdouble
tukey (gdouble ratio_squared)
{
  return ratio_squared <= 2
      ? (1 - ratio_squared / 2) * (1 - ratio_squared / 2) / 2
      : 0;
}

static void
iterate (const Settings *settings, Plane input, Plane before, Plane after)
{
  static const gint neighbors[8][2] = { { -1, 0 }, { 1, 0 }, { 0, -1 },
    { 0, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } };
  const gchar *border = gst_structure_get_string (settings, "border");
  gint n_neighbors = (gint) settings_number (settings, "neighbors", 8);
  gdouble kappa = settings_number (settings, "kappa", 15);
  gdouble delta_t = settings_number (settings, "delta-t", 1.0 / 7);
  gdouble lowest = settings_number (settings, "min-value", -INFINITY);
  gdouble highest = settings_number (settings, "max-value", INFINITY);
  Conduction conduction = quadratic;

  if (settings_is (settings, "conduction", "exponential"))
    conduction = exponential;
  else if (settings_is (settings, "conduction", "tukey"))
    conduction = tukey;
  if (n_neighbors == 8)
    delta_t = MIN (delta_t, 1.0 / 6);

  FOR_EACH_SAMPLE (before, x, y) {
    gdouble sum = 0;

    if (AT (input, x, y) < lowest || AT (input, x, y) > highest)
      continue;
    for (gint n = 0; n < n_neighbors; n++) {
      gint column = x + neighbors[n][0], row = y + neighbors[n][1];
      gdouble original = reference_sample (border, input, column, row);
      gdouble d =
          reference_sample (border, before, column, row) - AT (before, x, y);

      if (original >= lowest && original <= highest)
        sum += (n < 4 ? 1 : 0.5) * conduction ((d / kappa) * (d / kappa)) * d;
    }
    AT (after, x, y) = AT (before, x, y) + delta_t * sum;
  }
}

static void
diffuse (const Settings *settings, Plane plane)
{
  g_autoptr (Picture) before = picture_new_scratch (plane.width, plane.height);
  g_autoptr (Picture) input = picture_new_scratch (plane.width, plane.height);

  plane_copy (input->components[0], plane);
  for (gint i = 0; i < settings_number (settings, "iterations", 5); i++) {
    plane_copy (before->components[0], plane);
    iterate (settings, input->components[0], before->components[0], plane);
  }
}

void
reference_diffusion (const Settings *settings, const Picture *in, Picture *out)
{
  gboolean luma_only = GST_VIDEO_INFO_IS_YUV (&in->info) &&
      settings_is (settings, "components", "luma");

  for (gint c = 0; c < in->n_components; c++) {
    plane_copy (out->components[c], in->components[c]);
    if (c < (luma_only ? 1 : 3))
      for (gint field = 0; field < MIN (in->n_fields, in->components[c].height);
           field++)
        diffuse (
            settings, plane_field (out->components[c], field, in->n_fields));
  }
}
