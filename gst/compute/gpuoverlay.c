/* Blends a colour over a picture, by a map of its edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuoverlay.h"
#include "gpuplane.h"
#include "gpusources.h"

static const GpuFormat map_format = {
  .model = GPU_MODEL_GRAY,
  .depth = 16,
  .n_planes = 1,
  .n_components = 1,
  .components = { { .pitch = 2 } },
  .white = G_MAXUINT16,
};

GpuFrame
gpu_overlay_get_map (GpuQueue *queue, const GpuFrame *like)
{
  int stride = gpu_divide_up (like->width, 8) * 16;
  cl_mem mem =
      gpu_queue_get_scratch (queue, "overlay", (gsize) stride * like->height);

  return (GpuFrame){ .format = &map_format,
    .width = like->width,
    .height = like->height,
    .interlaced = like->interlaced,
    .planes = { { mem, 0, stride } } };
}

static double
color_component (const GpuFormat *format, guint32 argb, int component)
{
  const double rgb[3] = { (argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0,
    (argb & 255) / 255.0 };
  double kr = format->red_weight, kb = format->blue_weight;
  double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
  int range = format->white - format->black;
  double chroma;

  if (format->model == GPU_MODEL_RGB)
    return format->black + range * (argb >> (16 - 8 * component) & 255) / 255.0;
  if (component == 0)
    return format->black + range * luma;

  chroma =
      component == 1 ? (rgb[2] - luma) / (1 - kb) : (rgb[0] - luma) / (1 - kr);
  return gpu_format_get_neutral_chroma (format) +
      format->chroma_range * chroma / 2;
}

void
gpu_overlay (GpuQueue *queue, const GpuFrame *in, const GpuFrame *map,
    guint32 argb, const GpuFrame *out)
{
  const GpuFormat *format = out->format;
  gboolean gray = format->model == GPU_MODEL_GRAY;
  double scale = (double) (format->white - format->black) /
      (in->format->white - in->format->black);

  /* For alpha, and because components that share cells are written in turn. */
  if (!gray)
    gpu_copy_frame (queue, in, out);

  for (int i = 0; i < format->n_components; i++) {
    const GpuBlend blend = {
      .scale = (float) scale,
      .bias = (float) (format->black - scale * in->format->black),
      .color = (float) color_component (format, argb, i),
      .opacity = (float) (argb >> 24) / 255,
      .x_subsampling = format->components[i].x_subsampling,
      .y_subsampling = format->components[i].y_subsampling,
    };

    for (int field = 0; field < gpu_frame_get_n_fields (in); field++) {
      GpuSurface from = gpu_frame_get_field (in,
          gray ? gpu_frame_get_luma (in) : gpu_frame_get_component (in, i),
          field);
      GpuSurface to =
          gpu_frame_get_field (out, gpu_frame_get_component (out, i), field);
      GpuSurface edges =
          gpu_frame_get_field (map, gpu_frame_get_luma (map), field);
      const GpuProgram program = {
        .source = gpu_source_overlay, .in = &from, .out = &to
      };

      GPU_LAUNCH (queue, &program, "overlay",
          gpu_queue_cover (queue, gpu_divide_up (to.view.width, queue->lanes),
              to.view.height),
          GPU_SURFACE_ARGS (&from), GPU_SURFACE_ARGS (&to),
          GPU_SURFACE_ARGS (&edges), GPU_ARG (blend));
    }
  }
}
