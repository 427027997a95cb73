/* Describes formats and frames as data, for kernels to be built from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuframe.h"

GpuSurface
gpu_frame_get_component (const GpuFrame *frame, int component)
{
  const GpuFormat *format = frame->format;
  const GpuComponent *layout = &format->components[component];
  const GpuPlane *plane = &frame->planes[layout->plane];

  return (GpuSurface){
    .mem = plane->mem,
    .view = {
      .offset = plane->offset,
      .stride = plane->stride,
      .width = gpu_divide_up (frame->width, 1 << layout->x_subsampling),
      .height = gpu_divide_up (frame->height, 1 << layout->y_subsampling) + (layout->y_subsampling && frame->extra_chroma_row),
      .shift = { layout->shift },
    },
    .pitch = layout->pitch,
    .depth = format->depth,
    .big_endian = format->big_endian,
  };
}

GpuSurface
gpu_frame_get_luma (const GpuFrame *frame)
{
  GpuSurface luma = gpu_frame_get_component (frame, 0);

  luma.rgb = frame->format->model == GPU_MODEL_RGB;
  for (int i = 1; luma.rgb && i < 3; i++)
    luma.view.shift[i] = frame->format->components[i].shift;
  return luma;
}

GpuSurface
gpu_frame_get_plane (const GpuFrame *frame, int plane)
{
  GpuSurface bytes = { .pitch = 1, .depth = 8 };

  /* At an odd width, packed chroma reaches further than its luma. */
  for (int i = 0; i < frame->format->n_components; i++) {
    GpuSurface component = gpu_frame_get_component (frame, i);

    component.view.width *= component.pitch;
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

void
gpu_surface_define (
    const GpuSurface *surface, const char *side, GString *options)
{
  g_string_append_printf (options,
      " -D%s_PITCH=%d -D%s_DEPTH=%d -D%s_BIG_ENDIAN=%d -D%s_RGB=%d", side,
      surface->pitch, side, surface->depth, side, surface->big_endian, side,
      surface->rgb);
}
