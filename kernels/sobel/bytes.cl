/* The most common job on a GPU: a 3 x 3 magnitude, from bytes to bytes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GPU has twice as many units for floats as for integers, and few for
 * conversions. So a byte becomes a float by being put into the bits of 32768,
 * a bias that cancels in the mask. All sums stay exact. */
#define BIASED_ZERO 0x47000000u

/* A tile's row, and the word on each side that holds its margin. */
typedef struct {
  uint first;
  uint second;
  uint left;
  uint right;
} RowWords;

typedef struct {
  float_n smoothed;
  float_n derived;
} FloatsAcross;

/* The bytes that selector's four lowest digits name: 0 to 3 are low's, and 4 to
 * 7 high's. */
INLINE uint
pick_bytes (uint low, uint high, uint selector)
{
  uint picked = 0;

#if IS_NVIDIA
  __asm__("prmt.b32 %0, %1, %2, %3;"
          : "=r"(picked)
          : "r"(low), "r"(high), "r"(selector));
#else
#pragma unroll
  for (int i = 0; i < 4; i++) {
    uint digit = selector >> 4 * i & 7;

    picked |= ((digit < 4 ? low : high) >> 8 * (digit & 3) & 255) << 8 * i;
  }
#endif
  return picked;
}

INLINE float
bias_byte (uint word, uint byte)
{
  return as_float (pick_bytes (word, BIASED_ZERO, 0x7404 | (byte & 3) << 4));
}

/* Its lowest byte is the level, rounded down. */
INLINE uint
to_byte (float level)
{
#if IS_NVIDIA
  __asm__("add.rz.f32 %0, %0, %1;" : "+f"(level) : "f"(0x1p23f));
  return as_uint (level);
#else
  return (int) level;
#endif
}

INLINE uint
pack_two (const float *levels)
{
  return pick_bytes (to_byte (levels[0]), to_byte (levels[1]), 0x40);
}

INLINE RowWords
read_row_words (Surface from, Margins margins, int x, int y)
{
  uint4 own = read_words (find_cells (from, x, y), 0, LANES);

  return (RowWords){ own.x, own.y,
    read_words (find_cells (from, margins.left.first, y), 0, 4).x,
    read_words (find_cells (from, margins.right.first, y), 0, 4).x };
}

INLINE FloatsAcross
pass_words_across (RowWords words, Margins margins)
{
  float row[LANES + 2];

  row[0] = bias_byte (words.left, margins.left.chosen[0]);
  row[LANES + 1] = bias_byte (words.right, margins.right.chosen[0]);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    row[1 + i] = bias_byte (i < 4 ? words.first : words.second, i % 4);

  float_n left = (float_n) (JOIN (row, 0)), right = (float_n) (JOIN (row, 2));

  return (FloatsAcross){ (float) smoother (0) * (float_n) (JOIN (row, 1)) +
        (float) smoother (1) * (left + right),
    right - left };
}

INLINE uint4
shade_words (FloatsAcross above, FloatsAcross here, FloatsAcross below,
    GpuShading shading)
{
  float_n gx = (float) smoother (0) * here.derived +
      (float) smoother (1) * (above.derived + below.derived);
  float_n gy = below.smoothed - above.smoothed;
  float_n all = float_level_of_size (size_of_floats (gx, gy), shading);
  float levels[LANES];

  SPLIT (levels, 0, all);
  return (uint4) (pick_bytes (pack_two (levels), pack_two (levels + 2), 0x5410),
      pick_bytes (pack_two (levels + 4), pack_two (levels + 6), 0x5410), 0, 0);
}

/* Returns whether it has done the work-item's tile. */
INLINE bool
try_bytes (const Filter *filter, int border)
{
  Surface from = trust (filter->from), to = trust (filter->to);
  Tile tile = my_tile (from);

  if (!get_fast_case (filter) || border == GPU_BORDER_ZERO ||
      !is_whole_tile (from, tile, border))
    return false;

  const Margins margins = find_margins (tile.x, from.width, border);
  int top = tile.rows.first;
  RowWords words[TILE_ROWS + 2];

  /* All loads come before the first store, so that they wait side by side. */
#pragma unroll
  for (int i = 0; i < TILE_ROWS + 2; i++)
    words[i] = read_row_words (from, margins, tile.x,
        i % (TILE_ROWS + 1) ? top + i - 1
                            : near_row (top + i - 1, from.height, border));

  FloatsAcross above = pass_words_across (words[0], margins);
  FloatsAcross here = pass_words_across (words[1], margins);

#pragma unroll
  for (int i = 0; i < TILE_ROWS; i++) {
    FloatsAcross below = pass_words_across (words[i + 2], margins);

    write_words (find_cells (to, tile.x, top + i), 0, LANES,
        shade_words (above, here, below, filter->shading));
    above = here;
    here = below;
  }
  return true;
}
