/* Chooses sigma and kappa from the noise meter's figures.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "quantised.cl"
#include "../common/byte_level.cl"
#include "../common/ramp.cl"

/* On white Gaussian noise, each of these is its standard deviation. */
enum {
  FINE_NOISE,
  MIDDLE_NOISE,
  COARSE_NOISE,
  SMOOTHEST_BLOCKS,
  MEDIAN_BLOCKS,
  ROUGH_BLOCKS_FINE,
  ROUGH_BLOCKS_MIDDLE,
  TEXTURE,
  EDGES,
  FIGURES = GPU_NOISE_FIGURES,
};

/* JPEG and H.264 remove the finest noise and leave the middle frequencies. But
 * a clean photograph has more of those as well. They count as noise as far as
 * they are alike from block to block, as strong as the coarse ones, and weak
 * beside the edges. docs/denoiser-design.md has the fit. */
INLINE float
choose_sigma (local const float *figures)
{
  float fine = figures[FINE_NOISE], middle = figures[MIDDLE_NOISE];
  float evenness = figures[SMOOTHEST_BLOCKS] / figures[MEDIAN_BLOCKS];
  float whiteness = middle / figures[COARSE_NOISE];
  float score = 0.38f + 0.57f * fmin (evenness, 1.05f) +
      1.69f * fmin (whiteness, 1.05f) - 1.9f * fine / middle -
      0.79f * fmin (3 * middle / figures[EDGES], 1.0f);
  float lacks_fine = 1 - ramp (fine / middle, 0.82f, 0.92f);
  /* A test pattern can have the middle frequencies alone. */
  float has_coarse = 1 - ramp (whiteness, 1.4f, 1.8f);

  return mix (
      fine, 1.4f * middle, ramp (score, 0, 1) * lacks_fine * has_coarse);
}

/* The more the gradients exceed what the noise explains, the more there is to
 * lose, and the lower the best kappa lies. docs/denoiser-design.md has the fit.
 */
INLINE float
choose_kappa (local const float *figures, float sigma)
{
  return sigma * pow (sigma / fmax (figures[TEXTURE], sigma), 1.45f) *
      pow (1.03f - sigma / fmax (figures[EDGES], sigma), -0.13f);
}

/* From 0 to 1, how likely a codec has hidden some noise. Untouched noise gives
 * the same fine response in smooth blocks as in rough ones. H.265 can take it
 * from all of them alike, and leave the middle one. */
INLINE float
get_doubt (local const float *figures)
{
  float rough = figures[ROUGH_BLOCKS_FINE];

  return fmax (ramp (figures[FINE_NOISE] / rough, 0.85f, 0.65f),
      ramp (rough / figures[ROUGH_BLOCKS_MIDDLE], 0.45f, 0.3f));
}

/* JPEG's steps tell noise from texture better than the masks can.
 * docs/denoiser-design.md has the fit. */
INLINE GpuNoise
correct_for_jpeg (
    GpuNoise noise, local const float *figures, local const Wave *waves)
{
  float sigma = INFINITY;

  for (int i = 0; i < WAVES; i++)
    sigma = fmin (sigma, waves[i].before_jpeg);
  if (sigma == INFINITY)
    return noise;

  float4 ratios = (float4) (noise.kappa, fmax (noise.sigma, sigma),
                      figures[FINE_NOISE], waves[2].strength) /
      sigma;
  float4 factors =
      pow (clamp (ratios, 0.07f, 20.0f), (float4) (0.38f, 1.2f, 0.14f, -0.45f));
  float evenness = figures[SMOOTHEST_BLOCKS] / figures[MEDIAN_BLOCKS];

  float kappa = 0.87f * sigma * factors.x * factors.y * factors.z * factors.w *
      pow (clamp (evenness, 0.3f, 1.0f), 0.3f) *
      pow (1.03f - sigma / fmax (figures[EDGES], sigma), -0.09f);
  /* Steps that explain too little of the noise are another codec's. Those that
   * claim far more than there is come from a pattern that repeats. */
  float trust = ramp (sigma / figures[FINE_NOISE], 0.8f, 1) *
      (1 - ramp (sigma / figures[COARSE_NOISE], 2, 3));

  noise.kappa = mix (noise.kappa, kappa, trust);
  noise.sigma = fmax (noise.sigma, 0.6f * trust * sigma);
  noise.doubt *= 1 - trust;
  noise.jpeg = trust;
  return noise;
}

/* A video codec that is short of bits flattens some blocks and leaves the noise
 * in others. The median block then tells its strength, if the rough ones are
 * white, weak beside the edges and, unlike leaves or gravel, not far above the
 * rest. presence is 0 for a mostly clean frame. */
INLINE GpuNoise
correct_for_patches (GpuNoise noise, local const float *figures, float presence)
{
  float fine = figures[ROUGH_BLOCKS_FINE],
        middle = figures[ROUGH_BLOCKS_MIDDLE];
  float median = figures[MEDIAN_BLOCKS];
  float score = 2.5f * fine / middle - 1.35f * middle / figures[EDGES] - 0.26f;
  float evenness = fmin (ramp (middle / median, 1.8f, 1.05f),
      ramp (middle / figures[MIDDLE_NOISE], 2, 1.3f));
  float sigma = 1.28f * median * presence * evenness * ramp (score, 0, 1);
  float patchiness = ramp (figures[FINE_NOISE] / fine, 0.92f, 0.6f);

  noise.kappa += patchiness * fdim (choose_kappa (figures, sigma), noise.kappa);
  noise.sigma += patchiness * fdim (sigma, noise.sigma);
  return noise;
}

/* One frame cannot tell a drawing from a noisy picture that is mostly burnt out
 * or black, so neither is diffused. But the temporal average gets a sigma that
 * is too small to harm the first, and that the changes of the second raise. */
INLINE GpuNoise
reduce_to_hint (GpuNoise noise, float bars_sigma)
{
  float hint = fmin (noise.sigma / 8, BYTE_LEVEL);

  return (GpuNoise){ bars_sigma, fmax (hint, bars_sigma), 1, 0 };
}
