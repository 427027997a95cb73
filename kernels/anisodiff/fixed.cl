/* Finds noise that is in the picture but not in its changes. It does not
 * average out, so it is left to diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "readings.cl"

/* As in a repeated frame. Up to half of the variance may be texture. A quiet
 * part of a lively picture lowers it too, but says nothing of the rest. */
INLINE float
get_frozen_noise (local const Readings *readings)
{
  return sqrt (fmax (1 - 2 * readings->variances[GPU_BANDS], 0)) *
      ramp (readings->liveliness, LIVELY, LIVELY - 0.2f);
}

/* A sensor's pattern, under noise that does change. It could be texture, the
 * more so the further the meter has lowered kappa. The form is fitted. */
INLINE float
get_pattern_noise (float changing_share, GpuNoise own)
{
  float plainness = own.kappa / (own.sigma + GPU_MIN_KAPPA);

  return fmin (sqrt (fdim (0.93f, changing_share)) * plainness * plainness, 1);
}

/* In sigmas. own is what the frame showed by itself. */
INLINE float
get_fixed_noise (local const Readings *readings, GpuNoise own)
{
  return fmax (get_frozen_noise (readings),
      get_pattern_noise (readings->changing_share, own));
}
