/* Lays out the pictures of padded.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

#include "anisodiff/arguments.h"

GpuPadded gpu_padded_lay_out (int width, int height);
/* How many values a buffer needs for a whole picture. */
gsize gpu_padded_count_values (GpuPadded shape);
GpuPadded gpu_padded_get_field (GpuPadded whole, int field, int n_fields);

/* For my_stretch (): a work-item for each stretch of so many rows. */
GpuGrid gpu_padded_cover (GpuPadded shape, const GpuKernel *kernel, int rows);
/* For crew.cl: a crew for each of columns x rows. */
GpuGrid gpu_cover_with_crews (const GpuKernel *kernel, int columns, int rows);
