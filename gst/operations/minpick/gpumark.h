/* Draws picks on a copy of their frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

/* A part of the operation that it is configured with. */
typedef struct {
  GpuKernel *copy;
  GpuKernel *rings[GPU_MAX_COMPONENTS];
} GpuMarker;

/* As results.cl leaves them on the device. */
typedef struct {
  cl_mem results;
  cl_uint most; /* 0 if there has been no search */
  GpuRect area; /* from whose corner their coordinates count */
} GpuDevicePicks;

void gpu_marker_configure (GpuMarker *marker, GpuOperation *operation);
void gpu_marker_enqueue (const GpuMarker *marker, GpuQueue *queue,
    const GpuDevicePicks *picks, const GpuFrame *in, const GpuFrame *out);
