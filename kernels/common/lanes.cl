/* Vectors of LANES values: 16 in the vector variant, 4 in the tiled one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"

/* Every function is inlined, so how a CPU would pass wide vectors is moot. */
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#define INLINE static inline __attribute__ ((always_inline))

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW (a, b)
#define VECTOR(type) PASTE (type, LANES)
#define CONVERT(type, value) PASTE (convert_, VECTOR (type)) (value)
#define AS(type, value) PASTE (as_, VECTOR (type)) (value)

typedef VECTOR (uchar) uchar_n;
typedef VECTOR (short) short_n;
typedef VECTOR (ushort) ushort_n;
typedef VECTOR (int) int_n;
typedef VECTOR (uint) uint_n;
typedef VECTOR (float) float_n;

/* PoCL's min, max and abs are several times slower than these. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define ABSOLUTE(a) GREATER (a, -(a))

/* The vector at an address of any alignment, in an address space. PoCL's vloadn
 * is several times slower. */
#define UNALIGNED(space, type, address) \
  (((space struct __attribute__ ((packed)) { type vector; } *) (address)) \
          ->vector)

/* A vector, its lanes, its quarters of four lanes and its halves. It compiles
 * to the same shuffles as swizzles do, on which Oclgrind's search for
 * uninitialised reads fails. */
#define PARTS(type) \
  union { \
    VECTOR (type) all; \
    type lane[LANES]; \
    PASTE (type, 4) quad[LANES / 4]; \
    PASTE (type, HALF_LANES) side[2]; \
  }

#if LANES == 16
#define HALF_LANES 8
#define LANE_INDEX(type) \
  ((VECTOR (type)) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#else
#define HALF_LANES 2
#define LANE_INDEX(type) ((VECTOR (type)) (0, 1, 2, 3))
#endif

/* PoCL's prefetch does nothing. Only compilers that go straight to machine code
 * know the builtin. */
INLINE void
prefetch_line (global const uchar *address)
{
#if defined(__x86_64__) || defined(__aarch64__)
  __builtin_prefetch (address);
#endif
}

/* One bit for each lane of a comparison's result, and back. */
INLINE ushort
mask_to_bits (short_n mask)
{
  PARTS (ushort)
  bits = { AS (ushort, mask) & (ushort_n) 1 << LANE_INDEX (ushort) };
#if LANES == 16
  ushort8 eight = bits.side[0] | bits.side[1];
  ushort4 four = eight.lo | eight.hi;
  ushort2 two = four.lo | four.hi;
#else
  ushort2 two = bits.side[0] | bits.side[1];
#endif

  return two.lo | two.hi;
}

INLINE short_n
bits_to_mask (ushort bits)
{
  return ((ushort_n) bits & (ushort_n) 1 << LANE_INDEX (ushort)) !=
      (ushort_n) 0;
}

INLINE int
divide_up (int a, int b)
{
  return (a + b - 1) / b;
}
