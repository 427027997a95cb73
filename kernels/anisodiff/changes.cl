/* Measures the changes between a frame and its moved past. They tell a cut, and
 * show the noise at each brightness without the texture that misleads a look at
 * one frame. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "bands.cl"
#include "clipping.cl"
#include "crew.cl"
#include "curve.cl"
#include "hidden.cl"
#include "lens.cl"
#include "light.cl"
#include "noise_history.cl"
#include "padded.cl"
#include "patches.cl"
#include "shot.cl"
#include "smears.cl"
#include "specks.cl"
#include "tallies.cl"

/* Sums over every other row of a block, each weighed by its share in the
 * variance of the change. */
typedef struct {
  float_n single; /* squares of the changes */
  float_n low; /* squares of the sums of 2 x 2 changes */
  float_n share;
  float_n detail; /* squares of the samples' differences down */
  float_n new_detail; /* those differences times the changes' ones */
  float_n level;
  float_n pixels;
  float_n rise;
  /* Products of the differences from the very next row. */
  float_n sharp; /* the samples' with themselves */
  float_n sharp_both; /* the samples' with the changes' */
  float_n sharp_change; /* the changes' with themselves */
  float_n flat; /* samples that equal the one below */
  /* Samples that reach the studio's level, but for flat bars, and how far. */
  float_n reaching;
  float_n depth;
  /* Powers of the samples, less origin. */
  float_n squares;
  float_n cubes;
  float_n origin;
} BlockSums;

INLINE float_n
read_change (global const float *address)
{
  return fill_holes (real_changes (read_floats (address)), 0);
}

INLINE float_n
count_change (global const float *address)
{
  return count_known (real_changes (read_floats (address)));
}

/* The details are the differences from the row that was added before, and sharp
 * is the one from the row below. */
INLINE void
add_row (BlockSums *sums, Picture changes, int x, int y, float_n count,
    float_n samples, float_n detail, float_n change_detail, float_n sharp)
{
  global const float *p = address_of (changes, x, y);
  global const float *below = address_of (changes, x, y + 1);
  float_n here = read_change (p), under = read_change (below);
  float_n low = here + read_change (p + 1) + under + read_change (below + 1);
  float_n known = count_change (p) + count_change (p + 1) +
      count_change (below) + count_change (below + 1);

  count *= count_known (samples);

  float_n weight = count > 0 ? known / 4 : (float_n) 0;
  float_n share = count / (4 * count + 4);
  float_n height = fill_holes (samples - sums->origin, 0);
  float_n depth = get_depths (samples, sums->origin.s0);

  sums->single += 2 * share * (here * here + under * under);
  sums->low += share * low * low;
  sums->share += share;
  sums->detail += weight * detail * detail;
  sums->new_detail += weight * detail * change_detail;
  sums->level += weight * fill_holes (samples, 0);
  sums->pixels += weight;
  sums->rise += count > 0 ? low / 4 : (float_n) 0;
  sums->flat += sharp == 0 ? weight : (float_n) 0;
  sums->reaching += depth >= 0 && sharp != 0 ? weight : (float_n) 0;
  sums->depth += depth > 0 ? weight * depth : (float_n) 0;
  sums->squares += weight * height * height;
  sums->cubes += weight * height * height * height;
  sums->sharp += weight * sharp * sharp;
  sums->sharp_both += weight * sharp * (here - under);
  /* Less the past's own noise, of which interpolation leaves a part. */
  sums->sharp_change +=
      weight * (0.7f + 1.2f * share) * (here - under) * (here - under);
}

/* BlockSums, over all lanes of the crew. */
typedef struct {
  float single, low, share, detail, new_detail, level, pixels, rise;
  float sharp, sharp_both, sharp_change, flat, reaching, depth;
  float squares, cubes, origin;
} Totals;

/* The whole work-group calls this. */
INLINE Totals
add_up_block (const BlockSums *sums, local float4 *exchange)
{
  float4 a =
      add_four (sums->single, sums->low, sums->share, sums->detail, exchange);
  float4 b = add_four (
      sums->new_detail, sums->level, sums->pixels, sums->rise, exchange);
  float4 c = add_four (
      sums->sharp, sums->sharp_both, sums->sharp_change, sums->flat, exchange);
  float4 d = add_four (
      sums->reaching, sums->depth, sums->squares, sums->cubes, exchange);

  return (Totals){ a.s0, a.s1, a.s2, a.s3, b.s0, b.s1, b.s2, b.s3, c.s0, c.s1,
    c.s2, c.s3, d.s0, d.s1, d.s2, d.s3, sums->origin.s0 };
}

