/* Turns a map of gradients into thin, linked edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpucanny.h"
#include "gpusources.h"
#include "gpustreams.h"

void
gpu_canny_configure (GpuCanny *canny, GpuOperation *operation,
    const GpuStrengthType *type, GpuPacking out)
{
  g_autofree char *defines = g_strdup_printf ("-DSTRENGTH=%s -DSTREAMS=%d",
      type->name, gpu_streams_are_allowed (&operation->limits));
  const GpuRecipe recipe = {
    .source = gpu_source_canny, .defines = defines, .out = out
  };

  canny->operation = operation;
  canny->classify = gpu_operation_add_kernel (operation, &recipe, "classify");
  canny->flood = gpu_operation_add_kernel (operation, &recipe, "flood_edges");
  canny->finish[0] = gpu_operation_add_kernel (operation, &recipe, "make_sets");
  canny->finish[1] = gpu_operation_add_kernel (operation, &recipe, "join_runs");
  canny->finish[2] =
      gpu_operation_add_kernel (operation, &recipe, "keep_linked_runs");
  canny->paint = gpu_operation_add_kernel (operation, &recipe, "paint_edges");
}

static GpuGrid
cover_map (const GpuKernel *classify, int words, int height)
{
  if (!classify->limits->tiled)
    return gpu_kernel_cover (classify, words, height);
  return (GpuGrid){ { gpu_divide_up (words, GPU_CANNY_TILE_WORDS),
                        gpu_divide_up (height, GPU_CANNY_TILE_ROWS) },
    { classify->group_size, 1 } };
}

void
gpu_canny_enqueue (GpuCanny *canny, GpuQueue *queue, const GpuCannyJob *job)
{
  cl_int width = job->to->view.width, height = job->to->view.height;
  gboolean streams = gpu_streams_are_allowed (&canny->operation->limits);
  int words_at_once = streams ? canny->flood->lanes : 1;
  int words =
      gpu_divide_up (width, GPU_CANNY_WORD * words_at_once) * words_at_once;
  gsize all_words = (gsize) words * height;
  cl_mem bitmaps = gpu_operation_reserve (canny->operation, queue,
      &canny->bitmaps, sizeof (cl_uint) * GPU_CANNY_BITMAPS * all_words);
  cl_mem parents = gpu_operation_reserve (canny->operation, queue,
      &canny->parents, sizeof (cl_uint) * GPU_CANNY_RUNS * (all_words + 1));
  cl_mem is_unfinished = gpu_operation_reserve (
      canny->operation, queue, &canny->is_unfinished, sizeof (cl_int));

  GPU_LAUNCH (queue, canny->classify,
      cover_map (canny->classify, words, height), GPU_ARG (job->map),
      GPU_ARG (width), GPU_ARG (height), GPU_ARG (job->low),
      GPU_ARG (job->high), GPU_ARG (job->shading->auto_threshold),
      GPU_ARG (job->findings), GPU_ARG (bitmaps), GPU_ARG (is_unfinished));
  GPU_LAUNCH (queue, canny->flood,
      gpu_streams_cover (canny->flood, words, height), GPU_ARG (bitmaps),
      GPU_ARG (width), GPU_ARG (height), GPU_ARG (is_unfinished));
  /* These return at once if the flood has done all. Asking would be a wait. */
  for (gsize i = 0; i < G_N_ELEMENTS (canny->finish); i++)
    GPU_LAUNCH (queue, canny->finish[i],
        gpu_streams_cover (canny->finish[i], words, height), GPU_ARG (bitmaps),
        GPU_ARG (width), GPU_ARG (height), GPU_ARG (is_unfinished),
        GPU_ARG (parents));
  GPU_LAUNCH (queue, canny->paint,
      gpu_kernel_cover_view (canny->paint, &job->to->view),
      GPU_SURFACE_ARGS (job->from), GPU_SURFACE_ARGS (job->to),
      GPU_ARG (*job->shading), GPU_ARG (bitmaps));
}
