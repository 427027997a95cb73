/* What the elements post on the bus.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpudevice.h"
#include "compute/gpuframe.h"

#include <gst/gst.h>

/* The fields that every element's message about a frame has. It is named after
 * the element's factory. */
GstStructure *gst_gpu_frame_message_new (GstElement *element,
    const GstSegment *segment, GstBuffer *buffer, GstClockTime stream_time,
    const GpuFrame *frame);

/* An element posts only its first error until it starts again. A failing device
 * fails every element on it, so of those errors a pipeline gets only the first.
 * device may be NULL. */
void gst_gpu_post_error (
    GstElement *element, GpuDevice *device, const GError *error);
void gst_gpu_forget_errors (GstElement *element);
