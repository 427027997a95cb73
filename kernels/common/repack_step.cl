/* What every way of repacking does to one step: see GpuMove.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"

/* The index of a move must be a constant, or a GPU copies all to its stack.
 * Rusticl does not unroll such loops, and crashes on a variable index into an
 * argument unless the move is copied whole. */
enum {
  MOST_MOVES = 4
};

INLINE uchar16
finish_unpacking (uchar16 shuffled, const GpuMove *move)
{
  ushort8 factors = (ushort8) (JOIN_8 (move->factors, 0));

  return as_uchar16 (as_ushort8 (shuffled) * factors >> (ushort) move->shift);
}

INLINE uchar16
begin_packing (uchar16 planar, const GpuMove *move)
{
  return as_uchar16 (
      as_ushort8 (planar) * (ushort8) (JOIN_8 (move->factors, 0)));
}

INLINE uchar16
keep_bits (uchar16 original, const GpuRepacking *plan)
{
  return original & (uchar16) (JOIN_16 (plan->kept, 0));
}

/* The bytes that the move chooses of the 16 at from. */
INLINE uchar16
choose_bytes (local const uchar *from, const GpuMove *move)
{
  uchar chosen[16];

#pragma unroll
  for (int i = 0; i < 16; i++)
    chosen[i] = from[move->shuffle[i] % 16] * (move->shuffle[i] < 16);
  return (uchar16) (JOIN_16 (chosen, 0));
}

/* Some of a row's bytes. */
typedef struct {
  global uchar *first;
  ptrdiff_t count; /* up to the row's end; may be negative */
} Span;

INLINE Span
find_span (global const uchar *memory, GpuView view, int x, int y)
{
  return (Span){ cell_address (open_surface (memory, view, BYTES), x, y),
    view.width - x };
}
