/* The caps that the elements take.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

/* Besides raw video. */
typedef enum {
  GST_GPU_CAPS_VIDEO = 0,
  GST_GPU_CAPS_BAYER = 1 << 0,
  GST_GPU_CAPS_MATRIX = 1 << 1,
} GstGpuCapsKinds;

GstCaps *gst_gpu_caps_new (GstGpuCapsKinds kinds);

/* The same caps, with the common formats ahead of all others. */
GstCaps *gst_gpu_caps_prefer_common (GstCaps *caps);
/* Only their common formats, unless they have none. */
GstCaps *gst_gpu_caps_keep_common (GstCaps *caps);
