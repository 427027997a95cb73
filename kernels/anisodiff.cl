/* The arithmetic of gpuanisodiff, which both its variants share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "border.cl"
#include "samples.cl"

typedef struct {
  global const uchar *source;
  GpuView from;
  global uchar *target;
  GpuView to;
  global const float *old_state;
  global float *new_state;
  GpuDiffusion diffusion;
  float shape; /* kappa, as get_fluxes () wants it */
  float
      rate; /* delta-t, and the constant factor that get_fluxes () leaves out */
} Job;

#define ANISODIFF_ARGUMENTS \
  global const uchar *source, GpuView from, global uchar *target, GpuView to, \
      global const float *old_state, global float *new_state, \
      global const float *kappas, GpuDiffusion diffusion
#define OPEN_JOB() \
  open_job ((Job){ source, from, target, to, old_state, new_state, diffusion, \
                0, 0 }, \
      kappas)

INLINE Job
open_job (Job job, global const float *kappas)
{
  int index = job.diffusion.kappa_index;
  float kappa = clamp (index < 0 ? job.diffusion.kappa : kappas[index],
      GPU_MIN_KAPPA, GPU_MAX_KAPPA);
  float square = kappa * kappa;

  job.rate = job.diffusion.delta_t;
  if (CONDUCTION == GPU_CONDUCTION_QUADRATIC) {
    job.shape = square;
    job.rate *= square;
  } else if (CONDUCTION == GPU_CONDUCTION_EXPONENTIAL) {
    job.shape = M_LOG2E_F / square;
  } else {
    job.shape = 0.5f / square;
    job.rate *= 0.5f;
  }
  return job;
}

/* Among a pixel and its right, lower and lower right neighbours. Each flux is
 * computed once, for both of its ends. */
enum {
  EAST,
  SOUTH,
  FALLING,
  RISING,
};

typedef struct {
  float_n to[4];
} Fluxes;

/* Each step is taken in all directions before the next, so that a CPU has
 * independent work at hand. */
#define EACH_WAY _Pragma ("unroll") for (int i = 0; i < NEIGHBORS / 2; i++)

/* Multiplies by 2 ^ -(d x d x shape), within 3e-7, at a fraction of the cost of
 * PoCL's exp. */
INLINE void
apply_gaussian (float_n d[4], float shape)
{
  const float terms[] = { 0.00967152039f, 0.0555073377f, 0.24022242f,
    0.693146978f, 1 };
  const float rounder = 0x1.8p23f;
  float_n limit = 60 / shape, square[4], whole[4], part[4], power[4];

  EACH_WAY square[i] = LESSER (d[i] * d[i], limit);
  EACH_WAY whole[i] = rounder - square[i] * shape;
  EACH_WAY part[i] = (rounder - whole[i]) - square[i] * shape;
  EACH_WAY power[i] = 0.00132647461f;
#pragma unroll
  for (int term = 0; term < 5; term++)
    EACH_WAY power[i] = power[i] * part[i] + terms[term];
  EACH_WAY d[i] *=
      AS (float, AS (uint, power[i]) + (AS (uint, whole[i]) << 23));
}

/* c (d) x d */
INLINE Fluxes
get_fluxes (float_n here, float_n right, float_n below, float_n below_right,
    float shape)
{
  float_n d[4] = { right - here, below - here, below_right - here,
    below - right };
  float_n t[4];

  if (CONDUCTION == GPU_CONDUCTION_EXPONENTIAL) {
    apply_gaussian (d, shape);
  } else if (CONDUCTION == GPU_CONDUCTION_QUADRATIC) {
    EACH_WAY t[i] = d[i] * d[i] + shape;
    EACH_WAY d[i] /= t[i];
  } else {
    EACH_WAY t[i] = 1 - d[i] * d[i] * shape;
    EACH_WAY t[i] = GREATER (t[i], (float_n) 0);
    EACH_WAY d[i] *= t[i] * t[i];
  }
  return (Fluxes){ { d[0], d[1], d[2], d[3] } };
}

/* v one lane up, with the last lane of before in its first. */
INLINE float_n
shift_in (float_n before, float_n v)
{
  PARTS (float) first = { before }, second = { v }, shifted;

#pragma unroll
  for (int i = 0; i < LANES; i++)
    shifted.lane[i] = i ? second.lane[i - 1] : first.lane[LANES - 1];
  return shifted.all;
}

INLINE float_n
owed_to_the_right (Fluxes flux)
{
  return NEIGHBORS == 8 ? 0.5f * flux.to[RISING] - flux.to[EAST]
                        : -flux.to[EAST];
}

/* One iteration for a vector, given the fluxes of its own lanes and of the
 * vector to its left. *carry brings in what the row above owes it, and takes
 * what it owes the row below. */
INLINE float_n
advance (float_n here, Fluxes own, Fluxes left, float_n *carry, float rate)
{
  float_n gain = *carry + own.to[EAST] + own.to[SOUTH];

  *carry = -own.to[SOUTH];
  if (NEIGHBORS == 8) {
    gain += 0.5f * own.to[FALLING];
    *carry -= 0.5f * own.to[RISING];
    *carry -= 0.5f * shift_in (left.to[FALLING], own.to[FALLING]);
  }
  return here +
      rate *
      (gain + shift_in (owed_to_the_right (left), owed_to_the_right (own)));
}

/* A reflected picture stays reflected as it diffuses, so one reflection gives
 * the clamp or mirror border to all the iterations of a launch. The zero
 * border has to be restored after each. */
INLINE int
extended_index (Job job, int i, int size)
{
  if (job.diffusion.border == GPU_BORDER_ZERO)
    return border_index (i, size, GPU_BORDER_ZERO);
  return reflect (i, size, job.diffusion.border == GPU_BORDER_CLAMP);
}

/* y comes from extended_index (); x may lie anywhere. */
INLINE float_n
load_state (Job job, int x, int y)
{
  int width = job.from.width;
  PARTS (float) values;

  if (y < 0)
    return 0;

  global const uchar *row = ROW (job.source, job.from, y);
  global const float *state = job.old_state + y * width;
  if (x >= 0 && x + LANES <= width)
    return job.diffusion.from_state
        ? AS (float, read_wide ((global const uchar *) (state + x), 4))
        : CONVERT (float, read_samples (row, IN, job.from, x));

#pragma unroll 1
  for (int i = 0; i < LANES; i++) {
    int column = extended_index (job, x + i, width);

    if (column < 0)
      values.lane[i] = 0;
    else if (job.diffusion.from_state)
      values.lane[i] = state[column];
    else
      values.lane[i] = load_sample (row, IN, job.from, column);
  }
  return values.all;
}

INLINE void
store_state (Job job, int x, int y, float_n values)
{
  int width = job.to.width;

  if (job.diffusion.to_state)
    store_cells ((global uchar *) (job.new_state + y * width), 4, x, width,
        AS (uint, values));
  else
    store_rounded (ROW (job.target, job.to, y), IN, job.to, x, values);
}
