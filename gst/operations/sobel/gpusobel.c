/* The gradient of a frame: as a picture, as Canny's edges, or as corners.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusobel.h"
#include "gpucanny.h"
#include "gpuexactcorners.h"
#include "gpuexactgradient.h"
#include "gpufloatgradient.h"
#include "gpumeasure.h"
#include "gpuoverlay.h"
#include "compute/gpuplane.h"

#include <math.h>

/* Of a level: the error that a picture's rounding leaves room for. */
#define TOLERATED_ERROR 0.4

enum {
  MODE_MASK_SIZE,
  MODE_OPERATOR,
  MODE_NORM,
  MODE_OUTPUT,
  MODE_OVERLAY,
  MODE_STEPS, /* GpuMeasureSteps */
  MODE_CORNER_RADIUS,
  MODE_BLURS_CORNERS,
  MODE_SHORT_REACH,
  MODE_PLANES, /* of floats; 0 for the exact gradient */
  MODE_COMPARES_WIDE, /* exact strengths are compared, and take 64 bits */
};

typedef enum {
  METHOD_EXACT_GRADIENT,
  METHOD_EXACT_CORNERS,
  METHOD_FLOATS,
} Method;

typedef struct {
  GpuOperation parent;

  GpuGradientKind kind;
  Method method;
  GpuExactGradient exact;
  GpuExactCorners exact_corners;
  GpuFloatGradient floats;
  GpuMeasure measure;
  GpuCanny canny;
  GpuOverlay overlay;
  GpuKernel *fill;

  GpuScratch maps[2];

  double last_pixels;
} Sobel;

static gboolean
normalizes (const GpuSobelParams *params)
{
  return params->normalize && params->output != GPU_OUTPUT_DIRECTION &&
      params->output != GPU_OUTPUT_CANNY;
}

static GpuMeasureSteps
get_steps (const GpuSobelParams *params)
{
  GpuMeasureSteps steps = 0;

  if (params->report || normalizes (params))
    steps |= GPU_MEASURE_TALLY;
  if (normalizes (params) && params->normalize_clip > 0)
    steps |= GPU_MEASURE_RANK;
  if (params->auto_threshold)
    steps |= GPU_MEASURE_THRESHOLDS;
  return steps;
}

static int
count_planes (const GpuSobelParams *params, const GpuFormat *format)
{
  gboolean needs_floats = params->sigma > 0 ||
      params->output == GPU_OUTPUT_CORNERS ||
      (get_steps (params) & ~GPU_MEASURE_TALLY);

  if (params->all_components && format->n_components > 1)
    return format->n_components;
  return needs_floats ? 1 : 0;
}

static GpuStrengthType
get_exact_strength (const int *mode, const GpuFormat *format)
{
  return gpu_strength_type_of_samples (
      gpu_gradient_get_mask_sum (mode[MODE_OPERATOR], mode[MODE_MASK_SIZE]),
      mode[MODE_NORM] == GPU_NORM_L2, format->depth);
}

static void
get_modes (gconstpointer data, const GpuFormat *format, GpuModes *modes)
{
  const GpuSobelParams *params = data;
  int *mode = modes->of;

  mode[MODE_MASK_SIZE] =
      params->operator_ == GPU_OPERATOR_SOBEL ? params->mask_size : 3;
  mode[MODE_OPERATOR] = params->operator_;
  mode[MODE_NORM] = params->norm;
  mode[MODE_OUTPUT] = params->output;
  mode[MODE_OVERLAY] = params->overlay;
  mode[MODE_STEPS] = (int) get_steps (params);
  if (params->output == GPU_OUTPUT_CORNERS) {
    mode[MODE_CORNER_RADIUS] = (int) params->corner_window / 2;
    mode[MODE_BLURS_CORNERS] = params->sigma > 0;
  }
  mode[MODE_SHORT_REACH] = gpu_gaussian_get_radius (params->sigma) +
          mode[MODE_MASK_SIZE] / 2 + mode[MODE_CORNER_RADIUS] <=
      GPU_FLOAT_TILE_REACH;
  mode[MODE_PLANES] = count_planes (params, format);
  mode[MODE_COMPARES_WIDE] = !mode[MODE_PLANES] &&
      (params->threshold > 0 || params->output == GPU_OUTPUT_CANNY) &&
      get_exact_strength (mode, format).size > sizeof (cl_int);
}

