/* What gpuminpick's searches have in common.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "minpick/arguments.h"

/* The size of a key of keys.cl. */
#define GPU_KEY_SIZE (2 * sizeof (cl_uint))

/* One frame's search. */
typedef struct {
  GpuSurface from;
  GpuRanking ranking;
  int count;
  int reach; /* how far from a pick no other may lie */
  cl_mem results; /* as in results.cl */
  /* If the operation makes its own luma. */
  cl_mem stored;
  GpuLumaSource luma_source;
} GpuSearch;

/* Else it works on strips, and one work-item makes all the picks. */
gboolean gpu_search_uses_tiles (const GpuOperation *operation);

/* For a kernel that reads the operation's input through ranks.cl. */
GpuKernel *gpu_search_add_kernel (
    GpuOperation *operation, const char *source, const char *name);

/* Moves round, which starts as zeros, on to the next picks that one launch has
 * the time for. Returns FALSE after the last. */
gboolean gpu_search_next_round (const GpuSearch *search, const GpuKernel *pick,
    int steps_per_pick, GpuPickRound *round);
