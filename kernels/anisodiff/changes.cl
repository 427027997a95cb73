/* Measures the changes between a frame and its moved past. They tell a cut, and
 * show the noise at each brightness without the texture that misleads a look at
 * one frame. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "crew.cl"
#include "hidden.cl"
#include "light.cl"
#include "padded.cl"
#include "sums.cl"

/* A block's variance, relative to the frame's noise, is binned by the leading
 * bits of its float: 8 bins an octave, from 1/16 to 64. */
#define LEAST_VARIANCE 0.0625f
enum {
  BIN_SHIFT = 20,
  /* More has changed in these blocks than noise explains. */
  CHANGED_BIN = GPU_CHANGE_BINS - 1,
  /* Whole numbers add up the same in any order. */
  RISE_WORD = GPU_CHANGE_BINS,
  RISE_STEPS = 256, /* in sigma */
};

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
  float_n low; /* squares of the sums of 2 x 2 changes */
  float_n middle; /* squares of their response to (1 0 -1) x (1 0 -1) */
  float_n detail; /* squares of the samples' differences down */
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

INLINE void
add_row (BlockSums *sums, Picture changes, int x, int y, float_n count,
    float_n samples, float_n above)
{
  global const float *p = address_of (changes, x, y);
  global const float *below = address_of (changes, x, y + 1);
  global const float *up = address_of (changes, x, y - 1);
  float_n low = read_change (p) + read_change (p + 1) + read_change (below) +
      read_change (below + 1);
  float_n middle = read_change (below + 1) - read_change (below - 1) -
      read_change (up + 1) + read_change (up - 1);
  float_n known = count_change (p) + count_change (p + 1) +
      count_change (below) + count_change (below + 1);
  float_n detail = fill_holes (samples - above, 0);

  count *= count_known (samples);

  float_n weight = count > 0 ? known / 4 : (float_n) 0;
  float_n share = count / (4 * count + 4);

  sums->low += share * low * low;
  sums->middle += share * middle * middle;
  sums->detail += weight * detail * detail;
  sums->level += weight * fill_holes (samples, 0);
  sums->pixels += weight;
  sums->rise += count > 0 ? low / 4 : (float_n) 0;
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
  BlockSums sums = { 0, 0, 0, 0, 0, 0 };
  float_n above = 0;
  local float4 exchange[GROUP];

  for (int y = top; y < bottom && is_inside; y += 2) {
    float_n samples = mark_holes (
        CONVERT (float, read_samples (from, x, y)), averaging.valid);

    add_row (&sums, changes, x, y,
        from_steps (
            *(global const uchar_n *) (moved_counts + index_of (shape, x, y)),
            GPU_COUNT_STEPS),
        samples, y == top ? samples : above);
    above = samples;
  }

  float4 all =
      add_over_crew ((float4) (add_lanes (sums.low), add_lanes (sums.middle),
                         add_lanes (sums.detail), add_lanes (sums.level)),
          exchange);
  float4 more = add_over_crew (
      (float4) (add_lanes (sums.pixels), add_lanes (sums.rise), 0, 0),
      exchange);
  float pixels = more.s0;
  if (x != left || pixels < GPU_CHANGE_BLOCK_WIDTH)
    return;

  float sigma = get_sigma (noises, averaging), unit = pixels * sigma * sigma;
  float low = all.s0 / unit, middle = all.s1 / unit, detail = all.s2 / unit;
  /* Bars and clipped highlights say nothing of the noise. */
  if (low + detail < 2 * LEAST_VARIANCE)
    return;

  /* Noise has about as much of each frequency; a scene has more of the low. */
  bool changed = low > 4 && low > 3 * middle;
  int bin = changed
      ? CHANGED_BIN
      : limit ((as_int (low) - as_int (LEAST_VARIANCE)) >> BIN_SHIFT, 0,
            CHANGED_BIN);
  /* By the past, or the new noise would choose both the band and the rise. */
  int band = (int) ((all.s3 - more.s1) / pixels / BAND_WIDTH);
  global uint *words =
      histograms + limit (band, 0, GPU_BANDS - 1) * GPU_BAND_WORDS;

  atomic_inc (words + bin);
  if (bin != CHANGED_BIN)
    atomic_add (
        words + RISE_WORD, (int) rint (more.s1 / pixels / sigma * RISE_STEPS));
}

