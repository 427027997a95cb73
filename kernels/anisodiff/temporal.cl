/* The temporal average: each sample keeps a mean and the number of frames that
 * it is worth. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "changes.cl"

/* Samples at the ends of their range stand for values beyond them. Taken as
 * they are, they would average to grey blacks and dull whites. */
INLINE float_n
load_unclipped (
    Surface from, int x, int y, GpuRange valid, GpuClipping clipping)
{
  float_n samples =
      mark_holes (CONVERT (float, load_samples (from, x, y)), valid);
  float peak = sample_max (from);

  samples = samples == 0 ? (float_n) -clipping.below : samples;
  return samples == peak ? (float_n) (peak + clipping.above) : samples;
}

kernel void
import_frame (global const uchar *source, GpuView view, global float *frame,
    GpuPadded shape, GpuAveraging averaging, global const GpuVerdict *verdicts)
{
  Surface from = open_surface (source, view, IN);
  GpuClipping clipping = verdicts[averaging.verdict_index].next_clipping;
  Range rows = my_rows (shape.height);
  Range columns = my_columns (shape.width, LANES);

  for (int y = rows.first; y < rows.end; y++)
    for (int x = columns.first; x < columns.end; x += LANES)
      store_floats ((Picture){ frame, shape }, x, y,
          load_unclipped (from, x, y, averaging.valid, clipping));
}

/* A run of samples above each other shares one gain, which saves most of the
 * work. Its window is 5 columns wide, and has a row more above and below. */
enum {
  RUN = GPU_RUN_ROWS,
  WINDOW_PIXELS = 5 * (RUN + 2),
};

typedef struct {
  float_n sum;
  float_n squares;
} Changes;

INLINE Changes
add_changes (Changes a, Changes b)
{
  return (Changes){ a.sum + b.sum, a.squares + b.squares };
}

INLINE Changes
sum_across (Picture changes, int x, int y)
{
  global const float *p = address_of (changes, x, y);
  float_n first = read_floats (p - 2);
  Changes row = { first, first * first };

  prefetch_ahead (p);
#pragma unroll
  for (int i = -1; i <= 2; i++) {
    float_n change = read_floats (p + i);

    row.sum += change;
    row.squares += change * change;
  }
  return row;
}

INLINE Changes
sum_pair (Picture changes, int x, int y)
{
  return add_changes (
      sum_across (changes, x, y), sum_across (changes, x, y + 1));
}

INLINE float_n
excess (float_n value, float allowed)
{
  return GREATER (value - allowed, (float_n) 0);
}

/* How far the scene itself has changed, in variances of what noise alone would
 * change; per_variance is one over that. Three tests see different things: the
 * squares in a window find detail that moved, its sum finds faint light and
 * shade, and the largest square in the run finds a dot. */
INLINE float_n
get_surprise (Changes window, float_n largest_square, float_n per_variance,
    float patience)
{
  float_n per_window = per_variance * (1.0f / WINDOW_PIXELS);
  float_n surprise =
      0.55f * excess (window.squares * per_window, 1.1f + 0.11f * patience) +
      0.12f * excess (window.sum * window.sum * per_window, 1.5f * patience) +
      0.1f * excess (largest_square * per_variance, 10 + 2 * patience);

  /* The square leaves nothing of the past after a clear change. */
  surprise = LESSER (surprise, (float_n) 1e4f);
  return surprise + 0.3f * surprise * surprise;
}

/* The part of kappa that is still needed when the new frame has this weight.
 * It falls faster than the noise, because there is more detail to keep. */
INLINE float_n
get_strength (float_n gain)
{
  return 0.08f + gain * (1.1f - 0.18f * gain);
}

/* All that merge () works with. */
typedef struct {
  Surface from;
  Picture changes;
  Picture means;
  global uchar *moved_counts;
  global uchar *counts;
  GpuAveraging averaging;
  GpuClipping clipping;
  global const GpuNoiseCurve *curve;
  float variance;
  float least_strength;
} Merger;

INLINE global uchar_n *
moved_counts_at (const Merger *merger, int x, int y)
{
  return (global uchar_n *) (merger->moved_counts +
      index_of (merger->means.shape, x, y));
}

/* The least count of the run. A hole must not end its neighbours' past, so
 * there a count of 0 wraps around to the largest. */
INLINE float_n
get_count (const Merger *merger, int x, int top)
{
  const uchar wrap = HOLES;
  uchar_n least = UCHAR_MAX;

#pragma unroll
  for (int y = top; y < top + RUN; y++) {
    uchar_n count =
        *moved_counts_at (merger, x, nearest_row (merger->means.shape, y)) -
        wrap;

    least = LESSER (least, count);
  }
  return from_steps (least + wrap, GPU_COUNT_STEPS);
}

INLINE float_n
get_largest_square (Picture changes, int x, int top)
{
  float_n largest = 0;

#pragma unroll
  for (int y = top; y < top + RUN; y++) {
    float_n change = *vector_at (changes, x, nearest_row (changes.shape, y));

    largest = GREATER (largest, change * change);
  }
  return largest;
}

/* What a run does with its past. */
typedef struct {
  float_n kept; /* the past's weight */
  uchar_n count;
  uchar_n strength;
} Blend;

