/* Turns a frame's components into planes of floats, under a Gaussian blur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "sobel/arguments.h"

/* One field's planes, as planes.cl reads them. */
typedef struct {
  GpuScratch memory;
  GpuBlurred planes;
} GpuBlurredField;

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  int n_planes;
  GpuKernel *store_weights;
  GpuKernel *blur[GPU_MAX_COMPONENTS];
  GpuScratch weights;
  GpuScratch work;
  GpuBlurredField fields[2];
} GpuGaussian;

int gpu_gaussian_get_radius (double sigma);
GpuBlurWeights gpu_gaussian_get_weights (double sigma);

/* A single plane is luma. More are the input's components. */
void gpu_gaussian_configure (
    GpuGaussian *blur, GpuOperation *operation, int n_planes);

/* Fills blur->fields. A sigma of 0 only converts. */
void gpu_gaussian_enqueue (GpuGaussian *blur, GpuQueue *queue,
    const GpuFrame *frame, double sigma, GpuBorder border);
