/* The search in which every value in range qualifies.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusegments.h"
#include "gpusources.h"

void
gpu_segments_configure (GpuSegments *self, GpuOperation *operation)
{
  self->operation = operation;
  self->scan = gpu_search_add_kernel (
      operation, gpu_source_minpick, GPU_PICK_LANES, "scan");
  self->pick = gpu_search_add_kernel (
      operation, gpu_source_minpick, GPU_PICK_LANES, "pick");
}

static int
get_segment_width (const GpuSegments *self)
{
  return self->operation->limits.tiled ? GPU_PICK_TILE_SEGMENT
                                       : GPU_PICK_STRIP_SEGMENT;
}

void
gpu_segments_reserve (GpuSegments *self, GpuQueue *queue, const GpuFrame *frame)
{
  GpuOperation *operation = self->operation;
  gsize rows = frame->height;

  gpu_operation_reserve (operation, queue, &self->segment_keys,
      GPU_KEY_SIZE * rows *
          gpu_divide_up (frame->width, get_segment_width (self)));
  gpu_operation_reserve (
      operation, queue, &self->row_keys, GPU_KEY_SIZE * rows);
  gpu_operation_reserve (operation, queue, &self->row_touched, rows);
  gpu_operation_reserve (operation, queue, &self->ruled_out,
      sizeof (cl_ushort) * rows * gpu_divide_up (frame->width, GPU_PICK_LANES));
}

/* A pick looks at every row's key, and rescans the segments within its reach.
 */
static int
count_steps_per_pick (const GpuSegments *self, const GpuSearch *search)
{
  const GpuView *view = &search->from.view;
  int team = self->pick->group_size, segment = get_segment_width (self);
  int rows = MIN (2 * search->reach + 1, view->height);
  int columns = MIN (2 * (search->reach + segment), view->width) + segment;
  /* Wide cells are gathered lane by lane. */
  int steps_in_row = search->from.packing.pitch > 4
      ? 2 * columns
      : 2 * columns / GPU_PICK_LANES;

  return gpu_divide_up (view->height, team) +
      gpu_divide_up (rows, team) * (steps_in_row + view->width / 8 + 32);
}

void
gpu_segments_enqueue (
    const GpuSegments *self, GpuQueue *queue, const GpuSearch *search)
{
  const GpuSurface *from = &search->from;
  int steps = count_steps_per_pick (self, search);
  GpuPickRound round = { 0 };

  GPU_LAUNCH (queue, self->scan,
      self->operation->limits.tiled
          ? gpu_search_cover_rows (self->scan, from->view.height)
          : gpu_kernel_cover_view (self->scan, &from->view),
      GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking),
      GPU_ARG (self->segment_keys.mem), GPU_ARG (self->row_keys.mem),
      GPU_ARG (self->row_touched.mem));
  while (gpu_search_next_round (search, self->pick, steps, &round))
    GPU_LAUNCH (queue, self->pick, gpu_kernel_one_group (self->pick),
        GPU_SURFACE_ARGS (from), GPU_ARG (search->ranking),
        GPU_ARG (self->segment_keys.mem), GPU_ARG (self->row_keys.mem),
        GPU_ARG (self->row_touched.mem), GPU_ARG (self->ruled_out.mem),
        GPU_ARG (round), GPU_ARG (search->results));
}