/* Takes a rank below the median, because motion that was not followed adds to
 * some blocks. It leaves the histogram empty for the next frame. */
INLINE Band
take_band (global uint *histogram)
{
  Band band = { 0, histogram[CHANGED_BIN], 1,
    (float) (int) histogram[RISE_WORD] / RISE_STEPS };

  histogram[RISE_WORD] = 0;
  for (int bin = 0; bin < CHANGED_BIN; bin++)
    band.steady += histogram[bin];

  float rank = 0.35f * band.steady;
  for (int bin = 0; bin < GPU_CHANGE_BINS; bin++) {
    float blocks = histogram[bin];

    if (bin < CHANGED_BIN && rank >= 0 && rank < blocks)
      band.variance = 1.1f *
          as_float (as_int (LEAST_VARIANCE) +
              (int) ((bin + rank / blocks) * (1 << BIN_SHIFT)));
    rank -= blocks;
    histogram[bin] = 0;
  }
  return band;
}

/* The harmonic mean of the bands' variances, in which a band's weight is
 * multiplied by falloff for each step from center. With few blocks it stays
 * near 1. */
INLINE float
pool_variance (local const Band *bands, int center, float falloff)
{
  float weights = 2, inverses = 2;

  for (int i = 0; i < GPU_BANDS; i++) {
    float weight = bands[i].steady;

    for (int distance = ABSOLUTE (i - center); distance > 0; distance--)
      weight *= falloff;
    weights += weight;
    inverses += weight / bands[i].variance;
  }
  return weights / inverses;
}

/* One work-group turns the histograms into the verdict that merge () obeys. */
kernel void
judge_changes (global uint *histograms, global const GpuNoise *noises,
    GpuAveraging averaging, global GpuVerdict *verdicts)
{
  local Band bands[GPU_BANDS];
  local float variances[GPU_BANDS + 1]; /* the last is of all bands alike */
  local float levels[GPU_BANDS];

  for (int i = my_item (); i < GPU_BANDS; i += items_in_group ())
    bands[i] = take_band (histograms + i * GPU_BAND_WORDS);
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = my_item (); i <= GPU_BANDS; i += items_in_group ())
    variances[i] = pool_variance (bands, i, i < GPU_BANDS ? 0.1f : 1);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () != 0)
    return;

  global GpuVerdict *verdict = verdicts + averaging.verdict_index;
  float sigma = get_sigma (noises, averaging), changed = 0, blocks = 0;

  for (int i = 0; i < GPU_BANDS; i++) {
    changed += bands[i].changed;
    blocks += bands[i].changed + bands[i].steady;
  }
  changed /= GREATER (blocks, 1);

  /* Two dark shots have much in common, but a cut is also sudden. */
  bool cut = averaging.fresh ||
      changed > fmin (verdict->changed + 0.3f, 0.5f) ||
      (averaging.guide_index != averaging.verdict_index &&
          verdicts[averaging.guide_index].cut);
  bool measured = averaging.noise_index >= 0;

  verdict->cut = cut;
  verdict->changed = changed;
  verdict->sigma = sigma;
  verdict->light = fit_light (bands, sigma);
  for (int i = 0; i < GPU_BANDS; i++)
    levels[i] = measured && !cut ? sqrt (variances[i]) : 1;
  fit_curve (&verdict->curve, levels);

  /* Noise that is in the picture but not in the changes, as in a repeated
   * frame, does not average out. Up to half of the variance may be texture. */
  verdict->frozen =
      measured ? sqrt (fmax (1 - 2 * variances[GPU_BANDS], 0)) : 0;

  /* Gaussian noise that was clipped would have gone about 0.7 sigma further. */
  float beyond = measured ? 0.7f * sigma : 0;
  verdict->clipping = verdict->next_clipping;
  verdict->next_clipping =
      (GpuClipping){ beyond * levels[0], beyond * levels[GPU_BANDS - 1] };
}
