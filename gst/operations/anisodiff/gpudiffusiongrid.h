/* Divides diffusion into launches, and a launch into strips or tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpukernel.h"

#include "anisodiff/arguments.h"

/* With no iterations, one launch still rounds the temporal average. */
int gpu_diffusion_count_launches (const GpuKernel *kernel, int iterations);

/* Takes the launch's iterations from diffusion, and puts the shape of its
 * strips or tiles there. local_size is the memory that a work-group needs. */
GpuGrid gpu_diffusion_cover (const GpuKernel *kernel, const GpuView *view,
    GpuDiffusion *diffusion, gsize *local_size);

/* Whether a launch can diffuse several components that share their cells. */
gboolean gpu_diffusion_takes_teams (const GpuKernel *kernel, int iterations);
