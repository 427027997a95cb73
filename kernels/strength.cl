/* The exact size of a gradient, and the map of it that Canny thins.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* STRENGTH is the narrowest type that holds one with two bits to spare. */
typedef STRENGTH strength;
typedef VECTOR (STRENGTH) strength_n;
UNALIGNED (strength_n, unaligned_strength_n);

/* The map holds strength << SECTOR_BITS | sector. */
enum {
  SECTOR_HORIZONTAL,
  SECTOR_VERTICAL,
  SECTOR_FALLING,
  SECTOR_RISING,
};
#define SECTOR_BITS 2

/* A word of zeros lies between the rows of the map, and before the first. */
INLINE int
map_stride (int width)
{
  return (divide_up (width, GPU_CANNY_WORD) + 1) * GPU_CANNY_WORD;
}

#define MAP_ROW(map, width, y) \
  ((map) + GPU_CANNY_WORD + (long) (y) *map_stride (width))
