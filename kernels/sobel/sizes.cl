/* Samples the sizes of the gradient, for auto-threshold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blocks tell the noise, and where the frame is blank. But edges fall into too
 * few of them for a steady figure, so single points tell the contrast. */

#include "histogram.cl"
#include "noise_votes.cl"
#include "picture.cl"
#include "size_bins.cl"

enum {
  BLOCK_ITEMS = TILED ? GPU_THRESHOLD_TILED_ITEMS : 1,
  POINTS = GPU_THRESHOLD_POINT_COLUMNS * GPU_THRESHOLD_POINT_ROWS,
  POINT_STEPS = GPU_THRESHOLD_POINT_COLUMNS / LANES,
  OUTER_ROWS = (GPU_THRESHOLD_POINT_ROWS - GPU_THRESHOLD_MIDDLE_ROWS) / 2,
  OUTER_POINT = 1 << 16,
};

/* For one work-group. */
kernel void
begin_sizes (global GpuSizeSurvey *survey)
{
  empty_bins (survey->in_blocks);
  empty_bins (survey->at_points);
  empty_bins ((global uint *) survey->votes);
  if (my_item () == 0) {
    survey->blocks = 0;
    survey->places[0] = survey->places[1] = 0;
    survey->squares[0] = survey->squares[1] = 0;
  }
}

/* Roberts's sequence spreads the blocks evenly, and not on a grid that a
 * pattern in the picture could line up with. */
INLINE uint2
spread_block (uint number)
{
  return number * (uint2) (0xc13fa9a9u, 0x91e10da5u) >> 16;
}

INLINE GpuArea
place_block (GpuArea area, uint2 spread)
{
  int width = LESSER (area.width, BLOCK_WIDTH);
  int height = LESSER (area.height, BLOCK_HEIGHT);

  return (GpuArea){ area.x + (spread.x * (area.width - width + 1) >> 16),
    area.y + (spread.y * (area.height - height + 1) >> 16), width, height };
}

INLINE float
read_size (global const strength *map, GpuMapArea area, int x, int y)
{
  float strength = as_float (
      map_row (map, area.map_width, y)[x] >> SECTOR_BITS << SECTOR_BITS);

  return area.is_squared ? sqrt (strength) : strength;
}

/* The rows that are counted would otherwise miss the cache one after the other.
 */
INLINE void
prefetch_block (global const strength *map, GpuMapArea area, GpuArea block)
{
  for (int y = block.y; y < block.y + block.height; y += 2) {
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

kernel void
count_sizes_in_blocks (global const strength *map, GpuMapArea area,
    global GpuSizeSurvey *survey, GpuSizeTraits traits)
{
  local uint bins[GPU_HISTOGRAM_BINS];
  Range rows = my_rows (GPU_THRESHOLD_BLOCK_ROWS);
  Range columns = my_columns (GPU_THRESHOLD_BLOCK_COLUMNS * BLOCK_ITEMS, 1);
  float per_unit = 1 / traits.unit;
  int2 places = 0, squares = 0;
  int blocks = 0;

  begin_counting (bins);
  for (int row = rows.first; row < rows.end; row++) {
    for (int column = columns.first; column < columns.end; column++) {
      uint2 spread = spread_block (
          row * GPU_THRESHOLD_BLOCK_COLUMNS + column / BLOCK_ITEMS);
      GpuArea block = place_block (area.part, spread);
      int first = block.x + column % BLOCK_ITEMS * 2;

      if (!TILED)
        prefetch_block (map, area, block);
      /* Black bars and clipped highlights say nothing of the noise. */
      if (is_blank (map, area, block))
        continue;
      if (column % BLOCK_ITEMS == 0) {
        int2 place = as_int2 (spread) / (0x10000 / PLACE_STEPS);

        blocks++;
        places += place;
        squares += place * place;
        if (traits.roughness > 0 &&
            block.width * block.height == BLOCK_WIDTH * BLOCK_HEIGHT)
          vote_on_noise (map, area, block, survey, traits);
      }
      /* Neighbours say much the same, so every fourth pixel will do. */
      for (int y = block.y; y < block.y + block.height; y += 2) {
#pragma unroll 1
        for (int x = first + y / 2 % 2; x < block.x + block.width;
             x += 2 * BLOCK_ITEMS)
          count_in (bins + find_bin (per_unit * read_size (map, area, x, y)));
      }
    }
  }
  end_counting (bins, survey->in_blocks);
  if (blocks > 0) {
    atomic_add (&survey->blocks, blocks);
    atomic_add (survey->places, places.x);
    atomic_add (survey->places + 1, places.y);
    atomic_add (survey->squares, squares.x);
    atomic_add (survey->squares + 1, squares.y);
  }
}

/* Pairs of points lie on a Fibonacci lattice, from the top down. Each pair is
 * in 32 aligned bytes, the least that a GPU fetches. Returns cells of the map.
 */
INLINE uint_n
place_points (GpuArea area, uint pitch, uint_n numbers)
{
  uint_n pairs = numbers / 2;
  uint left = area.x, top = area.y, width = area.width, height = area.height;
  uint_n x = left + ((pairs * 0x9e3779b9u >> 16) * width >> 16);
  uint_n partners = x ^ (numbers % 2 * 4);

  return (top + pairs * height / (uint) (POINTS / 2)) * pitch +
      (partners - left < width ? partners : x);
}

kernel void
count_sizes_at_points (global const strength *map, GpuMapArea area,
    global GpuSizeSurvey *survey, GpuSizeTraits traits)
{
  local uint bins[GPU_HISTOGRAM_BINS];
  Range rows = my_rows (GPU_THRESHOLD_POINT_ROWS);
  Range steps = my_columns (POINT_STEPS, 1);
  GpuArea picture = find_picture (survey, area.part, traits);
  float per_unit = 1 / traits.unit;

  begin_counting (bins);
  for (int row = rows.first; row < rows.end && picture.height > 0; row++) {
    bool is_outer =
        row < OUTER_ROWS || row >= GPU_THRESHOLD_POINT_ROWS - OUTER_ROWS;

#pragma unroll 1
    for (int step = steps.first; step < steps.end; step++) {
      /* Neighbouring work-items take the two points of a pair. */
      uint_n numbers = (uint) (row * GPU_THRESHOLD_POINT_COLUMNS) +
          (TILED ? step + LANE_INDEX (uint) * (uint) POINT_STEPS
                 : step * LANES + LANE_INDEX (uint));
      uint_n places =
          place_points (picture, map_stride (area.map_width), numbers);
      int cells[LANES];

      SPLIT (cells, 0, places);
#pragma unroll
      for (int i = 0; i < LANES; i++)
        cells[i] = map_row (map, area.map_width, 0)[cells[i]];

      int_n all =
          find_bins (per_unit * to_sizes (area, (int_n) (JOIN (cells, 0))));
      int lanes[LANES];

      SPLIT (lanes, 0, all);
#pragma unroll
      for (int i = 0; i < LANES; i++)
        count_as (bins + lanes[i], is_outer ? OUTER_POINT : 1);
    }
  }
  end_counting (bins, survey->at_points);
}
