/* What gpuminpick's searches have in common.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusearch.h"

/* For a pick's report, and for the work-items to agree on it. */
#define FIXED_STEPS_PER_PICK 512

GpuKernel *
gpu_search_add_kernel (
    GpuOperation *operation, const char *source, int lanes, const char *name)
{
  const GpuFormat *format = &operation->in_format;
  const GpuRecipe recipe = {
    .source = source,
    .defines =
        format->value_type == GPU_VALUE_FLOAT ? "-DFLOATS=1" : "-DFLOATS=0",
    .in = gpu_format_get_luma_packing (format),
    .lanes = lanes,
    .for_team = TRUE,
  };

  return gpu_operation_add_kernel (operation, &recipe, name);
}

GpuGrid
gpu_search_cover_rows (const GpuKernel *kernel, int n_rows)
{
  return (GpuGrid){ { 1, n_rows }, { kernel->group_size, 1 } };
}

gboolean
gpu_search_next_round (const GpuSearch *search, const GpuKernel *pick,
    int steps_per_pick, GpuPickRound *round)
{
  int most = pick->limits->max_steps / (FIXED_STEPS_PER_PICK + steps_per_pick);
  int first = round->last;

  *round = (GpuPickRound){ search->count, first,
    MIN (first + MAX (most, 1), search->count), search->reach };
  return first < search->count;
}
