/* Chooses how much of its past a run of samples keeps.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/samples.cl"
#include "lag.cl"
#include "lens.cl"
#include "light.cl"
#include "shot.cl"
#include "surprise.cl"

/* The part of kappa that is still needed when the new frame has this weight.
 * It falls faster than the noise, because there is more detail to keep. */
INLINE float_n
get_strength (float_n gain)
{
  return 0.14f + 0.86f * gain;
}

/* All that merge () works with. */
typedef struct {
  Surface from;
  Picture changes;
  Picture means;
  global uchar *moved_counts;
  global uchar *counts;
  global const GpuLag *lags;
  GpuAveraging averaging;
  GpuClipping clipping;
  GpuLight light;
  float sum_weight;
  global const GpuVerdict *verdict;
  float variance;
  float least_strength;
  GpuMeasuredGrid grid;
  float lens_slope;
} Merger;

INLINE global uchar_n *
moved_counts_at (const Merger *merger, int x, int y)
{
  return (global uchar_n *) (merger->moved_counts +
      index_of (merger->means.shape, x, y));
}

INLINE float_n
read_count (const Merger *merger, uchar_n steps)
{
  return merger->verdict->past_value * from_steps (steps, GPU_COUNT_STEPS);
}

/* The least count of the run. A hole must not end its neighbours' past, so
 * there a count of 0 wraps around to the largest. */
INLINE float_n
get_count (const Merger *merger, int x, int top)
{
  const uchar wrap = HOLES;
  uchar_n least = UCHAR_MAX;

#pragma unroll
  for (int y = top; y < top + RUN; y += COUNT_ROWS) {
    uchar_n count =
        *moved_counts_at (merger, x, nearest_row (merger->means.shape, y)) -
        wrap;

    least = LESSER (least, count);
  }
  return read_count (merger, least + wrap);
}

INLINE float_n
load_valid (const Merger *merger, int x, int y)
{
  return mark_holes (CONVERT (float, load_samples (merger->from, x, y)),
      merger->averaging.valid);
}

/* Whether a sample of the run has come out of a hole with no past. */
INLINE int_n
has_newcomer (const Merger *merger, int x, int top)
{
  int_n found = 0;

#pragma unroll 1
  for (int y = top; y < LESSER (top + RUN, merger->from.height); y++)
    found |= (CONVERT (int, *moved_counts_at (merger, x, y)) == 0) &
        (count_known (load_valid (merger, x, y)) != 0);
  return found;
}

/* What a run does with its past. */
typedef struct {
  float_n kept; /* the past's weight */
  float_n drift; /* is added to the past */
#if HOLES
  float_n surprise;
#endif
  uchar_n count;
  uchar_n strength;
  short_n unlit; /* Not bytes: Rusticl mistreats a struct with padding. */
} Blend;

/* A Kalman filter's step, with the surprise as its process noise. */
INLINE float_n
get_worth (const Merger *merger, float_n count, float_n surprise)
{
  float_n worth = count / (1 + (count + 1) * surprise);

  return LESSER (worth, (float_n) merger->averaging.frames);
}

/* Parts that are far quieter than sigma are not measured, so the light may be
 * no more than a moving thing's. They take it only if they show it. */
INLINE int_n
is_unlit (Window window, float_n light, float variance)
{
  return (window.squares < WINDOW_PIXELS * LEAST_VARIANCE * variance) &
      (window.squares < relight (window, light).squares);
}

INLINE Blend
choose_blend (
    const Merger *merger, int x, int top, const Columns *columns, int v)
{
  int middle = nearest_row (merger->means.shape, top + RUN / 2);
  float_n samples = load_valid (merger, x, middle);
  float_n past = fill_holes (fill_holes (samples, HOLE_LEVEL) -
          *vector_at (merger->changes, x, middle),
      fill_holes (samples, 0));
  GpuShotNoise shot = merger->verdict->shot;
  /* A bright dot that has gone must not leave its noise, and so a trail. */
  float_n level = LESSER (2 * fill_holes (samples, past) - shot.dark, past);
  float_n noise = noise_at (&merger->verdict->curve, past) *
      get_shot_gain (shot, level, merger->variance) *
      get_lens_gain (merger->lens_slope,
          get_square_radius (
              merger->means.shape, x + LANE_INDEX (float), middle));
  float_n count = get_count (merger, x, top);
  GpuLag lag = lag_at (merger->lags, merger->grid, x, top);
  Window window = read_window (columns, v);
  float_n light = added_light (merger->light, past);
  int_n unlit = is_unlit (window, light, merger->variance);

  light = unlit ? (float_n) 0 : light;

  /* One frame shows coarse shading well enough, so a past that lags gives only
   * its detail. A light that moves over it is then no surprise. */
  float_n drift = lag.shading * (window.sum * (1.0f / WINDOW_PIXELS) - light);
  float_n surprise = get_surprise (relight (window, light + drift),
      count / ((count + 1) * merger->variance * noise * noise * lag.noise_gain),
      merger->sum_weight, merger->averaging.patience,
      LESSER (lag.shading + lag.detail, 1.0f));
  float_n worth = get_worth (merger, count, surprise);
  float_n gain = 1 / (worth + 1), largest_gain = gain;

  if (HOLES)
    largest_gain = has_newcomer (merger, x, top) ? (float_n) 1 : gain;

  float_n strength = noise * get_strength (largest_gain);

  strength = GREATER (strength, (float_n) merger->least_strength);
  strength = LESSER (strength, (float_n) (255.0f / GPU_STRENGTH_STEPS));

  return (Blend)
  {
    .kept = 1 - gain, .drift = drift, .unlit = CONVERT (short, unlit),
#if HOLES
    .surprise = surprise,
#endif
    .count = to_steps (worth + 1, GPU_COUNT_STEPS),
    .strength = to_steps (strength, GPU_STRENGTH_STEPS)
  };
}

INLINE Blend
no_past (void)
{
  return (Blend)
  {
    .kept = 0, .drift = 0,
#if HOLES
    .surprise = INFINITY,
#endif
    .count = GPU_COUNT_STEPS, .strength = GPU_STRENGTH_STEPS
  };
}
