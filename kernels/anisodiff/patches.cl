/* Reads the noise that a video codec has left in patches.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A codec that is short of bits repeats some blocks and flattens others, so
 * neither one frame nor all its changes tell the noise. The bare blocks do.
 * Motion that was not followed leaves such blocks too, but fewer, and of all
 * strengths. Spray does, but is stronger than what a codec leaves. */

#include "bands.cl"

/* A camera or a codec smears the noise of chroma into blotches of any size.
 * Being weaker than the guide's noise is then all that tells them. */
INLINE void
count_patch (global GpuPatchCounts *counts, Block block, float guide_variance)
{
  /* A cut also changes a block's brightness, and ripples are smoother. */
  bool is_fine = block.common < block.varied && block.fineness > 0.32f;

  if (is_bare (block) && (is_fine || block.varied < guide_variance)) {
    atomic_inc (&counts->blocks);
    atomic_inc (counts->bins +
        LESSER (bin_of_variance (block.varied), GPU_CHANGE_BINS - 1));
  }
}

/* From 0 to 1, whether a good third of the picture has one strong noise, as
 * when a quieter camera fills the rest. share is that of the counted blocks. */
INLINE float
measure_plateau (global const GpuPatchCounts *counts, float share)
{
  Climb climb = { counts->bins, counts->blocks, 0, 0 };
  float low = climb_to (&climb, fdim (1, 0.33f / share));
  float high = climb_to (&climb, fdim (1, 0.05f / share));

  return ramp ((high - low) / OCTAVE_BINS, 1.8f, 1.2f) *
      ramp (share, 0.3f, 0.35f);
}

/* sigma is the unit of the changes. Returns 0 if there is no such noise. */
INLINE float
read_patches (
    global const GpuChangeCounts *counts, float sigma, float guide_noise)
{
  Climb climb = { counts->patches.bins, counts->patches.blocks, 0, 0 };
  float low = climb_to (&climb, 0.25f);
  float high = climb_to (&climb, 0.75f);
  /* Weaker patches are then averaged too. */
  float noise = sigma * sqrt (variance_of_bin (high));
  /* The constant keeps a few blocks from deciding. */
  float share = climb.blocks / (count_blocks (counts->bands) + 8.0f);

  /* The last bin has no upper end, so its noise is unknown. Under the guide's
   * it is taken anyway: sigma rises, and the next frame measures it properly.
   */
  if (high >= GPU_CHANGE_BINS - 1 && noise > guide_noise)
    return 0;

  float evenness = fmax (ramp ((high - low) / OCTAVE_BINS, 3.3f, 2.3f),
      measure_plateau (&counts->patches, share));

  return noise * ramp (share, 0.07f, 0.2f) * evenness * get_faintness (noise);
}
