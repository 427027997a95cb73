/* Measures the noise of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

#include "anisodiff/arguments.h"

/* Part of an operation, which owns its kernels and scratch. */
typedef struct {
  struct {
    GpuKernel *begin;
    GpuKernel *survey;
    GpuKernel *waves;
    GpuKernel *finish;
  } kernels[GPU_MAX_COMPONENTS];
  GpuScratch survey;
} GpuNoiseMeter;

/* For the first n_components. holes says whether any range will exclude some
 * samples. */
void gpu_noise_meter_configure (GpuNoiseMeter *meter, GpuOperation *operation,
    int n_components, gboolean holes);

/* Writes the component's entry in noises, an array of GpuNoise. */
void gpu_noise_meter_enqueue (GpuNoiseMeter *meter, GpuOperation *operation,
    GpuQueue *queue, const GpuSurface *from, cl_int component, GpuRange valid,
    cl_mem noises);
