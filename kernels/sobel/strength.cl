/* The exact size of a gradient, and the map of it that Canny thins.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

/* A gradient's strength is its L1 norm or the square of its L2 norm. That of
 * samples is a whole number, and STRENGTH is the narrowest type that holds it
 * with two bits to spare. With FLOAT_STRENGTH it is the bits of a float, less
 * the last two, which as an int keep their order. */
typedef STRENGTH strength;
typedef VECTOR (STRENGTH) strength_n;

INLINE strength
to_strength (GpuInt64 number)
{
  if (sizeof (strength) <= 4)
    return number.low;
  return (strength) number.high << 16 << 16 | number.low;
}

/* The gradient's direction, to the nearest 45 degrees. The map holds
 * strength << SECTOR_BITS | sector. */
enum {
  SECTOR_HORIZONTAL,
  SECTOR_VERTICAL,
  SECTOR_FALLING,
  SECTOR_RISING,
};

enum {
  SECTOR_BITS = 2,
  SECTOR_MASK = (1 << SECTOR_BITS) - 1,
};

/* Zeros lie between the rows of the map, and before the first, so that thinning
 * can look past a row's ends. */
INLINE int
map_stride (int width)
{
  return (divide_up (width, GPU_CANNY_WORD) + 1) * GPU_CANNY_WORD;
}

INLINE global strength *
map_row (global const void *map, int width, int y)
{
  return (global strength *) map + GPU_CANNY_WORD + y * map_stride (width);
}

/* x is a multiple of LANES. */
INLINE strength_n
read_map (global const strength *map, int width, int x, int y)
{
  return *(global const strength_n *) (map_row (map, width, y) + x);
}

INLINE ushort_n
on_or_off (short_n on, GpuShading shading)
{
  return on ? (ushort_n) shading.on : (ushort_n) shading.off;
}
