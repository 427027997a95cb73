/* Converts between gradients in samples and the strengths of strength.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpustrength.h"

#include <math.h>

/* A map keeps the sector in them. */
#define SPARE_BITS 2

typedef union {
  float value;
  gint32 bits;
} FloatBits;

GpuStrengthType
gpu_strength_type_of_floats (int mask_sum, gboolean is_squared)
{
  return (GpuStrengthType){ mask_sum, is_squared, TRUE, "int", 4, 0x1p60 };
}

GpuStrengthType
gpu_strength_type_of_samples (int mask_sum, gboolean is_squared, int depth)
{
  const GpuStrengthType types[] = {
    { mask_sum, is_squared, FALSE, "short", 2, G_MAXINT16 >> SPARE_BITS },
    { mask_sum, is_squared, FALSE, "int", 4, G_MAXINT32 >> SPARE_BITS },
    { mask_sum, is_squared, FALSE, "long", 8, 0x1p60 },
  };
  double sum = (double) ((1 << depth) - 1) * mask_sum;
  double largest = 2 * (is_squared ? sum * sum : sum);
  gsize i = 0;

  while (i + 1 < G_N_ELEMENTS (types) && largest >= types[i].limit)
    i++;
  return types[i];
}

static double
get_norm (const GpuStrengthType *type, double gradient)
{
  double sum = gradient * type->mask_sum;

  return MIN (type->is_squared ? sum * sum : sum, type->limit);
}

static double
decode (const GpuStrengthType *type, cl_long strength)
{
  if (!type->is_float)
    return (double) strength;
  return (FloatBits){ .bits = (gint32) strength << SPARE_BITS }.value;
}

cl_long
gpu_strength_floor (const GpuStrengthType *type, double gradient)
{
  double norm = get_norm (type, gradient);
  cl_long near = type->is_float
      ? (FloatBits){ .value = (float) norm }.bits >> SPARE_BITS
      : (cl_long) norm;

  return near - (decode (type, near) > norm);
}

cl_long
gpu_strength_ceil (const GpuStrengthType *type, double gradient)
{
  cl_long below = gpu_strength_floor (type, gradient);

  return below + (decode (type, below) < get_norm (type, gradient));
}

double
gpu_strength_to_gradient (const GpuStrengthType *type, cl_long strength)
{
  double norm = decode (type, strength);

  return (type->is_squared ? sqrt (norm) : norm) / type->mask_sum;
}

gsize
gpu_strength_get_map_size (const GpuStrengthType *type, int width, int height)
{
  gsize words_in_row = gpu_divide_up (width, GPU_CANNY_WORD) + 1;

  return (words_in_row * height + 1) * GPU_CANNY_WORD * type->size;
}
