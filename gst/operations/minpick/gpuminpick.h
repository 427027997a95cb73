/* The best values of a frame or matrix, and where they are.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

#define GPU_MAX_PICKS 1024
#define GPU_MAX_PEAK_RADIUS 256
#define GPU_MAX_CENTER_RADIUS 64

typedef enum {
  GPU_ORDER_SMALLEST,
  GPU_ORDER_LARGEST,
} GpuOrder;

/* The properties of gpuminpick that kernels see. */
typedef struct {
  guint count;
  GpuOrder order;
  guint min_distance;
  guint peak_radius;
  guint center_radius;
  double min_value;
  double max_value;
  double value_unit; /* what a reported value of 1 stands for */
  GpuRegion region;
  /* Whether jobs on video have an output, to mark the picks on. */
  gboolean draw;
} GpuMinPickParams;

typedef struct {
  guint x;
  guint y;
  double value;
  double center_x;
  double center_y;
} GpuPick;

typedef struct {
  guint count;
  gboolean has_centers;
  GpuPick picks[GPU_MAX_PICKS];
  /* A matrix's picked records, end to end. */
  const guint8 *records;
} GpuPicks;

extern const GpuOperationClass gpu_minpick_class;

/* Of the last job, once its fence has passed. They last until the next. */
const GpuPicks *gpu_minpick_get_picks (GpuOperation *operation);
