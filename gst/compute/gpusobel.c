/* The gradient of luma, as a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusobel.h"
#include "gpucanny.h"
#include "gpuoverlay.h"
#include "gpuplane.h"
#include "gpusources.h"

#include <math.h>

typedef struct {
  GpuQueue *queue;
  const GpuSobelParams *params;
  const GpuFrame *in;
  int mask_size;
  int mask_sum;
  const GpuStrengthType *strength_type;
  cl_mem tally;
} Sobel;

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
to_strength (const Sobel *sobel, double gradient)
{
  double sum = gradient * sobel->mask_sum;
  double strength = sobel->params->norm == GPU_NORM_L1 ? sum : sum * sum;

  return MIN (strength, (double) sobel->strength_type->limit);
}

/* The columns that a work-item of the vector kernel has local memory for. */
static int
get_chunk_width (const GpuQueue *queue)
{
  return queue->device->info.local_memory >= (cl_ulong) 128 * 1024 ? 2048 : 256;
}

static GpuGrid
get_grid (const GpuQueue *queue, const GpuView *view)
{
  /* So that one busy core does not hold up the frame. */
  const int strips_per_core = 4;
  int rows = queue->group_size / GPU_SOBEL_TILE_ITEMS;
  int chunk = get_chunk_width (queue);

  if (queue->tiled)
    return (GpuGrid){
      { gpu_divide_up (view->width, GPU_SOBEL_TILE_ITEMS * queue->lanes),
          gpu_divide_up (view->height, rows * GPU_SOBEL_ITEM_ROWS) },
      { GPU_SOBEL_TILE_ITEMS, rows }
    };
  return (GpuGrid){ { gpu_divide_up (view->width, chunk),
                        gpu_queue_count_strips (queue, view->height,
                            strips_per_core, GPU_MIN_STRIP_ROWS, chunk) },
    { 1, 1 } };
}

static GpuProgram
get_program (const Sobel *sobel, GpuOutput output, const GpuSurface *from,
    const GpuSurface *to)
{
  static const char *const sources[] = {
    [GPU_VARIANT_VECTOR] = gpu_source_sobel_vector,
    [GPU_VARIANT_TILED] = gpu_source_sobel_tiled,
    [GPU_VARIANT_IMAGE] = gpu_source_sobel_image,
  };
  GpuProgram program = {
    .source = sources[sobel->queue->variant], .in = from, .out = to
  };

  g_snprintf (program.defines, sizeof program.defines,
      "-DMASK=%d -DOPERATOR=%d -DNORM=%d -DOUTPUT=%d -DSTRENGTH=%s -DCHUNK=%d",
      sobel->mask_size, sobel->params->operator_, sobel->params->norm, output,
      sobel->strength_type->name, get_chunk_width (sobel->queue));
  return program;
}

static void
launch_gradient (const Sobel *sobel, GpuOutput output,
    const GpuShading *shading, const GpuSurface *from, const GpuSurface *to)
{
  GpuQueue *queue = sobel->queue;
  GpuProgram program = get_program (sobel, output, from, to);
  cl_int border = sobel->params->border;
  cl_mem image = NULL;

  if (queue->variant == GPU_VARIANT_IMAGE) {
    image = gpu_queue_get_image (queue, sobel->in->width, sobel->in->height);
    GPU_LAUNCH (queue, &program, "store_luma",
        gpu_queue_cover (queue, from->view.width, from->view.height),
        GPU_SURFACE_ARGS (from), GPU_MEM_ARG (image));
  }

  const GpuArg args[] = { GPU_SURFACE_ARGS (from), GPU_SURFACE_ARGS (to),
    GPU_ARG (*shading), GPU_MEM_ARG (sobel->tally), GPU_ARG (border),
    GPU_MEM_ARG (image) };
  gpu_queue_launch (queue, &program, "sobel", get_grid (queue, &from->view),
      args, G_N_ELEMENTS (args) - (image ? 0 : 1));
}

static GpuSurface
get_luma_field (const GpuFrame *frame, int field)
{
  return gpu_frame_get_field (frame, gpu_frame_get_luma (frame), field);
}

static int
count_groups (const GpuQueue *queue, const GpuSurface *from)
{
  GpuGrid grid = get_grid (queue, &from->view);

  return grid.groups[0] * grid.groups[1];
}

