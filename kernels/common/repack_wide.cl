/* Repacks as many steps at once as a register of AVX2 or AVX-512 holds.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "registers.cl"

enum {
  WIDE_STEPS = REGISTER_BYTES / 16,
  PREFETCHED_BYTES = 4096, /* ahead of a step */
};

INLINE Words
join_steps (const uint4 *steps)
{
#if HAS_AVX512
  return __builtin_astype ((uint16) (JOIN_4 (steps, 0)), Words);
#else
  return __builtin_astype ((uint8) (steps[0], steps[1]), Words);
#endif
}

INLINE Words
for_each_step (const void *sixteen_bytes)
{
  uint4 one = UNALIGNED (const, uint4, sixteen_bytes);
  uint4 steps[] = { one, one, one, one };

  return join_steps (steps);
}

INLINE Words
load_steps (Span row, ptrdiff_t step, ptrdiff_t step_bytes)
{
  uint4 steps[WIDE_STEPS];

#pragma unroll
  for (int i = 0; i < WIDE_STEPS; i++)
    steps[i] = UNALIGNED (global, uint4, row.first + (step + i) * step_bytes);
  return join_steps (steps);
}

INLINE void
store_steps (Span row, ptrdiff_t step, ptrdiff_t step_bytes, Words all)
{
  union {
    Words all;
    uint4 steps[WIDE_STEPS];
  } parts = { all };

#pragma unroll
  for (int i = 0; i < WIDE_STEPS; i++)
    UNALIGNED (global, uint4, row.first + (step + i) * step_bytes) =
        parts.steps[i];
}

INLINE Words
shuffle_steps (Words all, const GpuMove *move)
{
  return __builtin_astype (BUILTIN (pshufb) (OPERAND (char, all),
                               OPERAND (char, for_each_step (move->shuffle))),
      Words);
}

/* These two return how many of a row's safe steps they have done. */
INLINE ptrdiff_t
unpack_safe_steps (
    Span from, Span to, int step_bytes, const GpuMove *move, int safe)
{
  ptrdiff_t step = 0;

  for (; step + WIDE_STEPS <= safe; step += WIDE_STEPS) {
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
pack_safe_steps (const Span *from, Span to, const GpuRepacking *plan, int safe)
{
  ptrdiff_t step = 0;

  for (; step + WIDE_STEPS <= safe; step += WIDE_STEPS) {
    Words packed = for_each_step (plan->fixed);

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
