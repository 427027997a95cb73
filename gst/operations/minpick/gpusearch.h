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
  cl_mem results; /* as greedy.cl fills them */
} GpuSearch;

/* For a kernel that reads the operation's input through ranks.cl. */
GpuKernel *gpu_search_add_kernel (
    GpuOperation *operation, const char *source, int lanes, const char *name);

/* A work-group for each of n_rows. */
GpuGrid gpu_search_cover_rows (const GpuKernel *kernel, int n_rows);

/* Moves round, which starts as zeros, on to the next picks that one launch has
 * the time for. Returns FALSE after the last. */
gboolean gpu_search_next_round (const GpuSearch *search, const GpuKernel *pick,
    int steps_per_pick, GpuPickRound *round);
