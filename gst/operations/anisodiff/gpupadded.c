/* Lays out the pictures of padded.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpupadded.h"

/* Rows begin at a multiple of the widest vector. */
#define ALIGNMENT 16
/* Before the first row and after the last: an apron, and the lanes that a
 * kernel reads beyond it but does not use. */
#define SLACK 32

GpuPadded
gpu_padded_lay_out (int width, int height)
{
  int pitch = gpu_divide_up (width + 2 * GPU_APRON, ALIGNMENT) * ALIGNMENT;

  /* Rows a power of two apart would push each other out of the cache. */
  if (pitch % 128 == 0)
    pitch += ALIGNMENT;
  return (GpuPadded){ SLACK, pitch, width, height };
}

gsize
gpu_padded_count_values (GpuPadded shape)
{
  return (gsize) shape.pitch * shape.height + 2 * (gsize) SLACK;
}

GpuPadded
gpu_padded_get_field (GpuPadded whole, int field, int n_fields)
{
  return (GpuPadded){ whole.origin + field * whole.pitch,
    n_fields * whole.pitch, whole.width,
    gpu_divide_up (whole.height - field, n_fields) };
}

GpuGrid
gpu_padded_cover (GpuPadded shape, const GpuKernel *kernel, int rows)
{
  int vectors = kernel->limits->tiled ? 1 : GPU_STRETCH_VECTORS;

  return gpu_kernel_cover_items (kernel,
      gpu_divide_up (shape.width, vectors * kernel->lanes),
      gpu_divide_up (shape.height, rows));
}

GpuGrid
gpu_cover_with_crews (const GpuKernel *kernel, int columns, int rows)
{
  int crew = GPU_CREW_COLUMNS / kernel->lanes;
  int across = MIN (kernel->group_size, kernel->limits->items_across);
  int crews = MAX (across / crew, 1);
  int down = MAX (kernel->group_size / (crews * crew), 1);

  return (GpuGrid){
    { gpu_divide_up (columns, crews), gpu_divide_up (rows, down) },
    { crews * crew, down },
  };
}
