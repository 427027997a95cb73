/* What gpusobel makes of a gradient: its size, direction and grey level.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/shuffles.cl"
#include "strength.cl"

/* The components of a gradient: floats, if it is of blurred planes. 16 bits
 * hold those of small masks on 8-bit samples, and on a CPU are twice as fast
 * as 32. */
#ifdef COMPONENTS
#define SUM float
#elif IN_DEPTH == 8 && MASK <= 5 && !TILED
#define SUM short
#else
#define SUM int
#endif
typedef VECTOR (SUM) sum_n;

INLINE float_n
float_strength_of (sum_n gx, sum_n gy)
{
/* A fused multiply would tell (a, b) from (b, a). */
#pragma OPENCL FP_CONTRACT OFF
  float_n x = CONVERT (float, gx), y = CONVERT (float, gy);

  return NORM == GPU_NORM_L1 ? fabs (x) + fabs (y) : x * x + y * y;
}

INLINE strength_n
strength_of (sum_n gx, sum_n gy)
{
#if FLOAT_STRENGTH
  return AS (int, float_strength_of (gx, gy)) >> SECTOR_BITS;
#else
  if (NORM == GPU_NORM_L1)
    return CONVERT (STRENGTH, ABSOLUTE (gx) + ABSOLUTE (gy));
  if (sizeof (SUM) == 2)
    return CONVERT (
        STRENGTH, add_squares (CONVERT (short, gx), CONVERT (short, gy)));

  strength_n x = CONVERT (STRENGTH, gx);
  strength_n y = CONVERT (STRENGTH, gy);
  return x * x + y * y;
#endif
}

INLINE float_n
size_of_floats (float_n gx, float_n gy)
{
  return NORM == GPU_NORM_L1 ? fabs (gx) + fabs (gy)
                             : square_root (gx * gx + gy * gy);
}

INLINE float_n
size_of (sum_n gx, sum_n gy)
{
  if (NORM == GPU_NORM_L1)
    return CONVERT (float, ABSOLUTE (gx) + ABSOLUTE (gy));
  if (sizeof (SUM) == 2)
    return square_root (CONVERT (
        float, add_squares (CONVERT (short, gx), CONVERT (short, gy))));
  return size_of_floats (CONVERT (float, gx), CONVERT (float, gy));
}

/* The same in the order of lanes that is quickest, which unswap () undoes. */
#define SWAPS (sizeof (SUM) == 2 ? NORM == GPU_NORM_L2 : false)

INLINE float_n
swapped_size_of (sum_n gx, sum_n gy)
{
  if (!SWAPS)
    return size_of (gx, gy);
  return square_root (CONVERT (
      float, add_squares_swapped (CONVERT (short, gx), CONVERT (short, gy))));
}

INLINE ushort_n
unswap (ushort_n levels)
{
  return SWAPS ? swap_quads (levels) : levels;
}

/* atan2 (gy, gx) in turns, 0 to 1, within 2e-6. A runtime's own atan2 is slow
 * and may differ between vector widths. */
INLINE float_n
direction_of (sum_n gx, sum_n gy)
{
  float_n x = CONVERT (float, gx), across = ABSOLUTE (x);
  float_n y = CONVERT (float, gy), down = ABSOLUTE (y);
  float_n longer = GREATER (across, down);
  float_n t = LESSER (across, down) / GREATER (longer, (float_n) FLT_MIN);
  float_n s = t * t;
  float_n turn = -0.013552697f + s * 0.0033174203f;

  turn = 0.0286730145f + s * turn;
  turn = -0.0525695871f + s * turn;
  turn = t * (0.159133666f + s * turn);

  turn = down > across ? 0.25f - turn : turn;
  turn = x < 0 ? 0.5f - turn : turn;
  return y < 0 ? 1 - turn : turn;
}

/* tan (22.5 degrees) in 15 bits, as OpenCV's Canny has it. */
enum {
  TANGENT = 13573
};

#ifdef COMPONENTS
INLINE int_n
sector_of (float_n gx, float_n gy)
{
  float_n across = fabs (gx), down = fabs (gy);
  float_n slope = across * (TANGENT * 0x1p-15f);
  int_n slanted =
      AS (int, (AS (uint, gx) ^ AS (uint, gy)) >> 31) | SECTOR_FALLING;
  /* tan (67.5 degrees) is 2 more than tan (22.5 degrees). */
  float_n steepness = across * (2 + TANGENT * 0x1p-15f) - down;
  int_n sector = choose_by_sign (AS (int, steepness), slanted, SECTOR_VERTICAL);

  return down <= slope ? (int_n) SECTOR_HORIZONTAL : sector;
}
#else
/* size x the tangent, rounded down. A large size is multiplied in two parts, to
 * stay within 32 bits. */
INLINE sum_n
times_tangent (sum_n size)
{
  int_n wide = CONVERT (int, size);

  if (sizeof (SUM) == 2)
    return CONVERT (SUM, wide * (2 * TANGENT) >> 16);
  if (IN_DEPTH == 8)
    return CONVERT (SUM, AS (uint, wide) * TANGENT >> 15);
  return CONVERT (
      SUM, (wide >> 15) * TANGENT + ((wide & 0x7fff) * TANGENT >> 15));
}

