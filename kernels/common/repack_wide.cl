/* Repacks as many steps at once as a register of AVX2 or AVX-512 holds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "registers.cl"

enum {
  WIDE_STEPS = REGISTER_BYTES / 16,
};

INLINE Words
for_each_step (const void *sixteen_bytes)
{
  uint4 one = UNALIGNED (const, uint4, sixteen_bytes);

#if HAS_AVX512
  return __builtin_astype ((uint16) (one, one, one, one), Words);
#else
  return __builtin_astype ((uint8) (one, one), Words);
#endif
}

/* In the register, each step has 16 bytes to itself. */
#if HAS_AVX512
INLINE Words
count_up (void)
{
  Words all;

  all.lo = LANE_INDEX (ushort);
  all.hi = all.lo + (ushort) LANES;
  return all;
}

INLINE Words
permute_words (Words all, Words indices)
{
  return __builtin_astype (
      BUILTIN (permvarhi) (OPERAND (short, all), OPERAND (short, indices)),
      Words);
}

INLINE Words
load_steps (Span row, ptrdiff_t step, ptrdiff_t step_bytes)
{
  Words gaps = (count_up () >> (ushort) 3) * (ushort) (8 - step_bytes / 2);

  return permute_words (
      UNALIGNED (global, Words, row.first + step * step_bytes),
      count_up () - gaps);
}

INLINE void
store_steps (Span row, ptrdiff_t step, ptrdiff_t step_bytes, Words all)
{
  ushort per_word = 512 / step_bytes + 1; /* in 256ths of a step */
  Words gaps =
      (count_up () * per_word >> (ushort) 8) * (ushort) (8 - step_bytes / 2);

  UNALIGNED (global, Words, row.first + step * step_bytes) =
      permute_words (all, count_up () + gaps);
}
#else
INLINE Words
load_steps (Span row, ptrdiff_t step, ptrdiff_t step_bytes)
{
  global uchar *first = row.first + step * step_bytes;

  return __builtin_astype ((uint8) (UNALIGNED (global, uint4, first),
                               UNALIGNED (global, uint4, first + step_bytes)),
      Words);
}

INLINE void
store_steps (Span row, ptrdiff_t step, ptrdiff_t step_bytes, Words all)
{
  global uchar *first = row.first + step * step_bytes;

  UNALIGNED (global, ushort8, first) = all.lo;
  UNALIGNED (global, ushort8, first + step_bytes) = all.hi;
}
#endif

INLINE Words
shuffle_steps (Words all, const GpuMove *move)
{
  return __builtin_astype (BUILTIN (pshufb) (OPERAND (char, all),
                               OPERAND (char, for_each_step (move->shuffle))),
      Words);
}

/* These two return how many of a row's steps they have done. */
INLINE ptrdiff_t
unpack_safe_steps (
    Span from, Span to, int step_bytes, const GpuMove *move, int safe)
{
  ptrdiff_t step = 0;

  for (; step < safe; step += WIDE_STEPS) {
    Words shuffled = shuffle_steps (load_steps (from, step, step_bytes), move);

    prefetch_line (from.first + step * step_bytes + PREFETCHED_BYTES);
    prefetch_line (to.first + step * move->step_bytes + PREFETCHED_BYTES);
    store_steps (to, step, move->step_bytes,
        shuffled * for_each_step (move->factors) >>
            (Words) (ushort) move->shift);
  }
  return step;
}

INLINE ptrdiff_t
pack_safe_steps (const Span *from, Span original, Span to,
    const GpuRepacking *plan, int safe)
{
  ptrdiff_t step = 0;

  for (; step < safe; step += WIDE_STEPS) {
    Words packed = for_each_step (plan->fixed);

    if (plan->keeps) {
      prefetch_line (
          original.first + step * plan->step_bytes + PREFETCHED_BYTES);
      packed |= load_steps (original, step, plan->step_bytes) &
          for_each_step (plan->kept);
    }
#pragma unroll
    for (int i = 0; i < MOST_MOVES; i++) {
      const GpuMove *move = &plan->moves[i];

      if (i < plan->n_moves)
        packed |= shuffle_steps (load_steps (from[i], step, move->step_bytes) *
                for_each_step (move->factors),
            move);
    }
    prefetch_line (to.first + step * plan->step_bytes + PREFETCHED_BYTES);
    store_steps (to, step, plan->step_bytes, packed);
  }
  return step;
}
