/* Gives operations every format in one of the few forms that kernels read.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuadapter.h"
#include "gpurepack.h"
#include "gpusources.h"

#define ALL_COMPONENTS G_MAXUINT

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
    return format->n_components == 1 && format->depth == 16;
  if (format->n_planes > 1 || format->n_components == 1)
    return first->n_more == 0;
  return format->depth == 8 &&
      (format->model == GPU_MODEL_RGB || first->pitch == 2);
}

static void
init_side (
    Side *side, const GpuFormat *stored, gboolean uses_luma, GpuFormat *seen)
{
  gboolean split_mosaic = stored->model == GPU_MODEL_BAYER && !uses_luma;

  side->stored = *stored;
  side->is_repacked = split_mosaic || !is_direct (stored);
  *seen = side->is_repacked ? gpu_format_make_planar (stored, split_mosaic)
                            : *stored;
}

GpuAdapter *
gpu_adapter_new (
    GpuOperation *operation, const GpuFormat *in, const GpuFormat *out)
{
  GpuAdapter *adapter = g_new0 (GpuAdapter, 1);
  gboolean uses_luma = operation->klass->uses_luma;

  adapter->operation = operation;
  init_side (&adapter->in, in, uses_luma, &operation->in_format);
  init_side (&adapter->out, out, uses_luma, &operation->out_format);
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

void
gpu_adapter_configure (GpuAdapter *adapter)
{
  static const GpuRecipe repack = { .source = gpu_source_repack };
  GpuOperation *operation = adapter->operation;
  const GpuFormat *in = &operation->in_format, *out = &operation->out_format;
  const GpuRecipe luma = { .source = gpu_source_luma,
    .in = gpu_format_get_packing (in, 0) };
  gboolean copies = operation->draws_only_luma &&
      (is_planar_rgb (out) || has_alpha_plane (out));

  adapter->unpack = adapter->pack = adapter->make_luma = NULL;
  if (adapter->in.is_repacked || copies)
    adapter->unpack = gpu_operation_add_kernel (operation, &repack, "unpack");
  if (adapter->out.is_repacked)
    adapter->pack = gpu_operation_add_kernel (operation, &repack, "pack");
  if (operation->klass->uses_luma &&
      (in->model == GPU_MODEL_BAYER || is_planar_rgb (in)))
    adapter->make_luma = gpu_operation_add_kernel (operation, &luma,
        is_planar_rgb (in) ? "luma_of_planes" : "luma_of_mosaic");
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
add_luma (GpuAdapter *adapter, GpuQueue *queue, GpuFrame *frame)
{
  const GpuKernel *kernel = adapter->make_luma;
  const GpuFormat grey = { .depth = frame->format->depth,
    .n_planes = 1,
    .n_components = 1,
    .components = { { .pitch = frame->format->components[0].pitch } } };
  GpuFrame luma = reserve_frame (adapter, queue, &adapter->luma, &grey, *frame);
  GpuSurface to = gpu_frame_get_component (&luma, 0);
  GpuSurface first = gpu_frame_get_component (frame, 0);

  frame->luma = luma.planes[0];
  if (frame->format->model == GPU_MODEL_BAYER) {
    GPU_LAUNCH (queue, kernel, gpu_kernel_cover_stencil (kernel, &to.view),
        GPU_SURFACE_ARGS (&first), GPU_SURFACE_ARGS (&to));
  } else {
    GpuSurface green = gpu_frame_get_component (frame, 1);
    GpuSurface blue = gpu_frame_get_component (frame, 2);

    GPU_LAUNCH (queue, kernel, gpu_kernel_cover_view (kernel, &to.view),
        GPU_SURFACE_ARGS (&first), GPU_SURFACE_ARGS (&green),
        GPU_SURFACE_ARGS (&blue), GPU_SURFACE_ARGS (&to));
  }
}

static guint
get_wanted_components (const GpuOperation *operation, const GpuJob *job)
{
  const GpuFormat *format = &operation->in_format;
  guint luma = format->model == GPU_MODEL_RGB ? 7 : 1;
  guint alpha = job->out && operation->out_format.alpha_depth > 0
      ? 1U << format->n_components
      : 0;

  return operation->reads_only_luma ? luma | alpha : ALL_COMPONENTS;
}

static GpuFrame
open_input (GpuAdapter *adapter, GpuQueue *queue, const GpuJob *job)
{
  const GpuOperation *operation = adapter->operation;
  GpuFrame frame = *job->in;

  if (adapter->in.is_repacked) {
    frame = reserve_frame (
        adapter, queue, &adapter->in.planes, &operation->in_format, frame);
    gpu_repack (adapter->unpack, queue, job->in, &frame,
        get_wanted_components (operation, job));
  }
  if (adapter->make_luma)
    add_luma (adapter, queue, &frame);
  return frame;
}

/* store_grey () fills whole cells, but no other plane. */
static void
complete_grey (const GpuAdapter *adapter, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out)
{
  int alpha = out->format->n_components;

  for (int i = 1; is_planar_rgb (out->format) && i < 3; i++)
    gpu_copy_component (adapter->unpack, queue,
        gpu_frame_get_component (out, 0), gpu_frame_get_component (out, i));
  if (has_alpha_plane (out->format))
    gpu_copy_component (adapter->unpack, queue,
        gpu_frame_get_component (in, alpha),
        gpu_frame_get_component (out, alpha));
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
  seen.in = &in;
  seen.out = job->out ? &out : NULL;
  operation->klass->enqueue (operation, queue, &seen);
  if (!job->out)
    return;

  if (operation->draws_only_luma)
    complete_grey (adapter, queue, &in, &out);
  if (adapter->out.is_repacked)
    gpu_repack (adapter->pack, queue, &stored_out, &out, ALL_COMPONENTS);
  if (job->out->extra_chroma_row && !stored_out.extra_chroma_row)
    repeat_last_chroma_row (queue, job->out);
}
