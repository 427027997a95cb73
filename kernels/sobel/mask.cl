/* The two factors of the mask, by the distance from its middle.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

#define RADIUS (MASK / 2)

/* It is symmetric. */
INLINE int
smoother (int distance)
{
  const int sobel[3][4] = { { 2, 1 }, { 6, 4, 1 }, { 20, 15, 6, 1 } };

  if (OPERATOR == GPU_OPERATOR_SOBEL)
    return sobel[RADIUS - 1][distance];
  return OPERATOR == GPU_OPERATOR_SCHARR ? (distance ? 3 : 10) : 1;
}

/* It changes its sign in the middle. */
INLINE int
derivative (int distance)
{
  const int sobel[3][4] = { { 0, 1 }, { 0, 2, 1 }, { 0, 5, 4, 1 } };

  return sobel[RADIUS - 1][distance];
}