/* A Kalman filter's step, with the surprise as its process noise. */
INLINE Blend
choose_blend (const Merger *merger, int x, int top, Changes window)
{
  int middle = nearest_row (merger->means.shape, top + RUN / 2);
  float_n samples =
      mark_holes (CONVERT (float, load_samples (merger->from, x, middle)),
          merger->averaging.valid);
  float_n noise = noise_at (merger->curve,
      fill_holes (samples, 0) - *vector_at (merger->changes, x, middle));
  float_n count = get_count (merger, x, top);
  float_n surprise =
      get_surprise (window, get_largest_square (merger->changes, x, top),
          count / ((count + 1) * merger->variance * noise * noise),
          merger->averaging.patience);
  float_n worth = count / (1 + (count + 1) * surprise);

  worth = LESSER (worth, (float_n) merger->averaging.frames);
  float_n gain = 1 / (worth + 1);
  float_n strength = noise * get_strength (gain);

  strength = GREATER (strength, (float_n) merger->least_strength);
  strength = LESSER (strength, (float_n) (255.0f / GPU_STRENGTH_STEPS));
  return (Blend){ 1 - gain, to_steps (worth + 1, GPU_COUNT_STEPS),
    to_steps (strength, GPU_STRENGTH_STEPS) };
}

/* Interpolation overshoots, and must not make a hole of a sample. */
INLINE float_n
keep_valid (float_n means, GpuRange valid)
{
  if (!HOLES)
    return means;
  means = means < valid.lowest ? (float_n) valid.lowest : means;
  return means > valid.highest ? (float_n) valid.highest : means;
}

INLINE void
merge_row (const Merger *merger, int x, int y, Blend blend)
{
  GpuRange valid = merger->averaging.valid;
  float_n means = load_unclipped (merger->from, x, y, valid, merger->clipping);
  float_n change = *vector_at (merger->changes, x, y);
  global uchar_n *moved = moved_counts_at (merger, x, y);
  global uchar *counts = merger->counts + index_of (merger->means.shape, x, y);

  prefetch_ahead (vector_at (merger->means, x, y));
  prefetch_line (cell_address (merger->from, x + 4 * LANES, y));
  prefetch_line ((global const uchar *) (moved + 4));
  prefetch_line (counts + 4 * LANES);

  if (HOLES) {
    change = CONVERT (int, *moved) == 0 ? (float_n) 0 : change;
    blend.count = *moved == (uchar) 0 ? (uchar_n) GPU_COUNT_STEPS : blend.count;
  }
  store_floats (
      merger->means, x, y, keep_valid (means - blend.kept * change, valid));
  *(global uchar_n *) counts = blend.count;
}

/* Diffusion reads them in its halo too, so they fill the apron. */
INLINE void
store_strengths (const Merger *merger, int x, int y, uchar_n strengths)
{
  global uchar *row = (global uchar *) moved_counts_at (merger, 0, y);
  int width = merger->from.width;

  *moved_counts_at (merger, x, y) = strengths;
  if (x == 0)
    for (int i = -GPU_APRON; i < 0; i++)
      row[i] = strengths.s0;
  if (x + LANES >= width) {
    uchar last = row[width - 1];

    for (int i = 0; i < GPU_APRON; i++)
      row[width + i] = last;
  }
}

/* Writes the new means and counts. The first moved count of each run gives way
 * to the strength with which the run is to be diffused. */
kernel void
merge (global const uchar *source, GpuView view, global float *changes,
    global uchar *moved_counts, global float *means, global uchar *counts,
    GpuPadded shape, GpuAveraging averaging, global const GpuVerdict *verdicts)
{
  global const GpuVerdict *verdict = verdicts + averaging.verdict_index;
  Surface from = open_surface (source, view, IN);
  bool cut = verdict->cut;
  const Merger merger = {
    .from = from,
    .changes = { changes, shape },
    .means = { means, shape },
    .moved_counts = moved_counts,
    .counts = counts,
    .averaging = averaging,
    .clipping = cut ? (GpuClipping){ 0, 0 } : verdict->clipping,
    .curve = &verdict->curve,
    .variance = verdict->sigma * verdict->sigma,
    .least_strength = GREATER (verdict->frozen, 1.0f / GPU_STRENGTH_STEPS),
  };
  Patch patch = my_patch (shape);
  int x = patch.x;

  if (patch.top >= patch.bottom)
    return;

  Changes above = sum_pair (merger.changes, x, patch.top - 1);
  for (int top = patch.top; top < patch.bottom; top += RUN) {
    Changes own = sum_pair (merger.changes, x, top + 1);
    Changes below = sum_pair (merger.changes, x, top + 3);
    Blend blend = choose_blend (
        &merger, x, top, add_changes (add_changes (above, own), below));

    if (cut)
      blend = (Blend){ 0, GPU_COUNT_STEPS, GPU_STRENGTH_STEPS };
    for (int y = top; y < LESSER (top + RUN, patch.bottom); y++)
      merge_row (&merger, x, y, blend);
    store_strengths (&merger, x, top, blend.strength);
    above = below;
  }
}