/* Leaves the whole frame's tally in sobel->tally. */
static void
launch_tally (const Sobel *sobel)
{
  GpuQueue *queue = sobel->queue;
  const GpuShading unused = { 0 };
  GpuSurface from = get_luma_field (sobel->in, 0);
  GpuSurface parts = {
    .mem = gpu_queue_get_scratch (
        queue, "tallies", 2 * sizeof (GpuTally) * count_groups (queue, &from)),
    .pitch = 1,
    .depth = 8,
  };
  GpuProgram program = get_program (sobel, GPU_OUTPUT_TALLY, &from, &parts);
  cl_int count = 0;

  for (int field = 0; field < gpu_frame_get_n_fields (sobel->in); field++) {
    from = get_luma_field (sobel->in, field);
    parts.view.offset = (cl_long) sizeof (GpuTally) * count;
    launch_gradient (sobel, GPU_OUTPUT_TALLY, &unused, &from, &parts);
    count += count_groups (queue, &from);
  }
  GPU_LAUNCH (queue, &program, "merge_tallies",
      ((GpuGrid){ { 1, 1 }, { queue->group_size, 1 } }),
      GPU_MEM_ARG (parts.mem), GPU_ARG (count), GPU_MEM_ARG (sobel->tally));
}

static gboolean
normalizes (const GpuSobelParams *params)
{
  return params->normalize && params->output != GPU_OUTPUT_DIRECTION &&
      params->output != GPU_OUTPUT_CANNY;
}

static GpuShading
get_shading (const Sobel *sobel, const GpuFormat *format)
{
  const GpuSobelParams *params = sobel->params;
  int in_range = sobel->in->format->white - sobel->in->format->black;
  GpuShading shading = {
    .normalize = normalizes (params),
    .off = params->invert ? format->white : format->black,
    .on = params->invert ? format->black : format->white,
  };

  /* A larger gain gives the same picture, and would overflow a float. */
  shading.scale = (float) (MIN (params->gain, 1e12) *
      (shading.on - shading.off) / in_range / sobel->mask_sum);
  if (params->threshold > 0)
    shading.threshold =
        (cl_long) MAX (ceil (to_strength (sobel, params->threshold)), 1);
  return shading;
}

static void
launch_canny (const Sobel *sobel, const GpuShading *shading,
    const GpuSurface *from, const GpuSurface *to)
{
  double low = sobel->params->canny_low, high = sobel->params->canny_high;
  const GpuCannyParams params = {
    .type = sobel->strength_type,
    .low = (cl_long) to_strength (sobel, MIN (low, high)),
    .high = (cl_long) to_strength (sobel, MAX (low, high)),
  };
  GpuSurface map = gpu_canny_get_map (sobel->queue, params.type, from);

  launch_gradient (sobel, GPU_OUTPUT_CANNY, shading, from, &map);
  gpu_canny (sobel->queue, &params, &map, shading, from, to);
}

static void
launch_picture (const Sobel *sobel, const GpuFrame *out)
{
  GpuShading shading = get_shading (sobel, out->format);

  gpu_fill_neutral_chroma (sobel->queue, out);
  for (int field = 0; field < gpu_frame_get_n_fields (out); field++) {
    GpuSurface from = get_luma_field (sobel->in, field);
    GpuSurface to = get_luma_field (out, field);

    if (from.view.height == 0)
      continue;
    if (sobel->params->output == GPU_OUTPUT_CANNY)
      launch_canny (sobel, &shading, &from, &to);
    else
      launch_gradient (sobel, sobel->params->output, &shading, &from, &to);
  }
}

void
gpu_sobel (GpuQueue *queue, const GpuSobelParams *params, const GpuFrame *in,
    const GpuFrame *out, GpuGradientStats *stats)
{
  int mask_sum = get_mask_sum (params->operator_, params->mask_size);
  const Sobel sobel = {
    .queue = queue,
    .params = params,
    .in = in,
    .mask_size =
        params->operator_ == GPU_OPERATOR_SOBEL ? params->mask_size : 3,
    .mask_sum = mask_sum,
    .strength_type =
        get_strength_type (in->format->depth, mask_sum, params->norm),
    .tally = gpu_queue_get_scratch (queue, "tally", sizeof (GpuTally)),
  };
  GpuTally tally = { 0 };

  if (stats || normalizes (params))
    launch_tally (&sobel);

  if (params->overlay) {
    GpuFrame map = gpu_overlay_get_map (queue, in);

    launch_picture (&sobel, &map);
    gpu_overlay (queue, in, &map, params->overlay_color, out);
  } else {
    launch_picture (&sobel, out);
  }

  if (stats) {
    gpu_queue_read (queue, sobel.tally, sizeof tally, &tally);
    stats->largest = (double) tally.largest / mask_sum;
    stats->mean = (double) tally.total / mask_sum / in->width / in->height;
  }
}
