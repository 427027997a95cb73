/* The mask on floats, wherever they lie.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a kernel defines the type Rows. After that it
 * defines read_near (). */

#include "mask.cl"
#include "shading.cl"

typedef struct {
  float_n x;
  float_n y;
} Gradient;

/* The vector so far from that at x of the middle row. Both are constants. */
INLINE float_n read_near (Rows rows, ptrdiff_t x, int across, int down);

/* That vector less the one opposite. */
INLINE float_n
rise_to (Rows rows, ptrdiff_t x, int across, int down)
{
  return read_near (rows, x, across, down) -
      read_near (rows, x, -across, -down);
}

/* Differences come first, so that a flat area gives exactly zero. */
INLINE Gradient
apply_mask (Rows rows, ptrdiff_t x)
{
#if MASK == 3
  /* The two diagonals serve both components. */
  float_n falling = rise_to (rows, x, 1, 1), rising = rise_to (rows, x, 1, -1);
  float middle = smoother (0), side = smoother (1);

  return (
      Gradient){ middle * rise_to (rows, x, 1, 0) + side * (falling + rising),
    middle * rise_to (rows, x, 0, 1) + side * (falling - rising) };
#else
  Gradient sum = { -0.0f, -0.0f };

#pragma unroll
  for (int along = -RADIUS; along <= RADIUS; along++) {
#pragma unroll
    for (int across = 1; across <= RADIUS; across++) {
      float weight = smoother (ABSOLUTE (along)) * derivative (across);

      sum.x += weight *
          (read_near (rows, x, across, along) -
              read_near (rows, x, -across, along));
      sum.y += weight *
          (read_near (rows, x, along, across) -
              read_near (rows, x, along, -across));
    }
  }
  return sum;
#endif
}