static gboolean
reads_only_luma (const GpuModes *modes)
{
  return !modes->of[MODE_OVERLAY] && modes->of[MODE_PLANES] <= 1;
}

/* 64 bits only where they decide something, and the device has them. */
static GpuStrengthType
choose_strength (const GpuOperation *operation)
{
  const int *mode = operation->modes.of;
  GpuStrengthType exact = get_exact_strength (mode, &operation->in_format);
  gboolean is_available = exact.size <= sizeof (cl_int) ||
      (mode[MODE_COMPARES_WIDE] && operation->limits.has_int64);

  if (is_available && !mode[MODE_PLANES])
    return exact;
  return gpu_strength_type_of_floats (exact.mask_sum,
      exact.is_squared || mode[MODE_OUTPUT] == GPU_OUTPUT_CORNERS);
}

static Method
choose_method (const GpuOperation *operation, const GpuGradientKind *kind)
{
  const int *mode = operation->modes.of;

  if (mode[MODE_PLANES] == 0)
    return METHOD_EXACT_GRADIENT;
  return mode[MODE_PLANES] == 1 && !mode[MODE_STEPS] &&
          gpu_exact_corners_suit (operation, kind)
      ? METHOD_EXACT_CORNERS
      : METHOD_FLOATS;
}

static void
configure (GpuOperation *operation)
{
  Sobel *self = (Sobel *) operation;
  const int *mode = operation->modes.of;
  const GpuFormat *drawn =
      mode[MODE_OVERLAY] ? &gpu_overlay_map_format : &operation->out_format;

  self->kind = (GpuGradientKind){
    .mask_size = mode[MODE_MASK_SIZE],
    .operator_ = mode[MODE_OPERATOR],
    .norm = mode[MODE_NORM],
    .output = mode[MODE_OUTPUT],
    .strength = choose_strength (operation),
    .picture = gpu_format_get_luma_packing (drawn),
    .corner_radius = mode[MODE_CORNER_RADIUS],
    .may_blur = !mode[MODE_CORNER_RADIUS] || mode[MODE_BLURS_CORNERS],
    .has_short_reach = mode[MODE_SHORT_REACH],
  };

  self->method = choose_method (operation, &self->kind);
  if (self->method == METHOD_EXACT_CORNERS) {
    gpu_exact_corners_configure (&self->exact_corners, operation, &self->kind);
  } else if (self->method == METHOD_FLOATS) {
    gpu_float_gradient_configure (&self->floats, operation, &self->kind,
        mode[MODE_PLANES], mode[MODE_STEPS] != 0);
    gpu_measure_configure (&self->measure, operation, mode[MODE_STEPS]);
  } else {
    gpu_exact_gradient_configure (
        &self->exact, operation, &self->kind, mode[MODE_STEPS] != 0);
  }
  operation->draws = mode[MODE_OVERLAY] ? GPU_DRAWS_ALL : GPU_DRAWS_LUMA;
  self->fill = self->method != METHOD_EXACT_GRADIENT ||
          mode[MODE_OUTPUT] == GPU_OUTPUT_CANNY
      ? gpu_plane_add_fill (operation, drawn)
      : NULL;
  if (mode[MODE_OUTPUT] == GPU_OUTPUT_CANNY)
    gpu_canny_configure (
        &self->canny, operation, &self->kind.strength, self->kind.picture);
  if (mode[MODE_OVERLAY])
    gpu_overlay_configure (&self->overlay, operation);
}

static GpuShading
get_shading (
    const Sobel *self, const GpuSobelParams *params, const GpuFormat *format)
{
  const GpuStrengthType *strength = &self->kind.strength;
  int in_range = self->parent.in_format.white - self->parent.in_format.black;
  GpuShading shading = {
    .off = params->invert ? format->white : format->black,
    .on = params->invert ? format->black : format->white,
    .normalize = normalizes (params),
    .auto_threshold = params->auto_threshold,
  };

  /* A larger gain gives the same picture, and would overflow a float. */
  shading.scale = (float) (MIN (params->gain, 1e12) *
      (shading.on - shading.off) / in_range / strength->mask_sum);
  if (params->threshold > 0)
    shading.threshold =
        MAX (gpu_strength_ceil (strength, params->threshold), 1);
  return shading;
}

