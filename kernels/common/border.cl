/* Where a coordinate outside the picture gets its sample.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* Returns a coordinate from 0 to size - 1, or -1 where the sample is zero. */
INLINE int
border_index (int i, int size, int border)
{
  if (i >= 0 && i < size)
    return i;
  if (border == GPU_BORDER_ZERO)
    return -1;
  if (border == GPU_BORDER_CLAMP)
    return i < 0 ? 0 : size - 1;

  /* A small picture is reflected many times over. */
  int repeats_edge = border == GPU_BORDER_SYMMETRIC;
  uint period = GREATER (2 * (size - 1 + repeats_edge), 1);
  int phase = (uint) (i < 0 ? -i - repeats_edge : i) % period;

  return phase < size ? phase : period - phase - repeats_edge;
}
