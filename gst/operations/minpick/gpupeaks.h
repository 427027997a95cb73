/* The search in which only the best value of its window qualifies.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpusearch.h"

/* A part of the operation that it is configured with. */
typedef struct {
  GpuOperation *operation;
  GpuKernel *scan;
  GpuKernel *find;
  GpuKernel *pick;
  GpuScratch block_keys;
  GpuScratch peak_keys;
  GpuScratch best_keys; /* of each row of blocks, or of each tile */
} GpuPeaks;

void gpu_peaks_configure (GpuPeaks *self, GpuOperation *operation);
/* For the whole frame, so that a moving region allocates nothing. */
void gpu_peaks_reserve (
    GpuPeaks *self, GpuQueue *queue, const GpuFrame *frame, int radius);
/* Windows reach over all of the search's surface; peaks lie in region of it. */
void gpu_peaks_enqueue (const GpuPeaks *self, GpuQueue *queue,
    const GpuSearch *search, GpuPickBox region, int radius);
