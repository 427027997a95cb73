/* Boxes around the picks, in the metas that stock elements know.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "memory/gstgpuformat.h"
#include "operations/minpick/gpuminpick.h"

/* The boxes are size pixels wide and high, less what is outside the frame. */
void gst_gpu_min_pick_boxes_attach (GstBuffer *buffer,
    const GstGpuFormat *format, const GpuPicks *picks, guint size);
