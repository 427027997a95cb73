/* Reads the noise that a video codec has left in patches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A codec that is short of bits repeats some blocks and flattens others, so
 * neither one frame nor all its changes tell the noise. The bare blocks do.
 * Motion that was not followed leaves such blocks too, but fewer, and of all
 * strengths. Spray does, but is stronger than what a codec leaves, unless that
 * is all over the picture. */

#include "bands.cl"
#include "scatter.cl"

/* A patch that appears where the picture was calm. A fountain never is. */
INLINE bool
is_flare (Block block)
{
  return block.gain < 0.33f && block.excess > 1.5f;
}

/* From 0 to 1. */
INLINE float
trust_flares (GpuScatter flares)
{
  return ramp (measure_scatter (flares), 0.5f, 0.65f);
}

/* A camera or a codec smears the noise of chroma into blotches of any size.
 * Being weaker than the guide's noise is then all that tells them. */
INLINE void
count_patch (
    global GpuPatchCounts *counts, Block block, int place, float guide_variance)
{
  /* A cut also changes a block's brightness, and ripples are smoother. */
  bool is_fine = block.common < block.varied && block.fineness > 0.32f;

  if (is_bare (block) && (is_fine || block.varied < guide_variance)) {
    count_in_place (&counts->scatter, place);
    count_variance (counts->bins, block.varied);
    count_variance (counts->excess_bins, block.excess);
    if (is_flare (block))
      count_in_place (&counts->flares, place);
  }
}

/* From 0 to 1, whether a good third of the picture has one strong noise, as
 * when a quieter camera fills the rest. share is that of the counted blocks. */
INLINE float
measure_plateau (global const GpuPatchCounts *counts, float share)
{
  Climb climb = { counts->bins, counts->scatter.blocks, 0, 0 };
  float low = climb_to (&climb, fdim (1, 0.33f / share));
  float high = climb_to (&climb, fdim (1, 0.05f / share));

  return ramp ((high - low) / OCTAVE_BINS, 1.8f, 1.2f) *
      ramp (share, 0.3f, 0.35f);
}

/* From 0 to 1, whether the blocks are many, all over the picture and of one
 * strength. octaves lie between their quartiles. */
INLINE float
measure_ubiquity (GpuScatter scatter, float share, float octaves)
{
  return ramp (measure_scatter (scatter), 0.8f, 0.9f) *
      ramp (share, 0.25f, 0.4f) * ramp (octaves, 2.0f, 1.5f);
}

/* sigma is the unit of the changes. Returns 0 if there is no such noise. */
INLINE float
read_patches (global const GpuPatchCounts *counts, int all_blocks,
    int solid_blocks, float sigma, float guide_noise)
{
  Climb climb = { counts->bins, counts->scatter.blocks, 0, 0 };
  float low = climb_to (&climb, 0.25f);
  float high = climb_to (&climb, 0.75f);
  /* Weaker patches are then averaged too. */
  float noise = sigma * sqrt (variance_of_bin (high));
  float share = get_share (counts->scatter.blocks, all_blocks);

  /* The last bin has no upper end, so its noise is unknown. Under the guide's
   * it is taken anyway: sigma rises, and the next frame measures it properly.
   */
  if (high >= GPU_CHANGE_BINS - 1 && noise > guide_noise)
    return 0;

  float octaves = (high - low) / OCTAVE_BINS;
  float evenness =
      fmax (ramp (octaves, 3.3f, 2.3f), measure_plateau (counts, share));
  float by_number = ramp (share, 0.07f, 0.2f) * evenness;
  float by_flares = trust_flares (counts->flares) *
      ramp (get_share (counts->flares.blocks, all_blocks), 0.005f, 0.02f);
  float as_faint = fmax (by_number, by_flares) * get_faintness (noise);
  /* Strong detail keeps a block from being bare, whatever its noise. */
  float possible = fmax (1 - get_share (solid_blocks, all_blocks), 0.5f);
  /* Ripples that fill the picture leave no detail that lasts. */
  float as_strong = measure_solidity (solid_blocks, all_blocks) *
      measure_ubiquity (counts->scatter, share / possible, octaves);

  return noise * fmax (as_faint, as_strong);
}

/* From 0 to 1, whether a codec has left far more noise in some blocks than in
 * others of their brightness. The quartiles of a sensor's are half an octave
 * apart. */
INLINE float
measure_unevenness (global const GpuPatchCounts *counts, int all_blocks)
{
  Climb climb = { counts->excess_bins, counts->scatter.blocks, 0, 0 };
  float low = climb_to (&climb, 0.25f);
  float high = climb_to (&climb, 0.75f);

  return ramp ((high - low) / OCTAVE_BINS, 0.65f, 1.1f) *
      ramp (get_share (counts->scatter.blocks, all_blocks), 0.15f, 0.3f) *
      trust_flares (counts->flares);
}
