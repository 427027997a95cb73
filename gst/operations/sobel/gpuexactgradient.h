/* The gradient of luma in whole numbers, straight from the samples.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpugradient.h"

/* The kernels of sobel.cl for one purpose. */
typedef struct {
  GpuKernel *store_luma; /* only in the image variant */
  GpuKernel *sobel;
} GpuExactPass;

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  int radius;
  GpuExactPass for_picture;
  GpuExactPass for_tally;
  GpuKernel *merge_tallies;
  GpuScratch image;
  GpuScratch parts;
} GpuExactGradient;

void gpu_exact_gradient_configure (GpuExactGradient *self,
    GpuOperation *operation, const GpuGradientKind *kind, gboolean with_tally);

/* Once for each frame, before the other two. */
void gpu_exact_gradient_begin (
    GpuExactGradient *self, GpuQueue *queue, const GpuFrame *frame);

/* Starts the GpuFindings in findings with the region's tally. */
void gpu_exact_gradient_tally (GpuExactGradient *self, GpuQueue *queue,
    const GpuFrame *frame, const GpuRect *region, GpuBorder border,
    cl_mem findings);

void gpu_exact_gradient_draw (
    GpuExactGradient *self, GpuQueue *queue, const GpuGradientJob *job);
