/* The best values of a frame or matrix, and where they are.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

#define GPU_MAX_PICKS 1024

typedef enum {
  GPU_ORDER_SMALLEST,
  GPU_ORDER_LARGEST,
} GpuOrder;

/* The properties of gpuminpick that decide the picks. */
typedef struct {
  guint count;
  GpuOrder order;
  guint min_distance;
  double min_value;
  double max_value;
} GpuMinPickParams;

typedef struct {
  guint x;
  guint y;
  double value;
} GpuPick;

/* Large: keep one, and use it for every frame. */
typedef struct {
  guint count;
  GpuPick picks[GPU_MAX_PICKS];
  /* A matrix's picked records, end to end. */
  const guint8 *records;

  /* The same as the kernel left them, with x and y in the region. */
  cl_mem results;
  struct {
    cl_uint count;
    GpuPickResult picks[GPU_MAX_PICKS];
    guint8 room_for_records[GPU_MAX_PICKS * GPU_MAX_RECORD_SIZE];
  } raw;
} GpuPicks;

/* region is inside the frame, and may be empty. Waits for the picks; after a
 * failure there are none. */
void gpu_minpick (GpuQueue *queue, const GpuMinPickParams *params,
    const GpuFrame *frame, const GpuRect *region, GpuPicks *picks);
