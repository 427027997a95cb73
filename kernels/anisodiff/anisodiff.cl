/* Perona-Malik diffusion: several iterations of one component in each launch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "flux.cl"

/* The state is the picture in floats, as one launch leaves it for the next. */
typedef struct {
  Surface from;
  Surface to;
  Surface old_state;
  Surface new_state;
  GpuDiffusion diffusion;
  Conductance law;
  int border;
} Job;

INLINE float_n
fetch_state (Job job, int x, int y)
{
  if (job.diffusion.from_state)
    return AS (float, fetch_cells (job.old_state, x, y, job.border));
  return CONVERT (float, fetch_samples (job.from, x, y, job.border));
}

INLINE void
store_state (Job job, int x, int y, float_n values)
{
  if (job.diffusion.to_state)
    store_cells (job.new_state, x, y, AS (uint, values));
  else
    store_rounded (job.to, x, y, values);
}

#if TILED
#include "tile.cl"
#else
#include "strip.cl"
#endif

kernel void
anisodiff (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, global const float *old_state,
    global float *new_state, global const float *kappas, GpuDiffusion diffusion,
    local float_n *memory)
{
  int width = source_view.width, height = source_view.height;
  int index = diffusion.kappa_index;
  Job job = {
    .from = open_surface (source, source_view, IN),
    .to = open_surface (target, target_view, IN),
    .old_state = open_packed (old_state, width, height, sizeof (float)),
    .new_state = open_packed (new_state, width, height, sizeof (float)),
    .diffusion = diffusion,
    .law = get_conductance (
        index < 0 ? diffusion.kappa : kappas[index], diffusion.delta_t),
    /* A reflected picture stays reflected as it diffuses, so the border is
     * fetched once for all iterations. Next to the picture, the symmetric one
     * is the same as clamp. Only zeros have to be restored after each. */
    .border = diffusion.border == GPU_BORDER_CLAMP ? GPU_BORDER_SYMMETRIC
                                                   : diffusion.border,
  };

  diffuse (job, memory);
}
