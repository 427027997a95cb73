/* Shares an OpenCL context among elements and with the application.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpudevice.h"

#include <gst/gst.h>

/* Its fields are the pointers "context" and, optionally, "device". */
#define GST_GPU_CONTEXT_TYPE "gst.gpufilters.opencl"

/* The application's device if it matches selector, else the best that does. */
GpuDevice *gst_gpu_context_find_device (
    GstElement *element, const gchar *selector, GError **error);

/* Returns whether the context query was for us, and now holds the device. */
gboolean gst_gpu_context_answer (GstQuery *query, GpuDevice *device);
