/* Finds the motion between two pictures of floats, and moves one by it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpupadded.h"

#define GPU_MOTION_MAX_LEVELS 10

/* Part of an operation, which owns its kernels and scratch. */
typedef struct {
  GpuKernel *shrink;
  GpuKernel *match;
  GpuKernel *smooth;
  GpuKernel *subtract;

  int n_levels;
  int first_nodes[GPU_MOTION_MAX_LEVELS];
  /* Level 0 is the caller's pictures. */
  GpuScratch now[GPU_MOTION_MAX_LEVELS];
  GpuScratch past[GPU_MOTION_MAX_LEVELS];
  GpuScratch matches;
  /* Each guide's, of all levels. They are the first guesses for its next frame
   * or field. */
  GpuScratch vectors[GPU_MAX_COMPONENTS];
  GpuLevel finest;
} GpuMotion;

/* What gpu_motion_subtract () works on: see subtract_past () of predict.cl. */
typedef struct {
  int guide; /* the component whose motion they have */
  GpuPadded shape;
  cl_mem frame;
  cl_mem means;
  cl_mem counts;
  cl_mem moved_counts;
} GpuMotionPictures;

void gpu_motion_configure (
    GpuMotion *motion, GpuOperation *operation, gboolean holes);

/* Makes room for frames of this shape, or their fields, with no motion yet. */
void gpu_motion_start (GpuMotion *motion, GpuOperation *operation,
    GpuQueue *queue, GpuPadded shape, int n_guides);
/* Gives that room back. */
void gpu_motion_stop (GpuMotion *motion);

/* Finds the motion between the frame and the means. */
void gpu_motion_find (
    GpuMotion *motion, GpuQueue *queue, const GpuMotionPictures *pictures);

/* Uses the motion that was found last, on pictures that were 1 << subsampling
 * times as large. */
void gpu_motion_subtract (GpuMotion *motion, GpuQueue *queue,
    const GpuMotionPictures *pictures, cl_int2 subsampling);
