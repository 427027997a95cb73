/* Perona-Malik diffusion: several iterations in each launch.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#define OWN ((GpuPacking){ 4, 32, false, false }) /* floats */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "flux.cl"
#include "hidden.cl"
#include "studio.cl"

/* The state is the picture in floats, as one launch leaves it for the next.
 * With AVERAGED, the first launch takes the temporal means for its old state,
 * and each sample has a strength that scales its kappa. */
typedef struct {
  Surface from;
  Surface to;
  Surface old_state;
  Surface new_state;
  global const uchar *strengths;
  global uchar *last_results;
  global const GpuVerdict *verdict;
  GpuDiffusion diffusion;
  Conductance law;
  float kappa_factor;
  int border;
} Job;

/* pitch is the floats from one row to the next. */
INLINE Surface
open_floats (global const float *floats, int width, int height, int pitch)
{
  GpuView view = { 0 };

  view.stride = pitch * sizeof (float);
  view.width = width;
  view.height = height;
  return open_surface ((global const uchar *) floats, view, OWN);
}

INLINE Surface
open_means (global const float *means, GpuPadded shape)
{
  return open_floats (
      means + shape.origin, shape.width, shape.height, shape.pitch);
}

/* If 0 is a hole, so is all of the zero border. */
INLINE float_n
zero_border (Job job)
{
  return mark_holes (0, job.diffusion.valid);
}

INLINE int
count_components (Job job)
{
  return AVERAGED || !shares_cells (job.from) ? 1 : job.diffusion.n_components;
}

INLINE Job
choose_component (Job job, global const GpuNoise *noises, int component)
{
  GpuDiffusion diffusion = job.diffusion;
  float kappa = diffusion.kappa;

  if (diffusion.noise_index >= 0)
    kappa *= noises[diffusion.noise_index + component].kappa;
  job.from.shift[0] = job.to.shift[0] = diffusion.shifts >> 8 * component & 255;
  job.law = get_conductance (kappa * job.kappa_factor, diffusion.delta_t);
  return job;
}

INLINE float_n
state_from_cells (Job job, uint_n cells)
{
  return mark_holes (
      CONVERT (float, cells_to_samples (job.from, cells)), job.diffusion.valid);
}

/* Takes what was read from the old state. */
INLINE float_n
state_from_inner_floats (Job job, uint_n floats)
{
  return AVERAGED && !job.diffusion.from_state
      ? visible_means (AS (float, floats))
      : AS (float, floats);
}

/* The same for what was fetched at (x, y), which may be outside. */
INLINE float_n
state_from_floats (Job job, int x, int y, uint_n floats)
{
  float_n state = state_from_inner_floats (job, floats);

  if (!HOLES)
    return state;

  /* Not a branch: PoCL 5 and 6 at times share its result in a work-group. */
  int_n outside = AS (uint, x + LANE_INDEX (int)) >= (uint) job.from.width ||
      (int_n) ((uint) y >= (uint) job.from.height);

  return outside && (int_n) (job.border == GPU_BORDER_ZERO) ? zero_border (job)
                                                            : state;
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
fetch_kappa_term (Job job, int x, int y)
{
  if (!AVERAGED)
    return get_kappa_term (job.law.kappa);

  uchar_n steps = *(global const uchar_n *) strength_address (job, x, y);
  return get_kappa_term (job.law.kappa / GPU_STRENGTH_STEPS *
      CONVERT (float, CONVERT (int, steps)));
}

INLINE float
get_tolerance (global const GpuVerdict *verdict)
{
  return verdict->cut ? 0 : fmin (0.5f + verdict->sigma / 16, 0.95f);
}

/* A value near the middle between two samples would flicker, and so would the
 * edges that are found later. So it keeps its last result while that is within
 * the tolerance, which is under 1. The result's lowest byte is enough to tell.
 */
INLINE float_n
round_steadily (Job job, int x, int y, float_n state)
{
  GpuPadded shape = job.diffusion.average;
  global uchar_n *last = (global uchar_n *) (job.last_results + shape.origin +
      y * shape.pitch + x);
  float_n value = HOLES ? fill_holes (state, 0)
                        : close_gaps (state, job.verdict->clipping.black.gap,
                              job.verdict->clipping.white.gap);
  float_n way = CONVERT (float, CONVERT (int, *last)) - value;

  /* Adding this rounds to a multiple of 256. */
  if (IN_DEPTH > 8)
    way -= round_to_float (way + 0x1.8p31f) - 0x1.8p31f;
  value += fabs (way) < get_tolerance (job.verdict) ? way : (float_n) 0;
  *last = CONVERT (uchar, round_to_samples (job.to, value));
  return count_known (state) == 0 ? state : value;
}

/* Holes come out as they are in the source's cells. */
INLINE uint_n
put_result (Job job, uint_n cells, uint_n source, float_n state)
{
  return put_rounded (job.to, cells,
      fill_holes (state, CONVERT (float, cells_to_samples (job.from, source))));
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
    global uchar *last_results, global const GpuVerdict *verdicts,
    global const GpuNoise *noises, GpuDiffusion diffusion,
    local DiffusionMemory *memory)
{
  int width = source_view.width, height = source_view.height;
  global const GpuVerdict *verdict = verdicts + diffusion.verdict_index;

  if (AVERAGED)
    diffusion.iterations =
        (verdict->iterations + diffusion.launch) / diffusion.launches;

  Job job = {
    .from = open_surface (source, source_view, IN),
    .to = open_surface (target, target_view, IN),
    .old_state = AVERAGED && !diffusion.from_state
        ? open_means (old_state, diffusion.average)
        : open_floats (old_state, width, height, width),
    .new_state = open_floats (new_state, width, height, width),
    .strengths = strengths,
    .last_results = last_results,
    .verdict = verdict,
    .diffusion = diffusion,
    .kappa_factor = AVERAGED ? verdict->kappa_factor : 1,
    /* A reflected picture stays reflected as it diffuses, so the border is
     * fetched once for all iterations. Next to the picture, the symmetric one
     * is the same as clamp. Only zeros have to be restored after each. */
    .border = diffusion.border == GPU_BORDER_CLAMP ? GPU_BORDER_SYMMETRIC
                                                   : diffusion.border,
  };

  diffuse (job, noises, memory);
}
