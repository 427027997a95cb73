/* The search in which only the best value of its window qualifies.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpupeaks.h"
#include "gpusources.h"

void
gpu_peaks_configure (GpuPeaks *self, GpuOperation *operation)
{
  const char *source = gpu_source_peaks;

  self->operation = operation;
  self->scan =
      gpu_search_add_kernel (operation, source, GPU_PICK_LANES, "scan_blocks");
  self->find =
      gpu_search_add_kernel (operation, source, GPU_PICK_LANES, "find_peaks");
  self->pick =
      gpu_search_add_kernel (operation, source, GPU_PICK_LANES, "pick_peaks");
}

static int
get_block_side (int radius)
{
  return MIN (radius + 1, GPU_PICK_LANES);
}

void
gpu_peaks_reserve (
    GpuPeaks *self, GpuQueue *queue, const GpuFrame *frame, int radius)
{
  int side = get_block_side (radius);
  gsize column_size = GPU_KEY_SIZE * gpu_divide_up (frame->height, side);
  gsize table_size = column_size * gpu_divide_up (frame->width, side);

  gpu_operation_reserve (self->operation, queue, &self->block_keys, table_size);
  gpu_operation_reserve (self->operation, queue, &self->peak_keys, table_size);
  gpu_operation_reserve (self->operation, queue, &self->row_keys, column_size);
}

void
gpu_peaks_enqueue (const GpuPeaks *self, GpuQueue *queue,
    const GpuSearch *search, GpuPickBox region, int radius)
{
  const GpuSurface *from = &search->from;
  cl_int side = get_block_side (radius);
  int rows = gpu_divide_up (from->view.height, side);
  int columns = gpu_divide_up (from->view.width, side);
  int team = self->pick->group_size;
  /* A pick looks at every row's key, and goes twice through those in reach. */
  int steps = gpu_divide_up (rows, team) +
      gpu_divide_up (MIN (2 * search->reach / side + 2, rows), team) * 2 *
          (columns + 2);
  GpuPickRound round = { 0 };

  GPU_LAUNCH (queue, self->scan, gpu_search_cover_rows (self->scan, rows),
      GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking), GPU_ARG (side),
      GPU_ARG (self->block_keys.mem));
  GPU_LAUNCH (queue, self->find, gpu_search_cover_rows (self->find, rows),
      GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking), GPU_ARG (side),
      GPU_ARG (self->block_keys.mem), GPU_ARG (self->peak_keys.mem),
      GPU_ARG (self->row_keys.mem), GPU_ARG (region), GPU_ARG (radius));
  while (gpu_search_next_round (search, self->pick, steps, &round))
    GPU_LAUNCH (queue, self->pick, gpu_kernel_one_group (self->pick),
        GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking), GPU_ARG (side),
        GPU_ARG (self->peak_keys.mem), GPU_ARG (self->row_keys.mem),
        GPU_ARG (round), GPU_ARG (search->results));
}
