/* What gpuminpick's searches have in common.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpusearch.h"

/* For a pick's report, and for the work-items to agree on it. */
#define FIXED_STEPS_PER_PICK 512

/* Where a work-item's steps are limited, even the vector variant needs a team.
 */
gboolean
gpu_search_uses_tiles (const GpuOperation *operation)
{
  return operation->limits.tiled || operation->limits.team_size > 1;
}

GpuKernel *
gpu_search_add_kernel (
    GpuOperation *operation, const char *source, const char *name)
{
  const GpuFormat *format = &operation->in_format;
  gboolean from_mosaic =
      operation->makes_own_luma && format->model == GPU_MODEL_BAYER;
  g_autofree char *defines = g_strdup_printf (
      "-DFLOATS=%d -DFROM_PACKED=%d -DFROM_MOSAIC=%d -DMOSAIC_BIG_ENDIAN=%d",
      format->value_type == GPU_VALUE_FLOAT,
      operation->makes_own_luma && !from_mosaic, from_mosaic,
      from_mosaic && format->big_endian);
  const GpuRecipe recipe = {
    .source = source,
    .defines = defines,
    .in = gpu_format_get_luma_packing (format),
    .lanes = gpu_search_uses_tiles (operation) ? GPU_PICK_TILE_LANES
                                               : GPU_PICK_STRIP_LANES,
    .for_team = !operation->limits.tiled,
  };

  return gpu_operation_add_kernel (operation, &recipe, name);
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
