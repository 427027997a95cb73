/* A soft threshold, so that a figure near it does not flip a decision.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* 0 up to from, 1 from to on, and a straight line between. */
INLINE float
ramp (float value, float from, float to)
{
  return clamp ((value - from) / (to - from), 0.0f, 1.0f);
}
