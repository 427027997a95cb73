/* Where a coordinate outside the picture gets its sample.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* Folds i back into 0..size-1, as cb|abc or, with the edge repeated, ba|abc. */
INLINE int
reflect (int i, int size, bool repeat_edge)
{
  if (i >= 0 && i < size)
    return i;

  int period = max (2 * size - (repeat_edge ? 0 : 2), 1);
  int phase = (i < 0 ? -i - repeat_edge : i) % period;
  return phase < size ? phase : period - phase - repeat_edge;
}

/* Returns -1 where the border is zero. */
INLINE int
border_index (int i, int size, int border)
{
  if (i >= 0 && i < size)
    return i;
  if (border == GPU_BORDER_CLAMP)
    return i < 0 ? 0 : size - 1;
  return border == GPU_BORDER_MIRROR ? reflect (i, size, false) : -1;
}
