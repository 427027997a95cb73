/* Turns the counts of a frame's changes into a few figures.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "changes.cl"
#include "pattern.cl"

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

/* The share of the blocks that are not calm. Above LIVELY, the picture as a
 * whole has new noise. */
#define LIVELY 0.55f

INLINE float
measure_liveliness (global const GpuBandCounts *counts, int blocks)
{
  int calm = 0;

  for (int i = 0; i < GPU_BANDS; i++)
    calm += counts[i].calm;
  return (blocks - calm) / (blocks + 1e-3f);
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
  for (int i = item; i < GPU_SHOT_OCTAVES; i += items_in_group ())
    counts->shot.octaves[i] = (GpuOctaveCounts){ 0, 0, 0, 0, 0 };
  if (item == 0) {
    counts->patches = (GpuPatchCounts){ 0 };
    counts->smears = (GpuSmearCounts){ 0 };
    counts->specks = (GpuSpeckCounts){ 0, 0 };
    counts->depths[0] = counts->depths[1] = (GpuDepthCounts){ 0, 0, 0 };
    counts->shot.darkness = 0;
    counts->brightest = 0;
  }
}

/* Figures of the whole picture. */
typedef struct {
  float changed; /* the share of the blocks */
  float unrest; /* how much blocks of one brightness differ in their rise */
  float gain; /* the new frame's weight */
  float coarseness; /* the variance of 2 x 2 sums, over that of white noise */
  /* Shares of the blocks. */
  float bare;
  float solid;
} Overview;

INLINE Overview
sum_up (local const Band *bands)
{
  float steady = 0, changed = 0, relit = 0, outliers = 0, spread = 0, gain = 0,
        fineness = 0, bare = 0, solid = 0;

  for (int i = 0; i < GPU_BANDS; i++) {
    steady += bands[i].steady;
    changed += bands[i].changed;
    relit += bands[i].relit;
    outliers += bands[i].outliers;
    spread += bands[i].stir_spread;
    gain += bands[i].gain;
    bare += bands[i].bare;
    solid += bands[i].solid;
    fineness += bands[i].fineness;
  }

  relit = fmax (relit, 0);

  /* The constants keep a few blocks from deciding. */
  float blocks = GREATER (steady + changed, 1);
  /* Without holes, a picture with no blocks is blank or tiny. */
  bool lacks_past = HOLES && steady + changed == 0;

  return (Overview){
    /* Plain blocks cannot show that their change was light, so each relit one
     * excuses itself and three others. */
    .changed = fdim (changed + outliers, 4 * relit) / blocks,
    .unrest = spread / (blocks + 8),
    .gain = lacks_past ? 1 : (gain + 1.5f * (changed + outliers)) / blocks,
    .coarseness = clamp ((steady + 2) / (fineness + 2), 1.0f, 4.0f),
    .bare = bare / blocks,
    .solid = (solid + relit) / blocks,
  };
}

/* What the work-group reads from the counts. Variances are those of sums of
 * 2 x 2 changes, in units of the sigma that they were measured with. */
typedef struct {
  Band bands[GPU_BANDS];
  float variances[GPU_BANDS + 1]; /* the last is of all bands alike */
  Overview overview;
  GpuLight light; /* in sigmas */
  float lens_slope;
  float patch_noise;
  float smear_noise;
  float unevenness;
  float liveliness;
  float changing_share;
  GpuDepthCounts depths[2];
  Octave octaves[GPU_SHOT_OCTAVES];
  GpuShotNoise shot;
  float darkest;
  int brightest;
} Readings;

/* The whole work-group calls this. It leaves the counts at zero. */
INLINE void
take_readings (local Readings *readings, global GpuChangeCounts *counts,
    global const GpuVerdict *last, float unit, float guide_noise)
{
  int blocks = count_blocks (counts->bands);
  int solid_blocks = count_solid_blocks (counts->bands);
  float solidity = measure_solidity (solid_blocks, blocks);
  float liveliness = measure_liveliness (counts->bands, blocks);
  float symmetry = measure_symmetry (counts->specks);

  /* Far apart, so that a GPU runs the four side by side. */
  if (my_item () == items_in_group () - 1) {
    readings->lens_slope = correct_slope (last->lens_slope, counts->zones);
    readings->unevenness =
        symmetry * measure_unevenness (&counts->patches, blocks);
    readings->liveliness = liveliness;
    readings->depths[0] = counts->depths[0];
    readings->depths[1] = counts->depths[1];
    readings->darkest = read_darkest (&counts->shot);
    readings->brightest = counts->brightest;
  }
  if (my_item () == items_in_group () / 2)
    readings->patch_noise = symmetry *
        read_patches (
            &counts->patches, blocks, solid_blocks, unit, guide_noise);
  if (my_item () == items_in_group () / 4)
    readings->smear_noise = symmetry * read_smears (&counts->smears, blocks);
  for (int i = items_in_group () - 1 - my_item (); i < GPU_SHOT_OCTAVES;
       i += items_in_group ())
    readings->octaves[i] = read_octave (counts->shot.octaves[i], last);
  for (int i = my_item (); i < GPU_BANDS; i += items_in_group ()) {
    if (liveliness > LIVELY)
      move_inert_blocks (counts->bands + i);
    readings->bands[i] =
        read_band (counts->bands + i, solidity, symmetry, unit);
  }
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  clear_counts (counts);
  if (my_item () == items_in_group () / 8)
    readings->overview = sum_up (readings->bands);
  if (my_item () == items_in_group () * 3 / 4)
    readings->shot = fit_shot_noise (readings->octaves);
  if (my_item () == items_in_group () / 2)
    readings->light = fit_light (readings->bands, get_band_width (last));
  if (my_item () == items_in_group () / 4)
    readings->changing_share =
        get_changing_share (readings->bands, get_band_width (last), unit);
  for (int i = my_item (); i <= GPU_BANDS; i += items_in_group ())
    readings->variances[i] = pool_variance (readings->bands, i);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