/* The job that fills one field's map. */
static GpuGradientJob
get_map_job (Sobel *self, GpuQueue *queue, const GpuJob *job, int field)
{
  const GpuSobelParams *params = job->params;
  GpuSurface from = gpu_gradient_get_luma (job->in, field);
  gsize size = gpu_strength_get_map_size (
      &self->kind.strength, from.view.width, from.view.height);

  return (GpuGradientJob){
    .border = params->border,
    .findings = self->measure.findings.mem,
    .from = from,
    .to.mem =
        gpu_operation_reserve (&self->parent, queue, &self->maps[field], size),
  };
}

/* What is measured or compared has no rounding to hide an error in. */
static float
get_corner_tolerance (const Sobel *self, const GpuShading *shading)
{
  if (self->parent.modes.of[MODE_STEPS] || shading->threshold)
    return 0;
  return (float) (TOLERATED_ERROR / MAX (fabsf (shading->scale), 1e-9F));
}

static GpuMeasuredField
launch_float_map (Sobel *self, GpuQueue *queue, const GpuJob *job, int field,
    const GpuRect *region, const GpuShading *shading)
{
  GpuGradientJob map = get_map_job (self, queue, job, field);

  map.tolerance = get_corner_tolerance (self, shading);
  if (map.from.view.height > 0)
    gpu_float_gradient_map (&self->floats, queue, field, &map);

  return (GpuMeasuredField){ map.to.mem,
    { gpu_gradient_get_area (job->in, region, field), job->in->width,
        self->kind.strength.is_squared } };
}

/* All that comes before the picture, for the float gradient. */
static void
measure_floats (Sobel *self, GpuQueue *queue, const GpuJob *job,
    const GpuRect *region, const GpuShading *shading)
{
  const GpuSobelParams *params = job->params;
  GpuMeasureSteps steps = self->parent.modes.of[MODE_STEPS];
  int n_fields = gpu_frame_get_n_fields (job->in);
  GpuMeasuredField fields[G_N_ELEMENTS (self->maps)] = { { 0 } };

  gpu_float_gradient_begin (
      &self->floats, queue, job->in, params->sigma, params->border);
  if (!self->floats.map)
    return;
  for (int i = 0; i < n_fields; i++)
    fields[i] = launch_float_map (self, queue, job, i, region, shading);

  if (steps & GPU_MEASURE_TALLY)
    gpu_measure_tally (&self->measure, queue, fields, n_fields);
  if (steps & GPU_MEASURE_RANK)
    gpu_measure_rank (&self->measure, queue, fields, n_fields,
        (cl_uint) (params->normalize_clip * (region->width * region->height)));
  if (steps & GPU_MEASURE_THRESHOLDS)
    gpu_measure_thresholds (
        &self->measure, queue, fields, n_fields, &self->kind, params->sigma);
}

/* All that comes before the picture, for the exact gradient. */
static void
measure_samples (
    Sobel *self, GpuQueue *queue, const GpuJob *job, const GpuRect *region)
{
  const GpuSobelParams *params = job->params;

  gpu_exact_gradient_begin (&self->exact, queue, job->in);
  if (self->parent.modes.of[MODE_STEPS])
    gpu_exact_gradient_tally (&self->exact, queue, job->in, region,
        params->border, self->measure.findings.mem);
  if (params->output != GPU_OUTPUT_CANNY)
    return;
  for (int field = 0; field < gpu_frame_get_n_fields (job->in); field++) {
    GpuGradientJob map = get_map_job (self, queue, job, field);

    gpu_exact_gradient_draw (&self->exact, queue, &map);
  }
}

static void
draw_canny (Sobel *self, GpuQueue *queue, const GpuSobelParams *params,
    cl_mem map, const GpuGradientJob *picture)
{
  const GpuStrengthType *strength = &self->kind.strength;
  const GpuCannyJob job = {
    .map = map,
    .low = gpu_strength_floor (
        strength, MIN (params->canny_low, params->canny_high)),
    .high = gpu_strength_floor (
        strength, MAX (params->canny_low, params->canny_high)),
    .findings = picture->findings,
    .shading = &picture->shading,
    .from = &picture->from,
    .to = &picture->to,
  };

  gpu_canny_enqueue (&self->canny, queue, &job);
}

