/* The gradient of luma, as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusobel.h"
#include "gpucanny.h"
#include "gpuoverlay.h"
#include "operations/gpuplane.h"
#include "gpusources.h"

#include <math.h>

enum {
  MODE_MASK_SIZE,
  MODE_OPERATOR,
  MODE_NORM,
  MODE_OUTPUT,
  MODE_OVERLAY,
  MODE_TALLY,
};

/* The kernels that compute the gradient for one purpose. */
typedef struct {
  GpuKernel *store_luma; /* only in the image variant */
  GpuKernel *sobel;
} Gradient;

typedef struct {
  GpuOperation parent;

  int mask_sum;
  const GpuStrengthType *strength_type;

  Gradient for_picture;
  Gradient for_tally;
  GpuKernel *merge_tallies;
  GpuKernel *fill;
  GpuCanny canny;
  GpuOverlay overlay;

  GpuScratch image;
  GpuScratch group_tallies;
  GpuScratch tally;

  GpuTally last_tally;
  double last_pixels;
} Sobel;

/* For a target that is not a picture. */
static const GpuPacking raw_bytes = { .pitch = 1, .depth = 8 };

static int
get_mask_sum (GpuOperator operator_, int mask_size)
{
  if (operator_ != GPU_OPERATOR_SOBEL)
    return operator_ == GPU_OPERATOR_SCHARR ? 16 : 3;
  if (mask_size == 3)
    return 4;
  return mask_size == 5 ? 48 : 640;
}

/* The narrowest, because narrow vectors are the fastest. */
static const GpuStrengthType *
get_strength_type (int depth, int mask_sum, GpuNorm norm)
{
  static const GpuStrengthType types[] = {
    { "short", 2, G_MAXINT16 / 4 },
    { "int", 4, G_MAXINT32 / 4 },
    { "long", 8, G_GINT64_CONSTANT (1) << 60 },
  };
  gint64 sum = (gint64) ((1 << depth) - 1) * mask_sum;
  gint64 largest = 2 * (norm == GPU_NORM_L1 ? sum : sum * sum);
  const GpuStrengthType *type = types;

  while (largest >= type->limit)
    type++;
  return type;
}

static double
to_strength (const Sobel *self, double gradient)
{
  double sum = gradient * self->mask_sum;
  double strength =
      self->parent.modes.of[MODE_NORM] == GPU_NORM_L1 ? sum : sum * sum;

  return MIN (strength, (double) self->strength_type->limit);
}

static gboolean
normalizes (const GpuSobelParams *params)
{
  return params->normalize && params->output != GPU_OUTPUT_DIRECTION &&
      params->output != GPU_OUTPUT_CANNY;
}

static void
get_modes (
    gconstpointer data, G_GNUC_UNUSED const GpuFormat *format, GpuModes *modes)
{
  const GpuSobelParams *params = data;

  modes->of[MODE_MASK_SIZE] =
      params->operator_ == GPU_OPERATOR_SOBEL ? params->mask_size : 3;
  modes->of[MODE_OPERATOR] = params->operator_;
  modes->of[MODE_NORM] = params->norm;
  modes->of[MODE_OUTPUT] = params->output;
  modes->of[MODE_OVERLAY] = params->overlay;
  modes->of[MODE_TALLY] = params->report || normalizes (params);
}

static Gradient
add_gradient (Sobel *self, GpuOutput output, GpuPacking out)
{
  GpuOperation *operation = &self->parent;
  const int *mode = operation->modes.of;
  gboolean image = operation->limits.variant == GPU_VARIANT_IMAGE;
  g_autofree char *defines = g_strdup_printf (
      "-DMASK=%d -DOPERATOR=%d -DNORM=%d -DOUTPUT=%d -DSTRENGTH=%s -DIMAGE=%d",
      mode[MODE_MASK_SIZE], mode[MODE_OPERATOR], mode[MODE_NORM], output,
      self->strength_type->name, image);
  const GpuRecipe recipe = { .source = gpu_source_sobel,
    .defines = defines,
    .in = gpu_format_get_luma_packing (&operation->in_format),
    .out = out };

  if (output == GPU_OUTPUT_TALLY)
    self->merge_tallies =
        gpu_operation_add_kernel (operation, &recipe, "merge_tallies");
  return (Gradient){
    image ? gpu_operation_add_kernel (operation, &recipe, "store_luma") : NULL,
    gpu_operation_add_kernel (operation, &recipe, "sobel"),
  };
}

