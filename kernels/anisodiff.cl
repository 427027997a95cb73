/* The arithmetic of gpuanisodiff, which both its variants share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "border.cl"
#include "samples.cl"

typedef union {
  float_n all;
  float lane[LANES];
} Floats;

typedef struct {
  global const uchar *source;
  GpuView from;
  global uchar *target;
  GpuView to;
  global const float *old_state;
  global float *new_state;
  GpuDiffusion diffusion;
  float shape; /* kappa, as flux () wants it */
  float rate; /* delta-t, and the constant factor that flux () leaves out */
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

/* 2 ^ -x for x >= 0, within 3e-7, at a fraction of the cost of PoCL's exp. */
INLINE float_n
halvings (float_n x)
{
  const float rounder = 0x1.8p23f;

  x = LESSER (x, (float_n) 60);

  float_n whole = rounder - x;
  float_n f = (rounder - whole) - x;
  float_n power = 1 +
      f *
          (0.693146978f +
              f *
                  (0.24022242f +
                      f *
                          (0.0555073377f +
                              f * (0.00967152039f + f * 0.00132647461f))));
  return AS (float, AS (uint, power) + (AS (uint, whole) << 23));
}

/* c (d) x d */
INLINE float_n
flux (float_n d, float shape)
{
  if (CONDUCTION == GPU_CONDUCTION_QUADRATIC)
    return d / (d * d + shape);
  if (CONDUCTION == GPU_CONDUCTION_EXPONENTIAL)
    return d * halvings (d * d * shape);

  float_n root = 1 - d * d * shape;
  root = GREATER (root, (float_n) 0);
  return d * root * root;
}

/* What a pixel and its right, lower and lower right neighbours gain from the
 * four fluxes among them. Each flux is computed once, for both of its ends. */
typedef struct {
  float_n here;
  float_n right;
  float_n below;
  float_n below_right;
} Gains;

INLINE Gains
exchange (float_n here, float_n right, float_n below, float_n below_right,
    float shape)
{
  float_n east = flux (right - here, shape);
  float_n south = flux (below - here, shape);

  if (NEIGHBORS == 4)
    return (Gains){ east + south, -east, -south, (float_n) 0 };

  float_n falling = flux (below_right - here, shape);
  float_n rising = flux (below - right, shape);
  return (Gains){ east + south + 0.5f * falling, 0.5f * rising - east,
    -0.5f * rising - south, -0.5f * falling };
}

/* One iteration for a vector, given the gains of its own lanes and of the
 * vector to its left. *carry brings in what the row above owes it, and takes
 * what it owes the row below. */
INLINE float_n
advance (float_n here, Gains own, Gains left, float_n *carry, float rate)
{
  float_n gain = own.here + SHIFT_IN (left.right, own.right) + *carry;

  *carry = own.below;
  if (NEIGHBORS == 8)
    *carry += SHIFT_IN (left.below_right, own.below_right);
  return here + rate * gain;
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
  Floats values;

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
