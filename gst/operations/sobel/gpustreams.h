/* Launches the kernels of streams.cl and window.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "sobel/arguments.h"

/* STREAMS: whether a work-item takes a strip, and may loop without limit. */
gboolean gpu_streams_are_allowed (const GpuLimits *limits);

/* For my_stream_rows () and my_stream_columns (). */
GpuGrid gpu_streams_cover (
    const GpuKernel *kernel, int steps_in_row, int height);

/* The floats from one padded row to the next. */
int gpu_streams_get_stride (int width);

/* A filter of window.cl, on one surface. */
typedef struct {
  const GpuKernel *kernel;
  int layers;
  int width;
  int height;
  int radius;
  GpuBorder border;
} GpuWindowFilter;

/* Where streams are allowed. */
int gpu_streams_count_strips (const GpuWindowFilter *filter);

/* args are those after the shape and the work memory, which work provides. */
void gpu_streams_launch_window (GpuOperation *operation, GpuQueue *queue,
    GpuScratch *work, const GpuWindowFilter *filter, const GpuArg *args,
    guint n_args);
