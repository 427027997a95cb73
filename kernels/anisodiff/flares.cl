/* Tells a video codec's patches of noise from a scene's. A flare is a patch
 * that appears where the picture was calm. A codec's flares lie anywhere, while
 * a fountain is never calm, and a splash is in one place.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bands.cl"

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
count_flare (global GpuFlareCounts *counts, Block block, int place)
{
  bool was_calm = block.gain < 0.33f;

  if (was_calm && block.excess > 1.5f) {
    atomic_inc (&counts->blocks);
    atomic_or (&counts->places, 1U << place);
  }
}

/* From 0 to 1, whether they are in about as many places as chance would put
 * them in. The constant keeps a few from deciding. */
INLINE float
measure_scatter (GpuFlareCounts counts)
{
  float by_chance = PLACES * (1 - exp (counts.blocks * (-1.0f / PLACES)));

  return ramp (popcount (counts.places) / (by_chance + 2), 0.5f, 0.65f);
}
