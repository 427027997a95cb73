/* Property values as the tests wrote them, so that a reference need not ask the
 * element. SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/gst.h>

/* String fields, named after the properties. */
typedef GstStructure Settings;

gdouble settings_number (
    const Settings *settings, const gchar *name, gdouble fallback);
/* FALSE for a property that was never set. */
gboolean settings_is (
    const Settings *settings, const gchar *name, const gchar *value);
