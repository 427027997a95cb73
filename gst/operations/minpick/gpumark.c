/* Draws picks on a copy of their frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpumark.h"
#include "compute/gpuplane.h"
#include "gpusources.h"

/* In line widths. */
#define RING_RADIUS 5
#define ROWS_PER_LINE_WIDTH 540

void
gpu_marker_configure (GpuMarker *marker, GpuOperation *operation)
{
  marker->copy = gpu_plane_add_copy (operation);
  for (int i = 0; i < operation->out_format.n_components; i++) {
    const GpuRecipe recipe = { .source = gpu_source_mark,
      .out = gpu_format_get_packing (&operation->out_format, i) };

    marker->rings[i] = gpu_operation_add_kernel (operation, &recipe, "mark");
  }
}

static void
draw_rings (const GpuKernel *kernel, GpuQueue *queue,
    const GpuDevicePicks *picks, const GpuFrame *frame, int component,
    int spread, cl_uint sample)
{
  const GpuComponent *layout = &frame->format->components[component];
  GpuSurface to = gpu_frame_get_component (frame, component);
  const cl_int2 subsampling = { { layout->x_subsampling,
      layout->y_subsampling } };
  const cl_int n_fields = gpu_frame_get_n_fields (frame);
  const cl_int2 origin = { { picks->area.x, picks->area.y } };
  const cl_int2 size = { { frame->width, frame->height } };
  int line = MAX (frame->height / ROWS_PER_LINE_WIDTH, 1);
  cl_int inner = (RING_RADIUS - spread) * line;
  cl_int outer = (RING_RADIUS + spread + 1) * line - 1;

  GPU_LAUNCH (queue, kernel,
      gpu_kernel_cover (kernel, 2 * outer + 1, (int) picks->most),
      GPU_SURFACE_ARGS (&to), GPU_ARG (subsampling), GPU_ARG (n_fields),
      GPU_ARG (picks->results), GPU_ARG (picks->most), GPU_ARG (origin),
      GPU_ARG (size), GPU_ARG (inner), GPU_ARG (outer), GPU_ARG (sample));
}

void
gpu_marker_enqueue (const GpuMarker *marker, GpuQueue *queue,
    const GpuDevicePicks *picks, const GpuFrame *in, const GpuFrame *out)
{
  const GpuFormat *format = out->format;

  gpu_copy_frame (marker->copy, queue, in, out);

  /* White on a wider black shows on any picture. */
  for (int i = 0; i < format->n_components; i++) {
    const GpuKernel *kernel = marker->rings[i];

    if (format->model == GPU_MODEL_YUV && i > 0) {
      draw_rings (kernel, queue, picks, out, i, 1,
          gpu_format_get_neutral_chroma (format));
    } else {
      draw_rings (kernel, queue, picks, out, i, 1, format->black);
      draw_rings (kernel, queue, picks, out, i, 0, format->white);
    }
  }
}
