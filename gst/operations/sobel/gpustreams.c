/* Launches the kernels of streams.cl and window.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpustreams.h"

#include <string.h>

#define MAX_WINDOW_ARGS 8

gboolean
gpu_streams_are_allowed (const GpuLimits *limits)
{
  return !limits->tiled && limits->max_steps == G_MAXINT;
}

GpuGrid
gpu_streams_cover (const GpuKernel *kernel, int steps_in_row, int height)
{
  return gpu_streams_are_allowed (kernel->limits)
      ? gpu_kernel_cover (kernel, steps_in_row, height)
      : gpu_kernel_cover_items (kernel, steps_in_row, height);
}

int
gpu_streams_get_stride (int width)
{
  int batches = gpu_divide_up (width, GPU_FLOAT_BATCH) + 1 +
      2 * GPU_FLOAT_MARGIN / GPU_FLOAT_BATCH;

  /* Rows a power of two apart would push each other out of the cache. */
  return (batches | 1) * GPU_FLOAT_BATCH;
}

/* Few strips, because each computes the rows around it once more. */
int
gpu_streams_count_strips (const GpuWindowFilter *filter)
{
  const int strips_per_core = 3;

  return gpu_limits_count_strips (filter->kernel->limits, filter->height,
      strips_per_core, 8 * (filter->radius + 1), 1);
}

void
gpu_streams_launch_window (GpuOperation *operation, GpuQueue *queue,
    GpuScratch *work, const GpuWindowFilter *filter, const GpuArg *args,
    guint n_args)
{
  gboolean streams = gpu_streams_are_allowed (&operation->limits);
  GpuWindow shape = {
    .width = filter->width,
    .height = filter->height,
    .radius = filter->radius,
    .border = filter->border,
    .stride = gpu_streams_get_stride (filter->width),
    .ring_rows = 1 << g_bit_storage (2UL * filter->radius),
  };
  int rows = filter->height + 2 * filter->radius;
  GpuGrid grid = streams
      ? (GpuGrid){ { 1, gpu_streams_count_strips (filter) }, { 1, 1 } }
      : gpu_streams_cover (filter->kernel,
            gpu_divide_up (filter->width, filter->kernel->lanes), rows);
  gsize work_rows = streams ? grid.groups[1] * shape.ring_rows : rows;
  /* With no radius, the first pass is all, and needs no work memory. */
  gboolean has_passes = filter->radius > 0;
  int last_pass = has_passes && !streams ? GPU_PASS_DOWN : GPU_PASS_FILL;
  GpuArg all[MAX_WINDOW_ARGS] = { GPU_ARG (shape), GPU_ARG (work->mem) };

  g_assert (n_args + 2 <= G_N_ELEMENTS (all));
  memcpy (all + 2, args, n_args * sizeof *args);
  gpu_operation_reserve (operation, queue, work,
      sizeof (cl_float) * shape.stride * filter->layers *
          (has_passes ? work_rows : 1));
  for (; shape.pass <= last_pass; shape.pass++)
    gpu_queue_launch (queue, filter->kernel, grid, all, n_args + 2);
}
