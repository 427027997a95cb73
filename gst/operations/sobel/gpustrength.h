/* Converts between gradients in samples and the strengths of strength.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "sobel/arguments.h"

typedef struct {
  int mask_sum;
  gboolean is_squared;
  gboolean is_float;
  /* Of the OpenCL type. */
  const char *name;
  gsize size;
  double limit; /* above any strength */
} GpuStrengthType;

GpuStrengthType gpu_strength_type_of_floats (int mask_sum, gboolean is_squared);
/* The narrowest that is exact for the gradients of samples. */
GpuStrengthType gpu_strength_type_of_samples (
    int mask_sum, gboolean is_squared, int depth);

/* The nearest strengths below and above a gradient. */
cl_long gpu_strength_floor (const GpuStrengthType *type, double gradient);
cl_long gpu_strength_ceil (const GpuStrengthType *type, double gradient);
double gpu_strength_to_gradient (const GpuStrengthType *type, cl_long strength);

/* The bytes of a field's map. */
gsize gpu_strength_get_map_size (
    const GpuStrengthType *type, int width, int height);
