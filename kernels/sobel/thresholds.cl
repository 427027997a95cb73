/* Chooses thresholds from a sample of the gradient's sizes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/ramp.cl"
#include "sizes.cl"

/* Work-items share the histogram by octaves. */
enum {
  OCTAVE_BINS = 1 << (23 - BIN_SHIFT),
  OCTAVES = GPU_HISTOGRAM_BINS / OCTAVE_BINS,
};

/* The sets of sizes that the survey holds. */
enum {
  IN_BLOCKS,
  AT_POINTS,
  AT_MIDDLE_POINTS,
  SETS,
  BANDS = 2 * SETS - 1, /* one of the blocks, and two of each other set */
};

INLINE uint
get_count (global const GpuSizeSurvey *survey, int set, int bin)
{
  uint count = (set == IN_BLOCKS ? survey->in_blocks : survey->at_points)[bin];

  if (set == IN_BLOCKS)
    return count;
  return count % OUTER_POINT + (set == AT_POINTS) * (count / OUTER_POINT);
}

/* The sum of an octave's sizes between two ranks, which count from its first.
 */
INLINE float
add_between (global const GpuSizeSurvey *survey, int set, int octave,
    float first, float last)
{
  float below = 0, total = 0;

#pragma unroll 1
  for (int bin = octave * OCTAVE_BINS; bin < (octave + 1) * OCTAVE_BINS;
       bin++) {
    float count = get_count (survey, set, bin);
    float from = fmax (first - below, 0), to = fmin (last - below, count);

    if (to > from)
      total += (to - from) *
          mix (
              bin_start (bin), bin_start (bin + 1), 0.5f * (from + to) / count);
    below += count;
  }
  return total;
}

INLINE float
add_up (local const float *terms, int count)
{
  float total = 0;

#pragma unroll 1
  for (int i = 0; i < count; i++)
    total += terms[i];
  return total;
}

INLINE strength
strength_of_size (float size, int is_squared)
{
  return as_int (is_squared ? size * size : size) >> SECTOR_BITS;
}

/* The mean sizes in bands of percentiles, which are steadier from frame to
 * frame than single ones. */
typedef struct {
  float small;
  float large;
  float largest;
  float middle_large;
  float middle_largest;
} Bands;

/* In the order of Bands. */
constant struct {
  int set;
  float from, to;
} band_ranks[BANDS] = {
  { IN_BLOCKS, 0.1f, 0.4f },
  { AT_POINTS, 0.8f, 0.98f },
  { AT_POINTS, 0.98f, 0.995f },
  { AT_MIDDLE_POINTS, 0.8f, 0.98f },
  { AT_MIDDLE_POINTS, 0.98f, 0.995f },
};

typedef struct {
  float samples[SETS][OCTAVES];
  float shares[BANDS][OCTAVES]; /* in each band's mean */
} Octaves;

/* The whole work-group calls this. Blank points are the smallest, so only the
 * share filled of the points, from the top, counts for their percentiles. */
INLINE Bands
measure_bands (
    global const GpuSizeSurvey *survey, float filled, local Octaves *octaves)
{
#pragma unroll 1
  for (uint i = my_item (); i < SETS * OCTAVES; i += items_in_group ()) {
    uint samples = 0;

    for (int bin = 0; bin < OCTAVE_BINS; bin++)
      samples +=
          get_count (survey, i / OCTAVES, i % OCTAVES * OCTAVE_BINS + bin);
    octaves->samples[i / OCTAVES][i % OCTAVES] = samples;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (uint i = my_item (); i < BANDS * OCTAVES; i += items_in_group ()) {
    int band = i / OCTAVES, set = band_ranks[band].set, octave = i % OCTAVES;
    local const float *samples = octaves->samples[set];
    float all = add_up (samples, OCTAVES);
    float counted = set == IN_BLOCKS ? all : filled * all;
    float first = counted * band_ranks[band].from;
    float last = counted * band_ranks[band].to;
    float below = add_up (samples, octave) - (all - counted);

    octaves->shares[band][octave] = last > first
        ? add_between (survey, set, octave, first - below, last - below) /
            (last - first)
        : 0;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  return (Bands){ add_up (octaves->shares[0], OCTAVES),
    add_up (octaves->shares[1], OCTAVES), add_up (octaves->shares[2], OCTAVES),
    add_up (octaves->shares[3], OCTAVES),
    add_up (octaves->shares[4], OCTAVES) };
}

/* On Gaussian noise alone, this is near the standard deviation of gx. coverage
 * is the share of the blocks that are not blank. */
INLINE float
estimate_noise (Bands bands, float one_step, float coverage)
{
  /* A codec flattens faint noise in patches, so the small sizes miss it. Unlike
   * a scene it has a short tail, and unlike a drawing it is everywhere. The
   * factors are fitted. */
  float compressed = fmin (1.25f * bands.large - 0.53f * bands.largest,
      one_step * one_step * fmin (2 * coverage, 1.1f));
  /* A few blocks may all lie on the slopes of a small thing. */
  float trust = ramp (coverage * BLOCKS, 4, 10);
  float noise = fmax (trust * bands.small / 0.75f, compressed);

  /* Rounding gives noise of under one sample a longer tail. */
  return sqrt (noise * noise + 0.06f * one_step * one_step);
}

/* In a drawing, all edges may be as large as the largest. Around a few things
 * on a plain ground, the large ones are shading, which dim light loses. */
INLINE float
get_contrast (float large, float largest)
{
  return clamp (large, 0.33f * largest, 0.6f * largest);
}

/* A clock or a subtitle would outshine a dim scene, so the middle rows set a
 * limit. If they are blank, a codec's ripples around the caption must not
 * count. */
INLINE float
estimate_contrast (Bands bands)
{
  float whole = get_contrast (bands.large, bands.largest);

  return clamp (get_contrast (bands.middle_large, bands.middle_largest),
      whole / 10, whole);
}

/* A threshold clears the noise, and is in proportion to the scene's contrast.
 * For one work-group. */
kernel void
choose_thresholds (global const GpuSizeSurvey *survey, GpuMapArea area,
    GpuSizeTraits traits, global GpuFindings *findings)
{
  local Octaves octaves;
  float coverage = get_coverage (survey, traits);
  GpuArea picture = find_picture (survey, area.part, traits);
  /* The area that is not blank, over the one that the points cover. */
  float filled = coverage * area.part.width * area.part.height /
      GREATER (picture.width * picture.height, 1);
  /* The points find a small thing that the blocks have missed. */
  float found =
      1 - (float) get_count (survey, AT_POINTS, 0) / (POINTS * traits.n_fields);
  /* The margins tend to be plainer than the middle, so they count by half. */
  Bands bands = measure_bands (
      survey, fmax (fmin (filled, sqrt (filled)), found), &octaves);

  if (my_item () != 0)
    return;

  float usual = estimate_noise (bands, traits.one_step, coverage);
  float noise =
      fmax (usual, estimate_worst_noise (survey, area.part, traits, usual));
  float contrast = estimate_contrast (bands);
  /* A codec leaves faint noise in patches, which no window evens out. */
  float clear = fmax (traits.clearance * noise,
      GPU_GRADIENT_CLEARANCE * fmin (noise, 1.5f * traits.one_step));
  float high = fmax (fmax (clear, contrast), 1.6f * traits.one_step);
  float low =
      fmax (fmax (2.6f * noise, 0.5f * contrast), 1.1f * traits.one_step);

  findings->low = strength_of_size (traits.unit * low, area.is_squared);
  findings->high = strength_of_size (traits.unit * high, area.is_squared);
}
