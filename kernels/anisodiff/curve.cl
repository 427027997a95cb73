/* The noise at any brightness, as straight lines between the middles of the
 * bands. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

#define BAND_WIDTH ((float) (1 << IN_DEPTH) / GPU_BANDS)

INLINE float
band_middle (int band)
{
  return (band + 0.5f) * BAND_WIDTH;
}

/* noises has an entry for each band. */
INLINE void
fit_curve (global GpuNoiseCurve *curve, local const float *noises)
{
  float slope = 0;

  curve->base = noises[0];
  for (int i = 0; i < GPU_BANDS; i++) {
    float rise = noises[LESSER (i + 1, GPU_BANDS - 1)] - noises[i];
    float bend = rise / BAND_WIDTH - slope;

    curve->bends[i] = bend;
    curve->base -= bend * band_middle (i);
    slope += bend;
  }
}

/* A sum of bent lines, because a table would need a load for each lane. */
INLINE float_n
noise_at (global const GpuNoiseCurve *curve, float_n brightness)
{
  float_n sums[2] = { curve->base, 0 };

#pragma unroll
  for (int i = 0; i < GPU_BANDS; i++)
    sums[i % 2] +=
        curve->bends[i] * GREATER (brightness, (float_n) band_middle (i));
  return sums[0] + sums[1];
}
