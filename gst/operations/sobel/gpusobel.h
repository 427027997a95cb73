/* The gradient of luma, as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "sobel/arguments.h"

/* The properties of gpusobel. */
typedef struct {
  int mask_size;
  GpuOperator operator_;
  GpuNorm norm;
  GpuOutput output;
  GpuBorder border;
  double gain;
  gboolean normalize;
  double threshold;
  double canny_low;
  double canny_high;
  gboolean invert;
  gboolean overlay;
  guint overlay_color;
  gboolean report; /* whether gpu_sobel_get_stats () will be asked */
} GpuSobelParams;

typedef struct {
  double largest;
  double mean;
} GpuGradientStats;

/* The output has the input's format, or a grey one. */
extern const GpuOperationClass gpu_sobel_class;

/* Of the last job, once its fence has passed. */
GpuGradientStats gpu_sobel_get_stats (const GpuOperation *operation);
