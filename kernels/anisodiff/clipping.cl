/* Samples at black or white stand for values beyond them. Taken as they are,
 * they would average to grey blacks and dull whites.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Some cameras clip at the studio's levels and some do not, whatever their caps
 * say. Noise that is not clipped there goes well beyond them. */

#include "../common/samples.cl"
#include "bands.cl"
#include "holes.cl"
#include "studio.cl"

#define NO_CLIPPING ((GpuClipping){ { 0, 0, 0 }, { 0, 0, 0 } })

/* About how far clipped Gaussian noise would have gone on, in sigmas. */
#define CLIPPED_DEPTH 0.7f

INLINE float_n
unclip (ushort_n stored, GpuRange valid, GpuClipping clipping)
{
  float_n samples = mark_holes (CONVERT (float, stored), valid);
  float_n lowered = samples <= clipping.black.reach
      ? samples - clipping.black.shift
      : samples;

  return samples >= PEAK - clipping.white.reach ? samples + clipping.white.shift
                                                : lowered;
}

INLINE bool
is_clipped_level (GpuClipping clipping, float level)
{
  return level < clipping.black.reach + 0.5f ||
      level > PEAK - clipping.white.reach - 0.5f;
}

/* A block is looked at for the end that one of its samples is nearer to. */
INLINE bool
is_bright (float origin)
{
  return origin > PEAK / 2;
}

/* How far samples lie beyond the studio's level. */
INLINE float_n
get_depths (float_n samples, float origin)
{
  return is_bright (origin) ? samples - STUDIO_WHITE : STUDIO_BLACK - samples;
}

/* Takes the share of a block's samples that reach the level, the mean depth of
 * all, and its noise. The last two are in sigmas. */
INLINE void
count_depths (
    global GpuDepthCounts *counts, float share, float depth, float noise)
{
  if (share == 0 && depth == 0)
    return;
  add_to_sum (&counts->share, share);
  add_to_sum (&counts->depth, fmin (depth, 16));
  add_to_sum (&counts->noise, share * fmin (noise, 16));
}

/* margin is from the studio's level to the end of the samples' range. */
INLINE GpuClippedEnd
find_end (GpuDepthCounts counts, float margin, float band_level, float sigma,
    float jpeg)
{
  /* The constant keeps a few samples from deciding. */
  float share = counts.share + SUM_STEPS / 4;
  /* A sensor's noise is weaker at black than in the rest of the band. */
  float level = counts.share > 0
      ? fmin (band_level, 1.1f * counts.noise / counts.share)
      : band_level;
  float wanted = CLIPPED_DEPTH * level * sigma;
  float depth = sigma * counts.depth / share;
  /* Strong noise has no room to show its depth before the range ends. */
  float shown = depth * fmax (1.1f, 2 * wanted / margin);
  float gap = fdim (wanted * counts.share / share, shown);
  float shift = gap > 0 ? gap : wanted;
  /* A codec scatters the clipped samples, half of them inwards. */
  float scatter = fmax (jpeg, gap > 0 ? ramp (depth, 0, 0.07f * wanted) : 0);

  return (GpuClippedEnd){ (gap > 0 ? margin : 0) + 0.5f * scatter * shift,
    shift, gap };
}

/* levels has the noise of each band, in sigmas. */
INLINE GpuClipping
find_clipping (local const GpuDepthCounts *depths, local const float *levels,
    float sigma, float jpeg)
{
  return (
      GpuClipping){ find_end (depths[0], STUDIO_BLACK, levels[0], sigma, jpeg),
    find_end (
        depths[1], PEAK - STUDIO_WHITE, levels[GPU_BANDS - 1], sigma, jpeg) };
}

/* A gap narrows no faster than the means of a clean bar leave it. */
INLINE GpuClippedEnd
follow_end (GpuClippedEnd last, GpuClippedEnd next, float frames)
{
  next.gap += fdim (last.gap, next.gap) * frames / (frames + 1);
  return next;
}

INLINE GpuClipping
follow_clipping (GpuClipping last, GpuClipping next, float frames)
{
  return (GpuClipping){ follow_end (last.black, next.black, frames),
    follow_end (last.white, next.white, frames) };
}
