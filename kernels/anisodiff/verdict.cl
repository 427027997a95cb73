/* Judges the changes of a whole frame: a cut, the noise and the light.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "changes.cl"
#include "light.cl"

constant float weights_by_distance[GPU_BANDS] = { 1, 1e-1f, 1e-2f, 1e-3f, 1e-4f,
  1e-5f, 1e-6f, 1e-7f };

/* The harmonic mean of the variances of the bands near center, or of all alike
 * if that is GPU_BANDS. With few blocks it stays near 1. */
INLINE float
pool_variance (local const Band *bands, int center)
{
  float weights = 2, inverses = 2;

  for (int i = 0; i < GPU_BANDS; i++) {
    float weight = bands[i].steady;

    if (center < GPU_BANDS)
      weight *= weights_by_distance[ABSOLUTE (i - center)];
    weights += weight;
    inverses += weight / bands[i].variance;
  }
  return weights / inverses;
}

/* From 0 to 1, how surely some detail has lasted from the past. */
INLINE float
measure_solidity (global const GpuBandCounts *counts)
{
  int solid = 0;

  for (int i = 0; i < GPU_BANDS; i++)
    solid += counts[i].solid;
  return ramp (solid / (0.015f * count_blocks (counts) + 1), 1, 2);
}

/* Figures of the whole picture. */
typedef struct {
  float changed; /* the share of the blocks */
  float unrest; /* how much blocks of one brightness differ in their rise */
  float gain;
  float coarseness; /* the variance of 2 x 2 sums, over that of white noise */
  /* Shares of the blocks. */
  float bare;
  float solid;
} Overview;

INLINE Overview
sum_up (local const Band *bands)
{
  float steady = 0, changed = 0, outliers = 0, spread = 0, gain = 0,
        fineness = 0, bare = 0, solid = 0;

  for (int i = 0; i < GPU_BANDS; i++) {
    steady += bands[i].steady;
    changed += bands[i].changed;
    outliers += bands[i].outliers;
    spread += bands[i].stir_spread;
    gain += bands[i].gain;
    bare += bands[i].bare;
    solid += bands[i].solid;
    fineness += bands[i].fineness;
  }

  /* The constants keep a few blocks from deciding. */
  float blocks = GREATER (steady + changed, 1);
  return (Overview){
    .changed = (changed + outliers) / blocks,
    .unrest = spread / (blocks + 8),
    .gain = (gain + 1.5f * (changed + outliers)) / blocks,
    .coarseness = clamp ((steady + 2) / (fineness + 2), 1.0f, 4.0f),
    .bare = bare / blocks,
    .solid = solid / blocks,
  };
}

/* Two dark shots have much in common, but a cut is also sudden. One that is
 * fainter than the noise still stirs the blocks, as a lamp or a codec's
 * keyframe does, but it leaves little that is solid. Noise stirs them too, if
 * it is stronger than the sigma in which they were measured. */
INLINE bool
is_cut (Overview now, global const GpuVerdict *last, float sigma)
{
  bool is_stirred = now.unrest >
      last->unrest + 0.14f + 0.3f * ramp (last->past_noise / sigma, 1.1f, 2);

  return now.changed > fmin (last->changed + 0.3f, 0.5f) ||
      (is_stirred && now.solid < 0.25f * last->solid + 0.02f);
}

/* The shorter the past, the more noise is left. After a long one, a fifth of
 * the iterations remove it: twice as many gain 0.1 dB, for 8% more time. */
INLINE void
plan_diffusion (global GpuVerdict *verdict, GpuAveraging averaging, float gain)
{
  float all = averaging.iterations;
  float some = ceil (all * clamp (1.6f * gain, 0.2f, 1.0f) - 0.01f);

  verdict->iterations = (int) some;
  verdict->kappa_factor = some < all ? pow (some / all, averaging.decline) : 1;
}

/* From the group's other end, since the first work-item has the most to do. */
INLINE void
clear_counts (global GpuChangeCounts *counts)
{
  int item = items_in_group () - 1 - my_item ();

  for (int i = item; i < GPU_BANDS; i += items_in_group ())
    counts->bands[i] = (GpuBandCounts){ 0 };
  for (int i = item; i < GPU_LENS_ZONES; i += items_in_group ())
    counts->zones[i] = (GpuLensZone){ 0, 0 };
  if (item == 0)
    counts->patches = (GpuPatchCounts){ 0 };
}

/* One work-group turns the counts into the verdict that merge () obeys, and
 * leaves them at zero for the next frame. */
