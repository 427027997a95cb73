/* What caps mean to the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuframe.h"

#include <gst/video/video.h>

typedef struct {
  GpuFormat samples;
  gint width;
  gint height;
  GstVideoInfo video; /* grey for Bayer, and unset for a matrix */
} GstGpuFormat;

gboolean gst_gpu_format_from_caps (
    GstGpuFormat *format, const GstCaps *caps, GError **error);

static inline gboolean
gst_gpu_format_is_bayer (const GstGpuFormat *format)
{
  return format->samples.model == GPU_MODEL_BAYER;
}

/* Whether each buffer is one field. Its height is then the field's. */
static inline gboolean
gst_gpu_format_is_alternate (const GstGpuFormat *format)
{
  return format->video.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}

static inline gboolean
gst_gpu_format_is_matrix (const GstGpuFormat *format)
{
  return format->samples.model == GPU_MODEL_MATRIX;
}

/* The format's samples in one of value_depth bits. 0 means its own depth. */
gdouble gst_gpu_format_get_value_scale (
    const GstGpuFormat *format, guint value_depth);
