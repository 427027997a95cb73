/* Measures the noise and the texture of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "kappa.cl"

enum {
  BINS = GPU_NOISE_BINS,
  ALL_BINS = GPU_NOISE_HISTOGRAMS * BINS,
  ALL_SIZES = WAVES * SIZES,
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
  local Probe probes[PROBES * PROBE_SLICES];
  GpuBars bars = find_bars (open_surface (source, view, IN), valid, probes);

  for (int bin = my_item (); bin < ALL_BINS; bin += items_in_group ())
    survey->bins[bin] = 0;
  for (int bin = my_item (); bin < ALL_SIZES; bin += items_in_group ())
    survey->wave_sizes[bin] = 0;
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
  int bins[LANES];

  SPLIT (bins, 0, all);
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
  float gain = get_unclipping (block.level, block.middle);

  if (!hole && is_bar (bars, block.level, block.fine))
    return;
  if (my_part () == 0) {
    widen_extent (extent, column, row);
    extent->holes += hole;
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
INLINE Range
my_blocks (GpuBlockGrid grid)
{
  int first = get_group_id (0) * grid.pairs_per_group;
  int end = LESSER (first + grid.pairs_per_group, grid.columns * grid.rows);

  return (Range){ 2 * first, 2 * end };
}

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
  Surface from = open_surface (source, view, IN);
  GpuExtent extent = { INT_MAX, INT_MAX, -1, -1, 0, 0 };
  GpuBars bars = survey->bars;
  Range blocks = my_blocks (grid);

  open_histograms (bins, ALL_BINS);
  for (int i = blocks.first; i < blocks.end; i += SIDES * items_in_part ()) {
    int wanted = i + SIDES * (my_item () - my_part () * items_in_part ());
    /* Work-items past the end go along, for the barriers. */
    int mine = LESSER (wanted, blocks.end - 1);
    int pair = mine / 2 % grid.columns, row = mine / 2 / grid.columns;
    Columns sums = measure_columns (from, valid, bars,
        grid.left + (2 * pair * grid.step + mine % 2) * BLOCK,
        grid.top + row * grid.step * BLOCK);
    float_n totals = add_up_columns (&sums);

#pragma unroll 1
    for (int side = 0; side < SIDES; side++) {
      Block block = add_up_block (take_side (totals, side), exchange);

      if (mine == wanted)
        count_block (block, &sums, side, 2 * pair + mine % 2 + side, row, bars,
            sample_max (from) / 16.0f, bins, &extent);
    }
  }
  close_histograms (bins, ALL_BINS, survey->bins);
  if (extent.right >= 0) {
    atomic_min (&survey->extent.left, extent.left);
    atomic_min (&survey->extent.top, extent.top);
    atomic_max (&survey->extent.right, extent.right);
    atomic_max (&survey->extent.bottom, extent.bottom);
    atomic_add (&survey->extent.holes, extent.holes);
    atomic_add (&survey->extent.measured, extent.measured);
  }
}

/* The same pairs, but where JPEG's blocks would lie. */
kernel void
survey_waves (global const uchar *source, GpuView view, GpuRange valid,
    GpuBlockGrid grid, global GpuSurvey *survey)
{
#if OWN_HISTOGRAMS
  local uint sizes[ALL_SIZES];
#else
  Histogram sizes = survey->wave_sizes;
#endif
  Surface from = open_surface (source, view, IN);
  Range blocks = my_blocks (grid);

  open_histograms (sizes, ALL_SIZES);
  for (int i = blocks.first + SIDES * my_item (); i < blocks.end;
       i += SIDES * items_in_group ())
    count_waves (from, valid, survey->bars,
        (i / 2 % grid.columns * 2 * grid.step + i % 2) * BLOCK,
        i / 2 / grid.columns * grid.step * BLOCK, sizes);
  close_histograms (sizes, ALL_SIZES, survey->wave_sizes);
}

#define USUAL_RANK 0.25f
/* The shares of a picture that must be measured, for a kappa and for a hint. */
#define KAPPA_SHARE 0.375f
#define HINT_SHARE 0.125f

/* The share of the measured blocks around which the noise is read. It slides to
 * nothing as their share of the picture between the bars falls to least_share.
 * A speck of detail on a flat frame does not count as a picture. */
INLINE float
get_noise_rank (GpuExtent extent, int all_blocks, float least_share)
{
  if (extent.measured == 0)
    return 0;

  int inside =
      (extent.right - extent.left + 1) * (extent.bottom - extent.top + 1);
  float blocks = GREATER (inside, all_blocks / 16) - extent.holes;

  return LESSER (USUAL_RANK, 1 - least_share * blocks / extent.measured);
}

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
  { FINE, false, 0.65f, 0.85f, 5.33f * BLOCK *BLOCK },
  { MIDDLE, false, 0.65f, 0.85f, 1.725f * BLOCK *BLOCK },
  { GRADIENTS, false, 0.45f, 0.55f, 2.1f },
  { GRADIENTS, false, 0.988f, 0.992f, 5.6f },
};

/* One work-group. */
kernel void
finish_survey (global GpuSurvey *survey, GpuBlockGrid grid,
    global GpuNoise *noises, int index)
{
  local float figures[FIGURES];
  local Wave waves[WAVES];
  int blocks = 2 * grid.columns * grid.rows;
  float kappa_rank = get_noise_rank (survey->extent, blocks, KAPPA_SHARE);
  float rank = kappa_rank > 0
      ? kappa_rank
      : get_noise_rank (survey->extent, blocks, HINT_SHARE);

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
  /* From the group's other end, where the work-items have had less to do. */
  for (int i = items_in_group () - 1 - my_item (); i < WAVES;
       i += items_in_group ())
    waves[i] = read_wave (survey->wave_sizes + i * SIZES);
  barrier (CLK_LOCAL_MEM_FENCE);

  if (my_item () == 0) {
    /* What passed for bars may be a page, and its noise the only to be seen. */
    GpuNoise noise = { survey->bars.sigma, survey->bars.sigma, 1, 0 };

    if (rank > 0) {
      noise.sigma = choose_sigma (figures);
      noise.kappa = choose_kappa (figures, noise.sigma);
      noise.doubt = get_doubt (figures);
      noise = correct_for_jpeg (noise, figures, waves);
      noise = correct_for_patches (noise, figures, rank / USUAL_RANK);
    }
    if (rank > 0 && kappa_rank <= 0)
      noise = reduce_to_hint (noise, survey->bars.sigma);
    /* Not 0, but under the limit after any factor of the host's. */
    noise.kappa = fmax (noise.kappa, GPU_MIN_KAPPA / 16);
    noises[index] = noise;
  }
}
