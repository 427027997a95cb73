/* The noise at any brightness, as straight lines between the middles of the
 * bands. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

/* Samples of 16 bits often use only the lower ones. The last frame tells. */
INLINE float
get_used_range (global const GpuVerdict *verdict)
{
  return 1 << IN_DEPTH >> verdict->unused_bits;
}

INLINE float
get_band_width (global const GpuVerdict *verdict)
{
  return get_used_range (verdict) / GPU_BANDS;
}

INLINE float
band_middle (int band, float width)
{
  return (band + 0.5f) * width;
}

/* noises has an entry for each band. */
INLINE void
fit_curve (global GpuNoiseCurve *curve, local const float *noises, float width)
{
  float slope = 0, per_width = 1 / width;

  curve->band_width = width;
  curve->base = noises[0];
  for (int i = 0; i < GPU_BANDS; i++) {
    float rise = noises[LESSER (i + 1, GPU_BANDS - 1)] - noises[i];
    float bend = rise * per_width - slope;

    curve->bends[i] = bend;
    curve->base -= bend * band_middle (i, width);
    slope += bend;
  }
}

/* A sum of bent lines, because a table would need a load for each lane. */
INLINE float_n
noise_at (global const GpuNoiseCurve *curve, float_n brightness)
{
  float_n sums[2];

  sums[0] = curve->base;
  sums[1] = 0;
#pragma unroll
  for (int i = 0; i < GPU_BANDS; i++)
    sums[i % 2] += curve->bends[i] *
        GREATER (brightness,
            (float_n) band_middle (i,
                IN_DEPTH < 16 ? (1 << IN_DEPTH) / GPU_BANDS
                              : curve->band_width));
  return sums[0] + sums[1];
}
