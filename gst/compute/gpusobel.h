/* The gradient of luma, as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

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
} GpuSobelParams;

typedef struct {
  double largest;
  double mean;
} GpuGradientStats;

/* out has the format of in, or a grey one. Waits for stats, unless NULL. */
void gpu_sobel (GpuQueue *queue, const GpuSobelParams *params,
    const GpuFrame *in, const GpuFrame *out, GpuGradientStats *stats);
