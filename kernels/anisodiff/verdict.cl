/* Judges the changes of a whole frame: a cut, the noise and the light.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "levels.cl"
#include "repeats.cl"

/* Two dark shots have much in common, but a cut is also sudden. One that is
 * fainter than the noise still stirs the blocks, as a lamp or a codec's
 * keyframe does, but it leaves little that is solid. */
INLINE bool
is_cut (Overview now, global const GpuVerdict *last)
{
  bool is_stirred = now.unrest > last->unrest + 0.14f;

  return now.changed > fmin (last->changed + 0.3f, 0.5f) ||
      (is_stirred && now.solid < 0.25f * last->solid + 0.02f);
}

/* What the smears count for: nothing unless they are far above the frame's own
 * noise. A real cut often changes chroma only faintly, so it ignores those. */
INLINE float
get_smear_noise (local const Readings *readings, global const GpuNoise *noises,
    GpuAveraging averaging, global const GpuVerdict *guide)
{
  if (averaging.noise_index < 0 || averaging.fresh ||
      (!is_guide (averaging) && guide->cut))
    return 0;

  GpuNoise own = noises[averaging.noise_index];
  float noise = own.doubt * readings->smear_noise;

  return noise > 2 * own.sigma ? noise : 0;
}

/* One cut must not hide a second, so it is not kept to compare with. A run of
 * them is the footage's nature. After a repeated frame, any change would seem
 * sudden. */
INLINE void
record_cut (global GpuVerdict *verdict, Overview overview, bool cut)
{
  if ((!cut || verdict->cut) && !is_same_frame (verdict)) {
    verdict->changed = overview.changed;
    verdict->unrest = overview.unrest;
    verdict->solid = overview.solid;
  }
  if (cut)
    verdict->held = NO_HELD_NOISE;
  verdict->cut = cut;
}

/* rest is what the exposure leaves, in sigmas. */
INLINE void
record_light (global GpuVerdict *verdict, GpuLight rest)
{
  verdict->light =
      (GpuLight){ verdict->exposure.offset + verdict->sigma * rest.offset,
        verdict->exposure.gain + verdict->sigma * rest.gain };
}

/* The line that this frame was measured by also merges it. The changes across a
 * cut show none, and the new shot may be another camera's. */
INLINE void
record_shot_noise (global GpuVerdict *verdict, local const Readings *readings,
    GpuAveraging averaging)
{
  bool is_known = averaging.noise_index >= 0 && !verdict->cut;

  verdict->shot = is_known ? verdict->next_shot : NO_SHOT_NOISE;
  verdict->next_shot = is_known
      ? hold_shot_noise (verdict->next_shot, readings->shot)
      : NO_SHOT_NOISE;
  verdict->darkest = readings->darkest;
}

/* The shorter the past, the more noise is left. After a long one, a fifth of
 * the iterations remove it: twice as many gain 0.1 dB, for 8% more time. Only a
 * picture that is nearly all bare, such as a wall, gains much from more. Chroma
 * is often bare, but more than two fifths blur what detail it has. Fixed noise,
 * as the last frame showed it, is left however long the past is. */
INLINE void
plan_diffusion (
    global GpuVerdict *verdict, GpuAveraging averaging, float gain, float bare)
{
  float all = averaging.iterations;
  float left = fmax (gain, 0.8f * verdict->fixed_noise * verdict->fixed_noise);
  float least =
      mix (0.2f, is_guide (averaging) ? 1.0f : 0.4f, ramp (bare, 0.85f, 0.95f));
  float some = ceil (all * clamp (1.6f * left, least, 1.0f) - 0.01f);

  verdict->iterations = (int) some;
  verdict->kappa_factor = some < all ? pow (some / all, averaging.decline) : 1;
}

/* All that hangs on whether the frame is a cut. It leaves each band's noise in
 * levels. */
