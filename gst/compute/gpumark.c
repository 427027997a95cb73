/* Draws picks on a copy of their frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpumark.h"
#include "gpuplane.h"
#include "gpusources.h"

/* In line widths. */
#define RING_RADIUS 5
#define ROWS_PER_LINE_WIDTH 540

static void
draw_rings (GpuQueue *queue, const GpuPicks *picks, const GpuRect *region,
    const GpuFrame *frame, int component, int spread, cl_uint sample)
{
  const GpuComponent *layout = &frame->format->components[component];
  GpuSurface to = gpu_frame_get_component (frame, component);
  const GpuProgram program = { .source = gpu_source_mark, .out = &to };
  const cl_int2 subsampling = { { layout->x_subsampling,
      layout->y_subsampling } };
  const cl_int2 origin = { { region->x, region->y } };
  const cl_int2 size = { { frame->width, frame->height } };
  int line = MAX (frame->height / ROWS_PER_LINE_WIDTH, 1);
  cl_int inner = (RING_RADIUS - spread) * line;
  cl_int outer = (RING_RADIUS + spread + 1) * line - 1;

  GPU_LAUNCH (queue, &program, "mark",
      gpu_queue_cover (queue, 2 * outer + 1, (int) picks->count),
      GPU_SURFACE_ARGS (&to), GPU_ARG (subsampling),
      GPU_MEM_ARG (picks->results), GPU_ARG (origin), GPU_ARG (size),
      GPU_ARG (inner), GPU_ARG (outer), GPU_ARG (sample));
}

void
gpu_mark (GpuQueue *queue, const GpuPicks *picks, const GpuRect *region,
    const GpuFrame *in, const GpuFrame *out)
{
  const GpuFormat *format = out->format;

  gpu_copy_frame (queue, in, out);

  /* White on a wider black shows on any picture. */
  for (int i = 0; i < format->n_components; i++) {
    if (format->model == GPU_MODEL_YUV && i > 0) {
      draw_rings (queue, picks, region, out, i, 1,
          gpu_format_get_neutral_chroma (format));
    } else {
      draw_rings (queue, picks, region, out, i, 1, format->black);
      draw_rings (queue, picks, region, out, i, 0, format->white);
    }
  }
}
