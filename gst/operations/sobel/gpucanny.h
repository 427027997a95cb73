/* Turns a map of gradients into thin, linked edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpustrength.h"

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  GpuKernel *classify;
  GpuKernel *flood;
  GpuKernel *finish[3]; /* what the flood has left */
  GpuKernel *paint;
  GpuScratch bitmaps;
  GpuScratch is_unfinished;
  GpuScratch parents;
} GpuCanny;

/* One field's work. Strengths above high are edges, as are those above low that
 * touch one. With shading->auto_threshold, both come from the findings. */
typedef struct {
  cl_mem map;
  cl_long low;
  cl_long high;
  cl_mem findings;
  const GpuShading *shading;
  const GpuSurface *from; /* gives alpha */
  const GpuSurface *to;
} GpuCannyJob;

/* out is the packing of the picture. */
void gpu_canny_configure (GpuCanny *canny, GpuOperation *operation,
    const GpuStrengthType *type, GpuPacking out);

void gpu_canny_enqueue (
    GpuCanny *canny, GpuQueue *queue, const GpuCannyJob *job);
