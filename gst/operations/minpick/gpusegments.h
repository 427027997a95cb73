/* The search in which every value in range qualifies.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpusearch.h"

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  GpuKernel *scan;
  GpuKernel *pick;
  GpuScratch keys; /* of each segment of a row, or of each tile */
  GpuScratch ruled_out;
  /* For strips alone. */
  GpuScratch row_keys;
  GpuScratch row_touched;
} GpuSegments;

void gpu_segments_configure (GpuSegments *self, GpuOperation *operation);
/* For the whole frame, so that a moving region allocates nothing. */
void gpu_segments_reserve (
    GpuSegments *self, GpuQueue *queue, const GpuFrame *frame);
void gpu_segments_enqueue (
    const GpuSegments *self, GpuQueue *queue, const GpuSearch *search);
