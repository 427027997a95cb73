/* Perona-Malik diffusion: several iterations of one component in each launch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "flux.cl"

/* The state is the picture in floats, as one launch leaves it for the next.
 * With AVERAGED, the first launch takes the temporal means for its old state,
 * and each sample has a strength that scales its kappa. */
typedef struct {
  Surface from;
  Surface to;
  Surface old_state;
  Surface new_state;
  global const uchar *strengths;
  GpuDiffusion diffusion;
  Conductance law;
  int border;
} Job;

INLINE Surface
open_means (global const float *means, GpuPadded shape)
{
  Surface surface = open_packed (
      means + shape.origin, shape.width, shape.height, sizeof (float));

  surface.stride = shape.pitch * sizeof (float);
  return surface;
}

/* If 0 is a hole, so is all of the zero border. */
INLINE float_n
zero_border (Job job)
{
  return mark_holes (0, job.diffusion.valid);
}

INLINE float_n
fetch_state (Job job, int x, int y)
{
  if (!AVERAGED && !job.diffusion.from_state)
    return mark_holes (
        CONVERT (float, fetch_samples (job.from, x, y, job.border)),
        job.diffusion.valid);

  float_n state = AS (float, fetch_cells (job.old_state, x, y, job.border));
  if (HOLES && job.border == GPU_BORDER_ZERO)
    state = AS (uint, x + LANE_INDEX (int)) >= (uint) job.from.width ||
            (int_n) (y < 0 || y >= job.from.height)
        ? zero_border (job)
        : state;
  return state;
}

/* Only the first row of each run has strengths. x is a multiple of LANES. */
INLINE global const uchar *
strength_address (Job job, int x, int y)
{
  GpuPadded shape = job.diffusion.average;
  int row = LESSER (GREATER (y, 0), shape.height - 1) & -GPU_RUN_ROWS;

  return job.strengths + shape.origin + row * shape.pitch +
      LESSER (x, (shape.width + GPU_APRON - 1) & -LANES);
}

/* A square of 2 x 2 pixels takes the kappa of its top left one. */
INLINE float_n
fetch_shape (Job job, int x, int y)
{
  if (!AVERAGED)
    return get_shape (job.law.kappa);

  uchar_n steps = *(global const uchar_n *) strength_address (job, x, y);
  return get_shape (job.law.kappa / GPU_STRENGTH_STEPS *
      CONVERT (float, CONVERT (int, steps)));
}

INLINE void
store_state (Job job, int x, int y, float_n values)
{
  if (job.diffusion.to_state) {
    store_cells (job.new_state, x, y, AS (uint, values));
    return;
  }
  if (HOLES)
    values =
        fill_holes (values, CONVERT (float, load_samples (job.from, x, y)));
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
    global float *new_state, global const uchar *strengths,
    global const GpuVerdict *verdicts, global const GpuNoise *noises,
    GpuDiffusion diffusion, local float_n *memory)
{
  int width = source_view.width, height = source_view.height;
  int index = diffusion.noise_index;
  float kappa = index < 0 ? diffusion.kappa : noises[index].kappa;

  if (AVERAGED && !verdicts[diffusion.verdict_index].cut) {
    diffusion.iterations = diffusion.steady_iterations;
    kappa *= diffusion.steady_kappa_factor;
  }

  Job job = {
    .from = open_surface (source, source_view, IN),
    .to = open_surface (target, target_view, IN),
    .old_state = AVERAGED && !diffusion.from_state
        ? open_means (old_state, diffusion.average)
        : open_packed (old_state, width, height, sizeof (float)),
    .new_state = open_packed (new_state, width, height, sizeof (float)),
    .strengths = strengths,
    .diffusion = diffusion,
    .law = get_conductance (kappa, diffusion.delta_t),
    /* A reflected picture stays reflected as it diffuses, so the border is
     * fetched once for all iterations. Next to the picture, the symmetric one
     * is the same as clamp. Only zeros have to be restored after each. */
    .border = diffusion.border == GPU_BORDER_CLAMP ? GPU_BORDER_SYMMETRIC
                                                   : diffusion.border,
  };

  diffuse (job, memory);
}
