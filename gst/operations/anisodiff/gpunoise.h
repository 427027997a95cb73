/* Measures a component's noise, and chooses a kappa for it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

GpuKernel *gpu_noise_add_kernel (GpuOperation *operation, GpuPacking packing);

/* Leaves the kappa in the float at index of kappas. */
void gpu_noise_measure_kappa (const GpuKernel *kernel, GpuQueue *queue,
    const GpuSurface *from, float kappa_per_sigma, cl_mem kappas, int index);
