/* What the two ways of computing the gradient have in common.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpugradient.h"

int
gpu_gradient_get_mask_sum (GpuOperator operator_, int mask_size)
{
  if (operator_ != GPU_OPERATOR_SOBEL)
    return operator_ == GPU_OPERATOR_SCHARR ? 16 : 3;
  if (mask_size == 3)
    return 4;
  return mask_size == 5 ? 48 : 640;
}

char *
gpu_gradient_get_defines (const GpuGradientKind *kind, GpuOutput output)
{
  return g_strdup_printf (
      "-DMASK=%d -DOPERATOR=%d -DNORM=%d -DOUTPUT=%d -DSTRENGTH=%s -DFLOAT_STRENGTH=%d",
      kind->mask_size, kind->operator_, kind->norm, output, kind->strength.name,
      kind->strength.is_float);
}

GpuPacking
gpu_gradient_get_target (const GpuGradientKind *kind, GpuOutput output)
{
  const GpuPacking raw_bytes = { .pitch = 1, .depth = 8 };

  return output == GPU_OUTPUT_CANNY || output == GPU_OUTPUT_TALLY
      ? raw_bytes
      : kind->picture;
}

GpuSurface
gpu_gradient_get_luma (const GpuFrame *frame, int field)
{
  return gpu_frame_get_field (frame, gpu_frame_get_luma (frame), field);
}

GpuArea
gpu_gradient_get_area (const GpuFrame *frame, const GpuRect *region, int field)
{
  int n_fields = gpu_frame_get_n_fields (frame);
  int top = gpu_divide_up (region->y - field, n_fields);
  int end = gpu_divide_up (region->y + region->height - field, n_fields);

  if (region->width == 0 || end == top)
    return (GpuArea){ 0, 0, 0, 0 };
  return (GpuArea){ region->x, top, region->width, end - top };
}
