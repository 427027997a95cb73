/* How the noise of earlier frames bears on this one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"
#include "../common/ramp.cl"

#define NO_HELD_NOISE ((GpuHeldNoise){ 0, 0, 0, 0 })

/* A frame can hide its noise, as those between a codec's keyframes do. If it
 * looks like one, or the frame before proved to be one, the figures of that
 * frame fade slowly. */
INLINE GpuNoise
hold_noise (GpuNoise own, GpuHeldNoise last)
{
  float kept = 0.96f * fmax (own.doubt, last.patchiness);

  return (GpuNoise){ fmax (own.kappa, kept * last.kappa),
    fmax (own.sigma, kept * last.sigma), own.doubt, own.jpeg };
}

INLINE float
get_sigma (
    global const GpuNoise *noises, GpuAveraging averaging, GpuHeldNoise last)
{
  float sigma = averaging.noise_index < 0
      ? averaging.sigma
      : hold_noise (noises[averaging.noise_index], last).sigma;

  return clamp (sigma, 0.01f, GPU_MAX_KAPPA);
}

INLINE bool
is_guide (GpuAveraging averaging)
{
  return averaging.verdict_index == averaging.guide_index;
}

/* 0 for the guide itself, and at a cut. */
INLINE float
get_guide_noise (global const GpuVerdict *verdicts, GpuAveraging averaging)
{
  global const GpuVerdict *guide = verdicts + averaging.guide_index;

  return is_guide (averaging) || guide->cut ? 0 : guide->past_noise;
}

/* A codec's patches of noise come and go, which leaves some blocks bare. With
 * few of those the noise has really ended, and must not be held for long. But a
 * codec that spends its bits in bursts repeats the noise for some frames. The
 * patches' own sigma renews it. Otherwise it would fade between keyframes,
 * until they made every frame pass for a cut. */
INLINE GpuHeldNoise
hand_on_noise (
    GpuNoise own, GpuHeldNoise last, float bare_share, float patch_sigma)
{
  GpuNoise noise = hold_noise (own, last);
  float burst = patch_sigma > own.sigma ? own.doubt * bare_share : 0;
  float renewed = fmax (bare_share, last.recent_bare);
  float kept = mix (0.6f, 1.0f, ramp (renewed, 0.03f, 0.08f));
  float kappa = kept * noise.kappa, sigma = kept * noise.sigma;
  float unseen = fdim (patch_sigma, sigma);

  return (GpuHeldNoise){ kappa + 0.54f * unseen, sigma + unseen,
    ramp (patch_sigma / (own.sigma + 0.01f), 1.6f, 2.2f),
    0.65f * fmax (burst, last.recent_bare) };
}

/* The counts are in frames of the past's noise. When the noise falls, as when a
 * lamp comes on, the past is worth fewer of the new frames. A fall of up to a
 * sixth may be the meter's own error. */
INLINE void
revalue_past (global GpuVerdict *verdict, float noise, float gain)
{
  float past = verdict->cut ? noise : verdict->past_noise;
  float ratio = fmin (1.2f * noise / past, 1);

  verdict->past_value = ratio * ratio;
  verdict->past_noise = mix (ratio * past, noise, fmin (gain, 1));
}