/* Interpolation wears down the finest detail of a past that moves, so the
 * changes come to resemble that detail. This is by how many standard deviations
 * they do, however strong the noise. */
INLINE float
measure_blur (Totals totals)
{
  float correlation = (totals.sharp_both - totals.sharp_change) *
      rsqrt (totals.sharp * totals.sharp_change + 1e-9f);

  return clamp (7 * correlation, -2.0f, 4.0f);
}

/* Bars and clipped highlights say nothing of the noise. A block that is wholly
 * clipped seems to change by up to a sigma, whenever GpuClipping does. unit is
 * the variance of the noise, times the block's pixels. */
INLINE bool
is_blank (Totals totals, GpuClipping clipping, float unit)
{
  bool is_clipped = totals.detail == 0 &&
      is_clipped_level (clipping, totals.level / totals.pixels);

  return totals.low + totals.detail <
      (is_clipped ? 4 : 2 * LEAST_VARIANCE) * unit;
}

typedef struct {
  GpuBlockRise rise;
  GpuBlockGrain grain;
} Report;

#define NO_REPORT ((Report){ { 0, 0, 0, 0, 0 }, { 0, 0 } })

INLINE Report
report_block (global GpuChangeCounts *counts, global const GpuVerdict *last,
    GpuPadded shape, int2 middle, Totals totals, float sigma, float guide_noise)
{
  if (totals.pixels < GPU_CHANGE_BLOCK_WIDTH)
    return NO_REPORT;

  float lens_gain = get_lens_gain (
      last->lens_slope, get_square_radius (shape, middle.x, middle.y))
                        .s0;
  float brightness = totals.level / totals.pixels;
  float scale =
      lens_gain * get_shot_gain (last->next_shot, brightness, sigma * sigma).s0;
  float unit = totals.pixels * sigma * sigma * scale * scale;
  float fine = (4 * totals.single - totals.low) / 3;
  float fine_change = (totals.sharp_change + 1) / (totals.sharp + 1);
  float flatness = totals.flat / totals.pixels;
  Moments moments = { totals.origin, brightness - totals.origin,
    totals.squares / totals.pixels, totals.cubes / totals.pixels };

  count_shot_noise (&counts->shot, last,
      (ShotSample){ brightness, fine / (totals.pixels * lens_gain * lens_gain),
          get_variance (moments), fine_change, flatness });
  if (is_blank (totals, last->next_clipping, unit))
    return NO_REPORT;

  float rise = totals.rise / totals.pixels;
  float common = 16 * totals.share * rise * rise;
  float varied = fmax (totals.low - common, LEAST_VARIANCE * unit);
  float varied_single = totals.single - common / 4;
  /* By the past, or the new noise would choose both the band and the rise. */
  float level = brightness - rise;
  int band = limit ((int) (level / get_band_width (last)), 0, GPU_BANDS - 1);

  float newness = totals.detail > 0 ? totals.new_detail / totals.detail : 0.5f;
  float noise = noise_at (&last->curve, level).s0;
  float expected = unit * noise * noise;

  /* Leaves that stir around a calm middle are no lens. Unlike noise, they
   * resemble their past, and change little in their finest detail. */
  if (newness > 0.85f)
    count_in_zone (counts->zones, shape, middle.x, middle.y, fine / expected);

  float own_rise = rise - added_light (last->exposure, level).s0;
  Block block = {
    .rise = own_rise / sigma,
    .level = level / sigma,
    .scale = scale,
    .common = 16 * totals.share * own_rise * own_rise / unit,
    .varied = varied / unit,
    .excess = varied / expected,
    .fineness = clamp (varied_single / varied, 0.0f, 2.0f),
    .gain = fmax (1 - 4 * totals.share / totals.pixels, 0),
    .newness = newness,
    .fine_change = fine_change,
    .flatness = flatness,
  };

  int place = get_place (shape, middle);

  count_block (counts->bands + band, block);
  count_patch (&counts->patches, block, place,
      guide_noise * guide_noise / (sigma * sigma));
  count_smear (&counts->smears, block, place, sigma);
  count_specks (&counts->specks, block, moments, get_used_range (last) / 256);
  /* With holes, a mean may not leave the valid range. */
  if (!HOLES)
    count_depths (counts->depths + is_bright (totals.origin),
        totals.reaching / totals.pixels, totals.depth / (totals.pixels * sigma),
        sqrt (totals.single / totals.pixels) / sigma);
  if (IN_DEPTH == 16)
    tally_max (&counts->brightest, (int) (level + rise));
  return (Report){
    .rise = { rise, sqrt (8 * totals.share) / scale, level, band,
        measure_blur (totals) },
    .grain = { varied_single / expected, is_solid (block) },
  };
}

