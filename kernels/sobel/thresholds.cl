/* Chooses thresholds from the sizes of the gradient in a sample of blocks.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "histogram.cl"

enum {
  BLOCK_WIDTH = 16,
  BLOCK_HEIGHT = 8,
  FIELD_SAMPLES = GPU_THRESHOLD_BLOCK_COLUMNS * GPU_THRESHOLD_BLOCK_ROWS *
      BLOCK_WIDTH * BLOCK_HEIGHT / 2,
  /* Bins are the leading bits of a size in samples: 8 an octave. */
  BIN_SHIFT = 20,
  BLOCK_ITEMS = TILED ? GPU_THRESHOLD_TILED_ITEMS : 1,
};

#define SMALLEST_SIZE 0x1p-5f

/* Roberts's sequence spreads the blocks evenly, and not on a grid that a
 * pattern in the picture could line up with. */
INLINE GpuArea
place_block (GpuArea area, uint number)
{
  int width = LESSER (area.width, BLOCK_WIDTH);
  int height = LESSER (area.height, BLOCK_HEIGHT);
  uint across = number * 0xc13fa9a9u >> 16, down = number * 0x91e10da5u >> 16;

  return (GpuArea){ area.x + (across * (area.width - width + 1) >> 16),
    area.y + (down * (area.height - height + 1) >> 16), width, height };
}

INLINE float
read_size (global const strength *map, GpuMapArea area, int x, int y)
{
  float strength = as_float (
      map_row (map, area.map_width, y)[x] >> SECTOR_BITS << SECTOR_BITS);

  return area.is_squared ? sqrt (strength) : strength;
}

/* Its rows would otherwise miss the cache one after the other. */
INLINE void
prefetch_block (global const strength *map, GpuMapArea area, GpuArea block)
{
  for (int y = block.y; y < block.y + block.height; y++) {
    global const strength *cells = map_row (map, area.map_width, y) + block.x;

    prefetch_line (cells);
    prefetch_line (cells + BLOCK_WIDTH - 1);
  }
}

INLINE bool
is_blank (global const strength *map, GpuMapArea area, GpuArea block)
{
  for (int y = block.y; y < block.y + block.height; y++)
#pragma unroll 1
    for (int x = block.x; x < block.x + block.width; x++)
      if (map_row (map, area.map_width, y)[x] >> SECTOR_BITS)
        return false;
  return true;
}

/* unit is the size of a gradient of one sample. */
kernel void
count_sizes (global const strength *map, GpuMapArea area,
    global GpuHistogram *histogram, float unit)
{
  local uint bins[GPU_HISTOGRAM_BINS];
  Range rows = my_rows (GPU_THRESHOLD_BLOCK_ROWS);
  Range columns = my_columns (GPU_THRESHOLD_BLOCK_COLUMNS * BLOCK_ITEMS, 1);
  float per_unit = 1 / unit;

  begin_counting (bins);
  for (int row = rows.first; row < rows.end; row++) {
    for (int column = columns.first; column < columns.end; column++) {
      GpuArea block = place_block (
          area.part, row * GPU_THRESHOLD_BLOCK_COLUMNS + column / BLOCK_ITEMS);
      int first = block.x + column % BLOCK_ITEMS * 2;

      if (!TILED)
        prefetch_block (map, area, block);
      /* Black bars and clipped highlights say nothing of the noise. */
      if (is_blank (map, area, block))
        continue;
      for (int y = block.y; y < block.y + block.height; y++) {
        /* Neighbours say much the same, so every other pixel will do. */
#pragma unroll 1
        for (int x = first + y % 2; x < block.x + block.width;
             x += 2 * BLOCK_ITEMS) {
          float size = per_unit * read_size (map, area, x, y);
          int bin = (as_int (size) - as_int (SMALLEST_SIZE)) >> BIN_SHIFT;

          bin = GREATER (bin, 0);
          count_in (bins + LESSER (bin, GPU_HISTOGRAM_BINS - 1));
        }
      }
    }
  }
  end_counting (bins, histogram);
}

INLINE float
bin_start (int bin)
{
  return bin ? as_float (as_int (SMALLEST_SIZE) + (bin << BIN_SHIFT)) : 0;
}

