/* Describes formats and frames as data, for kernels to be built from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuframe.h"

#define ROW_ALIGNMENT 64

int
gpu_format_count_block_pixels (const GpuFormat *format)
{
  int pixels = format->model == GPU_MODEL_BAYER ? 2 : 1;

  for (int i = 0; format->n_planes == 1 && i < format->n_components; i++)
    pixels = MAX (pixels,
        (format->components[i].n_more + 1)
            << format->components[i].x_subsampling);
  return pixels;
}

GpuPacking
gpu_format_get_packing (const GpuFormat *format, int component)
{
  return (GpuPacking){ .pitch = format->components[component].pitch,
    .depth = format->depth,
    .big_endian = format->big_endian };
}

GpuPacking
gpu_format_get_luma_packing (const GpuFormat *format)
{
  GpuPacking packing = gpu_format_get_packing (format, 0);

  packing.rgb = format->model == GPU_MODEL_RGB && format->n_planes == 1;
  /* A mosaic's is made by a kernel, in the host's byte order. */
  packing.big_endian &= format->model != GPU_MODEL_BAYER;
  return packing;
}

GpuSurface
gpu_frame_get_component (const GpuFrame *frame, int component)
{
  const GpuFormat *format = frame->format;
  const GpuComponent *layout = &format->components[component];
  const GpuPlane *plane = &frame->planes[layout->plane];
  int extra_row = layout->y_subsampling && frame->extra_chroma_row;

  return (GpuSurface){
    .mem = plane->mem,
    .view = {
      .offset = plane->offset,
      .stride = plane->stride,
      .width = gpu_divide_up (frame->width - layout->x_origin, 1 << layout->x_subsampling),
      .height = gpu_divide_up (frame->height - layout->y_origin, 1 << layout->y_subsampling) + extra_row,
      .shift = { layout->shift },
    },
    .packing = gpu_format_get_packing (format, component),
  };
}

GpuSurface
gpu_frame_get_in_words (const GpuFrame *frame, int component)
{
  GpuSurface surface = gpu_frame_get_component (frame, component);
  int *shift = &surface.view.shift[0];

  if (surface.packing.big_endian && surface.packing.pitch > 2) {
    int byte = (*shift + surface.packing.depth - 1) / 8 - 1;

    *shift += 8 * (2 - 2 * (byte % 4));
  }
  return surface;
}

GpuSurface
gpu_frame_get_luma (const GpuFrame *frame)
{
  GpuSurface luma = gpu_frame_get_in_words (frame, 0);

  luma.packing = gpu_format_get_luma_packing (frame->format);
  if (frame->luma.mem) {
    luma.mem = frame->luma.mem;
    luma.view.offset = frame->luma.offset;
    luma.view.stride = frame->luma.stride;
  }
  /* In 4:2:2, V lies in the next cell where U lies in this one. */
  for (int i = 1;
       frame->format->n_planes == 1 && i < frame->format->n_components; i++)
    luma.view.shift[i] = gpu_frame_get_in_words (frame, i).view.shift[0] % 32;
  return luma;
}

GpuSurface
gpu_frame_get_plane (const GpuFrame *frame, int plane)
{
  GpuSurface bytes = { .packing = { .pitch = 1, .depth = 8 } };

  /* At an odd width, packed chroma reaches further than its luma. */
  for (int i = 0; i < gpu_format_count_with_alpha (frame->format); i++) {
    GpuSurface component = gpu_frame_get_component (frame, i);

    component.view.width = component.packing.pitch *
        gpu_divide_up (
            component.view.width, frame->format->components[i].n_more + 1);
    if (frame->format->components[i].plane == plane &&
        component.view.width > bytes.view.width) {
      bytes.mem = component.mem;
      bytes.view = component.view;
      bytes.view.shift[0] = 0;
    }
  }
  return bytes;
}

int
gpu_frame_get_n_fields (const GpuFrame *frame)
{
  return frame->interlaced ? 2 : 1;
}

GpuSurface
gpu_frame_get_field (const GpuFrame *frame, GpuSurface whole, int field)
{
  if (frame->interlaced) {
    whole.view.offset += (gint64) field * whole.view.stride;
    whole.view.height = (whole.view.height + 1 - field) / 2;
    if (whole.view.height > 1)
      whole.view.stride *= 2;
  }
  return whole;
}

GpuSurface
gpu_surface_crop (GpuSurface whole, const GpuRect *part)
{
  whole.view.offset += (gint64) part->y * whole.view.stride +
      (gint64) part->x * whole.packing.pitch;
  whole.view.width = part->width;
  whole.view.height = part->height;
  return whole;
}

gsize
gpu_frame_lay_out (GpuFrame *frame)
{
  gsize size = 0;

  for (int i = 0; i < frame->format->n_planes; i++) {
    GpuView bytes = gpu_frame_get_plane (frame, i).view;
    int stride = (int) gpu_round_up (bytes.width, ROW_ALIGNMENT);

    frame->planes[i] = (GpuPlane){ NULL, (gint64) size, stride };
    size += (gsize) stride * bytes.height;
  }
  return size;
}

void
gpu_frame_set_memory (GpuFrame *frame, cl_mem mem)
{
  for (int i = 0; i < frame->format->n_planes; i++)
    frame->planes[i].mem = mem;
}

static void
clip (int *start, int *size, guint wanted_start, guint wanted_size)
{
  gint64 limit = *start + *size;
  gint64 end = wanted_size ? (gint64) wanted_start + wanted_size : limit;

  *start = (int) CLAMP ((gint64) wanted_start, *start, limit);
  *size = (int) CLAMP (end, *start, limit) - *start;
}

GpuRect
gpu_region_clip (const GpuRegion *region, const GpuRect *whole)
{
  GpuRect part = *whole;

  clip (&part.x, &part.width, region->x, region->width);
  clip (&part.y, &part.height, region->y, region->height);
  return part;
}
