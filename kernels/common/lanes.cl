/* Vectors of LANES values: 16 in the vector variant, 4 or 8 in the tiled one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"

/* Every function is inlined, since PoCL 3.1 crashes on some that are not. So
 * how a CPU would pass wide vectors is moot. */
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

/* From version 17 on, LLVM's inliner leaves casts from structs to their first
 * members. Unless its optimiser follows, those keep the structs in memory. */
#if defined(DRIVER_INLINES) && !defined(__OPTIMIZE__) && __clang_major__ >= 17
#define INLINE static inline
#else
#define INLINE static inline __attribute__ ((always_inline))
#endif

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
 * is several times slower. A GPU would take it byte by byte. */
#if !TILED
#define UNALIGNED(space, type, address) \
  (((space struct __attribute__ ((packed)) { type vector; } *) (address)) \
          ->vector)
#endif

/* The vector that begins at any element of a global array of its lanes. */
#if TILED
#define VECTOR_FROM(type, first) ((type) (JOIN (first, 0)))
#else
#define VECTOR_FROM(type, first) UNALIGNED (global const, type, first)
#endif

/* A vector, its lanes, its quarters of four lanes and its halves. It compiles
 * to the same shuffles as swizzles do, on which Oclgrind's search for
 * uninitialised reads fails. Rusticl keeps a union in memory, so tiled kernels
 * use SPLIT and JOIN instead. */
#define PARTS(type) \
  union { \
    VECTOR (type) all; \
    type lane[LANES]; \
    PASTE (type, 4) quad[LANES / 4]; \
    PASTE (type, HALF_LANES) side[2]; \
  }

/* SPLIT stores a vector's lanes in an array from a given entry on: Rusticl
 * keeps an array with a list of initial values in memory. JOIN lists as many
 * entries, to make a vector. */
#define SPLIT_4(a, i, v) \
  ((a)[i] = (v).s0, (a)[(i) + 1] = (v).s1, (a)[(i) + 2] = (v).s2, \
      (a)[(i) + 3] = (v).s3)
#define SPLIT_8(a, i, v) \
  (SPLIT_4 (a, i, v), (a)[(i) + 4] = (v).s4, (a)[(i) + 5] = (v).s5, \
      (a)[(i) + 6] = (v).s6, (a)[(i) + 7] = (v).s7)
#define SPLIT_16(a, i, v) \
  (SPLIT_8 (a, i, v), (a)[(i) + 8] = (v).s8, (a)[(i) + 9] = (v).s9, \
      (a)[(i) + 10] = (v).sa, (a)[(i) + 11] = (v).sb, (a)[(i) + 12] = (v).sc, \
      (a)[(i) + 13] = (v).sd, (a)[(i) + 14] = (v).se, (a)[(i) + 15] = (v).sf)
#define JOIN_4(a, i) (a)[i], (a)[(i) + 1], (a)[(i) + 2], (a)[(i) + 3]
#define JOIN_8(a, i) JOIN_4 (a, i), JOIN_4 (a, (i) + 4)
#define JOIN_16(a, i) JOIN_8 (a, i), JOIN_8 (a, (i) + 8)
#define SPLIT VECTOR (SPLIT_)
#define JOIN VECTOR (JOIN_)

