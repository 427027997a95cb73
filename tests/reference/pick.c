/* The reference for gpuminpick: sort everything, then go through it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "reference.h"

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

static GArray *
list_candidates (const Settings *settings, Plane values)
{
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (Pick));
  gdouble lowest = settings_number (settings, "min-value", -INFINITY);
  gdouble highest = settings_number (settings, "max-value", INFINITY);
  gdouble left = settings_number (settings, "region-x", 0);
  gdouble top = settings_number (settings, "region-y", 0);
  gdouble width = settings_number (settings, "region-width", 0);
  gdouble height = settings_number (settings, "region-height", 0);

  FOR_EACH_SAMPLE (values, x, y) {
    Pick pick = { x, y, AT (values, x, y) };

    if (pick.value >= lowest && pick.value <= highest && x >= left &&
        y >= top && (width == 0 || x < left + width) &&
        (height == 0 || y < top + height))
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

GArray *
reference_pick (const Settings *settings, Plane values)
{
  g_autoptr (GArray) candidates = list_candidates (settings, values);
  GArray *picks = g_array_new (FALSE, FALSE, sizeof (Pick));
  gdouble count = settings_number (settings, "count", 12);
  gdouble distance = settings_number (settings, "min-distance", 0);

  g_array_sort_with_data (candidates, compare_picks,
      GINT_TO_POINTER (settings_is (settings, "order", "largest")));
  for (guint i = 0; i < candidates->len && picks->len < count; i++)
    if (is_clear_of (&g_array_index (candidates, Pick, i), picks, distance))
      g_array_append_val (picks, g_array_index (candidates, Pick, i));
  return picks;
}
