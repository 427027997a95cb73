/* The best values of a frame or matrix, and where they are.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuminpick.h"
#include "gpumark.h"
#include "gpusources.h"
#include "minpick/arguments.h"

#include <math.h>

enum {
  MODE_DRAW
};

typedef struct {
  GpuOperation parent;

  GpuKernel *scan;
  GpuKernel *pick;
  GpuMarker marker;

  GpuScratch segment_keys;
  GpuScratch row_keys;
  GpuScratch row_touched;
  GpuScratch ruled_out;
  GpuScratch results;

  /* The last job's results, as the kernel left them and as callers want them.
   */
  GpuDevicePicks on_device;
  double value_unit;
  struct {
    cl_uint count;
    GpuPickResult picks[GPU_MAX_PICKS];
    guint8 room_for_records[GPU_MAX_PICKS * GPU_MAX_RECORD_SIZE];
  } raw;
  GpuPicks picks;
} MinPick;

typedef union {
  float value;
  gint32 bits;
} FloatBits;

/* The nearest float inside a bound, as the integer that search.cl makes of it.
 */
static gint64
float_ordinal (double bound, gboolean is_lower)
{
  FloatBits nearest = { (float) bound };
  gint64 ordinal =
      nearest.bits < 0 ? -(nearest.bits & G_MAXINT32) : nearest.bits;

  if (is_lower)
    return ordinal + (nearest.value < bound);
  return ordinal - (nearest.value > bound);
}

/* Returns FALSE if no value can qualify. */
static gboolean
get_ranking (const GpuMinPickParams *params, const GpuFormat *format,
    GpuRanking *ranking)
{
  gint64 lowest, highest;

  if (format->value_type == GPU_VALUE_FLOAT) {
    lowest = float_ordinal (params->min_value, TRUE);
    highest = float_ordinal (params->max_value, FALSE);
  } else {
    double least = format->value_type == GPU_VALUE_SIGNED ? G_MININT32 : 0;
    double most = least + ldexp (1, format->depth) - 1;

    lowest = (gint64) CLAMP (ceil (params->min_value), least, most + 1);
    highest = (gint64) CLAMP (floor (params->max_value), least - 1, most);
  }

  ranking->flip = params->order == GPU_ORDER_LARGEST ? G_MAXUINT32 : 0;
  ranking->best = (cl_uint) (ranking->flip ? highest : lowest) ^ ranking->flip;
  ranking->worst = (cl_uint) (highest - lowest);
  return lowest <= highest;
}

static double
to_value (cl_uint bits, GpuValueType type)
{
  FloatBits word = { .bits = (gint32) bits };

  if (type == GPU_VALUE_FLOAT)
    return word.value;
  return type == GPU_VALUE_SIGNED ? (double) word.bits : (double) bits;
}

static void
get_modes (gconstpointer params, const GpuFormat *format, GpuModes *modes)
{
  modes->of[MODE_DRAW] = ((const GpuMinPickParams *) params)->draw &&
      format->model != GPU_MODEL_MATRIX;
}

static void
configure (GpuOperation *operation)
{
  MinPick *self = (MinPick *) operation;
  const GpuFormat *format = &operation->in_format;
  const GpuRecipe recipe = {
    .source = gpu_source_minpick,
    .defines =
        format->value_type == GPU_VALUE_FLOAT ? "-DFLOATS=1" : "-DFLOATS=0",
    .in = gpu_format_get_luma_packing (format),
    .lanes = GPU_PICK_LANES,
    .for_team = TRUE,
  };

  self->scan = gpu_operation_add_kernel (operation, &recipe, "scan");
  self->pick = gpu_operation_add_kernel (operation, &recipe, "pick");
  if (operation->modes.of[MODE_DRAW])
    gpu_marker_configure (&self->marker, operation);
}

static GpuGrid
get_scan_grid (const GpuKernel *scan, const GpuView *view)
{
  int across = MIN (scan->group_size, GPU_PICK_SEGMENT / GPU_PICK_LANES);
  int down = scan->group_size / across;

  if (!scan->limits->tiled)
    return gpu_kernel_cover_view (scan, view);
  return (
      GpuGrid){ { 1, gpu_divide_up (view->height, down) }, { across, down } };
}

/* A pick looks at every row's key, and rescans the segments within its reach.
 */
static int
count_picks_per_launch (
    const GpuKernel *pick, const GpuSurface *from, int reach)
{
  const int overhead = 512, pixels_per_step = from->packing.pitch > 4 ? 1 : 8;
  int rows = MIN (2 * reach + 1, from->view.height);
  int columns = MIN (2 * (reach + GPU_PICK_SEGMENT), from->view.width);
  int steps = overhead + gpu_divide_up (from->view.height, pick->group_size) +
      gpu_divide_up (rows, pick->group_size) *
          (columns / pixels_per_step + from->view.width / 8 + 8);

  return CLAMP (pick->limits->max_steps / steps, 1, GPU_MAX_PICKS);
}