INLINE void
pass_verdict (global GpuVerdict *verdict, global const GpuVerdict *guide,
    local const Readings *readings, global const GpuNoise *noises,
    GpuAveraging averaging, local float *levels)
{
  Overview overview = readings->overview;
  bool was_cut = verdict->cut;
  float smear_noise = get_smear_noise (readings, noises, averaging, guide);
  /* After frames that only repeat, a codec renews all its noise at once. */
  bool is_burst = smear_noise > 0 && overview.solid > 0.03f;
  bool cut = averaging.fresh || (is_cut (overview, verdict) && !is_burst) ||
      (is_guide (averaging) ? repeats_a_cut (verdict) : guide->cut);
  /* Patches of noise can pass for a run of cuts, but leave some detail. */
  bool is_same_shot = !cut || (was_cut && overview.solid > 0.05f);

  record_cut (verdict, overview, cut);
  verdict->sigma = get_sigma (noises, averaging, verdict->held);
  record_light (verdict, readings->light);
  record_shot_noise (verdict, readings, averaging);
  plan_diffusion (verdict, averaging, cut ? 1 : overview.gain, overview.bare);
  if (averaging.noise_index < 0)
    assume_noise (verdict, readings, levels);
  else
    correct_noise (verdict, readings, noises[averaging.noise_index],
        fmax (smear_noise, is_same_shot ? readings->patch_noise : 0), levels);
  /* The past already holds part of a repeated frame's noise, so less of the
   * picture is lively than in a new one. */
  judge_repeat (verdict,
      is_guide (averaging) ? readings->liveliness > LIVELY / 4
                           : guide->is_repeat);
}

/* A fixed kappa may be far over the noise, and would then darken the blacks. */
INLINE void
record_clipping (global GpuVerdict *verdict, local const Readings *readings,
    global const GpuNoise *noises, GpuAveraging averaging,
    local const float *levels)
{
  verdict->clipping = verdict->cut
      ? NO_CLIPPING
      : follow_clipping (
            verdict->clipping, verdict->next_clipping, averaging.frames);
  if (averaging.noise_index < 0)
    verdict->next_clipping = NO_CLIPPING;
  else
    verdict->next_clipping = find_clipping (readings->depths, levels,
        verdict->sigma, noises[averaging.noise_index].jpeg);
}

INLINE void
record_fixed_noise (global GpuVerdict *verdict, local const Readings *readings,
    global const GpuNoise *noises, GpuAveraging averaging)
{
  if (verdict->cut || averaging.noise_index < 0)
    verdict->fixed_noise = 0;
  else if (!verdict->is_repeat)
    verdict->fixed_noise = get_fixed_noise (
        readings, noises[averaging.noise_index], verdict->shot);
}

/* One work-group turns the counts into the verdict that merge () obeys, and
 * leaves them at zero for the next frame. */
kernel void
judge_changes (global GpuChangeCounts *tallies, global const GpuNoise *noises,
    GpuAveraging averaging, global GpuVerdict *verdicts)
{
  local Readings readings;
  local float levels[GPU_BANDS];
  global GpuVerdict *verdict = verdicts + averaging.verdict_index;
  float unit = get_sigma (noises, averaging, verdict->held);

  add_up_tallies (tallies);
  take_readings (
      &readings, tallies, verdict, unit, get_guide_noise (verdicts, averaging));
  if (my_item () == 0)
    pass_verdict (verdict, verdicts + averaging.guide_index, &readings, noises,
        averaging, levels);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (my_item () == items_in_group () / 4)
    record_fixed_noise (verdict, &readings, noises, averaging);
  if (my_item () == items_in_group () / 2)
    record_clipping (verdict, &readings, noises, averaging, levels);
  if (my_item () == items_in_group () * 3 / 4) {
    record_levels (verdict, readings.overview, levels);
    if (readings.brightest > 0)
      verdict->unused_bits = clz (readings.brightest | UCHAR_MAX) - 16;
  }
}
