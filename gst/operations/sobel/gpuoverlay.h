/* Blends a colour over a picture, by a map of its edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

/* A part of the operation that it is configured with, whose output has the
 * input's format or a grey one. */
typedef struct {
  GpuOperation *operation;
  GpuKernel *copy;
  GpuKernel *blend[GPU_MAX_COMPONENTS];
  GpuScratch map;
} GpuOverlay;

extern const GpuFormat gpu_overlay_map_format;

void gpu_overlay_configure (GpuOverlay *overlay, GpuOperation *operation);

/* The map, for a kernel to fill: a frame of the same size and fields. */
GpuFrame gpu_overlay_get_map (
    GpuOverlay *overlay, GpuQueue *queue, const GpuFrame *like);

void gpu_overlay_enqueue (const GpuOverlay *overlay, GpuQueue *queue,
    const GpuFrame *in, const GpuFrame *map, guint32 argb, const GpuFrame *out);
