/* The luma of R, G and B: 0.299 R + 0.587 G + 0.114 B, rounded.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "shuffles.cl"

/* For under 2 ^ 15. A compiler, which must allow for more, takes five steps. */
INLINE ushort_n
divide_by_125 (ushort_n all)
{
  return CONVERT (ushort, CONVERT (uint, all) * 33555 >> 16) >> (ushort) 6;
}

INLINE ushort_n
round_thousandths (uint_n thousandths, int depth)
{
  thousandths += 500;
  /* Floats are exact this far, and a CPU's quickest way. */
  if (TILED ? false : depth == 10)
    return CONVERT (ushort,
        CONVERT (int, CONVERT (float, AS (int, thousandths)) * 1e-3f + 5e-4f));
  if (depth > 8)
    return CONVERT (ushort, thousandths / 1000);
  /* 2 ^ 32 / 1000, rounded up, is exact this far. */
  if (TILED)
    return CONVERT (ushort, mul_hi (thousandths, (uint_n) 4294968));
  /* Dividing by 8 first lets a CPU do the rest of the division on 16 bits. */
  return divide_by_125 (CONVERT (ushort, thousandths >> 3));
}

INLINE ushort_n
luma_of_colours (uint_n red, uint_n green, uint_n blue, int depth)
{
  if (TILED ? false : depth < 16)
    return round_thousandths (
        weigh_halves (red | green << 16, 299 | 587 << 16) +
            weigh_halves (blue, 114),
        depth);
  return round_thousandths (299 * red + 587 * green + 114 * blue, depth);
}

/* In thousandths, of one of a cell's bytes. */
INLINE uint
luma_weight (const int *shifts, int byte)
{
  return (shifts[0] == 8 * byte) * 299 + (shifts[1] == 8 * byte) * 587 +
      (shifts[2] == 8 * byte) * 114;
}

/* shifts are the lowest bits of R, G and B. */
INLINE ushort_n
luma_of_cells (uint_n cells, const int *shifts, int depth)
{
  uint most = (1u << depth) - 1;
  uint_n thousandths = 0;

  if (depth > 8)
    return luma_of_colours (cells >> shifts[0] & most,
        cells >> shifts[1] & most, cells >> shifts[2] & most, depth);

#if TILED
    /* No masks: each term takes back what the one before had too much. */
#pragma unroll
  for (int byte = 0; byte < 4; byte++)
    thousandths += (cells >> 8 * byte) *
        (luma_weight (shifts, byte) -
            (byte ? 256 * luma_weight (shifts, byte - 1) : 0));
#else
#pragma unroll
  for (int odd = 0; odd < 2; odd++)
    thousandths += weigh_halves (cells >> 8 * odd & 0x00ff00ff,
        luma_weight (shifts, odd) | luma_weight (shifts, odd + 2) << 16);
#endif
  return round_thousandths (thousandths, 8);
}
