/* The gradient or the corner measure in floats, from blurred planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpugaussian.h"
#include "gpugradient.h"

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  GpuGradientKind kind;
  GpuGaussian blur;
  /* On a CPU, Canny on luma makes its map in the launch that blurs. */
  gboolean is_fused;
  double sigma;
  GpuKernel *map;
  GpuKernel *shade;
  GpuScratch work;
  GpuScratch rings;
} GpuFloatGradient;

/* Canny and corners always have a map. Other outputs need one to be measured.
 */
void gpu_float_gradient_configure (GpuFloatGradient *self,
    GpuOperation *operation, const GpuGradientKind *kind, int n_planes,
    gboolean with_map);

/* Once for each frame, before the others take its fields. */
void gpu_float_gradient_begin (GpuFloatGradient *self, GpuQueue *queue,
    const GpuFrame *frame, double sigma, GpuBorder border);

void gpu_float_gradient_map (GpuFloatGradient *self, GpuQueue *queue, int field,
    const GpuGradientJob *job);
/* tolerance is an error in the measure that is too small to matter, in the
 * units of the kernels' gradients. */
void gpu_float_gradient_map_corners (GpuFloatGradient *self, GpuQueue *queue,
    int field, const GpuGradientJob *job, int radius, cl_float tolerance);

void gpu_float_gradient_draw (GpuFloatGradient *self, GpuQueue *queue,
    int field, const GpuGradientJob *job);
void gpu_float_gradient_draw_corners (GpuFloatGradient *self, GpuQueue *queue,
    cl_mem map, const GpuGradientJob *job);