static void
configure (GpuOperation *operation)
{
  Sobel *self = (Sobel *) operation;
  const int *mode = operation->modes.of;
  const GpuFormat *drawn =
      mode[MODE_OVERLAY] ? &gpu_overlay_map_format : &operation->out_format;
  GpuPacking picture = gpu_format_get_luma_packing (drawn);
  gboolean canny = mode[MODE_OUTPUT] == GPU_OUTPUT_CANNY;

  self->mask_sum = get_mask_sum (mode[MODE_OPERATOR], mode[MODE_MASK_SIZE]);
  self->strength_type = get_strength_type (
      operation->in_format.depth, self->mask_sum, mode[MODE_NORM]);

  self->for_picture =
      add_gradient (self, mode[MODE_OUTPUT], canny ? raw_bytes : picture);
  self->fill = gpu_plane_add_fill (operation, drawn);
  if (mode[MODE_TALLY])
    self->for_tally = add_gradient (self, GPU_OUTPUT_TALLY, raw_bytes);
  if (canny)
    gpu_canny_configure (&self->canny, operation, self->strength_type, picture);
  if (mode[MODE_OVERLAY])
    gpu_overlay_configure (&self->overlay, operation);
}

static void
launch_gradient (Sobel *self, GpuQueue *queue, const Gradient *gradient,
    cl_int border, const GpuShading *shading, const GpuSurface *from,
    const GpuSurface *to)
{
  const GpuArg args[] = { GPU_SURFACE_ARGS (from), GPU_SURFACE_ARGS (to),
    GPU_ARG (*shading), GPU_ARG (self->tally.mem), GPU_ARG (border),
    GPU_ARG (self->image.mem) };

  if (gradient->store_luma)
    GPU_LAUNCH (queue, gradient->store_luma,
        gpu_kernel_cover (
            gradient->store_luma, from->view.width, from->view.height),
        GPU_SURFACE_ARGS (from), GPU_ARG (self->image.mem));
  gpu_queue_launch (queue, gradient->sobel,
      gpu_kernel_cover_stencil (gradient->sobel, &from->view), args,
      G_N_ELEMENTS (args) - (gradient->store_luma ? 0 : 1));
}

static GpuSurface
get_luma_field (const GpuFrame *frame, int field)
{
  return gpu_frame_get_field (frame, gpu_frame_get_luma (frame), field);
}

static int
count_groups (const Sobel *self, const GpuSurface *from)
{
  GpuGrid grid = gpu_kernel_cover_stencil (self->for_tally.sobel, &from->view);

  return grid.groups[0] * grid.groups[1];
}

/* Leaves the whole frame's tally in self->tally. */
static void
launch_tally (Sobel *self, GpuQueue *queue, const GpuJob *job)
{
  const GpuSobelParams *params = job->params;
  const GpuShading unused = { 0 };
  GpuSurface from = get_luma_field (job->in, 0);
  GpuSurface parts = {
    .mem = gpu_operation_reserve (&self->parent, queue, &self->group_tallies,
        2 * sizeof (GpuTally) * count_groups (self, &from))
  };
  cl_int count = 0;

  for (int field = 0; field < gpu_frame_get_n_fields (job->in); field++) {
    from = get_luma_field (job->in, field);
    parts.view.offset = (cl_long) sizeof (GpuTally) * count;
    launch_gradient (
        self, queue, &self->for_tally, params->border, &unused, &from, &parts);
    count += count_groups (self, &from);
  }
  GPU_LAUNCH (queue, self->merge_tallies,
      gpu_kernel_one_group (self->merge_tallies), GPU_ARG (parts.mem),
      GPU_ARG (count), GPU_ARG (self->tally.mem));
}

