/* Gives kernels the frame in a GstBuffer, with as few copies as can be.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpubuffer.h"
#include "gstgpulayout.h"

/* Start it as zeros. It borrows the buffer, and must outlive the kernels. */
typedef struct {
  GpuFrame frame;
  GpuBuffer *output;

  /* Host memory that the kernels read in place. */
  GpuDevice *device;
  GstMapInfo maps[GPU_MAX_PLANES];
} GstGpuFrame;

/* *staging starts as NULL, and is kept for the next frame: frames that the
 * device cannot read in place go through it. */
gboolean gst_gpu_frame_open_input (GstGpuFrame *frame, GstBuffer *buffer,
    const GstGpuLayout *layout, GpuDevice *device, GpuBuffer **staging,
    GError **error);

/* buffer is one memory on the device, and kernels will write all of it.
 * Call gpu_buffer_end_overwrite () on frame->output after their launches. */
gboolean gst_gpu_frame_open_output (GstGpuFrame *frame, GstBuffer *buffer,
    const GstGpuLayout *layout, GpuQueue *queue, GError **error);

void gst_gpu_frame_close (GstGpuFrame *frame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstGpuFrame, gst_gpu_frame_close)
