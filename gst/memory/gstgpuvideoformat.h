/* Which of GStreamer's video formats the elements take, and their layouts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuframe.h"

#include <gst/video/video.h>

gboolean gst_gpu_video_format_is_supported (const GstVideoFormatInfo *info);

/* Fills in all but the colorimetry, for a format that is supported. */
void gst_gpu_video_format_describe (
    const GstVideoFormatInfo *info, GpuFormat *format);
