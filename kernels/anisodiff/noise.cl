/* Measures the noise and the texture of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bars.cl"
#include "histogram.cl"
#include "rows.cl"
#include "sums.cl"

enum {
  BLOCK = GPU_NOISE_BLOCK,
  SIDES = LANES / BLOCK, /* the blocks in a vector */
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

/* Sums down the columns of a vector's blocks. */
typedef struct {
  float_n fine;
  float_n middle;
  float_n flat; /* pixels of a bar, or with no middle response */
  float_n level;
  float_n pixels; /* with no hole beside them */
  float_n halves; /* the upper four rows, less the lower four */
  float_n ends; /* the outer four rows, less the inner four */
  float_n gradients[BLOCK / 2]; /* not summed: those of every other row */
} Columns;

/* The blocks begin at (x + 1, y + 1). */
INLINE Columns
measure_columns (Surface from, GpuRange valid, GpuBars bars, int x, int y)
{
  Columns sums = { 0, 0, 0, 0, HOLES ? 0 : BLOCK, 0, 0, { 0 } };
  Row row = read_row (from, valid, x, y),
      below = read_row (from, valid, x, y + 1);

#pragma unroll IS_NVIDIA ? 2 : 1
  for (int i = 0; i < BLOCK; i++) {
    Row above = row;

    row = below;
    below = read_row (from, valid, x, y + i + 2);

    float_n fine = fine_response (above, row, below);
    float_n middle = below.slope - above.slope;
    float_n rise = below.here - above.here;
    float_n known = count_known (fine);

    sums.fine += fill_holes (magnitude (fine), 0);
    sums.middle += known * fill_holes (magnitude (middle), 0);
    sums.flat += middle == 0 || are_in_bar (bars, row.here, magnitude (fine))
        ? known
        : (float_n) 0;
    sums.level += known * fill_holes (row.here, 0);
    if (HOLES)
      sums.pixels += known;
    sums.halves += (i < 4 ? 1.0f : -1.0f) * row.here;
    sums.ends += (i < 2 || i >= 6 ? 1.0f : -1.0f) * row.here;
    if (i % 2) {
      sums.gradients[0] = sums.gradients[1];
      sums.gradients[1] = sums.gradients[2];
      sums.gradients[2] = sums.gradients[3];
      sums.gradients[3] = magnitude (row.slope) + magnitude (rise);
    }
  }
  return sums;
}

INLINE float8
block_of (float_n all, int side)
{
  float lanes[] = { SPLIT (all) };

  return side ? (float8) (JOIN_8 (lanes, LANES - BLOCK))
              : (float8) (JOIN_8 (lanes, 0));
}

INLINE float
coarse_response (float8 halves, float8 ends)
{
  const float8 across_halves = (float8) (1, 1, 1, 1, -1, -1, -1, -1);
  const float8 across_ends = (float8) (1, 1, -1, -1, -1, -1, 1, 1);

  return fabs (add_eight (halves * across_halves)) +
      fabs (add_eight (halves * across_ends)) +
      fabs (add_eight (ends * across_halves));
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

/* Counts a block in the histograms if it shows noise, and in the extent unless
 * it belongs to a bar. */
INLINE void
count_block (const Columns *sums, int side, int column, int row, GpuBars bars,
    float strong_response, Histogram bins, GpuExtent *extent)
{
  float pixels = add_eight (block_of (sums->pixels, side));
  float share = 1 / GREATER (pixels, 1);
  float fine = share * add_eight (block_of (sums->fine, side));
  float level = share * add_eight (block_of (sums->level, side));
  float flat = share * add_eight (block_of (sums->flat, side));
  bool hole = pixels < BLOCK;

  if (!hole && is_bar (bars, level, fine))
    return;
  extent->left = LESSER (extent->left, column);
  extent->top = LESSER (extent->top, row);
  extent->right = GREATER (extent->right, column);
  extent->bottom = GREATER (extent->bottom, row);
  extent->holes += hole;

  /* Graphics, clipped highlights and the rims of bars are partly flat, as noise
   * never is. */
  if (hole || flat > (fine > strong_response ? 0.25f : 0.5f))
    return;
  extent->measured++;
  count_number (bins + FINE * BINS, BLOCK * BLOCK * fine);
  count_number (bins + MIDDLE * BINS,
      BLOCK * BLOCK * share * add_eight (block_of (sums->middle, side)));
  if (pixels == BLOCK * BLOCK)
    count_number (bins + COARSE * BINS,
        coarse_response (
            block_of (sums->halves, side), block_of (sums->ends, side)));
#pragma unroll
  for (int i = 0; i < BLOCK / 2; i++)
    count_gradients (bins + GRADIENTS * BINS, sums->gradients[i], side);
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
  const int own_bins = OWN_HISTOGRAMS ? ALL_BINS : 0;
  Surface from = open_surface (source, view, IN);
  GpuExtent extent = { INT_MAX, INT_MAX, -1, -1, 0, 0 };
  GpuBars bars = survey->bars;
  int first = get_group_id (0) * grid.pairs_per_group;
  int end = LESSER (first + grid.pairs_per_group, grid.columns * grid.rows);

  for (int bin = my_item (); bin < own_bins; bin += items_in_group ())
    bins[bin] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = 2 * first + SIDES * my_item (); i < 2 * end;
       i += SIDES * items_in_group ()) {
    int pair = i / 2 % grid.columns, row = i / 2 / grid.columns;
    Columns sums = measure_columns (from, valid, bars,
        grid.left + (2 * pair * grid.step + i % 2) * BLOCK,
        grid.top + row * grid.step * BLOCK);

#pragma unroll 1
    for (int side = 0; side < SIDES; side++)
      count_block (&sums, side, 2 * pair + i % 2 + side, row, bars,
          sample_max (from) / 16.0f, bins, &extent);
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
};

/* 0 up to from, 1 from to on, and a straight line between. */
INLINE float
ramp (float value, float from, float to)
{
  return clamp ((value - from) / (to - from), 0.0f, 1.0f);
}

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
    float sigma = rank > 0 ? choose_sigma (figures) : 0;
    float kappa =
        rank > 0 ? kappa_per_sigma * choose_kappa (figures, sigma) : 0;

    noises[index] = (GpuNoise){ fmax (kappa, GPU_MIN_KAPPA), sigma };
  }
}
