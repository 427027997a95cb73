/* Makes the luma of formats that kernels cannot read it from in passing.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuoperation.h"

/* seen is the format as the operation gets it. NULL if that needs none. */
GpuKernel *gpu_luma_add_kernel (
    GpuOperation *operation, const GpuFormat *stored, const GpuFormat *seen);

/* frame is RGB as it is stored, or a mosaic as it is seen. */
void gpu_luma_enqueue (const GpuKernel *kernel, GpuQueue *queue,
    const GpuFrame *frame, GpuSurface to);
