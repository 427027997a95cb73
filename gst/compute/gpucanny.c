/* Turns a map of gradients into thin, linked edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpucanny.h"
#include "gpusources.h"

/* Following a word may fill the nine around it, bit by bit. */
#define MAX_STEPS_PER_WORD (10 * GPU_CANNY_WORD)

GpuSurface
gpu_canny_get_map (
    GpuQueue *queue, const GpuStrengthType *type, const GpuSurface *from)
{
  gsize words_in_row = gpu_divide_up (from->view.width, GPU_CANNY_WORD) + 1;
  gsize words = words_in_row * from->view.height + 1;

  return (GpuSurface){
    .mem = gpu_queue_get_scratch (
        queue, "strengths", words * GPU_CANNY_WORD * type->size),
    .view = from->view,
    .pitch = 1,
    .depth = 8,
  };
}

void
gpu_canny (GpuQueue *queue, const GpuCannyParams *params, const GpuSurface *map,
    const GpuShading *shading, const GpuSurface *from, const GpuSurface *to)
{
  cl_int width = to->view.width, height = to->view.height;
  int words = gpu_divide_up (width, GPU_CANNY_WORD);
  GpuGrid by_word = gpu_queue_cover (queue, words, height);
  cl_mem bitmaps = gpu_queue_get_scratch (
      queue, "bitmaps", sizeof (cl_uint) * GPU_CANNY_BITMAPS * words * height);
  cl_mem rounds = gpu_queue_get_scratch (queue, "rounds", sizeof (cl_int));
  GpuProgram program = { .source = gpu_source_canny, .out = to };
  cl_int round = 0, rounds_wanted = 0;
  cl_int budget = queue->max_steps / MAX_STEPS_PER_WORD;

  g_snprintf (program.defines, sizeof program.defines, "-DSTRENGTH=%s",
      params->type->name);
  GPU_LAUNCH (queue, &program, "classify", by_word, GPU_MEM_ARG (map->mem),
      GPU_ARG (width), GPU_ARG (height), GPU_ARG (params->low),
      GPU_ARG (params->high), GPU_MEM_ARG (bitmaps), GPU_MEM_ARG (rounds));

  /* One round nearly always links all, so paint before asking. */
  do {
    GPU_LAUNCH (queue, &program, "link_edges", by_word, GPU_MEM_ARG (bitmaps),
        GPU_ARG (width), GPU_ARG (height), GPU_ARG (round), GPU_ARG (budget),
        GPU_MEM_ARG (rounds));
    GPU_LAUNCH (queue, &program, "paint_edges",
        gpu_queue_cover (queue, gpu_divide_up (width, queue->lanes), height),
        GPU_SURFACE_ARGS (from), GPU_SURFACE_ARGS (to), GPU_ARG (*shading),
        GPU_MEM_ARG (bitmaps));
  } while (
      gpu_queue_read (queue, rounds, sizeof rounds_wanted, &rounds_wanted) &&
      ++round < rounds_wanted);
}
