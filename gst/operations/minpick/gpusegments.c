/* The search in which every value in range qualifies.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusegments.h"
#include "gputiles.h"
#include "gpusources.h"

void
gpu_segments_configure (GpuSegments *self, GpuOperation *operation)
{
  const char *source = gpu_search_uses_tiles (operation)
      ? gpu_source_minpick_tile
      : gpu_source_minpick_strip;

  self->operation = operation;
  self->scan = gpu_search_add_kernel (operation, source, "scan");
  self->pick = gpu_search_add_kernel (operation, source, "pick");
}

void
gpu_segments_reserve (GpuSegments *self, GpuQueue *queue, const GpuFrame *frame)
{
  GpuOperation *operation = self->operation;
  gsize rows = frame->height;

  if (gpu_search_uses_tiles (operation)) {
    gsize tiles =
        gpu_tiles_cover (frame->width, frame->height, GPU_PICK_TILE_SHIFT)
            .count;

    gpu_operation_reserve (operation, queue, &self->keys, GPU_KEY_SIZE * tiles);
    gpu_operation_reserve (operation, queue, &self->ruled_out,
        sizeof (cl_uint) * GPU_PICK_TILE_SHARES * tiles);
    return;
  }

  gpu_operation_reserve (operation, queue, &self->keys,
      GPU_KEY_SIZE * rows * gpu_divide_up (frame->width, GPU_PICK_SEGMENT));
  gpu_operation_reserve (
      operation, queue, &self->row_keys, GPU_KEY_SIZE * rows);
  gpu_operation_reserve (operation, queue, &self->row_touched, rows);
  gpu_operation_reserve (operation, queue, &self->ruled_out,
      sizeof (cl_ushort) * rows *
          gpu_divide_up (frame->width, GPU_PICK_STRIP_LANES));
}

static void
enqueue_on_tiles (
    const GpuSegments *self, GpuQueue *queue, const GpuSearch *search)
{
  const GpuSurface *from = &search->from;
  GpuPickTiles tiles = gpu_tiles_cover (
      from->view.width, from->view.height, GPU_PICK_TILE_SHIFT);
  int team = MIN (self->scan->group_size, GPU_PICK_TILE_SHARES);
  int teams = self->scan->group_size / team;
  const GpuGrid grid = { { gpu_divide_up (tiles.columns, teams),
                             tiles.count / tiles.columns },
    { team, teams } };

  GPU_LAUNCH (queue, self->scan, grid, GPU_SURFACE_ARGS (from),
      GPU_ARG (search->ranking), GPU_ARG (tiles), GPU_ARG (self->keys.mem),
      GPU_ARG (self->ruled_out.mem));
  gpu_tiles_pick (
      queue, self->pick, search, tiles, self->keys.mem, self->ruled_out.mem);
}

static void
enqueue_on_strips (
    const GpuSegments *self, GpuQueue *queue, const GpuSearch *search)
{
  const GpuSurface *from = &search->from;
  int rows = MIN (2 * search->reach + 1, from->view.height);
  /* A pick looks at every row's key, and goes through the rows in its reach. */
  int steps = from->view.height + rows * (from->view.width + 32);
  GpuPickRound round = { 0 };

  GPU_LAUNCH (queue, self->scan,
      gpu_kernel_cover_view (self->scan, &from->view), GPU_SURFACE_ARGS (from),
      GPU_ARG (search->ranking), GPU_ARG (self->keys.mem),
      GPU_ARG (self->row_keys.mem), GPU_ARG (self->row_touched.mem),
      GPU_ARG (search->stored), GPU_ARG (search->luma_source));
  while (gpu_search_next_round (search, self->pick, steps, &round))
    GPU_LAUNCH (queue, self->pick, gpu_kernel_one_group (self->pick),
        GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking),
        GPU_ARG (self->keys.mem), GPU_ARG (self->row_keys.mem),
        GPU_ARG (self->row_touched.mem), GPU_ARG (self->ruled_out.mem),
        GPU_ARG (round), GPU_ARG (search->results), GPU_ARG (search->stored),
        GPU_ARG (search->luma_source));
}

void
gpu_segments_enqueue (
    const GpuSegments *self, GpuQueue *queue, const GpuSearch *search)
{
  if (gpu_search_uses_tiles (self->operation))
    enqueue_on_tiles (self, queue, search);
  else
    enqueue_on_strips (self, queue, search);
}
