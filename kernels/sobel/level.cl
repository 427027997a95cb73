/* The level that is taken off every sample before it is blurred.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/samples.cl"

/* A gradient ignores a common level. Without it, a thermal camera's narrow band
 * of large values keeps all of a float's precision. */
INLINE float
find_level (Surface from, int border)
{
  return border == GPU_BORDER_ZERO
      ? 0
      : fetch_sample (from, from.width / 2, from.height / 2, GPU_BORDER_CLAMP);
}
