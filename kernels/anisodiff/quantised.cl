/* Reads how strong the noise was before JPEG, from how JPEG has rounded it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* JPEG rounds each coefficient of a block's cosine transform to a multiple of a
 * step. Most of the finer ones become 0, but the step, and the share of them
 * that were beyond half of it, still tell the standard deviation. */

#include "../common/byte_level.cl"
#include "histogram.cl"
#include "responses.cl"

enum {
  WAVES = GPU_NOISE_WAVES,
  SIZES = GPU_NOISE_WAVE_SIZES,
};

/* Half the cosines of so many sixteenths of pi. */
#define C1 0.49039264f
#define C2 0.46193977f
#define C3 0.41573481f
#define C4 0.35355339f
#define C5 0.27778512f
#define C6 0.19134172f
#define C7 0.09754516f

/* Each is taken both across and down, which gives the transform's diagonal. The
 * first is no wave, and gives the level. */
constant float8 cosines[1 + WAVES] = {
  (float8) (C4, C4, C4, C4, C4, C4, C4, C4),
  (float8) (C1, C3, C5, C7, -C7, -C5, -C3, -C1),
  (float8) (C2, C6, -C6, -C2, -C2, -C6, C6, C2),
  (float8) (C3, -C7, -C1, -C5, C5, C1, C7, -C3),
  (float8) (C4, -C4, -C4, C4, C4, -C4, -C4, C4),
  (float8) (C5, -C1, C7, C3, -C3, -C7, C1, -C5),
  (float8) (C6, -C2, C2, -C6, -C6, C2, -C2, C6),
  (float8) (C7, -C5, C3, -C1, C1, -C3, C5, -C7),
};

/* One of JPEG's 256 levels, in samples. */
#define JPEG_LEVEL (PEAK / 255.0f)

/* Clipped noise is weaker, and is no longer made of steps. A block with a hole
 * has no level. */
INLINE bool
shows_steps (float level, GpuBars bars)
{
  return level > 16 * JPEG_LEVEL && level < 240 * JPEG_LEVEL &&
      !is_bar (bars, level, 0);
}

/* What each column adds to the i-th coefficient of its block. */
INLINE float_n
weigh_columns (const float_n *rows, int i)
{
  float weights[8];
  float_n columns = -0.0f;

  SPLIT_8 (weights, 0, cosines[i]);
#pragma unroll
  for (int y = 0; y < BLOCK; y++)
    columns += weights[y] * rows[y];
  return columns * repeat (cosines[i]);
}

/* Counts the sizes of the coefficients of the blocks from (x, y) on. */
INLINE void
count_waves (
    Surface from, GpuRange valid, GpuBars bars, int x, int y, Histogram counts)
{
  float_n rows[BLOCK], columns[1 + WAVES];

#pragma unroll
  for (int i = 0; i < BLOCK; i++) {
    prefetch_line (cell_address (from, x + 8 * LANES, y + i));
    rows[i] =
        mark_holes (CONVERT (float, read_samples (from, x, y + i)), valid);
  }

#pragma unroll
  for (int i = 0; i <= WAVES; i++)
    columns[i] = weigh_columns (rows, i);

  float_n coefficients = add_across (columns);
#pragma unroll
  for (int side = 0; side < SIDES; side++) {
    float8 own = take_side (coefficients, side);

    if (!shows_steps (own.s0 / BLOCK, bars))
      continue;

    int8 sizes = convert_int8 (ABSOLUTE (own) * (1 / JPEG_LEVEL) + 0.5f);
    int bins[8];

    SPLIT_8 (bins, 0, LESSER (sizes, (int8) (SIZES - 1)));
#pragma unroll
    for (int wave = 0; wave < WAVES; wave++)
      count_in_bin (counts + wave * SIZES, bins[1 + wave]);
  }
}

/* Takes a wave's count of the sizes up to each, and the step that they may be
 * multiples of. Returns infinity if too many lie between 0 and that. */
INLINE float
get_sigma_of_steps (global const uint *up_to, int step)
{
  /* The decoder's rounding moves a coefficient by up to this. */
  const int blur = 1;
  float all = up_to[SIZES - 1];

  if (step < 5 || step + blur >= SIZES - 1)
    return INFINITY;

  float at_step = up_to[step + blur] - up_to[step - blur - 1];
  float between = up_to[LESSER (step - blur - 1, step * 3 / 4)] - up_to[blur];
  float beyond = all - up_to[step / 2];
  /* A count of a few may be too low by chance, and would then win. */
  float tail = 0.5f * (beyond + 1.5f * sqrt (beyond)) / all;

  if (at_step < 6 + 2 * between || tail > 0.47f)
    return INFINITY;
  /* Half a step, over Shore's approximation of the normal quantile. */
  return 0.5f * step * JPEG_LEVEL /
      (5.5556f * (1 - pow (tail / (1 - tail), 0.1186f)));
}

/* On white Gaussian noise after JPEG, both are about its standard deviation.
 * Detail raises them, and coarse steps lower the second. */
typedef struct {
  float before_jpeg;
  float strength;
} Wave;

/* Sums up the wave's histogram in place. */
INLINE Wave
read_wave (global uint *sizes)
{
  uint all = 0, total = 0;
  int step = 0;

#pragma unroll 4
  for (int size = 0; size < SIZES; size++) {
    total += size * sizes[size];
    sizes[size] = all += sizes[size];
  }

  /* Of those not near 0, some are two steps or more, hence a low rank. */
  uint rank = sizes[3] + (all - sizes[3]) * 3 / 10;
#pragma unroll 4
  for (int size = 0; size < SIZES; size++)
    step += sizes[size] <= rank;
  return (Wave){ get_sigma_of_steps (sizes, step),
    1.25f * JPEG_LEVEL * total / GREATER (all, 1) };
}
