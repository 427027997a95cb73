/* Averages each sample over time, along its motion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpumotion.h"

/* Part of an operation, which owns its kernels and scratch. */
typedef struct {
  GpuMotion motion;
  GpuKernel *judge;
  GpuKernel *find_stripes;
  GpuKernel *map_lag;
  struct {
    GpuKernel *import;
    GpuKernel *find_exposure;
    GpuKernel *measure;
    GpuKernel *merge;
    /* The past. Both fields share it, so it outlasts a change of interlacing.
     */
    GpuScratch means;
    GpuScratch counts;
    GpuScratch last_results;
  } components[GPU_MAX_COMPONENTS];
  int n_components;

  gboolean has_past;
  gboolean fresh;
  GpuRange valid;
  GpuScratch verdicts;

  /* Each component uses these in turn. */
  GpuScratch changes; /* the frame in floats, until its past is subtracted */
  GpuScratch moved_counts;
  GpuScratch change_counts;
  GpuScratch rises;
  GpuScratch grains;
  GpuScratch row_rises;
  GpuScratch lags;
} GpuTemporal;

typedef struct {
  guint frames; /* the most that the past may be worth */
  float sigma;
  cl_mem noises; /* a GpuNoise for each component */
  gboolean measured; /* noises is used in place of sigma */
  /* See GpuAveraging. */
  guint iterations;
  float decline;
} GpuTemporalParams;

/* One component of one field. It is valid until the next is averaged. */
typedef struct {
  GpuPadded shape;
  cl_mem means;
  cl_mem strengths; /* bytes: how much of kappa each mean still needs */
  cl_mem last_results; /* bytes, for diffusion to keep */
  cl_mem verdicts;
  int verdict_index;
  cl_mem spare; /* room for as many floats, which the caller may overwrite */
} GpuAverage;

/* For the first n_components, which may be none. */
void gpu_temporal_configure (GpuTemporal *temporal, GpuOperation *operation,
    int n_components, gboolean holes);
void gpu_temporal_forget (GpuTemporal *temporal);

/* Call this for each frame, and then average the components of each field in
 * order. */
void gpu_temporal_begin_frame (GpuTemporal *temporal, GpuOperation *operation,
    GpuQueue *queue, const GpuFrame *frame, GpuRange valid);
GpuAverage gpu_temporal_average (GpuTemporal *temporal, GpuOperation *operation,
    GpuQueue *queue, const GpuTemporalParams *params, const GpuFrame *frame,
    int component, int field);
