/* Finds noise that is in the picture but not in its changes. It does not
 * average out, so it is left to diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "readings.cl"

/* The share of sigma's variance that the changes show. Near black, clipping
 * hides some, so those blocks count as showing all. */
INLINE float
get_changing_share (local const Band *bands, float band_width, float sigma)
{
  float blocks = 8, variances = 8;

  for (int i = 0; i < GPU_BANDS; i++) {
    bool is_clipped = band_middle (i, band_width) <= 2 * sigma;

    blocks += bands[i].steady;
    variances += bands[i].steady * (is_clipped ? 1 : bands[i].variance);
  }
  return variances / blocks;
}

/* As in a repeated frame. Up to half of the variance may be texture. A quiet
 * part of a lively picture lowers it too, but says nothing of the rest. */
INLINE float
get_frozen_noise (local const Readings *readings)
{
  return sqrt (fmax (1 - 2 * readings->variances[GPU_BANDS], 0)) *
      ramp (readings->liveliness, LIVELY, LIVELY - 0.2f);
}

/* A sensor's pattern, under noise that does change. It could be texture, the
 * more so the further the meter has lowered kappa. The figures are fitted. */
INLINE float
get_pattern_noise (float changing_share, GpuNoise own)
{
  return fmin (sqrt (fdim (0.9f, changing_share)) *
          pow (own.kappa / (own.sigma + GPU_MIN_KAPPA), 1.75f),
      1);
}

/* In sigmas. own is what the frame showed by itself. */
INLINE float
get_fixed_noise (global const GpuVerdict *verdict,
    local const Readings *readings, GpuNoise own)
{
  float changing_share = get_changing_share (
      readings->bands, get_band_width (verdict), verdict->sigma);

  return fmax (
      get_frozen_noise (readings), get_pattern_noise (changing_share, own));
}