kernel void
judge_changes (global GpuChangeCounts *all_counts,
    global const GpuNoise *noises, GpuAveraging averaging,
    global GpuVerdict *verdicts)
{
  local Band bands[GPU_BANDS];
  local float variances[GPU_BANDS + 1]; /* the last is of all bands alike */
  local float levels[GPU_BANDS];
  local float lens_slope, patch_noise;
  global GpuBandCounts *counts = all_counts->bands;
  global GpuVerdict *verdict = verdicts + averaging.verdict_index;
  float unit = get_sigma (noises, averaging, verdict->held);

  /* Far apart, so that a GPU runs the three side by side. */
  if (my_item () == items_in_group () - 1)
    lens_slope = correct_slope (verdict->lens_slope, all_counts->zones);
  if (my_item () == items_in_group () / 2)
    patch_noise = read_patches (all_counts, unit);
  for (int i = my_item (); i < GPU_BANDS; i += items_in_group ())
    bands[i] = read_band (counts + i, measure_solidity (counts), unit);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  clear_counts (all_counts);
  for (int i = my_item (); i <= GPU_BANDS; i += items_in_group ())
    variances[i] = pool_variance (bands, i);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () != 0)
    return;

  Overview overview = sum_up (bands);
  bool measured = averaging.noise_index >= 0;
  bool cut = averaging.fresh || is_cut (overview, verdict, unit) ||
      (averaging.guide_index != averaging.verdict_index &&
          verdicts[averaging.guide_index].cut);
  GpuNoise last = cut || !measured ? (GpuNoise){ 0, 0, 0 } : verdict->held;
  float sigma = get_sigma (noises, averaging, last);
  /* Patches of noise can pass for a run of cuts, but leave some detail. */
  bool is_same_shot = !cut || (verdict->cut && overview.solid > 0.05f);
  /* The variances are those of 2 x 2 sums. Coarse noise is weaker in single
   * samples, and stronger in the sum of a window or a block. The powers are
   * fitted. */
  float single = pow (overview.coarseness, -0.6f);
  float rise_weight = pow (overview.coarseness, -1.05f) / sigma;
  float least_level = 0;

  /* One cut must not hide a second. A run of them is the footage's nature. */
  if (!cut || verdict->cut) {
    verdict->changed = overview.changed;
    verdict->unrest = overview.unrest;
    verdict->solid = overview.solid;
  }
  if (!cut)
    verdict->lens_slope = measured ? lens_slope : 0;
  verdict->cut = cut;
  verdict->sigma = sigma;
  verdict->light = fit_light (bands, sigma);
  plan_diffusion (verdict, averaging, cut ? 1 : overview.gain);
  verdict->held = last;
  if (measured) {
    GpuNoise own = noises[averaging.noise_index];
    GpuNoise held = hold_noise (own, last);
    float patch_sigma = is_same_shot ? sqrt (single) * patch_noise : 0;

    verdict->held = renew_noise (
        release_noise (held, cut ? 1 : overview.bare), patch_sigma, own.sigma);
    verdict->kappa_factor *= held.kappa / own.kappa;
    /* The blocks that a codec repeats would otherwise set the bands' noise. */
    least_level = ramp (variances[GPU_BANDS], 0.6f, 0.3f) *
        fmin (own.doubt * patch_sigma / sigma, 1);
  }
  revalue_past (verdict,
      measured && !cut ? sigma * sqrt (fmax (variances[GPU_BANDS], 1)) : sigma,
      overview.gain);

  for (int i = 0; i < GPU_BANDS; i++) {
    float variance = fmax (single * variances[i], fmin (variances[i], 1));

    levels[i] = measured && !cut ? fmax (sqrt (variance), least_level) : 1;
    verdict->rise_weights[i] = rise_weight / levels[i];
  }
  fit_curve (&verdict->curve, levels);
  verdict->sum_weight = single / overview.coarseness;

  /* Noise that is in the picture but not in the changes, as in a repeated
   * frame, does not average out. Up to half of the variance may be texture. */
  verdict->frozen =
      measured ? sqrt (fmax (1 - 2 * variances[GPU_BANDS], 0)) : 0;

  /* Gaussian noise that was clipped would have gone about 0.7 sigma further. */
  float beyond = measured ? 0.7f * sigma : 0;
  verdict->clipping = verdict->next_clipping;
  verdict->next_clipping =
      (GpuClipping){ beyond * levels[0], beyond * levels[GPU_BANDS - 1] };
}
