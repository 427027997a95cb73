/* The best values of a frame or matrix, and where they are.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuminpick.h"
#include "gpusources.h"

#include <math.h>

typedef union {
  float value;
  gint32 bits;
} FloatBits;

/* Floats as signed integers in the same order, as minpick.cl makes them. */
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

  if (format->value_type == GPU_VALUE_F32) {
    lowest = float_ordinal (params->min_value, TRUE);
    highest = float_ordinal (params->max_value, FALSE);
  } else {
    double least = format->value_type == GPU_VALUE_S32 ? G_MININT32 : 0;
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

  if (type == GPU_VALUE_F32)
    return word.value;
  return type == GPU_VALUE_S32 ? (double) word.bits : (double) bits;
}

static GpuGrid
get_scan_grid (const GpuQueue *queue, int width, int height)
{
  int rows = queue->group_size / GPU_PICK_SEGMENT_ITEMS;

  if (!queue->tiled)
    return gpu_queue_cover (queue, gpu_divide_up (width, queue->lanes), height);
  return (GpuGrid){ { 1, gpu_divide_up (height, rows) },
    { GPU_PICK_SEGMENT_ITEMS, rows } };
}

/* A pick looks at every row's key, and rescans the segments within its reach.
 */
static int
count_picks_per_launch (
    const GpuQueue *queue, const GpuSurface *from, int reach)
{
  const int overhead = 512, pixels_per_step = from->pitch > 4 ? 1 : 8;
  int rows = MIN (2 * reach + 1, from->view.height);
  int columns = MIN (2 * (reach + GPU_PICK_SEGMENT), from->view.width);
  int steps = overhead + gpu_divide_up (from->view.height, queue->team_size) +
      gpu_divide_up (rows, queue->team_size) *
          (columns / pixels_per_step + from->view.width / 8 + 8);

  return CLAMP (queue->max_steps / steps, 1, GPU_MAX_PICKS);
}

static void
launch_search (GpuQueue *queue, const GpuMinPickParams *params,
    const GpuFrame *frame, const GpuRect *region, GpuRanking ranking,
    cl_mem results)
{
  GpuSurface from = gpu_frame_get_luma (frame);
  GpuProgram program = {
    .source =
        queue->tiled ? gpu_source_minpick_tiled : gpu_source_minpick_vector,
    .in = &from,
    .lanes = GPU_PICK_SEGMENT / GPU_PICK_SEGMENT_ITEMS,
  };
  /* Sized for the frame, so that a moving region allocates nothing. */
  gsize rows = frame->height;
  cl_mem segment_keys = gpu_queue_get_scratch (queue, "segment keys",
      sizeof (cl_ulong) * rows *
          gpu_divide_up (frame->width, GPU_PICK_SEGMENT));
  cl_mem row_keys =
      gpu_queue_get_scratch (queue, "row keys", sizeof (cl_ulong) * rows);
  cl_mem row_touched = gpu_queue_get_scratch (queue, "rows touched", rows);
  cl_mem ruled_out = gpu_queue_get_scratch (queue, "ruled out",
      sizeof (cl_ushort) * rows * gpu_divide_up (frame->width, program.lanes));
  cl_int count = (cl_int) params->count;
  cl_int reach = (cl_int) CLAMP (params->min_distance, 1, GPU_MAX_SIZE) - 1;

  from.view.offset +=
      (gint64) region->y * from.view.stride + (gint64) region->x * from.pitch;
  from.view.width = region->width;
  from.view.height = region->height;
  g_snprintf (program.defines, sizeof program.defines, "-DVALUE_TYPE=%d",
      frame->format->value_type);

#define SEARCH_ARGS \
  GPU_SURFACE_ARGS (&from), GPU_ARG (ranking), GPU_MEM_ARG (segment_keys), \
      GPU_MEM_ARG (row_keys), GPU_MEM_ARG (row_touched)
  GPU_LAUNCH (queue, &program, "scan",
      get_scan_grid (queue, region->width, region->height), SEARCH_ARGS);
  for (cl_int first = 0, last; first < count; first = last) {
    last = MIN (first + count_picks_per_launch (queue, &from, reach), count);
    GPU_LAUNCH (queue, &program, "pick",
        ((GpuGrid){ { 1, 1 }, { queue->team_size, 1 } }), SEARCH_ARGS,
        GPU_MEM_ARG (ruled_out), GPU_ARG (count), GPU_ARG (first),
        GPU_ARG (last), GPU_ARG (reach), GPU_MEM_ARG (results));
  }
#undef SEARCH_ARGS
}

void
gpu_minpick (GpuQueue *queue, const GpuMinPickParams *params,
    const GpuFrame *frame, const GpuRect *region, GpuPicks *picks)
{
  const GpuFormat *format = frame->format;
  gsize record_size =
      format->model == GPU_MODEL_MATRIX ? format->components[0].pitch : 0;
  gsize records_start =
      sizeof (cl_uint) + params->count * sizeof (GpuPickResult);
  GpuRanking ranking;

  picks->count = 0;
  picks->records = (const guint8 *) &picks->raw + records_start;
  if (!get_ranking (params, format, &ranking) || region->width == 0 ||
      region->height == 0)
    return;

  picks->results = gpu_queue_get_scratch (queue, "picks", sizeof picks->raw);
  launch_search (queue, params, frame, region, ranking, picks->results);
  if (gpu_queue_read (queue, picks->results,
          records_start + params->count * record_size, &picks->raw))
    picks->count = picks->raw.count;
  for (guint i = 0; i < picks->count; i++) {
    const GpuPickResult *found = &picks->raw.picks[i];

    picks->picks[i] = (GpuPick){ found->x + region->x, found->y + region->y,
      to_value (found->bits, format->value_type) };
  }
}
