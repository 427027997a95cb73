/* Turns a map of gradients into thin, linked edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpucanny.h"
#include "gpusources.h"

/* Following a word may fill the nine around it, bit by bit. */
#define MAX_STEPS_PER_WORD (10 * GPU_CANNY_WORD)

void
gpu_canny_configure (GpuCanny *canny, GpuOperation *operation,
    const GpuStrengthType *type, GpuPacking out)
{
  g_autofree char *defines = g_strdup_printf ("-DSTRENGTH=%s", type->name);
  const GpuRecipe recipe = {
    .source = gpu_source_canny, .defines = defines, .out = out
  };

  canny->operation = operation;
  canny->type = type;
  canny->classify = gpu_operation_add_kernel (operation, &recipe, "classify");
  canny->link = gpu_operation_add_kernel (operation, &recipe, "link_edges");
  canny->paint = gpu_operation_add_kernel (operation, &recipe, "paint_edges");
}

GpuSurface
gpu_canny_get_map (GpuCanny *canny, GpuQueue *queue, const GpuSurface *from)
{
  gsize words_in_row = gpu_divide_up (from->view.width, GPU_CANNY_WORD) + 1;
  gsize words = words_in_row * from->view.height + 1;

  return (GpuSurface){ .mem = gpu_operation_reserve (canny->operation, queue,
                           &canny->map,
                           words * GPU_CANNY_WORD * canny->type->size) };
}

void
gpu_canny_enqueue (GpuCanny *canny, GpuQueue *queue, cl_long low, cl_long high,
    const GpuShading *shading, const GpuSurface *from, const GpuSurface *to)
{
  cl_int width = to->view.width, height = to->view.height;
  int words = gpu_divide_up (width, GPU_CANNY_WORD);
  cl_mem bitmaps = gpu_operation_reserve (canny->operation, queue,
      &canny->bitmaps, sizeof (cl_uint) * GPU_CANNY_BITMAPS * words * height);
  cl_mem rounds = gpu_operation_reserve (
      canny->operation, queue, &canny->rounds, sizeof (cl_int));
  cl_int budget = canny->operation->limits.max_steps / MAX_STEPS_PER_WORD;
  cl_int round = 0;

  GPU_LAUNCH (queue, canny->classify,
      gpu_kernel_cover (canny->classify, words, height),
      GPU_ARG (canny->map.mem), GPU_ARG (width), GPU_ARG (height),
      GPU_ARG (low), GPU_ARG (high), GPU_ARG (bitmaps), GPU_ARG (rounds));

  /* One round nearly always links all, so paint before asking. */
  do {
    GPU_LAUNCH (queue, canny->link,
        gpu_kernel_cover (canny->link, words, height), GPU_ARG (bitmaps),
        GPU_ARG (width), GPU_ARG (height), GPU_ARG (round), GPU_ARG (budget),
        GPU_ARG (rounds));
    GPU_LAUNCH (queue, canny->paint,
        gpu_kernel_cover_view (canny->paint, &to->view),
        GPU_SURFACE_ARGS (from), GPU_SURFACE_ARGS (to), GPU_ARG (*shading),
        GPU_ARG (bitmaps));
    gpu_queue_read (
        queue, rounds, sizeof canny->rounds_wanted, &canny->rounds_wanted);
  } while (gpu_queue_wait (queue) && ++round < canny->rounds_wanted);
}
