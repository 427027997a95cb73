/* What a CPU does in one instruction, and its compiler does not find.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

/* AVX2 widens and narrows each half of a vector by itself, which swaps the
 * second four lanes with the third. This does the same, and so undoes it.
 * AVX-512 needs no swap. */
INLINE ushort_n
swap_quads (ushort_n all)
{
#if HAS_AVX2 && !HAS_AVX512
  return all.s012389ab4567cdef;
#else
  return all;
#endif
}

/* a * a + b * b, with its quads swapped. */
INLINE int_n
add_squares_swapped (short_n a, short_n b)
{
#if HAS_AVX512
  avx512_shorts both = __builtin_ia32_permvarhi512 (
      __builtin_astype ((int16) (as_int8 (a), as_int8 (b)), avx512_shorts),
      __builtin_astype (LANE_INDEX (int) * 0x10001 + 0x100000, avx512_shorts));

  return as_int16 (__builtin_ia32_pmaddwd512 (both, both));
#elif HAS_AVX2
  avx2_shorts low =
      __builtin_astype (__builtin_shufflevector (a, b, 0, 16, 1, 17, 2, 18, 3,
                            19, 8, 24, 9, 25, 10, 26, 11, 27),
          avx2_shorts);
  avx2_shorts high =
      __builtin_astype (__builtin_shufflevector (a, b, 4, 20, 5, 21, 6, 22, 7,
                            23, 12, 28, 13, 29, 14, 30, 15, 31),
          avx2_shorts);

  return (int16) (as_int8 (__builtin_ia32_pmaddwd256 (low, low)),
      as_int8 (__builtin_ia32_pmaddwd256 (high, high)));
#else
  int_n x = CONVERT (int, a), y = CONVERT (int, b);

  return x * x + y * y;
#endif
}

INLINE int_n
add_squares (short_n a, short_n b)
{
  int_n sums = add_squares_swapped (a, b);

#if HAS_AVX2 && !HAS_AVX512
  return sums.s012389ab4567cdef;
#else
  return sums;
#endif
}

/* Multiplies the two halves of each lane by those of weights, and adds them.
 * All halves are below 32768. */
INLINE uint_n
weigh_halves (uint_n pairs, uint weights)
{
#if HAS_AVX512
  return as_uint16 (
      __builtin_ia32_pmaddwd512 (__builtin_astype (pairs, avx512_shorts),
          __builtin_astype ((uint16) weights, avx512_shorts)));
#elif HAS_AVX2
  avx2_shorts by = __builtin_astype ((uint8) weights, avx2_shorts);

  return (uint16) (as_uint8 (__builtin_ia32_pmaddwd256 (
                       __builtin_astype (pairs.lo, avx2_shorts), by)),
      as_uint8 (__builtin_ia32_pmaddwd256 (
          __builtin_astype (pairs.hi, avx2_shorts), by)));
#else
  return (pairs & 0xffff) * (weights & 0xffff) +
      (pairs >> 16) * (weights >> 16);
#endif
}

#if HAS_AVX2
/* The even or the odd lanes of a, each followed by that of b. */
INLINE avx2_shorts
pair_up (short_n a, short_n b, bool odd)
{
  uint8 first = as_uint8 (a), second = as_uint8 (b);

  return __builtin_astype (odd ? first >> 16 | (second & 0xffff0000)
                               : (first & 0xffff) | second << 16,
      avx2_shorts);
}
#endif

#if LANES == 16
/* a * b + c * d: first for the even lanes, and then for the odd ones. */
INLINE int_n
add_products_evens_first (short_n a, short_n b, short_n c, short_n d)
{
#if HAS_AVX2
  return (int16) (as_int8 (__builtin_ia32_pmaddwd256 (
                      pair_up (a, c, false), pair_up (b, d, false))),
      as_int8 (__builtin_ia32_pmaddwd256 (
          pair_up (a, c, true), pair_up (b, d, true))));
#else
  int_n sums =
      CONVERT (int, a) * CONVERT (int, b) + CONVERT (int, c) * CONVERT (int, d);
  int lanes[LANES];
  PARTS (int) parted;

  SPLIT (lanes, 0, sums);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    parted.lane[i % 2 * HALF_LANES + i / 2] = lanes[i];
  return parted.all;
#endif
}
#endif

/* Each lane of signs that is negative chooses that of b. */
INLINE int_n
choose_by_sign (int_n signs, int_n a, int_n b)
{
#if HAS_AVX2
#define BLEND(part) \
  as_int8 (__builtin_ia32_blendvps256 (__builtin_astype (a.part, avx2_floats), \
      __builtin_astype (b.part, avx2_floats), \
      __builtin_astype (signs.part, avx2_floats)))
  return (int16) (BLEND (lo), BLEND (hi));
#undef BLEND
#else
  return signs < 0 ? b : a;
#endif
}
