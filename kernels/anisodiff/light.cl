/* Follows a change of the whole picture's light: a fade, a lamp's flicker, the
 * camera's exposure. One that is small beside the noise is no surprise to any
 * window, so the average would lag behind it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bands.cl"
#include "curve.cl"

/* Leaves nothing of a sum that noise explains, so that a steady light changes
 * no sample. weight is the sum of the squares of its terms' factors. */
INLINE float
beyond_noise (float sum, float weight)
{
  float explained =
      4 * sqrt (weight / (GPU_CHANGE_BLOCK_WIDTH * GPU_CHANGE_BLOCK_HEIGHT));

  return sum - clamp (sum, -explained, explained);
}

/* The straight line through the bands' mean changes, in sigmas. */
INLINE GpuLight
fit_light (local const Band *bands, float width)
{
  float blocks = 0, middle = 0, rise = 0, spread = 0, tilt = 0;

#pragma unroll 1
  for (int i = 0; i < GPU_BANDS; i++) {
    blocks += bands[i].steady;
    middle += bands[i].steady * band_middle (i, width);
    rise += bands[i].rise;
  }
  middle /= GREATER (blocks, 1);
#pragma unroll 1
  for (int i = 0; i < GPU_BANDS; i++) {
    float distance = band_middle (i, width) - middle;

    spread += bands[i].steady * distance * distance;
    tilt += bands[i].rise * distance;
  }

  /* A few stray blocks in a second band must not decide the slope. */
  float gain = beyond_noise (tilt, spread) /
      (spread + (blocks + 1) * (width * width / 16));

  return (GpuLight){
    beyond_noise (rise, blocks) / GREATER (blocks, 1) - gain * middle, gain
  };
}

/* What the light has added to a past of this brightness. */
INLINE float_n
added_light (GpuLight light, float_n past)
{
  return light.offset + light.gain * past;
}
