/* Gives kernels the frame in a GstBuffer, with as few copies as can be.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpubuffer.h"
#include "gstgpucopy.h"
#include "gstgpulayout.h"

/* A frame that kernels may read. It holds its buffer until it is freed, which
 * must be after their fence has passed. */
typedef struct _GstGpuInput GstGpuInput;

/* Frames that the device cannot read in place go through this. It starts as
 * zeros, and is kept from frame to frame. */
typedef struct {
  GpuBuffer *buffer;
  GstGpuCopiers copiers;
} GstGpuStaging;

void gst_gpu_staging_clear (GstGpuStaging *staging);

/* Later commands of queue go behind whatever writes the frame. */
GstGpuInput *gst_gpu_input_new (GstBuffer *buffer, const GstGpuLayout *layout,
    GpuDevice *device, GpuQueue *queue, GstGpuStaging *staging, GError **error);
void gst_gpu_input_free (GstGpuInput *input);
const GpuFrame *gst_gpu_input_get_frame (const GstGpuInput *input);

/* Makes the batch of queue wait for the writes of a buffer that it passes on
 * without reading it. */
void gst_gpu_follow_buffer (
    GpuQueue *queue, GpuDevice *device, GstBuffer *buffer);

/* buffer is one memory on the device, and kernels will write all of it. Call
 * gpu_buffer_end_overwrite () on the result after their launches. */
GpuBuffer *gst_gpu_output_begin (GstBuffer *buffer, const GstGpuLayout *layout,
    GpuDevice *device, GpuQueue *queue, GpuFrame *frame);
