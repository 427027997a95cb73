/* The picks as fields of a message or of a GstGpuMinPickMeta.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "memory/gstgpuformat.h"
#include "operations/minpick/gpuminpick.h"

#include <gst/gst.h>

void gst_gpu_min_pick_meta_register (void);

/* element is the picker's name. The metas of earlier pickers stay, behind the
 * new one. Also gives the picks to message, unless that is NULL. */
void gst_gpu_min_pick_meta_attach (GstBuffer *buffer, const gchar *element,
    const GstGpuFormat *format, const GpuPicks *picks, GstStructure *message);
