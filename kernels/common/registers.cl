/* Vectors that fill one register of a CPU with AVX2 or AVX-512, however many
 * lanes that makes. SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lanes.cl"

#if HAS_AVX512
#define REGISTER_BYTES 64
#define BUILTIN(name) __builtin_ia32_##name##512
#define EACH_16_BYTES(list, first) \
  list (first), list (first + 8), list (first + 16), list (first + 24)
#else
#define REGISTER_BYTES 32
#define BUILTIN(name) __builtin_ia32_##name##256
#define EACH_16_BYTES(list, first) list (first), list (first + 8)
#endif

enum {
  SHORTS = REGISTER_BYTES / 2
};

typedef uchar Uchars __attribute__ ((ext_vector_type (REGISTER_BYTES)));
typedef short Shorts __attribute__ ((ext_vector_type (SHORTS)));
typedef ushort Words __attribute__ ((ext_vector_type (SHORTS)));
typedef int Ints __attribute__ ((ext_vector_type (SHORTS / 2)));

/* Builtins take only this other kind of vector. */
#define OPERAND(type, value) \
  __builtin_astype (value, type __attribute__ ((vector_size (REGISTER_BYTES))))

/* Multiplies the two bytes of each lane by small weights, and adds them. */
INLINE Shorts
weigh_bytes (Shorts pairs, int low, int high)
{
  return __builtin_astype (
      BUILTIN (pmaddubsw) (OPERAND (char, pairs),
          OPERAND (char, (Shorts) (short) (low | high << 8))),
      Shorts);
}

INLINE Shorts
swap_bytes (Shorts words)
{
  Words all = __builtin_astype (words, Words);

  return __builtin_astype (all << (ushort) 8 | all >> (ushort) 8, Shorts);
}

/* Half of the lanes of a, each followed by that of b. */
#define FOUR_PAIRS(i) \
  i, SHORTS + i, i + 1, SHORTS + i + 1, i + 2, SHORTS + i + 2, i + 3, \
      SHORTS + i + 3
INLINE Shorts
interleave (Shorts a, Shorts b, bool second_half)
{
  if (second_half)
    return __builtin_shufflevector (a, b, EACH_16_BYTES (FOUR_PAIRS, 4));
  return __builtin_shufflevector (a, b, EACH_16_BYTES (FOUR_PAIRS, 0));
}

/* Multiplies lane by lane, and adds the products in twos. */
INLINE Ints
add_products (Shorts a, Shorts b)
{
  return __builtin_astype (
      BUILTIN (pmaddwd) (OPERAND (short, a), OPERAND (short, b)), Ints);
}

/* Puts the two halves that interleave () took back in their order. */
INLINE Shorts
join_halves (Ints first, Ints second)
{
  return __builtin_astype (
      BUILTIN (packssdw) (OPERAND (int, first), OPERAND (int, second)), Shorts);
}

/* Each lane of a as a byte, followed by that of b. They saturate. */
#define FOUR_TURNS(i) i, i + 8, i + 1, i + 9, i + 2, i + 10, i + 3, i + 11
#define EIGHT_TURNS(i) FOUR_TURNS (2 * (i)), FOUR_TURNS (2 * (i) + 4)
INLINE Uchars
join_bytes (Shorts a, Shorts b)
{
  Uchars packed = __builtin_astype (
      BUILTIN (packuswb) (OPERAND (short, a), OPERAND (short, b)), Uchars);

  return __builtin_shufflevector (
      packed, packed, EACH_16_BYTES (EIGHT_TURNS, 0));
}
