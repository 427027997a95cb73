/* Finds the noise of a frame's noisiest part, by the votes of small blocks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "histogram.cl"
#include "picture.cl"
#include "size_bins.cl"

enum {
  FULL_VOTE = 64
};

INLINE float8
read_eight_sizes (global const strength *map, GpuMapArea area, int x, int y)
{
  global const strength *first = map_row (map, area.map_width, y) + x;
  int8 cells = (int8) (JOIN_8 (first, 0));
  float8 strengths = as_float8 (cells >> SECTOR_BITS << SECTOR_BITS);

  return area.is_squared ? sqrt (strengths) : strengths;
}

INLINE float
add_eight (float8 terms)
{
  float4 pairs = terms.lo + terms.hi;

  return (pairs.x + pairs.y) + (pairs.z + pairs.w);
}

/* Noise is rougher than a scene's texture: for the same spread, its sizes
 * differ more between neighbours, both across and down. One block is too small
 * to tell, so each votes for or against noise of its own size. */
INLINE void
vote_on_noise (global const strength *map, GpuMapArea area, GpuArea block,
    global GpuSizeSurvey *survey, GpuSizeTraits traits)
{
  /* All rows would take a GPU's work-item past its 3,000 instructions. */
  const int rows = BLOCK_HEIGHT - 1;
  const float pixels = BLOCK_WIDTH * rows;
  float8 sizes = 0, squares = 0, across = 0, down = 0;

#pragma unroll 1
  for (int x = block.x; x < block.x + BLOCK_WIDTH; x += 8) {
    float8 above = 0;

#pragma unroll 1
    for (int y = 0; y < rows; y++) {
      float8 row = read_eight_sizes (map, area, x, block.y + y);

      sizes += row;
      squares += row * row;
      across += fabs (row.s12345677 - row);
      if (y > 0)
        down += fabs (row - above);
      above = row;
    }
  }

  float mean = add_eight (sizes) / pixels;
  float spread = sqrt (fdim (add_eight (squares) / pixels, mean * mean));
  /* Eight sizes have seven steps between them. */
  float step = fmin (add_eight (across) / (pixels - 2 * rows),
      add_eight (down) / (pixels - BLOCK_WIDTH));
  float roughness = step / fmax (spread * traits.roughness, FLT_MIN);
  /* 1.5 for the roughness of noise, down to -1 for a smoother texture or a
   * rougher pattern. */
  float vote = fmax (1.5f - 10 * fabs (roughness - 1.05f), -1);
  /* Shading raises the mean, but not the spread. */
  float noise = fmin (0.8f * mean, 2 * spread);

  atomic_add (
      survey->votes + find_bin (noise / traits.unit), (int) (FULL_VOTE * vote));
}

/* The noise of the noisiest part, which the small sizes miss: a sensor's grows
 * with the light. Counting the votes from the largest size down, this is the
 * mean size at which those for noise gain their lead. */
INLINE float
estimate_worst_noise (global const GpuSizeSurvey *survey, GpuArea area,
    GpuSizeTraits traits, float usual)
{
  /* In a small area the blocks overlap, and repeat each other's votes. */
  float repeats = (float) (BLOCKS * BLOCK_WIDTH * BLOCK_HEIGHT) /
      GREATER (area.width * area.height, 1);
  int lead_by_chance =
      (int) (6 * FULL_VOTE * traits.n_fields * clamp (repeats, 1.0f, 100.0f));
  int decisive_lead = 4 * lead_by_chance, lead = 0, record = lead_by_chance;
  float total = 0;

#pragma unroll 1
  for (int bin = find_bin (64 * usual); bin >= find_bin (0.5f * usual); bin--) {
    lead = clamp (lead + survey->votes[bin], 0, decisive_lead);
    if (lead > record) {
      total += (lead - record) * bin_start (bin);
      record = lead;
    }
  }
  /* The noisiest blocks of uniform noise are 15% above its mean. */
  return total / (decisive_lead - lead_by_chance) / 1.15f;
}
