/* Turns a map of gradients into thin, linked edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "sobel/arguments.h"

/* The OpenCL type of strength.cl. */
typedef struct {
  const char *name;
  gsize size;
  gint64 limit; /* above any strength */
} GpuStrengthType;

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  const GpuStrengthType *type;
  GpuKernel *classify;
  GpuKernel *link;
  GpuKernel *paint;
  GpuScratch map;
  GpuScratch bitmaps;
  GpuScratch rounds;
  cl_int rounds_wanted;
} GpuCanny;

/* out is the packing of the picture. */
void gpu_canny_configure (GpuCanny *canny, GpuOperation *operation,
    const GpuStrengthType *type, GpuPacking out);

/* The map of a field, for sobel.cl to fill. */
GpuSurface gpu_canny_get_map (
    GpuCanny *canny, GpuQueue *queue, const GpuSurface *from);

/* Strengths above high are edges, as are those above low that touch one. from
 * gives alpha. Waits for the device. */
void gpu_canny_enqueue (GpuCanny *canny, GpuQueue *queue, cl_long low,
    cl_long high, const GpuShading *shading, const GpuSurface *from,
    const GpuSurface *to);
