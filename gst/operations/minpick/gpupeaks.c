/* The search in which only the best value of its window qualifies.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpupeaks.h"
#include "gputiles.h"
#include "gpusources.h"

void
gpu_peaks_configure (GpuPeaks *self, GpuOperation *operation)
{
  const char *source = gpu_search_uses_tiles (operation)
      ? gpu_source_peaks_tile
      : gpu_source_peaks_strip;

  self->operation = operation;
  self->scan = gpu_search_add_kernel (operation, source, "scan_blocks");
  self->find = gpu_search_add_kernel (operation, source, "find_peaks");
  self->pick = gpu_search_add_kernel (operation, source, "pick_peaks");
}

/* On a GPU a power of two, and at most 16 bytes, so that loads coalesce. */
static int
get_block_side (const GpuPeaks *self, int radius)
{
  int pitch = gpu_format_get_luma_packing (&self->operation->in_format).pitch;

  if (!gpu_search_uses_tiles (self->operation))
    return MIN (radius + 1, GPU_PICK_STRIP_LANES);
  return radius < 3 ? 2 : radius < 7 || pitch > 2 ? 4 : 8;
}

static GpuPickTiles
cover_with_tiles (int width, int height, int side)
{
  return gpu_tiles_cover (
      width, height, g_bit_nth_msf (side, -1) + GPU_PICK_BLOCKS_SHIFT);
}

void
gpu_peaks_reserve (
    GpuPeaks *self, GpuQueue *queue, const GpuFrame *frame, int radius)
{
  int side = get_block_side (self, radius);
  gsize rows = gpu_divide_up (frame->height, side);
  gsize table_size = GPU_KEY_SIZE * rows * gpu_divide_up (frame->width, side);
  gsize n_best = gpu_search_uses_tiles (self->operation)
      ? (gsize) cover_with_tiles (frame->width, frame->height, side).count
      : rows;

  gpu_operation_reserve (self->operation, queue, &self->block_keys, table_size);
  gpu_operation_reserve (self->operation, queue, &self->peak_keys, table_size);
  gpu_operation_reserve (
      self->operation, queue, &self->best_keys, GPU_KEY_SIZE * n_best);
}

static void
pick_from_rows (
    const GpuPeaks *self, GpuQueue *queue, const GpuSearch *search, cl_int side)
{
  const GpuSurface *from = &search->from;
  int rows = gpu_divide_up (from->view.height, side);
  int columns = gpu_divide_up (from->view.width, side);
  /* A pick looks at every row's key, and goes twice through those in reach. */
  int steps =
      rows + MIN (2 * search->reach / side + 2, rows) * 2 * (columns + 2);
  GpuPickRound round = { 0 };

  while (gpu_search_next_round (search, self->pick, steps, &round))
    GPU_LAUNCH (queue, self->pick, gpu_kernel_one_group (self->pick),
        GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking), GPU_ARG (side),
        GPU_ARG (self->peak_keys.mem), GPU_ARG (self->best_keys.mem),
        GPU_ARG (round), GPU_ARG (search->results));
}

void
gpu_peaks_enqueue (const GpuPeaks *self, GpuQueue *queue,
    const GpuSearch *search, GpuPickBox region, int radius)
{
  const GpuSurface *from = &search->from;
  gboolean on_tiles = gpu_search_uses_tiles (self->operation);
  cl_int side = get_block_side (self, radius);
  int rows = gpu_divide_up (from->view.height, side);
  GpuPickTiles tiles =
      cover_with_tiles (from->view.width, from->view.height, side);
  const GpuGrid each_row = { { 1, rows }, { 1, 1 } };
  const GpuGrid each_tile = { { tiles.columns, tiles.count / tiles.columns },
    { self->find->group_size, 1 } };
  GpuGrid each_block = gpu_kernel_cover_items (
      self->scan, gpu_divide_up (from->view.width, side), rows);

  GPU_LAUNCH (queue, self->scan, on_tiles ? each_block : each_row,
      GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking), GPU_ARG (side),
      GPU_ARG (self->block_keys.mem));
  GPU_LAUNCH (queue, self->find, on_tiles ? each_tile : each_row,
      GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking), GPU_ARG (side),
      GPU_ARG (self->block_keys.mem), GPU_ARG (self->peak_keys.mem),
      GPU_ARG (self->best_keys.mem), GPU_ARG (region), GPU_ARG (radius));
  if (on_tiles)
    gpu_tiles_pick (queue, self->pick, search, tiles, self->best_keys.mem,
        self->peak_keys.mem);
  else
    pick_from_rows (self, queue, search, side);
}
