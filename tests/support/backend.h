/* What stands behind a Rig. A test program links one of the two kinds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "rig.h"

/* Before and after the first settings. The first returns the name for
 * rig->settings. */
const gchar *backend_create (Rig *rig, const gchar *description);
void backend_start (Rig *rig);
void backend_free (Rig *rig);

/* Fails the test if there is no such setting. Returns its usual spelling. */
const gchar *backend_set (Rig *rig, const gchar *name, const gchar *text);

/* Takes @buffer. */
GstFlowReturn backend_push (Rig *rig, GstCaps *caps, GstBuffer *buffer);
/* The one buffer that the last push gave, or NULL. */
GstBuffer *backend_pull (Rig *rig);
GstCaps *backend_get_output_caps (Rig *rig);
