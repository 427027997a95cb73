/* The temporal average: each sample keeps a mean and the number of frames that
 * it is worth. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "changes.cl"
#include "surprise.cl"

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
  Range rows = my_view_rows (shape.height);
  Range columns = my_columns (shape.width, LANES);
  Picture to = { frame, shape };

  for (int y = rows.first; y < rows.end && columns.first < columns.end; y++) {
    int x = columns.first;

    for (; !TILED && x + LANES <= columns.end; x += LANES)
      *vector_at (to, x, y) =
          load_unclipped (trust (from), x, y, averaging.valid, clipping);
    if (x < columns.end)
      *vector_at (to, x, y) =
          load_unclipped (from, x, y, averaging.valid, clipping);
    extend_stretch (to, columns, y);
  }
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

/* What a run does with its past. */
typedef struct {
  float_n kept; /* the past's weight */
  uchar_n count;
  uchar_n strength;
  ushort_n unused; /* Rusticl mistreats a struct with padding. */
} Blend;

/* A Kalman filter's step, with the surprise as its process noise. */
INLINE Blend
choose_blend (
    const Merger *merger, int x, int top, const Columns *columns, int v)
{
  int middle = nearest_row (merger->means.shape, top + RUN / 2);
  float_n samples =
      mark_holes (CONVERT (float, load_samples (merger->from, x, middle)),
          merger->averaging.valid);
  float_n noise = noise_at (merger->curve,
      fill_holes (samples, 0) - *vector_at (merger->changes, x, middle));
  float_n count = get_count (merger, x, top);
  float_n surprise = get_surprise (columns, v,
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
merge_vector (const Merger *merger, Surface from, int x, int y, Blend blend)
{
  GpuRange valid = merger->averaging.valid;
  float_n means = load_unclipped (from, x, y, valid, merger->clipping);
  float_n change = *vector_at (merger->changes, x, y);

  if (HOLES) {
    uchar_n moved = *moved_counts_at (merger, x, y);

    change = CONVERT (int, moved) == 0 ? (float_n) 0 : change;
    blend.count = moved == (uchar) 0 ? (uchar_n) GPU_COUNT_STEPS : blend.count;
  }
  *vector_at (merger->means, x, y) =
      keep_valid (means - blend.kept * change, valid);
  *(global uchar_n *) (merger->counts + index_of (merger->means.shape, x, y)) =
      blend.count;
}

INLINE void
merge_row (const Merger *merger, Range stretch, int y, const Blend *blends)
{
  int x = stretch.first;

  for (; !TILED && x + LANES <= stretch.end; x += LANES)
    merge_vector (merger, trust (merger->from), x, y, *blends++);
  if (x < stretch.end)
    merge_vector (merger, merger->from, x, y, *blends);
  extend_stretch (merger->means, stretch, y);
}

/* Choosing blends takes long enough to hide the wait for what comes next: this
 * stretch's rows, and the changes of the one after it. A line of bytes lasts
 * for four vectors, so the rows take turns. */
INLINE void
prefetch_run (const Merger *merger, int first, int v, int top)
{
  GpuPadded shape = merger->means.shape;
  int x = first + v * LANES, turn = top + v % RUN;
  bool is_last = first + STRETCH * LANES >= shape.width;
  int next_x = is_last ? v * LANES : x + STRETCH * LANES, down = is_last * RUN;

#pragma unroll
  for (int y = top; y < top + RUN; y++) {
    prefetch_line (vector_at (merger->means, x, y));
    prefetch_line (vector_at (merger->changes, next_x, y + 1 + down));
  }
  prefetch_line (cell_address (merger->from, x + 4 * LANES, turn));
  prefetch_line (merger->counts + index_of (shape, x, turn));
  prefetch_line (merger->moved_counts + index_of (shape, next_x, turn + down));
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
  Range stretch = my_stretch (shape);
  int first = stretch.first, top = get_global_id (1) * RUN;
  int vectors = TILED ? 1 : divide_up (stretch.end - first, LANES);
  Columns columns;
  Blend blends[STRETCH];

  if (first >= shape.width || top >= shape.height)
    return;

  for (int v = 0; v < vectors + 2; v++)
    add_down (&columns, v, merger.changes, first + (v - 1) * LANES, top);
  for (int v = 0; v < vectors; v++) {
    prefetch_run (&merger, first, v, top);
    blends[v] = cut
        ? (Blend){ 0, GPU_COUNT_STEPS, GPU_STRENGTH_STEPS }
        : choose_blend (&merger, first + v * LANES, top, &columns, v + 1);
  }
  for (int y = top; y < LESSER (top + RUN, shape.height); y++)
    merge_row (&merger, stretch, y, blends);
  for (int v = 0; v < vectors; v++)
    store_strengths (&merger, first + v * LANES, top, blends[v].strength);
}
