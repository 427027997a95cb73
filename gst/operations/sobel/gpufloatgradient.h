/* The gradient or the corner measure in floats, under a blur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpugaussian.h"
#include "gpugradient.h"

typedef enum {
  /* Any reach and any components: each step is a launch or several. */
  GPU_FLOATS_IN_PLANES,
  /* On a CPU, Canny on luma makes its map in the launch that blurs. */
  GPU_FLOATS_IN_RINGS,
  /* On a GPU, luma with a short reach stays in local memory. */
  GPU_FLOATS_IN_TILES,
} GpuFloatMethod;

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  GpuGradientKind kind;
  GpuFloatMethod method;
  GpuGaussian blur;
  double sigma;
  GpuKernel *map; /* NULL if the picture needs none, and nothing is measured */
  GpuKernel *shade;
  GpuScratch work;
  GpuScratch rings;
} GpuFloatGradient;

void gpu_float_gradient_configure (GpuFloatGradient *self,
    GpuOperation *operation, const GpuGradientKind *kind, int n_planes,
    gboolean is_measured);

/* Once for each frame, before the others take its fields. */
void gpu_float_gradient_begin (GpuFloatGradient *self, GpuQueue *queue,
    const GpuFrame *frame, double sigma, GpuBorder border);

void gpu_float_gradient_map (GpuFloatGradient *self, GpuQueue *queue, int field,
    const GpuGradientJob *job);
/* map is the field's, if there is one. */
void gpu_float_gradient_draw (GpuFloatGradient *self, GpuQueue *queue,
    int field, cl_mem map, const GpuGradientJob *job);
