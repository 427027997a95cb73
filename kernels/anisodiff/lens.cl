/* A camera brightens the corners that its lens leaves dark, and their noise
 * with them. SPDX-License-Identifier: LGPL-2.1-or-later */

/* The noise is taken to grow with the square of the radius, which is 1 in the
 * corners. The slope is corrected a little with each frame. */

#include "../common/lanes.cl"
#include "arguments.h"
#include "tallies.cl"

#define INNER_SQUARE 0.25f
#define OUTER_SQUARE 0.45f
/* The smoothest blocks, whose noise is sigma, lie about here. */
#define USUAL_SQUARE 0.17f
#define MAX_SLOPE 3.0f
enum {
  INNER_ZONE = GPU_LENS_ZONES - 1, /* the others are the four corners */
  LEAST_ZONE_BLOCKS = 8,
  CALM_STEPS = 256,
};

INLINE float_n
get_square_radius (GpuPadded shape, float_n x, float y)
{
  float2 middle = 0.5f * (float2) (shape.width, shape.height);

  x -= middle.x;
  y -= middle.y;
  return (x * x + y * y) * (1 / (middle.x * middle.x + middle.y * middle.y));
}

INLINE float_n
get_lens_gain (float slope, float_n square_radius)
{
  return (1 + slope * square_radius) * (1 / (1 + slope * USUAL_SQUARE));
}

/* variance is that of the block around (x, y), over what was expected. */
INLINE void
count_in_zone (
    global GpuLensZone *zones, GpuPadded shape, int x, int y, float variance)
{
  float square = get_square_radius (shape, x, y).s0;
  int corner = (2 * x > shape.width) + 2 * (2 * y > shape.height);
  global GpuLensZone *zone =
      zones + (square < INNER_SQUARE ? INNER_ZONE : corner);

  /* A block that is far quieter than its band shows another thing, such as a
   * near subject in a depth map. */
  if (variance < 0.4f || (square >= INNER_SQUARE && square < OUTER_SQUARE))
    return;
  tally_one (&zone->blocks);
  tally_add (&zone->inverse_variances, (int) (CALM_STEPS / variance));
}

INLINE float
get_calm (global const GpuLensZone *zone)
{
  return (zone->inverse_variances + 1.0f) / GREATER (zone->blocks, 1);
}

/* A lens treats all corners alike, and a scene seldom does. So the calmest
 * corner decides. */
INLINE float
correct_slope (float slope, global const GpuLensZone *zones)
{
  float calmest = 0;
  int corners = 0;

  for (int i = 0; i < INNER_ZONE; i++) {
    if (zones[i].blocks >= LEAST_ZONE_BLOCKS) {
      calmest = fmax (calmest, get_calm (zones + i));
      corners++;
    }
  }
  if (corners < 2 || zones[INNER_ZONE].blocks < LEAST_ZONE_BLOCKS)
    return 0.9f * slope;

  float excess =
      clamp (get_calm (zones + INNER_ZONE) / calmest - 1, -0.5f, 1.0f);

  return clamp (slope + 0.4f * (1 + slope) * (excess - 0.03f), 0.0f, MAX_SLOPE);
}
