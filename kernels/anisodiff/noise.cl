/* Measures the noise and the texture of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "histogram.cl"
#include "responses.cl"

enum {
  BINS = GPU_NOISE_BINS,
  ALL_BINS = GPU_NOISE_HISTOGRAMS * BINS,
};

/* The histograms. The first three count blocks, by their response to masks that
 * are blind to ramps and to edges along the axes. */
enum {
  FINE, /* (1 -2 1) x (1 -2 1) */
  MIDDLE, /* (1 0 -1) x (1 0 -1) */
  COARSE, /* the three lowest Walsh functions that vary both ways */
  GRADIENTS, /* of pixels */
  SEAMS, /* blocks, by how much more they bend where JPEG's meet */
};

/* One work-group. */
kernel void
begin_survey (global const uchar *source, GpuView view, GpuRange valid,
    global GpuSurvey *survey)
{
  local Probe probes[PROBES * PROBE_VECTORS];
  GpuBars bars = find_bars (open_surface (source, view, IN), valid, probes);

  for (int bin = my_item (); bin < ALL_BINS; bin += items_in_group ())
    survey->bins[bin] = 0;
  if (my_item () == 0) {
    survey->bars = bars;
    survey->extent = (GpuExtent){ INT_MAX, INT_MAX, -1, -1, 0, 0 };
  }
}

INLINE void
count_gradients (Histogram histogram, float_n gradients, int side)
{
  /* Holes get a bin below 0. */
  int_n all = bins_of (fill_holes (gradients, -0.5f));
  int bins[] = { SPLIT (all) };

#pragma unroll
  for (int lane = 0; lane < BLOCK; lane++) {
    int bin = side ? bins[LANES - BLOCK + lane] : bins[lane];

    if (!HOLES || bin >= 0)
      count_in_bin (histogram, bin);
  }
}

INLINE void
widen_extent (GpuExtent *extent, int column, int row)
{
  extent->left = LESSER (extent->left, column);
  extent->top = LESSER (extent->top, row);
  extent->right = GREATER (extent->right, column);
  extent->bottom = GREATER (extent->bottom, row);
}

/* 0 up to from, 1 from to on, and a straight line between. */
INLINE float
ramp (float value, float from, float to)
{
  return clamp ((value - from) / (to - from), 0.0f, 1.0f);
}

/* Noise that is clipped at black loses nearly half of its strength, and would
 * pass for that of the whole frame. White is left as it is: it is often a page,
 * whose print a higher kappa would blur. */
INLINE float
get_unclipping (Block block)
{
  return 1 + 0.8f * ramp (block.level / (block.middle + 0.01f), 1.4f, 0.6f);
}

INLINE void
count_responses (Histogram bins, Block block, float gain)
{
  count_number (bins + FINE * BINS, BLOCK * BLOCK * gain * block.fine);
  count_number (bins + MIDDLE * BINS, BLOCK * BLOCK * gain * block.middle);
  if (block.pixels == BLOCK * BLOCK)
    count_number (bins + COARSE * BINS, gain * block.coarse);
}

/* Counts a block in the histograms if it shows noise, and in the extent unless
 * it belongs to a bar. Each part counts its own gradients. */
INLINE void
count_block (Block block, const Columns *sums, int side, int column, int row,
    GpuBars bars, float strong_response, Histogram bins, GpuExtent *extent)
{
  bool hole = block.pixels < BLOCK;
  float gain = get_unclipping (block);

  if (!hole && is_bar (bars, block.level, block.fine))
    return;
  if (my_part () == 0) {
    widen_extent (extent, column, row);
    extent->holes += hole;
    if (!hole)
      count_number (bins + SEAMS * BINS, GREATER (block.seams, 0));
  }

  /* Graphics, clipped highlights and the rims of bars are partly flat, as noise
   * never is. */
  if (hole || block.flat > (block.fine > strong_response ? 0.25f : 0.5f))
    return;
  if (my_part () == 0) {
    extent->measured++;
    count_responses (bins, block, gain);
  }
#pragma unroll
  for (int i = 0; i < PART_ROWS / 2; i++)
    count_gradients (bins + GRADIENTS * BINS, gain * sums->gradients[i], side);
}

/* Each work-group takes a run of the pairs of blocks. */
kernel void
survey_blocks (global const uchar *source, GpuView view, GpuRange valid,
    GpuBlockGrid grid, global GpuSurvey *survey)
{
#if OWN_HISTOGRAMS
  local uint bins[ALL_BINS];
#else
  Histogram bins = survey->bins;
#endif
  local float8 exchange[GROUP];
  const int own_bins = OWN_HISTOGRAMS ? ALL_BINS : 0;
  Surface from = open_surface (source, view, IN);
  GpuExtent extent = { INT_MAX, INT_MAX, -1, -1, 0, 0 };
  GpuBars bars = survey->bars;
  int first = get_group_id (0) * grid.pairs_per_group;
  int end = LESSER (first + grid.pairs_per_group, grid.columns * grid.rows);

  for (int bin = my_item (); bin < own_bins; bin += items_in_group ())
    bins[bin] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = 2 * first; i < 2 * end; i += SIDES * items_in_part ()) {
    int wanted = i + SIDES * (my_item () - my_part () * items_in_part ());
    /* Work-items past the end go along, for the barriers. */
    int mine = LESSER (wanted, 2 * end - 1);
    int pair = mine / 2 % grid.columns, row = mine / 2 / grid.columns;
    Columns sums = measure_columns (from, valid, bars,
        grid.left + (2 * pair * grid.step + mine % 2) * BLOCK,
        grid.top + row * grid.step * BLOCK);

#pragma unroll 1
    for (int side = 0; side < SIDES; side++) {
      Block block = add_up_block (&sums, side, exchange);

      if (mine == wanted)
        count_block (block, &sums, side, 2 * pair + mine % 2 + side, row, bars,
            sample_max (from) / 16.0f, bins, &extent);
    }
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int bin = my_item (); bin < own_bins; bin += items_in_group ())
    if (bins[bin])
      atomic_add (survey->bins + bin, bins[bin]);
  if (extent.right >= 0) {
    atomic_min (&survey->extent.left, extent.left);
    atomic_min (&survey->extent.top, extent.top);
    atomic_max (&survey->extent.right, extent.right);
    atomic_max (&survey->extent.bottom, extent.bottom);
    atomic_add (&survey->extent.holes, extent.holes);
    atomic_add (&survey->extent.measured, extent.measured);
  }
}