/* For the whole frame, so that a moving region allocates nothing. */
static void
reserve_scratch (MinPick *self, GpuQueue *queue, const GpuFrame *frame)
{
  GpuOperation *operation = &self->parent;
  gsize rows = frame->height;

  gpu_operation_reserve (operation, queue, &self->segment_keys,
      sizeof (cl_ulong) * rows *
          gpu_divide_up (frame->width, GPU_PICK_SEGMENT));
  gpu_operation_reserve (
      operation, queue, &self->row_keys, sizeof (cl_ulong) * rows);
  gpu_operation_reserve (operation, queue, &self->row_touched, rows);
  gpu_operation_reserve (operation, queue, &self->ruled_out,
      sizeof (cl_ushort) * rows * gpu_divide_up (frame->width, GPU_PICK_LANES));
  gpu_operation_reserve (operation, queue, &self->results, sizeof self->raw);
}

static void
launch_search (MinPick *self, GpuQueue *queue, const GpuMinPickParams *params,
    const GpuSurface *from, GpuRanking ranking)
{
  cl_int count = (cl_int) params->count;
  cl_int reach = (cl_int) CLAMP (params->min_distance, 1, GPU_MAX_SIZE) - 1;

  GPU_LAUNCH (queue, self->scan, get_scan_grid (self->scan, &from->view),
      GPU_SURFACE_ARGS (from), GPU_ARG (ranking),
      GPU_ARG (self->segment_keys.mem), GPU_ARG (self->row_keys.mem),
      GPU_ARG (self->row_touched.mem));
  for (cl_int first = 0, last; first < count; first = last) {
    last =
        MIN (first + count_picks_per_launch (self->pick, from, reach), count);
    GPU_LAUNCH (queue, self->pick, gpu_kernel_one_group (self->pick),
        GPU_SURFACE_ARGS (from), GPU_ARG (ranking),
        GPU_ARG (self->segment_keys.mem), GPU_ARG (self->row_keys.mem),
        GPU_ARG (self->row_touched.mem), GPU_ARG (self->ruled_out.mem),
        GPU_ARG (count), GPU_ARG (first), GPU_ARG (last), GPU_ARG (reach),
        GPU_ARG (self->results.mem));
  }
}

static gsize
get_records_start (guint count)
{
  return sizeof (cl_uint) + count * sizeof (GpuPickResult);
}

static void
enqueue (GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  MinPick *self = (MinPick *) operation;
  const GpuMinPickParams *params = job->params;
  const GpuFormat *format = job->in->format;
  gsize record_size =
      format->model == GPU_MODEL_MATRIX ? format->components[0].pitch : 0;
  GpuRect region = gpu_region_clip (&params->region, &job->crop);
  GpuSurface from = gpu_surface_crop (gpu_frame_get_luma (job->in), &region);
  GpuRanking ranking;

  reserve_scratch (self, queue, job->in);
  self->value_unit = params->value_unit;
  self->on_device = (GpuDevicePicks){ self->results.mem, 0, region };
  if (get_ranking (params, format, &ranking) && region.width > 0 &&
      region.height > 0) {
    self->on_device.most = params->count;
    launch_search (self, queue, params, &from, ranking);
    gpu_queue_read (queue, self->results.mem,
        get_records_start (params->count) + params->count * record_size,
        &self->raw);
  }
  if (operation->modes.of[MODE_DRAW])
    gpu_marker_enqueue (
        &self->marker, queue, &self->on_device, job->in, job->out);
}

const GpuPicks *
gpu_minpick_get_picks (GpuOperation *operation)
{
  MinPick *self = (MinPick *) operation;
  const GpuRect *region = &self->on_device.region;
  GpuPicks *picks = &self->picks;

  picks->count = MIN (self->raw.count, self->on_device.most);
  picks->records =
      (const guint8 *) &self->raw + get_records_start (self->on_device.most);
  for (guint i = 0; i < picks->count; i++) {
    const GpuPickResult *found = &self->raw.picks[i];

    picks->picks[i] = (GpuPick){ found->x + region->x, found->y + region->y,
      to_value (found->bits, operation->in_format.value_type) /
          self->value_unit };
  }
  return picks;
}

const GpuOperationClass gpu_minpick_class = {
  .size = sizeof (MinPick),
  .params_size = sizeof (GpuMinPickParams),
  .get_modes = get_modes,
  .configure = configure,
  .enqueue = enqueue,
};
