/* Moves samples between any format and planes of their own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpurepack.h"

static int
count_word_bytes (const GpuFormat *format)
{
  return format->depth > 8 ? 2 : 1;
}

GpuFormat
gpu_format_make_planar (const GpuFormat *stored, gboolean split_mosaic)
{
  GpuFormat planar = *stored;

  if (split_mosaic) {
    planar.n_components = 4;
    for (int site = 0; site < 4; site++)
      planar.components[site] = (GpuComponent){ .x_subsampling = 1,
        .y_subsampling = 1,
        .x_origin = site % 2,
        .y_origin = site / 2 };
  }

  planar.big_endian = FALSE;
  planar.n_planes = gpu_format_count_with_alpha (&planar);
  for (int i = 0; i < planar.n_planes; i++) {
    GpuComponent *component = &planar.components[i];

    component->plane = i;
    component->pitch = count_word_bytes (stored);
    component->shift = component->n_more = 0;
  }
  return planar;
}

/* Adds the field that holds every step-th sample of to, from the first on. Its
 * lowest bit is bit of a cell of pitch bytes. */
static void
add_field (GpuBlockLayout *layout, int pitch, int bit, int depth,
    const GpuSurface *to, int first, int step)
{
  /* The word that ends with the field's highest bit never leaves the cell. */
  int byte = MAX ((bit + depth - 1) / 8 + 1 - layout->word_bytes, 0);
  GpuField field = {
    .pitch = pitch,
    .byte = byte,
    .shift = bit - 8 * byte,
    .mask = (1 << depth) - 1,
    .in_block = layout->block_bytes / pitch,
    .n_samples = gpu_divide_up (to->view.width - first, step),
    .planar_offset =
        (cl_uint) (to->view.offset + (gint64) first * layout->word_bytes),
    .planar_stride = to->view.stride,
    .sample_step = step,
  };

  layout->n_blocks = MAX (layout->n_blocks,
      gpu_divide_up (field.n_samples * pitch, layout->block_bytes));
  layout->fields[layout->n_fields++] = field;
}

static void
launch (const GpuKernel *kernel, GpuQueue *queue, const GpuSurface *bytes,
    cl_mem planar, const GpuBlockLayout *layout)
{
  if (layout->n_blocks > 0)
    GPU_LAUNCH (queue, kernel,
        gpu_kernel_cover (kernel, layout->n_blocks, bytes->view.height),
        GPU_SURFACE_ARGS (bytes), GPU_ARG (planar), GPU_ARG (*layout));
}

static GpuBlockLayout
layout_new (const GpuFormat *format, int block_bytes)
{
  return (GpuBlockLayout){ .block_bytes = block_bytes,
    .word_bytes = count_word_bytes (format),
    .big_endian = format->big_endian };
}

static void
repack_plane (const GpuKernel *kernel, GpuQueue *queue, const GpuFrame *stored,
    const GpuFrame *planar, guint components, int plane)
{
  const GpuFormat *format = stored->format;
  GpuSurface bytes = gpu_frame_get_plane (stored, plane);
  GpuBlockLayout layout = layout_new (format, 1);

  for (int i = 0; i < gpu_format_count_with_alpha (format); i++)
    if (format->components[i].plane == plane)
      layout.block_bytes =
          MAX (layout.block_bytes, format->components[i].pitch);

  for (int i = 0; i < gpu_format_count_with_alpha (format); i++) {
    const GpuComponent *component = &format->components[i];
    GpuSurface to = gpu_frame_get_component (planar, i);
    int in_cell = component->n_more + 1;

    if (component->plane != plane || !(components & 1U << i))
      continue;
    for (int k = 0; k < in_cell; k++)
      add_field (&layout, component->pitch,
          k ? component->more_shifts[k - 1] : component->shift,
          i < format->n_components ? format->depth : format->alpha_depth, &to,
          k, in_cell);
  }
  launch (kernel, queue, &bytes, planar->planes[0].mem, &layout);
}

/* The even rows hold two sites, and the odd rows the other two. */
static void
repack_mosaic (const GpuKernel *kernel, GpuQueue *queue, const GpuFrame *stored,
    const GpuFrame *sites)
{
  const GpuFormat *format = stored->format;
  const GpuFrame by_parity = { .interlaced = TRUE };
  int pitch = format->components[0].pitch;

  for (int parity = 0; parity < 2; parity++) {
    GpuSurface bytes = gpu_frame_get_field (
        &by_parity, gpu_frame_get_plane (stored, 0), parity);
    GpuBlockLayout layout = layout_new (format, 2 * pitch);

    for (int column = 0; column < 2; column++) {
      GpuSurface to = gpu_frame_get_component (sites, 2 * parity + column);

      add_field (
          &layout, 2 * pitch, 8 * pitch * column, format->depth, &to, 0, 1);
    }
    launch (kernel, queue, &bytes, sites->planes[0].mem, &layout);
  }
}

void
gpu_repack (const GpuKernel *kernel, GpuQueue *queue, const GpuFrame *stored,
    const GpuFrame *planar, guint components)
{
  if (planar->format->n_components > stored->format->n_components)
    repack_mosaic (kernel, queue, stored, planar);
  else
    for (int plane = 0; plane < stored->format->n_planes; plane++)
      repack_plane (kernel, queue, stored, planar, components, plane);
}

void
gpu_copy_component (
    const GpuKernel *unpack, GpuQueue *queue, GpuSurface from, GpuSurface to)
{
  GpuBlockLayout layout = { .block_bytes = from.packing.pitch,
    .word_bytes = from.packing.pitch };

  add_field (&layout, from.packing.pitch, 0, 8 * from.packing.pitch, &to, 0, 1);
  launch (unpack, queue, &from, to.mem, &layout);
}
