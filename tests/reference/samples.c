/* Levels, luma and borders, which the references have in common.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "reference.h"

#include <math.h>

Levels
reference_levels (const Picture *picture)
{
  gint shift = picture_depth (picture) - 8;

  if (picture->info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235)
    return (Levels){ 16 << shift, 235 << shift };
  return (Levels){ 0, picture_peak (picture) };
}

Picture *
reference_luma (const Picture *picture)
{
  Picture *luma =
      picture_new_scratch (picture->info.width, picture->info.height);
  const Plane *in = picture->components;

  plane_copy (luma->components[0], in[0]);
  /* Whole weights keep the halves exact. */
  if (GST_VIDEO_INFO_IS_RGB (&picture->info))
    FOR_EACH_SAMPLE (in[0], x, y)
      AT (luma->components[0], x, y) =
          round ((299 * AT (in[0], x, y) + 587 * AT (in[1], x, y) +
                     114 * AT (in[2], x, y)) /
              1000);
  return luma;
}

static gint
mirror (gint index, gint size)
{
  while (size > 1 && (index < 0 || index >= size))
    index = index < 0 ? -index : 2 * (size - 1) - index;
  return size > 1 ? index : 0;
}

gdouble
reference_sample (const gchar *border, Plane plane, gint x, gint y)
{
  if (x >= 0 && x < plane.width && y >= 0 && y < plane.height)
    return AT (plane, x, y);
  if (g_strcmp0 (border, "zero") == 0)
    return 0;
  if (g_strcmp0 (border, "mirror") == 0)
    return AT (plane, mirror (x, plane.width), mirror (y, plane.height));
  return AT (
      plane, CLAMP (x, 0, plane.width - 1), CLAMP (y, 0, plane.height - 1));
}
