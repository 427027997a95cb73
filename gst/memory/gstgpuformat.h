/* The caps that the elements take, and what they mean to the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuframe.h"

#include <gst/video/video.h>

#define GST_GPU_SIZE_CAPS \
  "width = (int) [ 1, " G_STRINGIFY ( \
      GPU_MAX_SIZE) " ], " \
                    "height = (int) [ 1, " G_STRINGIFY (GPU_MAX_SIZE) " ]"

/* First what a source that can give anything is best fixed to. */
#define GST_GPU_VIDEO_CAPS \
  "video/x-raw, format = (string) { I420, YV12, Y42B, Y444, NV12, NV21, NV16, " \
  "YUY2, UYVY, YVYU, P010_10LE, I420_10LE, RGB, BGR, RGBx, BGRx, xRGB, xBGR, " \
  "RGBA, BGRA, ARGB, ABGR, GRAY8, GRAY16_LE, GRAY16_BE }, " GST_GPU_SIZE_CAPS \
  ", framerate = " GST_VIDEO_FPS_RANGE

/* Optional fields cannot be in a template: record-size and value-offset. */
#define GST_GPU_MATRIX_CAPS \
  "application/x-gpu-matrix, format = (string) { S32LE, U32LE, F32LE }, " GST_GPU_SIZE_CAPS

typedef struct {
  GpuFormat samples;
  gint width;
  gint height;
  GstVideoInfo video; /* unset for a matrix */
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
