/* Repacks on a GPU: a work-group takes a part of a row, and each item a step.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Both sides pass through local memory, so that they move in whole words. */

enum {
  PACKED_WORDS = 4 * GROUP,
  /* Unpacking doubles the bytes at most. */
  PLANAR_WORDS = 2 * PACKED_WORDS,
};

/* The group's steps. */
INLINE Span
find_my_span (global const uchar *memory, GpuView view, int step_bytes)
{
  int bytes = items_in_group () * step_bytes;
  Span span =
      find_span (memory, view, get_group_id (0) * bytes, get_group_id (1));

  span.count = LESSER (span.count, bytes);
  return span;
}

/* Zeros follow the row's end. */
INLINE void
load_span (local uint *words, Span span, int step_bytes)
{
#pragma unroll 1
  for (int x = 4 * my_item (); x < items_in_group () * step_bytes;
       x += 4 * items_in_group ())
    words[x / 4] = x + 4 <= span.count
        ? read_words ((Cells){ span.first }, x, 4).x
        : read_cell (span.first + x, span.count - x);
}

INLINE void
store_span (Span span, local const uint *words)
{
#pragma unroll 1
  for (int x = 4 * my_item (); x < span.count; x += 4 * items_in_group ()) {
    if (x + 4 <= span.count)
      write_words ((Cells){ span.first }, x, 4, words[x / 4]);
    else
      write_cell (span.first + x, span.count - x, words[x / 4]);
  }
}

/* A component's part of the planar side follows those before it. */
INLINE local uint *
find_part (local uint *planar, const GpuRepacking *plan, int move)
{
#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++)
    if (i < move)
      planar += items_in_group () * plan->moves[i].step_bytes / 4;
  return planar;
}

/* Steps are an even number of bytes on both sides. */
INLINE local ushort *
find_my_step (local uint *words, int step_bytes)
{
  return (local ushort *) words + my_item () * step_bytes / 2;
}

INLINE void
put_step (local uint *words, int step_bytes, uchar16 bytes)
{
  ushort pairs[8];

  SPLIT_8 (pairs, 0, as_ushort8 (bytes));
#pragma unroll
  for (int i = 0; i < 8; i++)
    if (2 * i < step_bytes)
      find_my_step (words, step_bytes)[i] = pairs[i];
}

INLINE uchar16
take_step (local uint *words, int step_bytes)
{
  ushort pairs[8];

#pragma unroll
  for (int i = 0; i < 8; i++)
    pairs[i] = 2 * i < step_bytes ? find_my_step (words, step_bytes)[i] : 0;
  return as_uchar16 ((ushort8) (JOIN_8 (pairs, 0)));
}

kernel void
unpack (global const uchar *packed, GpuView view, global uchar *planar,
    GpuRepacking plan)
{
  local uint from[PACKED_WORDS], to[PLANAR_WORDS];

  load_span (
      from, find_my_span (packed, view, plan.step_bytes), plan.step_bytes);
  barrier (CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++) {
    const GpuMove move = plan.moves[i];

    if (i < plan.n_moves)
      put_step (find_part (to, &plan, i), move.step_bytes,
          finish_unpacking (
              choose_bytes (
                  (local uchar *) find_my_step (from, plan.step_bytes), &move),
              &move));
  }
  barrier (CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++) {
    const GpuMove move = plan.moves[i];

    if (i < plan.n_moves)
      store_span (find_my_span (planar, move.planar, move.step_bytes),
          find_part (to, &plan, i));
  }
}

kernel void
pack (global uchar *packed, GpuView view, global const uchar *planar,
    GpuRepacking plan, global const uchar *original, GpuView original_view)
{
  local uint from[PLANAR_WORDS], to[PACKED_WORDS];
  uchar16 bytes = (uchar16) (JOIN_16 (plan.fixed, 0));

  if (plan.keeps)
    load_span (to, find_my_span (original, original_view, plan.step_bytes),
        plan.step_bytes);
#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++) {
    const GpuMove move = plan.moves[i];

    if (i < plan.n_moves)
      load_span (find_part (from, &plan, i),
          find_my_span (planar, move.planar, move.step_bytes), move.step_bytes);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (plan.keeps)
    bytes |= keep_bits (take_step (to, plan.step_bytes), &plan);
#pragma unroll
  for (int i = 0; i < MOST_MOVES; i++) {
    const GpuMove move = plan.moves[i];
    local uint *part = find_part (from, &plan, i);

    if (i < plan.n_moves) {
      put_step (part, move.step_bytes,
          begin_packing (take_step (part, move.step_bytes), &move));
      bytes |= choose_bytes (
          (local uchar *) find_my_step (part, move.step_bytes), &move);
    }
  }
  put_step (to, plan.step_bytes, bytes);
  barrier (CLK_LOCAL_MEM_FENCE);

  store_span (find_my_span (packed, view, plan.step_bytes), to);
}
