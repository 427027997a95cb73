/* The corner measure of 8-bit samples on a CPU, in integers and one pass.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "gpugradient.h"

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  GpuKernel *draw;
  GpuScratch work;
} GpuExactCorners;

/* Whether it can draw this kind for the operation's device and input. */
gboolean gpu_exact_corners_suit (
    const GpuOperation *operation, const GpuGradientKind *kind);

void gpu_exact_corners_configure (GpuExactCorners *self,
    GpuOperation *operation, const GpuGradientKind *kind);
void gpu_exact_corners_draw (GpuExactCorners *self, GpuQueue *queue,
    const GpuGradientJob *job, int radius);
