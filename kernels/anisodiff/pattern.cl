/* Finds a sensor's fixed pattern: noise that a frame has and its changes lack.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bands.cl"
#include "curve.cl"

/* The share of sigma's variance that the changes show at all brightnesses, so
 * the bands' spread is added. Near black, clipping hides some, and those blocks
 * count as showing all. Sums of 2 x 2 hide the noise of a camera that sharpens,
 * the more the finer it is. */
INLINE float
get_changing_share (local const Band *bands, float band_width, float sigma)
{
  float blocks = 8, sum = 8, squares = 8, fineness = 8;

  for (int i = 0; i < GPU_BANDS; i++) {
    bool is_clipped = band_middle (i, band_width) <= 2 * sigma;
    float variance = is_clipped ? 1 : bands[i].upper_variance;

    blocks += bands[i].steady;
    sum += bands[i].steady * variance;
    squares += bands[i].steady * variance * variance;
    fineness += bands[i].fineness;
  }

  float mean = sum / blocks;
  float spread = sqrt (fdim (squares / blocks, mean * mean));
  float sharpness = fmax (fineness / (1.1f * blocks), 1);

  return (mean + fdim (spread, 0.07f)) * sharpness * sharpness * sharpness;
}

/* In sigmas. It could be texture, the more so the further the meter has
 * lowered kappa. The form is fitted. */
INLINE float
get_pattern_noise (float changing_share, GpuNoise own)
{
  float plainness = own.kappa / (own.sigma + GPU_MIN_KAPPA);

  return fmin (sqrt (fdim (0.93f, changing_share)) * plainness * plainness, 1);
}