/* The blocks lie too far apart for a CPU's own prefetcher. */
INLINE void
prefetch_rows (Surface from, Picture changes, int x, int y)
{
  prefetch_line (cell_address (from, x, y));
  prefetch_line (cell_address (from, x, y + 1));
#pragma unroll
  for (int i = 0; i < 4; i++)
    prefetch_line (address_of (changes, x + i % 2 * LANES, y + i / 2));
}

/* A sample of the block that is no hole, if its left column has one. */
INLINE float
find_origin (Surface from, int left, int top, GpuRange valid)
{
  float_n found = NAN;

#pragma unroll 1
  for (int i = 0; i < (HOLES ? GPU_CHANGE_BLOCK_HEIGHT : 1) && isnan (found.s0);
       i++)
    found =
        mark_holes (CONVERT (float, read_samples (from, left, top + i)), valid);
  return fill_holes (found, 0).s0;
}

/* The crew's share of the block whose top left pixel is corner. The next block
 * is step blocks to the right. */
INLINE BlockSums
sum_block (Surface from, Picture changes, global const uchar *moved_counts,
    GpuRange valid, int2 corner, int step)
{
  GpuPadded shape = changes.shape;
  int left = corner.x, top = corner.y;
  int x = left + my_column_in_block (), bottom = top + GPU_CHANGE_BLOCK_HEIGHT;
  bool is_inside =
      left + GPU_CHANGE_BLOCK_WIDTH <= shape.width && bottom <= shape.height;
  float origin = is_inside ? find_origin (from, left, top, valid) : 0;
  BlockSums sums = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, origin };
  float_n above = 0, change_above = 0;

  for (int y = top; y < bottom && is_inside; y += 2) {
    prefetch_rows (from, changes, x + step * GPU_CHANGE_BLOCK_WIDTH, y);

    float_n samples =
        mark_holes (CONVERT (float, read_samples (from, x, y)), valid);
    float_n below =
        mark_holes (CONVERT (float, read_samples (from, x, y + 1)), valid);
    float_n change = read_change (address_of (changes, x, y));

    add_row (&sums, changes, x, y,
        from_steps (*(global const uchar_n *) (moved_counts +
                        index_of (shape, x, y & -COUNT_ROWS)),
            GPU_COUNT_STEPS),
        samples, y == top ? 0 : fill_holes (samples - above, 0),
        change - change_above, fill_holes (samples - below, 0));
    change_above = change;
    above = samples;
  }
  return sums;
}

/* Counts each block of the grid in the band of its brightness. A GPU's crew
 * takes one block, and a CPU's work-item a strip of them. Sums of 2 x 2 keep
 * their noise under JPEG. */
kernel void
measure_changes (global const uchar *source, GpuView view,
    global float *change_values, global const uchar *moved_counts,
    GpuPadded shape, global const GpuNoise *noises, GpuAveraging averaging,
    global const GpuVerdict *verdicts, GpuMeasuredGrid grid,
    global GpuChangeCounts *tallies, global GpuBlockRise *rises,
    global GpuBlockGrain *grains)
{
  const int2 size = (int2) (GPU_CHANGE_BLOCK_WIDTH, GPU_CHANGE_BLOCK_HEIGHT);
  Surface from = open_surface (source, view, IN);
  Picture changes = { change_values, shape };
  global const GpuVerdict *last = verdicts + averaging.verdict_index;
  global GpuChangeCounts *counts = tallies + (TILED ? 0 : get_global_id (1));
  Range strip = my_strip (grid.columns * grid.rows);
  local float4 exchange[GROUP];

  for (int i = 0; i < (TILED ? 1 : strip.end - strip.first); i++) {
    int column = TILED ? my_block () : (strip.first + i) % grid.columns;
    int row =
        TILED ? (int) get_global_id (1) : (strip.first + i) / grid.columns;
    int2 corner = (int2) (column, row) * grid.step * size;
    BlockSums sums = sum_block (
        from, changes, moved_counts, averaging.valid, corner, grid.step);
    Totals totals = add_up_block (&sums, exchange);

    if (my_column_in_block () == 0 && column < grid.columns &&
        row < grid.rows) {
      Report report = report_block (counts, last, shape, corner + size / 2,
          totals, get_sigma (noises, averaging, last->held),
          get_guide_noise (verdicts, averaging));

      rises[row * grid.columns + column] = report.rise;
      grains[row * grid.columns + column] = report.grain;
    }
  }
}
