/* Settles a verdict's noise, at each level of brightness.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "readings.cl"

/* Coarse noise is weaker in single samples than in sums of 2 x 2, and stronger
 * in the sum of a window or a block. This gives the variance of the first, for
 * a sum's of 1. The powers of the coarseness are fitted. */
INLINE float
get_single_variance (Overview overview)
{
  return pow (overview.coarseness, -0.6f);
}

/* levels has the noise of each band, relative to the verdict's sigma. */
INLINE void
record_levels (
    global GpuVerdict *verdict, Overview overview, local const float *levels)
{
  float rise_weight = pow (overview.coarseness, -1.05f) / verdict->sigma;

  for (int i = 0; i < GPU_BANDS; i++)
    verdict->rise_weights[i] = rise_weight / levels[i];
  fit_curve (&verdict->curve, levels, get_band_width (verdict));
  verdict->sum_weight = get_single_variance (overview) / overview.coarseness;
}

/* With a fixed kappa, its sigma holds at every brightness. */
INLINE void
assume_noise (global GpuVerdict *verdict, local const Readings *readings,
    local float *levels)
{
  for (int i = 0; i < GPU_BANDS; i++)
    levels[i] = 1;
  verdict->held = NO_HELD_NOISE;
  verdict->lens_slope = 0;
  revalue_past (verdict, verdict->sigma, readings->overview.gain);
}

/* With auto-kappa, the changes correct own, which is what the frame showed by
 * itself. Those across a cut tell nothing. */
INLINE void
correct_noise (global GpuVerdict *verdict, local const Readings *readings,
    GpuNoise own, float patch_noise, local float *levels)
{
  Overview overview = readings->overview;
  bool cut = verdict->cut;
  float sigma = verdict->sigma, pooled = readings->variances[GPU_BANDS];
  float single = get_single_variance (overview);
  /* A codec would not have left the line. */
  float patch_sigma = sqrt (single) * patch_noise * (1 - verdict->shot.trust);
  /* The blocks that a codec repeats would otherwise set the bands' noise. */
  float least_level =
      ramp (pooled, 0.6f, 0.3f) * fmin (own.doubt * patch_sigma / sigma, 1);
  /* The roughest blocks of an uneven noise would pass for a changing scene. */
  float margin = 1 + 0.35f * readings->unevenness;

  for (int i = 0; i < GPU_BANDS; i++) {
    float of_sums = readings->variances[i];
    float variance = fmax (single * of_sums, fmin (of_sums, 1));

    levels[i] = cut ? 1 : margin * fmax (sqrt (variance), least_level);
  }
  if (!cut)
    verdict->lens_slope = readings->lens_slope;
  verdict->kappa_factor *= hold_noise (own, verdict->held).kappa / own.kappa;
  verdict->held =
      hand_on_noise (own, verdict->held, cut ? 1 : overview.bare, patch_sigma);
  revalue_past (
      verdict, cut ? sigma : sigma * sqrt (fmax (pooled, 1)), overview.gain);
}

/* Noise that does not average out, in sigmas: a pattern, or all that a frame
 * repeats. Of the latter's variance, up to half may be texture. A quiet part of
 * a lively picture lowers pooled too, but says nothing of the rest. */
INLINE float
get_fixed_noise (
    local const Readings *readings, GpuNoise own, GpuShotNoise shot)
{
  float pooled = readings->variances[GPU_BANDS];
  float repeated = sqrt (fmax (1 - 2 * pooled, 0)) *
      ramp (readings->liveliness, LIVELY, LIVELY - 0.2f);
  /* Changes that are measured by the line of shot noise lack nothing. */
  float lacking = fmin (shot.pattern / (own.sigma * own.sigma + 1e-6f), 1);
  float changing = fmin (readings->changing_share, 1 - shot.trust * lacking);

  return fmax (repeated, get_pattern_noise (changing, own));
}
