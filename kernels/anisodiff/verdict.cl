/* Judges the changes of a whole frame: a cut, the noise and the light.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "changes.cl"
#include "light.cl"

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

/* How many times the variance of 2 x 2 sums is that of white noise. */
INLINE float
measure_coarseness (local const Band *bands)
{
  float blocks = 2, fineness = 2;

  for (int i = 0; i < GPU_BANDS; i++) {
    blocks += bands[i].steady;
    fineness += bands[i].fineness;
  }
  return clamp (blocks / fineness, 1.0f, 4.0f);
}

/* One work-group turns the histograms into the verdict that merge () obeys, and
 * leaves them empty for the next frame. */
kernel void
judge_changes (global uint *histograms, global const GpuNoise *noises,
    GpuAveraging averaging, global GpuVerdict *verdicts)
{
  local Band bands[GPU_BANDS];
  local float variances[GPU_BANDS + 1]; /* the last is of all bands alike */
  local float levels[GPU_BANDS];
  global GpuVerdict *verdict = verdicts + averaging.verdict_index;
  float sigma = get_sigma (noises, averaging);
  float known = verdict->loudest / (sigma * sigma);

  for (int i = my_item (); i < GPU_BANDS; i += items_in_group ())
    bands[i] = read_band (histograms + i * GPU_BAND_WORDS,
        known > 0 ? fmax (known, 1) : INFINITY);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int i = my_item (); i < GPU_BANDS * GPU_BAND_WORDS;
       i += items_in_group ())
    histograms[i] = 0;
  for (int i = my_item (); i <= GPU_BANDS; i += items_in_group ())
    variances[i] = pool_variance (bands, i, i < GPU_BANDS ? 0.1f : 1);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () != 0)
    return;

  float changed = 0, blocks = 0, loudest = 0;

  for (int i = 0; i < GPU_BANDS; i++) {
    changed += bands[i].changed + bands[i].outliers;
    blocks += bands[i].changed + bands[i].steady;
    loudest = fmax (loudest, bands[i].variance);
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
  /* It fades slowly, since a repeated frame shows no noise. */
  verdict->loudest =
      averaging.fresh ? 0 : fmax (loudest, 0.9f * known) * sigma * sigma;
  verdict->light = fit_light (bands, sigma);

  /* The variances are those of 2 x 2 sums. Coarse noise is weaker in single
   * samples, and stronger in the sum of a window. The powers are fitted. */
  float coarseness = measure_coarseness (bands);
  float single = pow (coarseness, -0.6f);

  for (int i = 0; i < GPU_BANDS; i++)
    levels[i] = measured && !cut ? sqrt (single * variances[i]) : 1;
  fit_curve (&verdict->curve, levels);
  verdict->sum_weight = single / coarseness;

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
