/* Repacks a row on a CPU, with one shuffle for each step.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whole registers are moved. What is too much, the next step overwrites. */

#include "repack_step.cl"
#if HAS_AVX2
#include "repack_wide.cl"
#else
#define REGISTER_BYTES 16
#endif

typedef union {
  uchar16 all;
  uchar at[16];
} Bytes;

INLINE uchar16
shuffle_bytes (uchar16 bytes, const GpuMove *move, local Bytes *spare)
{
#if HAS_AVX2
  return as_uchar16 (
      __builtin_ia32_pshufb128 (__builtin_astype (bytes, sse_bytes),
          UNALIGNED (const, sse_bytes, move->shuffle)));
#else
  spare->all = bytes;
  return choose_bytes (spare->at, move);
#endif
}

/* How many of a row's first steps can move a whole register and stay inside it.
 */
INLINE int
count_safe_steps (int row_bytes, int step_bytes)
{
  return row_bytes < REGISTER_BYTES
      ? 0
      : (row_bytes - REGISTER_BYTES) / step_bytes + 1;
}

/* Zeros follow the row's end. */
INLINE uchar16
load_step (Span row, ptrdiff_t x, bool is_safe, local Bytes *spare)
{
  if (is_safe || x + 16 <= row.count)
    return UNALIGNED (global const, uchar16, row.first + x);

  spare->all = 0;
#pragma unroll 1
  for (int i = 0; x + i < row.count; i++)
    spare->at[i] = row.first[x + i];
  return spare->all;
}

INLINE void
store_step (
    Span row, ptrdiff_t x, uchar16 bytes, bool is_safe, local Bytes *spare)
{
  if (is_safe || x + 16 <= row.count) {
    UNALIGNED (global, uchar16, row.first + x) = bytes;
    return;
  }

  spare->all = bytes;
#pragma unroll 1
  for (int i = 0; x + i < row.count; i++)
    row.first[x + i] = spare->at[i];
}

INLINE void
unpack_row (
    Span from, Span to, int step_bytes, const GpuMove *move, local Bytes *spare)
{
  int safe = LESSER (count_safe_steps (from.count, step_bytes),
      count_safe_steps (to.count, move->step_bytes));
  ptrdiff_t step = 0;

#if HAS_AVX2
  step = unpack_safe_steps (from, to, step_bytes, move, safe);
#endif
  for (; step * move->step_bytes < to.count; step++) {
    uchar16 packed = load_step (from, step * step_bytes, step < safe, spare);

    store_step (to, step * move->step_bytes,
        finish_unpacking (shuffle_bytes (packed, move, spare), move),
        step < safe, spare);
  }
}

INLINE void
pack_step (const Span *from, Span original, Span to, const GpuRepacking *plan,
    ptrdiff_t step, bool is_safe, local Bytes *spare)
{
  uchar16 packed = (uchar16) (JOIN_16 (plan->fixed, 0));

  if (plan->keeps)
    packed |= keep_bits (
        load_step (original, step * plan->step_bytes, is_safe, spare), plan);
#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++) {
    const GpuMove move = plan->moves[i];

    if (i < plan->n_moves)
      packed |= shuffle_bytes (
          begin_packing (
              load_step (from[i], step * move.step_bytes, is_safe, spare),
              &move),
          &move, spare);
  }
  store_step (to, step * plan->step_bytes, packed, is_safe, spare);
}

/* From row y of each plane. */
INLINE void
pack_row (global const uchar *planar, int y, Span original, Span to,
    const GpuRepacking *plan, local Bytes *spare)
{
  int safe = count_safe_steps (to.count, plan->step_bytes);
  Span from[MOST_MOVES];
  ptrdiff_t step = 0;

#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++) {
    const GpuMove move = plan->moves[i];

    from[i] = find_span (planar, move.planar, 0, y);
    if (i < plan->n_moves)
      safe = LESSER (safe, count_safe_steps (from[i].count, move.step_bytes));
  }
#if HAS_AVX2
  step = pack_safe_steps (from, original, to, plan, safe);
#endif
  for (; step * plan->step_bytes < to.count; step++)
    pack_step (from, original, to, plan, step, step < safe, spare);
}