static GpuShading
get_shading (
    const Sobel *self, const GpuSobelParams *params, const GpuFormat *format)
{
  int in_range = self->parent.in_format.white - self->parent.in_format.black;
  GpuShading shading = {
    .normalize = normalizes (params),
    .off = params->invert ? format->white : format->black,
    .on = params->invert ? format->black : format->white,
  };

  /* A larger gain gives the same picture, and would overflow a float. */
  shading.scale = (float) (MIN (params->gain, 1e12) *
      (shading.on - shading.off) / in_range / self->mask_sum);
  if (params->threshold > 0)
    shading.threshold =
        (cl_long) MAX (ceil (to_strength (self, params->threshold)), 1);
  return shading;
}

static void
launch_canny (Sobel *self, GpuQueue *queue, const GpuSobelParams *params,
    const GpuShading *shading, const GpuSurface *from, const GpuSurface *to)
{
  double low = MIN (params->canny_low, params->canny_high);
  double high = MAX (params->canny_low, params->canny_high);
  GpuSurface map = gpu_canny_get_map (&self->canny, queue, from);

  launch_gradient (
      self, queue, &self->for_picture, params->border, shading, from, &map);
  gpu_canny_enqueue (&self->canny, queue, (cl_long) to_strength (self, low),
      (cl_long) to_strength (self, high), shading, from, to);
}

static void
launch_picture (
    Sobel *self, GpuQueue *queue, const GpuJob *job, const GpuFrame *out)
{
  const GpuSobelParams *params = job->params;
  GpuShading shading = get_shading (self, params, out->format);

  gpu_fill_neutral_chroma (self->fill, queue, out);
  for (int field = 0; field < gpu_frame_get_n_fields (out); field++) {
    GpuSurface from = get_luma_field (job->in, field);
    GpuSurface to = get_luma_field (out, field);

    if (from.view.height == 0)
      continue;
    if (params->output == GPU_OUTPUT_CANNY)
      launch_canny (self, queue, params, &shading, &from, &to);
    else
      launch_gradient (self, queue, &self->for_picture, params->border,
          &shading, &from, &to);
  }
}

static void
enqueue (GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  Sobel *self = (Sobel *) operation;
  const GpuSobelParams *params = job->params;

  gpu_operation_reserve (operation, queue, &self->tally, sizeof (GpuTally));
  if (operation->limits.variant == GPU_VARIANT_IMAGE)
    gpu_operation_reserve_image (
        operation, queue, &self->image, job->in->width, job->in->height);
  if (operation->modes.of[MODE_TALLY])
    launch_tally (self, queue, job);

  if (params->overlay) {
    GpuFrame map = gpu_overlay_get_map (&self->overlay, queue, job->in);

    launch_picture (self, queue, job, &map);
    gpu_overlay_enqueue (
        &self->overlay, queue, job->in, &map, params->overlay_color, job->out);
  } else {
    launch_picture (self, queue, job, job->out);
  }

  if (params->report) {
    gpu_queue_read (
        queue, self->tally.mem, sizeof self->last_tally, &self->last_tally);
    self->last_pixels = (double) job->in->width * job->in->height;
  }
}

GpuGradientStats
gpu_sobel_get_stats (const GpuOperation *operation)
{
  const Sobel *self = (const Sobel *) operation;

  return (GpuGradientStats){
    .largest = (double) self->last_tally.largest / self->mask_sum,
    .mean =
        (double) self->last_tally.total / self->mask_sum / self->last_pixels,
  };
}

const GpuOperationClass gpu_sobel_class = {
  .size = sizeof (Sobel),
  .params_size = sizeof (GpuSobelParams),
  .get_modes = get_modes,
  .configure = configure,
  .enqueue = enqueue,
};
