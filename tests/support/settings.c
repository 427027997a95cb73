/* Property values as the tests wrote them, so that a reference need not ask the
 * element. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "settings.h"

gdouble
settings_number (const Settings *settings, const gchar *name, gdouble fallback)
{
  const gchar *text = gst_structure_get_string (settings, name);

  return text ? g_ascii_strtod (text, NULL) : fallback;
}

gboolean
settings_is (const Settings *settings, const gchar *name, const gchar *value)
{
  return g_strcmp0 (gst_structure_get_string (settings, name), value) == 0;
}