INLINE sum_n
sector_of (sum_n gx, sum_n gy)
{
  sum_n across = ABSOLUTE (gx), down = ABSOLUTE (gy);
  sum_n slope = times_tangent (across);
  sum_n sector =
      (gx ^ gy) < (sum_n) 0 ? (sum_n) SECTOR_RISING : (sum_n) SECTOR_FALLING;

  /* tan (67.5 degrees) is 2 more than tan (22.5 degrees). */
  sector = down - across - across > slope ? (sum_n) SECTOR_VERTICAL : sector;
  return down <= slope ? (sum_n) SECTOR_HORIZONTAL : sector;
}
#endif

INLINE void
store_in_row (global strength *row, ptrdiff_t x, sum_n gx, sum_n gy)
{
  *(global strength_n *) (row + x) = strength_of (gx, gy) << SECTOR_BITS |
      CONVERT (STRENGTH, sector_of (gx, gy));
}

/* Call after storing these columns. */
INLINE void
pad_map_row (global strength *row, int first, int end, int width)
{
  if (first == 0)
    row[-1] = 0;
  if (end >= width)
#pragma unroll 1
    for (int i = width; i <= map_stride (width) - GPU_CANNY_WORD; i++)
      row[i] = 0;
}

INLINE void
store_in_map (global void *map, int width, int x, int y, sum_n gx, sum_n gy)
{
  global strength *row = map_row (map, width, y);

  store_in_row (row, x, gx, gy);
  pad_map_row (row, x, x + LANES, width);
}

/* Adds what was measured on the device. Where normalize has found only zeros,
 * any other size saturates. */
INLINE GpuShading
complete_shading (GpuShading shading, global const GpuFindings *findings)
{
  if (shading.normalize)
    shading.scale =
        (shading.on - shading.off) / GREATER (findings->white, 1e-15f);
  if (shading.auto_threshold)
    shading.threshold = (GpuInt64){ findings->high, 0 };
  return shading;
}

/* origin + steps, rounded and kept between black and white. */
INLINE ushort_n
level_at (float origin, float_n steps, GpuShading shading)
{
  float_n black = LESSER (shading.off, shading.on);
  float_n white = GREATER (shading.off, shading.on);
  float_n level = steps + (origin + 0.5f);

  level = GREATER (level, black);
  return CONVERT (ushort, CONVERT (int, LESSER (level, white)));
}

/* The textbook filter, |gx| + |gy| with no scaling, needs no floats. */
INLINE bool
is_textbook (GpuShading shading)
{
  bool is_its_mode =
      (MASK == 3) & (NORM == GPU_NORM_L1) & (OUTPUT == GPU_OUTPUT_MAGNITUDE);

  return is_its_mode && shading.scale == 1;
}

INLINE ushort_n
level_of_textbook (sum_n size, GpuShading shading)
{
  sum_n room = (SUM) LESSER (
      shading.on - shading.off, sizeof (SUM) == 2 ? SHRT_MAX : INT_MAX);

  return CONVERT (ushort, LESSER (size, room)) + (ushort) shading.off;
}

/* Rounding it down gives the level. */
INLINE float_n
float_level_of_size (float_n size, GpuShading shading)
{
  /* A size is never negative, so it needs only an upper limit. */
  float_n limit = fabs ((shading.on - shading.off) / shading.scale);
  /* Each is one instruction on its own kind of device, and two on the other. */
  float_n kept = TILED ? fmin (size, limit) : LESSER (size, limit);

  return kept * shading.scale + (shading.off + 0.5f);
}

INLINE int_n
wide_level_of_size (float_n size, GpuShading shading)
{
  return CONVERT (int, float_level_of_size (size, shading));
}

INLINE ushort_n
level_of_size (float_n size, GpuShading shading)
{
  return CONVERT (ushort, wide_level_of_size (size, shading));
}

INLINE ushort_n
level_of (sum_n gx, sum_n gy, GpuShading shading)
{
  strength threshold = to_strength (shading.threshold);

  if (OUTPUT == GPU_OUTPUT_DIRECTION || threshold) {
    short_n reached = CONVERT (short, strength_of (gx, gy) >= threshold);

    if (OUTPUT != GPU_OUTPUT_DIRECTION)
      return on_or_off (reached, shading);

    float_n steps = direction_of (gx, gy) * (float) (shading.on - shading.off);
    return reached ? level_at (shading.off, steps, shading)
                   : (ushort_n) shading.off;
  }
  if (OUTPUT == GPU_OUTPUT_MAGNITUDE)
    return level_of_size (size_of (gx, gy), shading);

  float_n component = CONVERT (float, OUTPUT == GPU_OUTPUT_X ? gx : gy);
  return level_at (0.5f * (shading.off + shading.on),
      component * (0.5f * shading.scale), shading);
}
