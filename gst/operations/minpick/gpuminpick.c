/* The best values of a frame or matrix, and where they are.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuminpick.h"
#include "gpumark.h"
#include "gpupeaks.h"
#include "gpusegments.h"
#include "gpusources.h"

#include <math.h>

#define WINDOW_GROUP_SIDE 8

enum {
  MODE_PEAKS,
  MODE_CENTERS,
  MODE_DRAW,
};

/* As in results.cl. */
typedef struct {
  cl_uint count;
  GpuPickResult picks[GPU_MAX_PICKS];
  guint8 room_for_records[GPU_MAX_PICKS * GPU_MAX_RECORD_SIZE];
} Results;

typedef struct {
  GpuOperation parent;

  GpuSegments segments;
  GpuPeaks peaks;
  GpuKernel *find_centers;
  GpuMarker marker;
  GpuScratch device_results;

  /* The last job's picks, on the device and as callers want them. */
  GpuDevicePicks on_device;
  double value_unit;
  GpuPicks picks;
} MinPick;

typedef union {
  float value;
  gint32 bits;
} FloatBits;

/* The nearest float inside a bound, as the integer that ranks.cl makes of it.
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
get_modes (gconstpointer data, const GpuFormat *format, GpuModes *modes)
{
  const GpuMinPickParams *params = data;

  modes->of[MODE_PEAKS] = params->peak_radius > 0;
  modes->of[MODE_CENTERS] = params->center_radius > 0;
  modes->of[MODE_DRAW] = params->draw && format->model != GPU_MODEL_MATRIX;
}

static gboolean
reads_only_luma (const GpuModes *modes)
{
  return !modes->of[MODE_DRAW];
}

static void
configure (GpuOperation *operation)
{
  MinPick *self = (MinPick *) operation;

  operation->draws =
      operation->modes.of[MODE_DRAW] ? GPU_DRAWS_ALL : GPU_DRAWS_NOTHING;
  /* Peaks and centres look at all of the luma. */
  operation->makes_own_luma = (operation->in_format.model == GPU_MODEL_BAYER ||
                                  operation->unpacks_only_luma) &&
      !gpu_search_uses_tiles (operation) && !operation->modes.of[MODE_PEAKS] &&
      !operation->modes.of[MODE_CENTERS];
  if (operation->modes.of[MODE_PEAKS])
    gpu_peaks_configure (&self->peaks, operation);
  else
    gpu_segments_configure (&self->segments, operation);
  if (operation->modes.of[MODE_CENTERS])
    self->find_centers =
        gpu_search_add_kernel (operation, gpu_source_center, "find_centers");
  if (operation->modes.of[MODE_DRAW])
    gpu_marker_configure (&self->marker, operation);
}

/* region with a margin on every side, as far as whole reaches. */
static GpuRect
widen (const GpuRect *region, int margin, const GpuRect *whole)
{
  int left = MAX (region->x - margin, whole->x);
  int top = MAX (region->y - margin, whole->y);

  return (GpuRect){ left, top,
    MIN (region->x + region->width + margin, whole->x + whole->width) - left,
    MIN (region->y + region->height + margin, whole->y + whole->height) - top };
}

/* A small square work-group for each. */
static GpuGrid
cover_windows (const GpuKernel *kernel, int count)
{
  int across = MIN (kernel->group_size, WINDOW_GROUP_SIDE);

  return (GpuGrid){ { 1, count },
    { across, MIN (kernel->group_size / across, WINDOW_GROUP_SIDE) } };
}

/* The picks lie in region, and their coordinates count from area's corner. */
static void
launch_search (MinPick *self, GpuQueue *queue, const GpuJob *job,
    GpuRanking ranking, const GpuRect *region, const GpuRect *area)
{
  const GpuMinPickParams *params = job->params;
  GpuSurface luma = gpu_frame_get_luma (job->in);
  GpuSearch search = { gpu_surface_crop (luma, area), ranking,
    (int) params->count,
    (int) CLAMP (params->min_distance, 1, GPU_MAX_SIZE) - 1,
    self->device_results.mem, self->parent.luma_memory,
    self->parent.luma_source };

  search.luma_source.left = area->x;
  search.luma_source.top = area->y;
  if (params->peak_radius > 0) {
    int left = region->x - area->x, top = region->y - area->y;

    gpu_peaks_enqueue (&self->peaks, queue, &search,
        (GpuPickBox){ left, top, left + region->width, top + region->height },
        (int) params->peak_radius);
  } else {
    gpu_segments_enqueue (&self->segments, queue, &search);
  }

  if (params->center_radius > 0) {
    GpuSurface visible = gpu_surface_crop (luma, &job->crop);
    cl_int2 origin = { { area->x - job->crop.x, area->y - job->crop.y } };

    GPU_LAUNCH (queue, self->find_centers,
        cover_windows (self->find_centers, search.count),
        GPU_SURFACE_ARGS (&visible), GPU_ARG (ranking), GPU_ARG (origin),
        GPU_ARG (params->center_radius), GPU_ARG (self->device_results.mem));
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
  GpuRect area = widen (&region, (int) params->peak_radius, &job->crop);
  GpuRanking ranking;

  if (params->peak_radius > 0)
    gpu_peaks_reserve (&self->peaks, queue, job->in, (int) params->peak_radius);
  else
    gpu_segments_reserve (&self->segments, queue, job->in);
  gpu_operation_reserve (
      operation, queue, &self->device_results, sizeof (Results));

  self->picks.has_centers = params->center_radius > 0;
  self->value_unit = params->value_unit;
  self->on_device = (GpuDevicePicks){ self->device_results.mem, 0, area };
  if (get_ranking (params, format, &ranking) && region.width > 0 &&
      region.height > 0) {
    self->on_device.most = params->count;
    launch_search (self, queue, job, ranking, &region, &area);
    gpu_operation_read (operation, queue, self->device_results.mem,
        get_records_start (params->count) + params->count * record_size);
  }
  if (operation->modes.of[MODE_DRAW])
    gpu_marker_enqueue (
        &self->marker, queue, &self->on_device, job->in, job->out);
}

static void
lift_limits (gpointer data)
{
  GpuMinPickParams *params = data;

  params->region = (GpuRegion){ 0 };
  params->min_value = -INFINITY;
  params->max_value = INFINITY;
}

const GpuPicks *
gpu_minpick_get_picks (GpuOperation *operation)
{
  MinPick *self = (MinPick *) operation;
  const GpuRect *area = &self->on_device.area;
  const Results *raw = operation->results.data;
  GpuPicks *picks = &self->picks;

  /* Without a search, raw is that of an earlier frame. */
  picks->count = MIN (raw->count, self->on_device.most);
  picks->records =
      (const guint8 *) raw + get_records_start (self->on_device.most);
  for (guint i = 0; i < picks->count; i++) {
    const GpuPickResult *found = &raw->picks[i];
    guint x = found->x + area->x, y = found->y + area->y;

    picks->picks[i] = (GpuPick){ x, y,
      to_value (found->bits, operation->in_format.value_type) /
          self->value_unit,
      x + (double) found->center_dx, y + (double) found->center_dy };
  }
  return picks;
}

const GpuOperationClass gpu_minpick_class = {
  .size = sizeof (MinPick),
  .params_size = sizeof (GpuMinPickParams),
  .results_size = sizeof (Results),
  .uses_luma = TRUE,
  .get_modes = get_modes,
  .reads_only_luma = reads_only_luma,
  .configure = configure,
  .enqueue = enqueue,
  .lift_limits = lift_limits,
};
