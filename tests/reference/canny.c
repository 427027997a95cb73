/* The reference for Canny's thinning and hysteresis.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gradient.h"

#include <math.h>

/* Of two equals side by side or one above the other, the first is a peak. */
static gboolean
is_peak (Gradient gradient, gint x, gint y, gint dx, gint dy, Bound bound)
{
  gdouble here = gradient_strength (gradient, x, y, bound);
  gdouble after = gradient_strength (gradient, x + dx, y + dy, -bound);

  return here > gradient_strength (gradient, x - dx, y - dy, -bound) &&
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

void
reference_canny (
    const Settings *settings, Gradient gradient, Bound bound, Plane e)
{
  gdouble low = gradient_strength_of_size (
      gradient, settings_number (settings, "canny-low", 12.5));
  gdouble high = gradient_strength_of_size (
      gradient, settings_number (settings, "canny-high", 37.5));
  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (Pick));

  FOR_EACH_SAMPLE (e, x, y)
    if (gradient_strength (gradient, x, y, bound) > MAX (low, high))
      g_array_append_vals (stack, &(Pick){ .x = x, .y = y }, 1);

  while (stack->len > 0) {
    Pick at = g_array_index (stack, Pick, stack->len - 1);

    g_array_set_size (stack, stack->len - 1);
    if (gradient_strength (gradient, at.x, at.y, bound) <= MIN (low, high) ||
        AT (e, at.x, at.y) == 1 || !is_ridge (gradient, at.x, at.y, bound))
      continue;
    AT (e, at.x, at.y) = 1;
    for (gint dy = -1; dy <= 1; dy++)
      for (gint dx = -1; dx <= 1; dx++)
        g_array_append_vals (
            stack, &(Pick){ .x = at.x + dx, .y = at.y + dy }, 1);
  }
}