static void
draw (Sobel *self, GpuQueue *queue, const GpuJob *job,
    const GpuShading *shading, const GpuFrame *out)
{
  const GpuSobelParams *params = job->params;
  GpuFill chroma = gpu_plan_neutral_chroma (out);

  if (self->fill)
    gpu_fill_planes (self->fill, queue, out, &chroma);
  for (int field = 0; field < gpu_frame_get_n_fields (out); field++) {
    const GpuGradientJob picture = { params->border, *shading,
      self->measure.findings.mem, gpu_gradient_get_luma (job->in, field),
      gpu_gradient_get_luma (out, field),
      field == 0 ? chroma : (GpuFill){ .pattern = 0 },
      get_corner_tolerance (self, shading) };
    cl_mem map = self->maps[field].mem;

    if (picture.from.view.height == 0)
      continue;
    if (params->output == GPU_OUTPUT_CANNY)
      draw_canny (self, queue, params, map, &picture);
    else if (self->method == METHOD_EXACT_CORNERS)
      gpu_exact_corners_draw (
          &self->exact_corners, queue, &picture, self->kind.corner_radius);
    else if (self->method == METHOD_FLOATS)
      gpu_float_gradient_draw (&self->floats, queue, field, map, &picture);
    else
      gpu_exact_gradient_draw (&self->exact, queue, &picture);
  }
}

static void
enqueue (GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  Sobel *self = (Sobel *) operation;
  const GpuSobelParams *params = job->params;
  const GpuRect whole = { 0, 0, job->in->width, job->in->height };
  GpuRect region = gpu_region_clip (&params->region, &whole);
  GpuFrame drawn = params->overlay
      ? gpu_overlay_get_map (&self->overlay, queue, job->in)
      : *job->out;
  GpuShading shading = get_shading (self, params, drawn.format);
  cl_mem findings = gpu_operation_reserve (
      operation, queue, &self->measure.findings, sizeof (GpuFindings));

  if (self->method == METHOD_EXACT_GRADIENT)
    measure_samples (self, queue, job, &region);
  else if (self->method == METHOD_FLOATS)
    measure_floats (self, queue, job, &region, &shading);

  draw (self, queue, job, &shading, &drawn);
  if (params->overlay)
    gpu_overlay_enqueue (&self->overlay, queue, job->in, &drawn,
        params->overlay_color, job->out);

  if (params->report) {
    gpu_operation_read (operation, queue, findings, sizeof (GpuFindings));
    self->last_pixels = (double) region.width * region.height;
  }
}

GpuGradientStats
gpu_sobel_get_stats (
    const GpuOperation *operation, const GpuSobelParams *params)
{
  const Sobel *self = (const Sobel *) operation;
  const GpuStrengthType *strength = &self->kind.strength;
  const GpuFindings *found = operation->results.data;
  double pixels = MAX (self->last_pixels, 1);
  GpuGradientStats stats = {
    .largest = (double) found->tally.largest / strength->mask_sum,
    .mean = (double) found->tally.total / strength->mask_sum / pixels,
    .rms = sqrt (found->tally.squares / pixels) / strength->mask_sum,
    .threshold = params->threshold,
    .canny_low = MIN (params->canny_low, params->canny_high),
    .canny_high = MAX (params->canny_low, params->canny_high),
  };

  if (params->auto_threshold && params->output == GPU_OUTPUT_CANNY) {
    stats.canny_low = gpu_strength_to_gradient (strength, found->low);
    stats.canny_high = gpu_strength_to_gradient (strength, found->high);
  } else if (params->auto_threshold) {
    stats.threshold = gpu_strength_to_gradient (strength, found->high);
  }
  return stats;
}

const GpuOperationClass gpu_sobel_class = {
  .size = sizeof (Sobel),
  .params_size = sizeof (GpuSobelParams),
  .results_size = sizeof (GpuFindings),
  .uses_luma = TRUE,
  .get_modes = get_modes,
  .reads_only_luma = reads_only_luma,
  .configure = configure,
  .enqueue = enqueue,
};
