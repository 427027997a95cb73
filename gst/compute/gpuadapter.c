/* Gives operations every format in one of the few forms that kernels read.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuadapter.h"
#include "gpuluma.h"
#include "gpuplane.h"
#include "gpurepack.h"
#include "gpusources.h"

#define ALL_COMPONENTS G_MAXUINT
#define LUMA 1U

typedef struct {
  GpuFormat stored;
  gboolean is_repacked;
  GpuScratch planes;
} Side;

struct _GpuAdapter {
  GpuOperation *operation;
  Side in;
  Side out;

  GpuKernel *unpack;
  GpuKernel *pack;
  GpuKernel *copy;
  GpuKernel *make_luma;
  GpuScratch luma;
};

/* What samples.cl and grey.cl can read and write in place. */
static gboolean
is_direct (const GpuFormat *format)
{
  const GpuComponent *first = &format->components[0];

  if (format->model == GPU_MODEL_MATRIX)
    return TRUE;
  if (format->big_endian)
    return format->model == GPU_MODEL_GRAY && format->depth == 16;
  if (format->n_planes > 1 || format->n_components == 1)
    return first->n_more == 0;
  return format->depth == 8 &&
      (format->model == GPU_MODEL_RGB || first->pitch == 2);
}

/* Of the others, those where that can be done with luma alone. */
static gboolean
has_direct_luma (const GpuFormat *format)
{
  const GpuComponent *first = &format->components[0];

  if (format->model == GPU_MODEL_BAYER)
    return TRUE;
  if (format->n_planes > 1)
    return format->model == GPU_MODEL_YUV && first->n_more == 0;
  return first->pitch == 4;
}

/* Returns the format as the operation sees it. */
static GpuFormat
choose_form (Side *side, const GpuOperation *operation)
{
  const GpuFormat *stored = &side->stored;
  gboolean split_mosaic =
      stored->model == GPU_MODEL_BAYER && !operation->klass->uses_luma;

  side->is_repacked = split_mosaic ||
      !(is_direct (stored) ||
          (operation->reads_only_luma && has_direct_luma (stored)));
  return side->is_repacked ? gpu_format_make_planar (stored, split_mosaic)
                           : *stored;
}

void
gpu_adapter_choose_formats (GpuAdapter *adapter)
{
  GpuOperation *operation = adapter->operation;

  operation->in_format = choose_form (&adapter->in, operation);
  operation->out_format = choose_form (&adapter->out, operation);
  operation->unpacks_only_luma = adapter->in.is_repacked &&
      operation->reads_only_luma && adapter->in.stored.model == GPU_MODEL_YUV;
}

GpuAdapter *
gpu_adapter_new (
    GpuOperation *operation, const GpuFormat *in, const GpuFormat *out)
{
  GpuAdapter *adapter = g_new0 (GpuAdapter, 1);

  adapter->operation = operation;
  adapter->in.stored = *in;
  adapter->out.stored = *out;
  gpu_adapter_choose_formats (adapter);
  return adapter;
}

void
gpu_adapter_free (GpuAdapter *adapter)
{
  g_free (adapter);
}

const GpuFormat *
gpu_adapter_get_stored_input (const GpuAdapter *adapter)
{
  return &adapter->in.stored;
}

const GpuFormat *
gpu_adapter_get_stored_output (const GpuAdapter *adapter)
{
  return &adapter->out.stored;
}

static gboolean
is_planar_rgb (const GpuFormat *format)
{
  return format->model == GPU_MODEL_RGB && format->n_planes > 1;
}

static gboolean
has_alpha_plane (const GpuFormat *format)
{
  return format->alpha_depth > 0 && format->n_planes > 1;
}

static gboolean
leaves_packed (const GpuOperation *operation)
{
  return operation->makes_own_luma && operation->unpacks_only_luma;
}

static guint
get_wanted_components (const GpuOperation *operation)
{
  /* That of RGB is made from the frame as it is stored. */
  guint luma = operation->in_format.model == GPU_MODEL_RGB ? 0 : LUMA;
  guint colours = (1U << operation->in_format.n_components) - 1;

  if (operation->reads_only_luma)
    return luma;
  return operation->draws == GPU_DRAWS_LUMA ? colours : ALL_COMPONENTS;
}

void
gpu_adapter_configure (GpuAdapter *adapter)
{
  static const GpuRecipe repack = { .source = gpu_source_repack };
  GpuOperation *operation = adapter->operation;
  const GpuFormat *out = &operation->out_format;

  adapter->make_luma = operation->klass->uses_luma && !operation->makes_own_luma
      ? gpu_luma_add_kernel (
            operation, &adapter->in.stored, &operation->in_format)
      : NULL;
  adapter->unpack = adapter->pack = adapter->copy = NULL;
  if (operation->draws == GPU_DRAWS_LUMA && !adapter->out.is_repacked &&
      (is_planar_rgb (out) || has_alpha_plane (out)))
    adapter->copy = gpu_plane_add_copy (operation);
  if (adapter->in.is_repacked && !leaves_packed (operation) &&
      get_wanted_components (operation))
    adapter->unpack = gpu_operation_add_kernel (operation, &repack, "unpack");
  if (adapter->out.is_repacked && operation->draws != GPU_DRAWS_NOTHING)
    adapter->pack = gpu_operation_add_kernel (operation, &repack, "pack");
}

