/* One kernel of a program, and the grids that it runs on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevice.h"
#include "gpulimits.h"

#include "common/arguments.h"

/* What to build. Two that are equal share one build. */
typedef struct {
  const char *source; /* a static string */
  const char *defines; /* "-DNAME=value ...", or NULL */
  /* IN and OUT of samples.cl. Leave out what the source does not use. */
  GpuPacking in;
  GpuPacking out;
  int lanes; /* 0 for the variant's */
  gboolean for_team; /* GROUP is the limits' team_size */
  /* For each work-item, where a compiler can be told, or 0. With fewer, more
   * work-groups share a multiprocessor. */
  int max_registers;
} GpuRecipe;

/* For one thread at a time, because a cl_kernel holds its arguments. */
typedef struct {
  const GpuLimits *limits;
  GpuProgram *program;
  const char *name;
  int lanes;
  /* Both are valid once it is loaded. A kernel that needs many registers may
   * allow fewer work-items in a group than its device does. */
  cl_kernel handle;
  int group_size;
} GpuKernel;

/* Starts the build. It borrows limits, and name is a static string. */
GpuKernel *gpu_kernel_new (GpuDevice *device, const GpuLimits *limits,
    const GpuRecipe *recipe, const char *name);
void gpu_kernel_free (GpuKernel *kernel);

/* Waits for the build. */
gboolean gpu_kernel_load (GpuKernel *kernel, GpuDevice *device, GError **error);

/* Work-groups, and the work-items in each. */
typedef struct {
  int groups[2];
  int items[2];
} GpuGrid;

/* For my_rows () and my_columns () of grid.cl. A step is what a work-item does
 * at once: usually a vector. */
GpuGrid gpu_kernel_cover (
    const GpuKernel *kernel, int steps_in_row, int height);
/* For my_view_rows (), and steps of one vector. */
GpuGrid gpu_kernel_cover_view (const GpuKernel *kernel, const GpuView *view);
/* For run_stencil () of stencil.cl. */
GpuGrid gpu_kernel_cover_stencil (
    const GpuKernel *kernel, const GpuView *view, int radius);
/* At least one work-item for each of columns x rows, in either variant. */
GpuGrid gpu_kernel_cover_items (const GpuKernel *kernel, int columns, int rows);
/* A single work-group. */
GpuGrid gpu_kernel_one_group (const GpuKernel *kernel);
