/* What each pixel format costs, beside GRAY8.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <glib.h>

/* Prints each element's worst format, and with @all every format. */
void formats_report (gboolean all);
