/* The black and white of video in the limited range: 16 and 235 of 255.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/byte_level.cl"
#include "../common/lanes.cl"

#define STUDIO_BLACK (16 * BYTE_LEVEL)
#define STUDIO_WHITE (235 * BYTE_LEVEL)

/* unclip () shifts all that is beyond those levels, and so opens a gap at each.
 * A mean in a gap becomes that level, and the others get their values back. */
INLINE float_n
close_gaps (float_n means, float black_gap, float white_gap)
{
  float_n lifted = LESSER (means + black_gap, (float_n) STUDIO_BLACK);
  float_n lowered = GREATER (means - white_gap, (float_n) STUDIO_WHITE);

  means = GREATER (means, lifted);
  return LESSER (means, lowered);
}
