/* Measures a component's noise, and chooses a kappa for it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpunoise.h"
#include "anisodiff/arguments.h"
#include "gpusources.h"

#include <math.h>

/* Enough for a kappa that moves by one percent between frames. */
#define NOISE_SAMPLES 500e3

GpuKernel *
gpu_noise_add_kernel (GpuOperation *operation, GpuPacking packing)
{
  const GpuRecipe recipe = { .source = gpu_source_noise,
    .in = packing,
    .lanes = 2 * GPU_NOISE_BLOCK,
    .for_team = TRUE };

  return gpu_operation_add_kernel (operation, &recipe, "measure_kappa");
}

void
gpu_noise_measure_kappa (const GpuKernel *kernel, GpuQueue *queue,
    const GpuSurface *from, float kappa_per_sigma, cl_mem kappas, int index)
{
  double pixels = (double) from->view.width * from->view.height;
  cl_int step = (int) ceil (sqrt (pixels / NOISE_SAMPLES));

  GPU_LAUNCH (queue, kernel, gpu_kernel_one_group (kernel),
      GPU_SURFACE_ARGS (from), GPU_ARG (step), GPU_ARG (kappa_per_sigma),
      GPU_ARG (kappas), GPU_ARG (index));
}