/* The share of the measured blocks around which the noise is read. It slides to
 * nothing as the picture between the bars goes from half to mostly clean. A
 * speck of detail on a flat frame does not count as a picture. */
INLINE float
get_noise_rank (GpuExtent extent, int all_blocks)
{
  if (extent.measured == 0)
    return 0;

  int inside =
      (extent.right - extent.left + 1) * (extent.bottom - extent.top + 1);
  float blocks = GREATER (inside, all_blocks / 16) - extent.holes;

  return LESSER (0.25f, 1 - 0.375f * blocks / extent.measured);
}

/* On white Gaussian noise, each of these is its standard deviation. */
enum {
  FINE_NOISE,
  MIDDLE_NOISE,
  COARSE_NOISE,
  SMOOTHEST_BLOCKS,
  MEDIAN_BLOCKS,
  TEXTURE,
  EDGES,
  SEAM_STEP, /* not that, but in samples */
  FIGURES = GPU_NOISE_FIGURES,
};

typedef struct {
  int histogram;
  bool relative; /* the shares are multiples of the noise's rank */
  float first_share;
  float last_share;
  float per_sigma;
} Figure;

constant Figure figure_rules[FIGURES] = {
  { FINE, true, 0.2f, 1.8f, 4.2f * BLOCK *BLOCK },
  { MIDDLE, true, 0.2f, 1.8f, 1.4f * BLOCK *BLOCK },
  { COARSE, true, 0.2f, 1.8f, 13.4f },
  { MIDDLE, false, 0.02f, 0.12f, 1.12f * BLOCK *BLOCK },
  { MIDDLE, false, 0.35f, 0.55f, 1.57f * BLOCK *BLOCK },
  { GRADIENTS, false, 0.45f, 0.55f, 2.1f },
  { GRADIENTS, false, 0.988f, 0.992f, 5.6f },
  { SEAMS, false, 0.4f, 0.6f, 4 * BLOCK },
};

/* JPEG and H.264 remove the finest noise and leave the middle frequencies. But
 * a clean photograph has more of those as well. They count as noise as far as
 * they are alike from block to block, as strong as the coarse ones, and weak
 * beside the edges. docs/denoising.md has the fit. */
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
 * lose, and the lower the best kappa lies. docs/denoising.md has the fit. */
INLINE float
choose_kappa (local const float *figures, float sigma)
{
  return sigma * pow (sigma / fmax (figures[TEXTURE], sigma), 1.45f) *
      pow (1.03f - sigma / fmax (figures[EDGES], sigma), -0.13f);
}

/* A coarse JPEG leaves nothing of faint noise but steps between its blocks.
 * Fine ones have small steps too, and patterns large ones. level is one of
 * JPEG's 256. */
INLINE float
get_sigma_of_seams (float step, float level)
{
  return step * ramp (step / level, 2.5f, 3) *
      (1 - ramp (step / level, 10, 14));
}

/* One work-group. */
kernel void
finish_survey (global GpuSurvey *survey, GpuBlockGrid grid,
    float kappa_per_sigma, global GpuNoise *noises, int index)
{
  local float figures[FIGURES];
  float rank = get_noise_rank (survey->extent, 2 * grid.columns * grid.rows);

  for (int i = my_item (); i < GPU_NOISE_HISTOGRAMS * OCTAVES;
       i += items_in_group ())
    survey->octaves[i] = count_octave (survey->bins + i * OCTAVE_BINS);
  barrier (CLK_GLOBAL_MEM_FENCE);

  for (int i = my_item (); i < FIGURES * OCTAVES; i += items_in_group ()) {
    constant Figure *rule = figure_rules + i / OCTAVES;
    float scale = rule->relative ? rank : 1;

    survey->parts[i] = get_part_of_mean (survey->bins + rule->histogram * BINS,
        survey->octaves + rule->histogram * OCTAVES, i % OCTAVES,
        scale * rule->first_share, scale * rule->last_share);
  }
  barrier (CLK_GLOBAL_MEM_FENCE);

  for (int i = my_item (); i < FIGURES; i += items_in_group ())
    figures[i] = GPU_MIN_KAPPA +
        add_parts_of_mean (survey->parts + i * OCTAVES) /
            figure_rules[i].per_sigma;
  barrier (CLK_LOCAL_MEM_FENCE);

  if (my_item () == 0) {
    /* What passed for bars may be a page, and its noise the only to be seen. */
    float sigma = rank > 0 ? choose_sigma (figures) : survey->bars.sigma;
    float kappa =
        kappa_per_sigma * (rank > 0 ? choose_kappa (figures, sigma) : sigma);
    float seams =
        get_sigma_of_seams (figures[SEAM_STEP], ((1 << IN_DEPTH) - 1) / 255.0f);

    kappa = fmax (kappa, kappa_per_sigma * seams);
    noises[index] =
        (GpuNoise){ fmax (kappa, GPU_MIN_KAPPA), fmax (sigma, seams) };
  }
}