/* Work-items share the histogram by octaves. */
enum {
  OCTAVE_BINS = 1 << (23 - BIN_SHIFT),
  OCTAVES = GPU_HISTOGRAM_BINS / OCTAVE_BINS,
};

/* The sum of an octave's sizes between two ranks, which count from its first.
 */
INLINE float
add_between (global const uint *bins, int octave, float first, float last)
{
  float below = 0, total = 0;

#pragma unroll 1
  for (int bin = octave * OCTAVE_BINS; bin < (octave + 1) * OCTAVE_BINS;
       below += bins[bin++]) {
    float from = fmax (first - below, 0), to = fmin (last - below, bins[bin]);

    if (to > from)
      total += (to - from) *
          mix (bin_start (bin), bin_start (bin + 1),
              0.5f * (from + to) / bins[bin]);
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

/* The mean sizes in three bands of percentiles, which are steadier from frame
 * to frame than single ones. */
typedef struct {
  float small;
  float large;
  float largest;
  float samples; /* in the whole histogram */
} Bands;

typedef struct {
  float samples[OCTAVES];
  float shares[3][OCTAVES]; /* in each band's mean */
} Octaves;

/* The whole work-group calls this. */
INLINE Bands
measure_bands (global const uint *bins, local Octaves *octaves)
{
#pragma unroll 1
  for (int i = my_item (); i < OCTAVES; i += items_in_group ()) {
    uint samples = 0;

    for (int bin = 0; bin < OCTAVE_BINS; bin++)
      samples += bins[i * OCTAVE_BINS + bin];
    octaves->samples[i] = samples;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  float samples = add_up (octaves->samples, OCTAVES);

#pragma unroll 1
  for (uint i = my_item (); i < 3 * OCTAVES; i += items_in_group ()) {
    int band = i / OCTAVES, octave = i % OCTAVES;
    float first = samples * (band == 0 ? 0.1f : band == 1 ? 0.8f : 0.98f);
    float last = samples * (band == 0 ? 0.4f : band == 1 ? 0.98f : 0.995f);
    float below = add_up (octaves->samples, octave);

    octaves->shares[band][octave] = last > first
        ? add_between (bins, octave, first - below, last - below) /
            (last - first)
        : 0;
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  return (Bands){ add_up (octaves->shares[0], OCTAVES),
    add_up (octaves->shares[1], OCTAVES), add_up (octaves->shares[2], OCTAVES),
    samples };
}

/* On Gaussian noise alone, this is near the standard deviation of gx. coverage
 * is the share of the blocks that are not blank. */
INLINE float
estimate_noise (Bands bands, float least, float coverage)
{
  /* A codec flattens faint noise in patches, so the small sizes miss it. Unlike
   * a scene it has a short tail, and unlike a drawing it is everywhere. */
  float compressed = fmin (1.25f * bands.large - 0.53f * bands.largest,
      least * least * fmin (2 * coverage, 1.1f));
  float noise = fmax (bands.small / 0.75f, compressed);

  /* Rounding gives noise of under one sample a longer tail. */
  return sqrt (noise * noise + 0.06f * least * least);
}

/* A threshold clears the noise, and is in proportion to the scene's contrast.
 * least is the size that a step of one sample makes. For one work-group. */
kernel void
choose_thresholds (global const GpuHistogram *histogram, int n_fields,
    float unit, float least, int is_squared, global GpuFindings *findings)
{
  local Octaves octaves;
  Bands bands = measure_bands (histogram->bins, &octaves);

  if (my_item () != 0)
    return;

  float noise =
      estimate_noise (bands, least, bands.samples / (n_fields * FIELD_SAMPLES));
  /* In a drawing, all edges may be as large as the largest. Around a few things
   * on a plain ground, the large ones are shading, which dim light loses. */
  float contrast =
      clamp (bands.large, 0.3f * bands.largest, 0.6f * bands.largest);
  float high = fmax (fmax (4.6f * noise, contrast), 1.6f * least);
  float low = fmax (fmax (2.6f * noise, 0.5f * contrast), 1.1f * least);

  findings->threshold = strength_of_size (unit * high, is_squared);
  findings->low = strength_of_size (unit * low, is_squared);
  findings->high = strength_of_size (unit * high, is_squared);
}
