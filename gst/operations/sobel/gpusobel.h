/* The gradient of a frame: as a picture, as Canny's edges, or as corners.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "sobel/arguments.h"

/* The properties of gpusobel. */
typedef struct {
  double sigma;
  gboolean all_components;
  int mask_size;
  GpuOperator operator_;
  GpuNorm norm;
  GpuOutput output;
  guint corner_window; /* an even one counts as the next larger */
  GpuBorder border;
  double gain;
  gboolean normalize;
  double normalize_clip;
  double threshold;
  double canny_low;
  double canny_high;
  gboolean auto_threshold;
  GpuRegion region;
  gboolean invert;
  gboolean overlay;
  guint overlay_color;
  gboolean report; /* whether gpu_sobel_get_stats () will be asked */
} GpuSobelParams;

/* In samples. */
typedef struct {
  double largest;
  double mean;
  double rms;
  /* As auto-threshold chose them, or else as they were set. */
  double threshold;
  double canny_low;
  double canny_high;
} GpuGradientStats;

/* The output has the input's format, or a grey one. */
extern const GpuOperationClass gpu_sobel_class;

/* Of the last job, once its fence has passed. */
GpuGradientStats gpu_sobel_get_stats (
    const GpuOperation *operation, const GpuSobelParams *params);
