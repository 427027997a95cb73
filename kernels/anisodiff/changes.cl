/* Measures the changes between a frame and its moved past. They tell a cut, and
 * show the noise at each brightness without the texture that misleads a look at
 * one frame. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "bands.cl"
#include "crew.cl"
#include "curve.cl"
#include "hidden.cl"
#include "padded.cl"
#include "sums.cl"

INLINE float
get_sigma (global const GpuNoise *noises, GpuAveraging averaging)
{
  float sigma = averaging.noise_index < 0 ? averaging.sigma
                                          : noises[averaging.noise_index].sigma;

  return clamp (sigma, 0.01f, GPU_MAX_KAPPA);
}

/* Sums over every other row of a block, each weighed by its share in the
 * variance of the change. */
typedef struct {
  float_n single; /* squares of the changes */
  float_n low; /* squares of the sums of 2 x 2 changes */
  float_n middle; /* squares of their response to (1 0 -1) x (1 0 -1) */
  float_n detail; /* squares of the samples' differences down */
  float_n new_detail; /* those differences times the changes' ones */
  float_n level;
  float_n pixels;
  float_n rise;
} BlockSums;

INLINE float_n
read_change (global const float *address)
{
  return fill_holes (real_changes (read_floats (address)), 0);
}

INLINE float_n
count_change (global const float *address)
{
  return count_known (real_changes (read_floats (address)));
}

/* The details are the differences from the row that was added before. */
INLINE void
add_row (BlockSums *sums, Picture changes, int x, int y, float_n count,
    float_n samples, float_n detail, float_n change_detail)
{
  global const float *p = address_of (changes, x, y);
  global const float *below = address_of (changes, x, y + 1);
  global const float *up = address_of (changes, x, y - 1);
  float_n here = read_change (p), under = read_change (below);
  float_n low = here + read_change (p + 1) + under + read_change (below + 1);
  float_n middle = read_change (below + 1) - read_change (below - 1) -
      read_change (up + 1) + read_change (up - 1);
  float_n known = count_change (p) + count_change (p + 1) +
      count_change (below) + count_change (below + 1);

  count *= count_known (samples);

  float_n weight = count > 0 ? known / 4 : (float_n) 0;
  float_n share = count / (4 * count + 4);

  sums->single += 2 * share * (here * here + under * under);
  sums->low += share * low * low;
  sums->middle += share * middle * middle;
  sums->detail += weight * detail * detail;
  sums->new_detail += weight * detail * change_detail;
  sums->level += weight * fill_holes (samples, 0);
  sums->pixels += weight;
  sums->rise += count > 0 ? low / 4 : (float_n) 0;
}

/* The blocks lie too far apart for a CPU's own prefetcher. */
INLINE void
prefetch_rows (Surface from, Picture changes, int x, int y)
{
  prefetch_line (cell_address (from, x, y));
#pragma unroll
  for (int i = 0; i < 6; i++)
    prefetch_line (address_of (changes, x + (i % 3 - 1) * LANES, y + i / 3));
}

/* A crew takes every step-th block across and down, and counts it in the
 * histogram of its brightness. Sums of 2 x 2 keep their noise under JPEG. */
kernel void
measure_changes (global const uchar *source, GpuView view,
    global float *change_values, global const uchar *moved_counts,
    GpuPadded shape, global const GpuNoise *noises, GpuAveraging averaging,
    int step, global uint *histograms)
{
  Surface from = open_surface (source, view, IN);
  Picture changes = { change_values, shape };
  int left = my_block () * step * GPU_CHANGE_BLOCK_WIDTH;
  int top = get_global_id (1) * step * GPU_CHANGE_BLOCK_HEIGHT;
  int x = left + my_column_in_block (), bottom = top + GPU_CHANGE_BLOCK_HEIGHT;
  bool is_inside =
      left + GPU_CHANGE_BLOCK_WIDTH <= shape.width && bottom <= shape.height;
  BlockSums sums = { 0, 0, 0, 0, 0, 0, 0, 0 };
  float_n above = 0, change_above = 0;
  local float4 exchange[GROUP];

  for (int y = top; y < bottom && is_inside; y += 2) {
    prefetch_rows (from, changes, x + step * GPU_CHANGE_BLOCK_WIDTH, y);

    float_n samples = mark_holes (
        CONVERT (float, read_samples (from, x, y)), averaging.valid);
    float_n change = read_change (address_of (changes, x, y));

    add_row (&sums, changes, x, y,
        from_steps (*(global const uchar_n *) (moved_counts +
                        index_of (shape, x, y & -COUNT_ROWS)),
            GPU_COUNT_STEPS),
        samples, y == top ? 0 : fill_holes (samples - above, 0),
        change - change_above);
    change_above = change;
    above = samples;
  }

  float4 all =
      add_over_crew ((float4) (add_lanes (sums.low), add_lanes (sums.middle),
                         add_lanes (sums.detail), add_lanes (sums.level)),
          exchange);
  float4 more =
      add_over_crew ((float4) (add_lanes (sums.pixels), add_lanes (sums.rise),
                         add_lanes (sums.single), add_lanes (sums.new_detail)),
          exchange);
  float pixels = more.s0;
  if (x != left || pixels < GPU_CHANGE_BLOCK_WIDTH)
    return;

  float sigma = get_sigma (noises, averaging), unit = pixels * sigma * sigma;
  float low = all.s0 / unit, middle = all.s1 / unit, detail = all.s2 / unit;
  /* Bars and clipped highlights say nothing of the noise. */
  if (low + detail < 2 * LEAST_VARIANCE)
    return;

  /* White noise has as much of each frequency. A scene has more of the low, and
   * so, within limits, has noise that was demosaiced or enlarged. */
  bool changed = low > CHANGED_VARIANCE && low > 40 * middle;
  int bin = changed ? CHANGED_BIN : bin_of_variance (low);
  /* 1 if neighbours have nothing in common, 1/4 if they change alike. */
  float fineness = all.s0 > 0 ? fmin (more.s2 / all.s0, 2) : 1;
  /* By the past, or the new noise would choose both the band and the rise. */
  int band = (int) ((all.s3 - more.s1) / pixels / BAND_WIDTH);
  global uint *words =
      histograms + limit (band, 0, GPU_BANDS - 1) * GPU_BAND_WORDS;

  atomic_inc (words + bin);
  if (bin == CHANGED_BIN)
    return;
  atomic_add (
      words + RISE_WORD, (int) rint (more.s1 / pixels / sigma * SUM_STEPS));
  atomic_add (words + FINENESS_WORD, (int) (fineness * SUM_STEPS));
  if (more.s3 > 0.7f * all.s2)
    atomic_inc (words + BARE_WORD);
}
