/* The bitmaps of Canny's hysteresis: a bit for each pixel, in words.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"
#include "streams.cl"

enum {
  WORD = GPU_CANNY_WORD
};

/* In a row. Those that fill it up to whole vectors are empty. */
INLINE int
count_words (int width)
{
  return STREAMS ? divide_up (width, WORD * LANES) * LANES
                 : divide_up (width, WORD);
}

INLINE global uint *
bitmap (global uint *bitmaps, int which, int width, int height)
{
  return bitmaps + which * count_words (width) * height;
}

INLINE uint
widen (uint bits)
{
  return bits | bits << 1 | bits >> 1;
}

/* A word with those on its left and right, which are zero outside the row. */
typedef struct {
  uint left;
  uint middle;
  uint right;
} Words;

INLINE Words
read_three_words (global const uint *bits, int words, int word, int y)
{
  global const uint *middle = bits + y * words + word;

  return (Words){ word > 0 ? middle[-1] : 0, *middle,
    word < words - 1 ? middle[1] : 0 };
}

/* The pixels of a word that are set in bits, or touch one that is. */
INLINE uint
find_touching (global const uint *bits, int words, int height, int word, int y)
{
  uint near = 0;

#pragma unroll
  for (int i = -1; i <= 1; i++) {
    Words row = read_three_words (
        bits, words, word, LESSER (GREATER (y + i, 0), height - 1));

    near |=
        widen (row.middle) | row.left >> (WORD - 1) | row.right << (WORD - 1);
  }
  return near;
}
