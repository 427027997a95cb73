/* Measures a region of a frame's gradients, for normalize and auto-threshold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpugradient.h"

/* A field's map of float strengths, and what of it lies in the region. */
typedef struct {
  cl_mem map;
  GpuMapArea area;
} GpuMeasuredField;

/* A part of the operation that it is configured with. Each step adds to the
 * GpuFindings in findings, which its owner reserves. A tally comes first. */
typedef struct {
  GpuOperation *operation;
  GpuKernel *tally_map;
  GpuKernel *merge_tallies;
  GpuKernel *reset_histogram;
  GpuKernel *count_digits;
  GpuKernel *choose_digit;
  GpuKernel *begin_sizes;
  GpuKernel *count_sizes_in_blocks;
  GpuKernel *count_sizes_at_points;
  GpuKernel *choose_thresholds;
  GpuScratch parts;
  GpuScratch histogram;
  GpuScratch sizes;
  GpuScratch findings;
} GpuMeasure;

typedef enum {
  GPU_MEASURE_TALLY = 1 << 0,
  GPU_MEASURE_RANK = 1 << 1,
  GPU_MEASURE_THRESHOLDS = 1 << 2,
} GpuMeasureSteps;

/* steps are those that will be taken on maps. */
void gpu_measure_configure (
    GpuMeasure *measure, GpuOperation *operation, GpuMeasureSteps steps);

void gpu_measure_tally (GpuMeasure *measure, GpuQueue *queue,
    const GpuMeasuredField *fields, int n_fields);

/* Sets white to the size that at most rank pixels exceed. */
void gpu_measure_rank (GpuMeasure *measure, GpuQueue *queue,
    const GpuMeasuredField *fields, int n_fields, cl_uint rank);

/* sigma is that of the blur. */
void gpu_measure_thresholds (GpuMeasure *measure, GpuQueue *queue,
    const GpuMeasuredField *fields, int n_fields, const GpuGradientKind *kind,
    double sigma);
