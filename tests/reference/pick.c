/* The reference for gpuminpick: sort everything, then go through it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pick.h"

#include <math.h>
#include <stdlib.h>

static gint
compare_picks (gconstpointer first, gconstpointer second, gpointer largest)
{
  const Pick *a = first, *b = second;

  if (a->value != b->value)
    return (a->value > b->value) == GPOINTER_TO_INT (largest) ? -1 : 1;
  return a->y != b->y ? a->y - b->y : a->x - b->x;
}

typedef struct {
  gdouble lowest, highest;
  gboolean largest;
} Rule;

static Rule
get_rule (const Settings *settings)
{
  return (Rule){ settings_number (settings, "min-value", -INFINITY),
    settings_number (settings, "max-value", INFINITY),
    settings_is (settings, "order", "largest") };
}

/* Whether there is a value at (@x, @y), and it is in range. */
static gboolean
counts (Rule rule, Plane values, gint x, gint y)
{
  return x >= 0 && x < values.width && y >= 0 && y < values.height &&
      AT (values, x, y) >= rule.lowest && AT (values, x, y) <= rule.highest;
}

static GArray *
list_candidates (const Settings *settings, Plane values)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Pick));
  Rule rule = get_rule (settings);
  gdouble left = settings_number (settings, "region-x", 0);
  gdouble top = settings_number (settings, "region-y", 0);
  gdouble width = settings_number (settings, "region-width", 0);
  gdouble height = settings_number (settings, "region-height", 0);

  FOR_EACH_SAMPLE (values, x, y) {
    Pick pick = { x, y, AT (values, x, y) };

    if (counts (rule, values, x, y) && x >= left && y >= top &&
        (width == 0 || x < left + width) && (height == 0 || y < top + height))
      g_array_append_val (candidates, pick);
  }
  return candidates;
}

static gboolean
is_clear_of (const Pick *candidate, const GArray *picks, gdouble distance)
{
  for (guint i = 0; i < picks->len; i++) {
    const Pick *pick = &g_array_index (picks, Pick, i);

    if (MAX (abs (pick->x - candidate->x), abs (pick->y - candidate->y)) <
        distance)
      return FALSE;
  }
  return TRUE;
}

/* Ring by ring, because what beats a value is usually next to it. */
static gboolean
is_peak (Rule rule, Plane values, const Pick *pick, gint radius)
{
  for (gint ring = 1; ring <= radius; ring++) {
    for (gint dy = -ring; dy <= ring; dy++) {
      for (gint dx = -ring; dx <= ring; dx += abs (dy) == ring ? 1 : 2 * ring) {
        gint x = pick->x + dx, y = pick->y + dy;

        if (counts (rule, values, x, y) &&
            compare_picks (&(Pick){ x, y, AT (values, x, y) }, pick,
                GINT_TO_POINTER (rule.largest)) < 0)
          return FALSE;
      }
    }
  }
  return TRUE;
}

GArray *
reference_pick (const Settings *settings, Plane values)
{
  g_autoptr (GArray) candidates = list_candidates (settings, values);
  GArray *picks = g_array_new (FALSE, FALSE, sizeof (Pick));
  gdouble count = settings_number (settings, "count", 12);
  gdouble distance = settings_number (settings, "min-distance", 0);
  gint radius = (gint) settings_number (settings, "peak-radius", 0);
  Rule rule = get_rule (settings);

  g_array_sort_with_data (
      candidates, compare_picks, GINT_TO_POINTER (rule.largest));
  for (guint i = 0; i < candidates->len && picks->len < count; i++) {
    const Pick *candidate = &g_array_index (candidates, Pick, i);

    if (is_peak (rule, values, candidate, radius) &&
        is_clear_of (candidate, picks, distance))
      g_array_append_val (picks, *candidate);
  }
  return picks;
}

/* Higher is better, and an infinity counts as the manual says. */
static gdouble
merit (Rule rule, gdouble value)
{
  return CLAMP (rule.largest ? value : -value, -0x1p128, 0x1p128);
}

Center
reference_center (const Settings *settings, Plane values, Pick pick)
{
  gint radius = (gint) settings_number (settings, "center-radius", 0);
  Rule rule = get_rule (settings);
  gdouble worst = INFINITY, total = 0;
  Center sum = { 0, 0 };

  for (gint y = pick.y - radius; y <= pick.y + radius; y++)
    for (gint x = pick.x - radius; x <= pick.x + radius; x++)
      if (counts (rule, values, x, y))
        worst = MIN (worst, merit (rule, AT (values, x, y)));

  gdouble halfway = (merit (rule, pick.value) + worst) / 2;
  for (gint y = pick.y - radius; y <= pick.y + radius; y++) {
    for (gint x = pick.x - radius; x <= pick.x + radius; x++) {
      gdouble weight = counts (rule, values, x, y)
          ? MAX (merit (rule, AT (values, x, y)) - halfway, 0)
          : 0;

      total += weight;
      sum = (Center){ sum.x + weight * x, sum.y + weight * y };
    }
  }
  if (total == 0 || isinf (pick.value))
    return (Center){ pick.x, pick.y };
  return (Center){ sum.x / total, sum.y / total };
}
