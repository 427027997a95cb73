/* Samples the sizes of the gradient, for auto-threshold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blocks tell the noise, and where the frame is blank. But edges fall into too
 * few of them for a steady figure, so single points tell the contrast. */

#include "histogram.cl"

enum {
  BLOCK_WIDTH = 16,
  BLOCK_HEIGHT = 8,
  BLOCKS = GPU_THRESHOLD_BLOCK_COLUMNS * GPU_THRESHOLD_BLOCK_ROWS,
  BLOCK_ITEMS = TILED ? GPU_THRESHOLD_TILED_ITEMS : 1,
  POINTS = GPU_THRESHOLD_POINT_COLUMNS * GPU_THRESHOLD_POINT_ROWS,
  POINT_STEPS = GPU_THRESHOLD_POINT_COLUMNS / LANES,
  /* Bins are the leading bits of a size in samples: 8 an octave. */
  BIN_SHIFT = 20,
};

#define SMALLEST_SIZE 0x1p-5f

INLINE int
find_bin (float size)
{
  int bin = (as_int (size) - as_int (SMALLEST_SIZE)) >> BIN_SHIFT;

  return LESSER (GREATER (bin, 0), GPU_HISTOGRAM_BINS - 1);
}

INLINE int_n
find_bins (float_n sizes)
{
  int_n bins = (AS (int, sizes) - as_int (SMALLEST_SIZE)) >> BIN_SHIFT;

  bins = GREATER (bins, (int_n) 0);
  return LESSER (bins, (int_n) (GPU_HISTOGRAM_BINS - 1));
}

INLINE float
bin_start (int bin)
{
  return bin ? as_float (as_int (SMALLEST_SIZE) + (bin << BIN_SHIFT)) : 0;
}

/* For one work-group. */
kernel void
begin_sizes (global GpuSizeSurvey *survey)
{
  empty_bins (survey->in_blocks);
  empty_bins (survey->at_points);
  if (my_item () == 0) {
    survey->blocks = survey->right = survey->bottom = 0;
    survey->left = survey->top = INT_MAX;
  }
}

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
    global GpuSizeSurvey *survey, GpuSizeLaw law)
{
  local uint bins[GPU_HISTOGRAM_BINS];
  Range rows = my_rows (GPU_THRESHOLD_BLOCK_ROWS);
  Range columns = my_columns (GPU_THRESHOLD_BLOCK_COLUMNS * BLOCK_ITEMS, 1);
  float per_unit = 1 / law.unit;
  int4 box = (int4) (INT_MAX, INT_MAX, 0, 0);
  int blocks = 0;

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
      blocks += column % BLOCK_ITEMS == 0;
      box = (int4) (min (box.lo, (int2) (block.x, block.y)),
          max (box.hi, (int2) (block.x + block.width, block.y + block.height)));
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
    atomic_min (&survey->left, box.s0);
    atomic_min (&survey->top, box.s1);
    atomic_max (&survey->right, box.s2);
    atomic_max (&survey->bottom, box.s3);
  }
}

/* Along one axis. The result lies in limits, since the box is that of both
 * fields. */
INLINE Range
shrink (Range box, int margin, Range limits)
{
  margin = LESSER (margin, GREATER (box.end - box.first, 0) / 8);
  return (Range){ GREATER (box.first + margin, limits.first),
    LESSER (box.end - margin, limits.end) };
}

/* The box around what is not blank, less its rim. The step from a bar, or from
 * a capture card's black line, would pass for the picture's contrast. */
INLINE GpuArea
find_picture (global const GpuSizeSurvey *survey, GpuArea area, int reach)
{
  /* A codec spreads the step over one of its own blocks. */
  int margin = 8 + 2 * reach;
  Range across = shrink ((Range){ survey->left, survey->right },
      BLOCK_WIDTH + margin, (Range){ area.x, area.x + area.width });
  Range down = shrink ((Range){ survey->top, survey->bottom },
      BLOCK_HEIGHT + margin, (Range){ area.y, area.y + area.height });

  return (GpuArea){ across.first, down.first,
    GREATER (across.end - across.first, 0),
    GREATER (down.end - down.first, 0) };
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
    global GpuSizeSurvey *survey, GpuSizeLaw law)
{
  local uint bins[GPU_HISTOGRAM_BINS];
  Range rows = my_rows (GPU_THRESHOLD_POINT_ROWS);
  Range steps = my_columns (POINT_STEPS, 1);
  GpuArea picture = find_picture (survey, area.part, law.reach);
  float per_unit = 1 / law.unit;

  begin_counting (bins);
  for (int row = rows.first; row < rows.end && picture.height > 0; row++) {
#pragma unroll 1
    for (int step = steps.first; step < steps.end; step++) {
      /* Neighbouring work-items take the two points of a pair. */
      uint_n numbers = (uint) (row * GPU_THRESHOLD_POINT_COLUMNS) +
          (TILED ? step + LANE_INDEX (uint) * (uint) POINT_STEPS
                 : step * LANES + LANE_INDEX (uint));
      uint_n places =
          place_points (picture, map_stride (area.map_width), numbers);
      int cells[] = { SPLIT (places) };

#pragma unroll
      for (int i = 0; i < LANES; i++)
        cells[i] = map_row (map, area.map_width, 0)[cells[i]];

      int_n all =
          find_bins (per_unit * to_sizes (area, (int_n) (JOIN (cells, 0))));
      int lanes[] = { SPLIT (all) };

#pragma unroll
      for (int i = 0; i < LANES; i++)
        count_in (bins + lanes[i]);
    }
  }
  end_counting (bins, survey->at_points);
}
