/* Tells whether blocks of some kind lie all over the picture, as a video
 * codec's noise does. A fountain or a splash is in one place.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"
#include "tallies.cl"

enum {
  PLACES_ACROSS = 8,
  PLACES_DOWN = 4,
  PLACES = PLACES_ACROSS * PLACES_DOWN,
};

INLINE int
get_place (GpuPadded shape, int2 pixel)
{
  return pixel.y * PLACES_DOWN / shape.height * PLACES_ACROSS +
      pixel.x * PLACES_ACROSS / shape.width;
}

INLINE void
count_in_place (global GpuScatter *scatter, int place)
{
  tally_one (&scatter->blocks);
  tally_bits (&scatter->places, 1U << place);
}

/* Their places, over as many as chance would put them in. The constant keeps a
 * few from deciding. */
INLINE float
measure_scatter (GpuScatter scatter)
{
  float by_chance = PLACES * (1 - exp (scatter.blocks * (-1.0f / PLACES)));

  return popcount (scatter.places) / (by_chance + 2);
}