#if LANES == 16
#define HALF_LANES 8
#define LANE_INDEX(type) \
  ((VECTOR (type)) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#elif LANES == 8
#define HALF_LANES 4
#define LANE_INDEX(type) ((VECTOR (type)) (0, 1, 2, 3, 4, 5, 6, 7))
#else
#define HALF_LANES 2
#define LANE_INDEX(type) ((VECTOR (type)) (0, 1, 2, 3))
#endif

/* Its builtins take vectors of these types. */
#if defined(__AVX2__) && LANES == 16
#define HAS_AVX2 1
typedef char sse_bytes __attribute__ ((vector_size (16)));
typedef char avx2_bytes __attribute__ ((vector_size (32)));
typedef short avx2_shorts __attribute__ ((vector_size (32)));
typedef float avx2_floats __attribute__ ((vector_size (32)));
#else
#define HAS_AVX2 0
#endif

#if HAS_AVX2 && defined(__AVX512BW__)
#define HAS_AVX512 1
typedef short avx512_shorts __attribute__ ((vector_size (64)));
#else
#define HAS_AVX512 0
#endif

/* PoCL's prefetch does nothing. Only compilers that go straight to machine code
 * know the builtin. */
INLINE void
prefetch_line (global const void *address)
{
#if defined(__x86_64__) || defined(__aarch64__)
  __builtin_prefetch (address);
#endif
}

enum {
  PREFETCHED_BYTES = 4096 /* ahead of a pass along a row */
};

/* Its compilers take instructions of PTX. */
#if defined(__NVPTX__) || defined(__NV_CL_C_VERSION)
#define IS_NVIDIA 1
#else
#define IS_NVIDIA 0
#endif

/* Unlike TILED, this is 0 where a CPU runs a GPU's kernels. */
#if IS_NVIDIA || defined(__AMDGCN__)
#define IS_NVIDIA_OR_AMD 1
#else
#define IS_NVIDIA_OR_AMD 0
#endif

/* OpenCL allows these two an error of over 2 ulp, which one instruction of
 * NVIDIA's stays within. LLVM spends ten on the last bit. */
INLINE float_n
square_root (float_n all)
{
#if IS_NVIDIA
  float lanes[LANES];

  SPLIT (lanes, 0, all);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    __asm__("sqrt.approx.ftz.f32 %0, %0;" : "+f"(lanes[i]));
  return (float_n) (JOIN (lanes, 0));
#else
  return sqrt (all);
#endif
}

/* The divisors are between 2 ^ -126 and 2 ^ 126. */
INLINE float_n
divide (float_n dividends, float_n divisors)
{
#if IS_NVIDIA
  float lanes[LANES];

  SPLIT (lanes, 0, divisors);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(lanes[i]));
  return dividends * (float_n) (JOIN (lanes, 0));
#else
  return TILED ? dividends * (1 / divisors) : dividends / divisors;
#endif
}

/* For a sum that is meant to lose its lower bits. The registers of 32-bit x86
 * are wider than a float, and would keep them. */
INLINE float_n
round_to_float (float_n value)
{
#ifdef __i386__
  volatile float_n stored = value;

  return stored;
#else
  return value;
#endif
}

/* Lets the compiler keep a column in the same register as its address. */
#ifdef __x86_64__
#define ASSUME(condition) __builtin_assume (condition)
#else
#define ASSUME(condition)
#endif

/* One bit for each lane of a comparison's result, and back. */
INLINE ushort
mask_to_bits (short_n mask)
{
#if HAS_AVX2
  return __builtin_ia32_pmovmskb128 (
      __builtin_astype (convert_char16 (mask), sse_bytes));
#elif defined(__aarch64__) && __clang_major__ >= 15
  return __builtin_reduce_add (
      AS (ushort, mask) & (ushort_n) 1 << LANE_INDEX (ushort));
#else
  ushort_n bits = AS (ushort, mask) & (ushort_n) 1 << LANE_INDEX (ushort);
  ushort lanes[LANES], all = 0;

  SPLIT (lanes, 0, bits);
#pragma unroll
  for (int i = 0; i < LANES; i++)
    all |= lanes[i];
  return all;
#endif
}

INLINE uint
int_mask_to_bits (int_n mask)
{
#if HAS_AVX2
  return __builtin_ia32_movmskps256 (__builtin_astype (mask.lo, avx2_floats)) |
      __builtin_ia32_movmskps256 (__builtin_astype (mask.hi, avx2_floats)) << 8;
#else
  return mask_to_bits (CONVERT (short, mask));
#endif
}

/* OpenCL 1.2 has no ctz (). */
INLINE int
index_of_lowest_bit (uint bits)
{
  return popcount (~bits & (bits - 1));
}

INLINE short_n
bits_to_mask (ushort bits)
{
  return ((ushort_n) bits & (ushort_n) 1 << LANE_INDEX (ushort)) !=
      (ushort_n) 0;
}

/* The sums of neighbouring lanes: first those of a, then those of b. */
INLINE float_n
add_in_twos (float_n a, float_n b)
{
  float both[2 * LANES], even[LANES], odd[LANES];

  SPLIT (both, 0, a);
  SPLIT (both, LANES, b);
#pragma unroll
  for (int i = 0; i < LANES; i++) {
    even[i] = both[2 * i];
    odd[i] = both[2 * i + 1];
  }
  return (float_n) (JOIN (even, 0)) + (float_n) (JOIN (odd, 0));
}

INLINE int
divide_up (int a, int b)
{
  return (a + b - 1) / b;
}
