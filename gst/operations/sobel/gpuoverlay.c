/* Blends a colour over a picture, by a map of its edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuoverlay.h"
#include "compute/gpuplane.h"
#include "gpusources.h"
#include "sobel/arguments.h"

const GpuFormat gpu_overlay_map_format = {
  .model = GPU_MODEL_GRAY,
  .depth = 16,
  .n_planes = 1,
  .n_components = 1,
  .components = { { .pitch = 2 } },
  .white = G_MAXUINT16,
};

void
gpu_overlay_configure (GpuOverlay *overlay, GpuOperation *operation)
{
  const GpuFormat *in = &operation->in_format, *out = &operation->out_format;
  gboolean gray = out->model == GPU_MODEL_GRAY;

  overlay->operation = operation;
  overlay->copy = gray ? NULL : gpu_plane_add_copy (operation);
  for (int i = 0; i < out->n_components; i++) {
    const GpuRecipe recipe = {
      .source = gpu_source_overlay,
      .in = gray ? gpu_format_get_luma_packing (in)
                 : gpu_format_get_packing (in, i),
      .out = gpu_format_get_packing (out, i),
    };

    overlay->blend[i] =
        gpu_operation_add_kernel (operation, &recipe, "overlay");
  }
}

GpuFrame
gpu_overlay_get_map (GpuOverlay *overlay, GpuQueue *queue, const GpuFrame *like)
{
  GpuFrame map = { .format = &gpu_overlay_map_format,
    .width = like->width,
    .height = like->height,
    .interlaced = like->interlaced };
  gsize size = gpu_frame_lay_out (&map);

  gpu_frame_set_memory (&map,
      gpu_operation_reserve (overlay->operation, queue, &overlay->map, size));
  return map;
}

/* From black to white, or around neutral chroma. */
typedef struct {
  double origin;
  double range;
} Levels;

static Levels
get_levels (const GpuFormat *format, int component)
{
  if (format->model == GPU_MODEL_YUV && component > 0)
    return (
        Levels){ gpu_format_get_neutral_chroma (format), format->chroma_range };
  return (Levels){ format->black, format->white - format->black };
}

static double
color_component (const GpuFormat *format, guint32 argb, int component)
{
  const double rgb[3] = { (argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0,
    (argb & 255) / 255.0 };
  double kr = format->red_weight, kb = format->blue_weight;
  double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
  Levels levels = get_levels (format, component);
  double chroma;

  if (format->model == GPU_MODEL_RGB)
    return levels.origin +
        levels.range * (argb >> (16 - 8 * component) & 255) / 255.0;
  if (component == 0)
    return levels.origin + levels.range * luma;

  chroma =
      component == 1 ? (rgb[2] - luma) / (1 - kb) : (rgb[0] - luma) / (1 - kr);
  return levels.origin + levels.range * chroma / 2;
}

void
gpu_overlay_enqueue (const GpuOverlay *overlay, GpuQueue *queue,
    const GpuFrame *in, const GpuFrame *map, guint32 argb, const GpuFrame *out)
{
  const GpuFormat *format = out->format;
  gboolean gray = format->model == GPU_MODEL_GRAY;

  /* For alpha, and because components that share cells are written in turn. */
  if (!gray)
    gpu_copy_frame (overlay->copy, queue, in, out);

  for (int i = 0; i < format->n_components; i++) {
    Levels before = get_levels (in->format, i), after = get_levels (format, i);
    double scale = after.range / before.range;
    const GpuBlend blend = {
      .scale = (float) scale,
      .bias = (float) (after.origin - scale * before.origin),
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

      GPU_LAUNCH (queue, overlay->blend[i],
          gpu_kernel_cover_view (overlay->blend[i], &to.view),
          GPU_SURFACE_ARGS (&from), GPU_SURFACE_ARGS (&to),
          GPU_SURFACE_ARGS (&edges), GPU_ARG (blend));
    }
  }
}
