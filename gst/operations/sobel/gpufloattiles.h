/* The float gradient or corners of luma on a GPU, in one launch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpugradient.h"

/* Whether a device's work-groups have the local memory for it. */
gboolean gpu_float_tiles_suit (const GpuLimits *limits);

/* Of float_tile.cl, for a kind that has a short reach. */
GpuKernel *gpu_float_tiles_add_kernel (GpuOperation *operation,
    const GpuGradientKind *kind, gboolean to_map, const char *name);

void gpu_float_tiles_launch (GpuQueue *queue, const GpuKernel *kernel,
    const GpuGradientKind *kind, double sigma, const GpuGradientJob *job);
