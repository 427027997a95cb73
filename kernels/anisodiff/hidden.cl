/* The past that a hole hides. It is kept for a while, or holes that come and go
 * would leave nothing to average.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A picture of its own would take too much memory, so it travels in those of
 * the changes and the means. */

#include "holes.cl"

/* The moved past is subtracted from this in place of a hole's sample. No real
 * change comes near the difference, which is exact to 1/32. */
#define HOLE_LEVEL 0x1p18f

/* Makes holes of such differences. */
INLINE float_n
real_changes (float_n changes)
{
  if (!HOLES)
    return changes;
  return changes < HOLE_LEVEL / 2 ? changes : (float_n) NAN;
}

/* A mean's last bit says that it is hidden. Only diffusion has to look. */
INLINE float_n
mark_hidden (float_n means, int_n is_hidden)
{
  return AS (float, (AS (int, means) & ~1) | (is_hidden & 1));
}

INLINE float_n
visible_means (float_n means)
{
  return HOLES ? ((AS (int, means) & 1) != 0 ? (float_n) NAN : means) : means;
}
