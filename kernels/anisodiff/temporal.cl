/* The temporal average: each sample keeps a mean and the number of frames that
 * it is worth. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "blend.cl"
#include "exposure.cl"
#include "verdict.cl"

kernel void
import_frame (global const uchar *source, GpuView view, global float *frame,
    GpuPadded shape, GpuAveraging averaging, global GpuVerdict *verdicts)
{
  local uint hash_of_group;
  global GpuVerdict *verdict = verdicts + averaging.verdict_index;
  Surface from = open_surface (source, view, IN);
  GpuClipping clipping = verdict->next_clipping;
  Range rows = my_view_rows (shape.height);
  Range columns = my_columns (shape.width, LANES);
  Picture to = { frame, shape };
  uint_n hashes = 0;

  for (int y = rows.first; y < rows.end && columns.first < columns.end; y++) {
    int x = columns.first;

    for (; !TILED && x + LANES <= columns.end; x += LANES) {
      ushort_n samples = load_samples (trust (from), x, y);

      hashes = add_to_hashes (hashes, samples, averaging.valid);
      *vector_at (to, x, y) = unclip (samples, averaging.valid, clipping);
    }
    if (x < columns.end) {
      ushort_n samples = load_samples (from, x, y);

      hashes = add_to_hashes (hashes, samples, averaging.valid);
      *vector_at (to, x, y) = unclip (samples, averaging.valid, clipping);
    }
    extend_stretch (to, columns, y);
  }
  report_hashes (verdict, hashes, &hash_of_group);
}

INLINE void
store_mean (const Merger *merger, int x, int y, float_n means, uchar_n counts)
{
  *vector_at (merger->means, x, y) = means;
  *(global uchar_n *) (merger->counts + index_of (merger->means.shape, x, y)) =
      counts;
}

/* From the past as it would look in the new light. */
INLINE float_n
get_change (const Merger *merger, int x, int y, float_n samples, Blend blend)
{
  float_n change = *vector_at (merger->changes, x, y);
  float_n light = added_light (merger->light, samples - change);

  return CONVERT (int, blend.unlit) ? change : change - light;
}

#if HOLES
/* Each sample has its own count here. A hidden one's fades as fast as the past
 * does in any other, until its mean becomes a hole. */
INLINE void
merge_vector (const Merger *merger, Surface from, int x, int y, Blend blend)
{
  GpuRange valid = merger->averaging.valid;
  float frames = merger->averaging.frames;
  float fading = GPU_COUNT_STEPS * frames / (frames + 1);
  float_n samples = unclip (load_samples (from, x, y), valid, merger->clipping);
  float_n change =
      get_change (merger, x, y, fill_holes (samples, HOLE_LEVEL), blend);
  float_n worth = get_worth (merger,
      read_count (merger, *moved_counts_at (merger, x, y)), blend.surprise);
  int_n is_hidden = count_known (samples) == 0;
  int_n steps = CONVERT (
      int, is_hidden ? fading *worth : (worth + 1) * GPU_COUNT_STEPS + 0.5f);
  float_n means = is_hidden
      ? HOLE_LEVEL - change
      : samples - worth / (worth + 1) * (change - blend.drift);

  means = worth > 0 && steps > 0 ? means : samples;
  /* Interpolation overshoots, and must not make a hole of a sample. */
  means = means < valid.lowest ? (float_n) valid.lowest : means;
  means = means > valid.highest ? (float_n) valid.highest : means;
  store_mean (
      merger, x, y, mark_hidden (means, is_hidden), CONVERT (uchar, steps));
}
#else
INLINE void
merge_vector (const Merger *merger, Surface from, int x, int y, Blend blend)
{
  float_n samples = unclip (
      load_samples (from, x, y), merger->averaging.valid, merger->clipping);

  store_mean (merger, x, y,
      samples -
          blend.kept *
              (get_change (merger, x, y, samples, blend) - blend.drift),
      blend.count);
}
#endif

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
  prefetch_line (merger->moved_counts +
      index_of (shape, next_x, (turn & -COUNT_ROWS) + down));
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

/* Writes the new means and counts, unless the frame is a repeat. The first
 * moved count of each run gives way to the strength with which the run is to be
 * diffused. */
kernel void
merge (global const uchar *source, GpuView view, global float *changes,
    global uchar *moved_counts, global float *means, global uchar *counts,
    GpuPadded shape, GpuAveraging averaging, global const GpuVerdict *verdicts,
    global const GpuRowRise *row_rises, global const GpuLag *lags,
    GpuMeasuredGrid grid)
{
  global const GpuVerdict *verdict = verdicts + averaging.verdict_index;
  Surface from = open_surface (source, view, IN);
  bool cut = verdict->cut;
  int top = get_global_id (1) * RUN;
  float stripe = cut ? 0 : stripe_at (row_rises, grid, top);
  const Merger merger = {
    .from = from,
    .changes = { changes, shape },
    .means = { means, shape },
    .moved_counts = moved_counts,
    .counts = counts,
    .lags = lags,
    .averaging = averaging,
    .clipping = verdict->clipping,
    .light = { verdict->light.offset, verdict->light.gain + stripe },
    .verdict = verdict,
    .variance = verdict->sigma * verdict->sigma,
    .sum_weight = verdict->sum_weight,
    .least_strength = GREATER (verdict->fixed_noise, 1.0f / GPU_STRENGTH_STEPS),
    .grid = grid,
    .lens_slope = verdict->lens_slope,
  };
  Range stretch = my_stretch (shape);
  int first = stretch.first;
  int vectors = TILED ? 1 : divide_up (stretch.end - first, LANES);
  int bottom = verdict->is_repeat ? top : LESSER (top + RUN, shape.height);
  Columns columns;
  Blend blends[STRETCH];

  if (first >= shape.width || top >= shape.height)
    return;

#if TILED
#pragma unroll
#endif
  for (int v = 0; v < vectors + 2; v++)
    add_down (&columns, v, merger.changes, first + (v - 1) * LANES, top);
  for (int v = 0; v < vectors; v++) {
    prefetch_run (&merger, first, v, top);
    blends[v] = cut
        ? no_past ()
        : choose_blend (&merger, first + v * LANES, top, &columns, v + 1);
  }
  for (int y = top; y < bottom; y++)
    merge_row (&merger, stretch, y, blends);
  for (int v = 0; v < vectors; v++)
    store_strengths (&merger, first + v * LANES, top, blends[v].strength);
}