/* A frame like this one, in scratch. */
static GpuFrame
reserve_frame (GpuAdapter *adapter, GpuQueue *queue, GpuScratch *scratch,
    const GpuFormat *format, GpuFrame like)
{
  gsize size;

  like.format = format;
  size = gpu_frame_lay_out (&like);
  gpu_frame_set_memory (
      &like, gpu_operation_reserve (adapter->operation, queue, scratch, size));
  return like;
}

static void
add_room_for_luma (GpuAdapter *adapter, GpuQueue *queue, GpuFrame *frame)
{
  const GpuFormat grey = { .depth = frame->format->depth,
    .n_planes = 1,
    .n_components = 1,
    .components = { { .pitch = frame->format->components[0].pitch } } };

  frame->luma =
      reserve_frame (adapter, queue, &adapter->luma, &grey, *frame).planes[0];
}

static GpuFrame
open_input (GpuAdapter *adapter, GpuQueue *queue, const GpuJob *job)
{
  GpuOperation *operation = adapter->operation;
  GpuFrame frame = *job->in;

  operation->luma_memory = NULL;
  if (adapter->in.is_repacked)
    frame = reserve_frame (
        adapter, queue, &adapter->in.planes, &operation->in_format, frame);
  if (leaves_packed (operation)) {
    operation->luma_memory = job->in->planes[0].mem;
    operation->luma_source = gpu_repack_plan_luma (job->in, &frame);
    return frame;
  }

  if (adapter->unpack)
    gpu_repack (adapter->unpack, queue, job->in, &frame,
        get_wanted_components (operation));
  if (operation->makes_own_luma) {
    add_room_for_luma (adapter, queue, &frame);
    operation->luma_memory = frame.planes[0].mem;
    operation->luma_source.view = gpu_frame_get_component (&frame, 0).view;
  } else if (adapter->make_luma) {
    add_room_for_luma (adapter, queue, &frame);
    gpu_luma_enqueue (adapter->make_luma, queue,
        frame.format->model == GPU_MODEL_BAYER ? &frame : job->in,
        gpu_frame_get_luma (&frame));
  }
  return frame;
}

/* store_grey () fills whole cells, but no other plane. */
static void
complete_grey (const GpuAdapter *adapter, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out)
{
  const GpuComponent *drawn = out->format->components;
  int alpha = out->format->n_components;

  for (int i = 1; is_planar_rgb (out->format) && i < 3; i++)
    gpu_copy_bytes (adapter->copy, queue,
        gpu_frame_get_plane (out, drawn[0].plane),
        gpu_frame_get_plane (out, drawn[i].plane));
  if (has_alpha_plane (out->format))
    gpu_copy_plane (adapter->copy, queue, in, out, drawn[alpha].plane);
}

/* Fills the extra chroma row from the one above it in its field. */
static void
repeat_last_chroma_row (GpuQueue *queue, const GpuFrame *frame)
{
  int last_plane = -1;

  for (int i = 1; i < frame->format->n_components; i++) {
    int plane = frame->format->components[i].plane;
    GpuSurface bytes = gpu_frame_get_plane (frame, plane);
    gint64 last = bytes.view.height - 1;

    if (plane != last_plane)
      gpu_queue_copy (queue, bytes.mem,
          bytes.view.offset + MAX (last - 2, 0) * bytes.view.stride,
          bytes.view.offset + last * bytes.view.stride, bytes.view.width);
    last_plane = plane;
  }
}

void
gpu_adapter_enqueue (GpuAdapter *adapter, GpuQueue *queue, const GpuJob *job)
{
  GpuOperation *operation = adapter->operation;
  GpuFrame stored_in = *job->in, stored_out = job->out ? *job->out : stored_in;
  GpuJob seen = { job->params, &stored_in, job->out, job->crop };
  gboolean packs_grey =
      operation->draws == GPU_DRAWS_LUMA && adapter->out.is_repacked;
  GpuFrame in, out;

  /* Subclasses get frames that agree on the extra row. A grey one has none. */
  if (stored_out.format->n_components > 1)
    stored_in.extra_chroma_row = stored_out.extra_chroma_row =
        stored_in.extra_chroma_row && stored_out.extra_chroma_row;

  in = open_input (adapter, queue, &seen);
  out = job->out && adapter->out.is_repacked
      ? reserve_frame (adapter, queue, &adapter->out.planes,
            &operation->out_format, stored_out)
      : stored_out;
  out.lacks_chroma = packs_grey;
  seen.in = &in;
  seen.out = job->out ? &out : NULL;
  operation->klass->enqueue (operation, queue, &seen);
  if (!job->out)
    return;

  if (packs_grey)
    gpu_pack_grey (adapter->pack, queue, &stored_out, &out, &stored_in);
  else if (adapter->out.is_repacked)
    gpu_repack (adapter->pack, queue, &stored_out, &out, ALL_COMPONENTS);
  else if (operation->draws == GPU_DRAWS_LUMA)
    complete_grey (adapter, queue, &in, &out);
  if (job->out->extra_chroma_row && !stored_out.extra_chroma_row)
    repeat_last_chroma_row (queue, job->out);
}
