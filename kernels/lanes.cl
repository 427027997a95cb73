/* Vectors of LANES values, and how work-items divide a picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"

#define INLINE static inline __attribute__ ((always_inline))
#define GROUP_OF(x, y) __attribute__ ((reqd_work_group_size (x, y, 1)))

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

/* PoCL's vloadn, min, max and abs are several times slower than these. */
#define UNALIGNED(type, name) typedef type __attribute__ ((aligned (1))) name
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define SIZE_OF(a) GREATER (a, -(a))

/* PoCL's prefetch does nothing. Only compilers that go straight to machine code
 * know the builtin. */
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(address) __builtin_prefetch (address)
#else
#define PREFETCH(address)
#endif

#if LANES == 16
#define HALF_LANES 8
#define LANE_INDEX(type) \
  ((VECTOR (type)) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#else
#define HALF_LANES 2
#define LANE_INDEX(type) ((VECTOR (type)) (0, 1, 2, 3))
#endif

/* Vectors are split and joined through this. It compiles to the same shuffles
 * as swizzles do, on which Oclgrind's search for uninitialised reads fails. */
#define PARTS(type) \
  union { \
    VECTOR (type) all; \
    type lane[LANES]; \
    PASTE (type, 4) quad[LANES / 4]; \
    PASTE (type, HALF_LANES) side[2]; \
  }

/* Defines type name (vector), which folds the lanes with combine (a, b). */
#define DEFINE_FOLD(name, type, combine) \
  INLINE type name##_2 (PASTE (type, 2) v) \
  { \
    return combine (v.lo, v.hi); \
  } \
  INLINE type name##_8 (PASTE (type, 8) v) \
  { \
    PASTE (type, 4) quad = combine (v.lo, v.hi); \
    return name##_2 (combine (quad.lo, quad.hi)); \
  } \
  INLINE type name (VECTOR (type) v) \
  { \
    PARTS (type) parts = { v }; \
    return PASTE (name##_, HALF_LANES) ( \
        combine (parts.side[0], parts.side[1])); \
  }

#define ADD(a, b) ((a) + (b))
#define EITHER(a, b) ((a) | (b))
DEFINE_FOLD (or_lanes, ushort, EITHER)

/* Between a mask of lanes and one bit for each. */
#define LANE_BITS ((ushort_n) 1 << LANE_INDEX (ushort))

INLINE ushort
mask_to_bits (short_n mask)
{
  return or_lanes (AS (ushort, mask) & LANE_BITS);
}

INLINE short_n
bits_to_mask (ushort bits)
{
  return ((ushort_n) bits & LANE_BITS) != (ushort_n) 0;
}

INLINE int
divide_up (int a, int b)
{
  return (a + b - 1) / b;
}

/* The grid's second dimension cuts the rows into equal bands, and its first
 * takes turns along a row. So one loop serves a CPU, with few work-items and
 * long bands, and a GPU, with a work-item for each step. */
INLINE int
band_start (int height, int band)
{
  return (int) ((long) height * band / (int) get_global_size (1));
}

#define FOR_EACH_ROW(y, height) \
  for (int y = band_start (height, get_global_id (1)), \
           y##_end = band_start (height, get_global_id (1) + 1); \
       y < y##_end; y++)
#define FOR_EACH_COLUMN(x, width, step) \
  for (int x = get_global_id (0) * (step); x < (width); \
       x += get_global_size (0) * (step))
