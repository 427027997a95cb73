/* Turns a map of gradients into thin, linked edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

/* The OpenCL type of strength.cl. */
typedef struct {
  const char *name;
  gsize size;
  gint64 limit; /* above any strength */
} GpuStrengthType;

typedef struct {
  const GpuStrengthType *type;
  /* Strengths above high are edges, as are those above low that touch one. */
  cl_long low;
  cl_long high;
} GpuCannyParams;

/* The map of a field, for sobel.cl to fill. */
GpuSurface gpu_canny_get_map (
    GpuQueue *queue, const GpuStrengthType *type, const GpuSurface *from);

/* from gives alpha. Waits for the device. */
void gpu_canny (GpuQueue *queue, const GpuCannyParams *params,
    const GpuSurface *map, const GpuShading *shading, const GpuSurface *from,
    const GpuSurface *to);
