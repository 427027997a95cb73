/* What the two ways of computing the gradient have in common.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpustrength.h"

/* What decides the kernels. */
typedef struct {
  int mask_size;
  GpuOperator operator_;
  GpuNorm norm;
  GpuOutput output;
  GpuStrengthType strength;
  GpuPacking picture;
  int corner_radius; /* 0 for the other outputs */
  gboolean may_blur;
  /* The blur, the mask and the window stay within GPU_FLOAT_TILE_REACH. */
  gboolean has_short_reach;
} GpuGradientKind;

/* One field's picture, or with GPU_OUTPUT_CANNY its map. */
typedef struct {
  GpuBorder border;
  GpuShading shading;
  cl_mem findings;
  GpuSurface from;
  GpuSurface to;
  GpuFill chroma; /* in the memory of to; the exact gradient fills it */
  /* An error in the corner measure that is too small to matter, in the units of
   * the kernels' gradients. */
  cl_float tolerance;
} GpuGradientJob;

int gpu_gradient_get_mask_sum (GpuOperator operator_, int mask_size);

/* The build options of mask.cl and shading.cl. */
char *gpu_gradient_get_defines (const GpuGradientKind *kind, GpuOutput output);
/* OUT, for a kernel with this output. */
GpuPacking gpu_gradient_get_target (
    const GpuGradientKind *kind, GpuOutput output);

GpuSurface gpu_gradient_get_luma (const GpuFrame *frame, int field);
/* The rows of the region that are in one field, by their numbers there. */
GpuArea gpu_gradient_get_area (
    const GpuFrame *frame, const GpuRect *region, int field);
