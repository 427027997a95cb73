/* Moves samples between one plane of any format and planes of their own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* All of the layout is in the arguments, so one build serves every format. */

#include "repack_step.cl"

#if TILED
#include "repack_tile.cl"
#else
#include "repack_row.cl"

kernel void
unpack (global const uchar *packed, GpuView view, global uchar *planar,
    GpuRepacking plan)
{
  local Bytes spare;
  Range rows = my_strip (view.height);

  for (int y = rows.first; y < rows.end; y++) {
#pragma unroll 1
    for (int i = 0; i < plan.n_moves; i++) {
      const GpuMove move = plan.moves[i];

      unpack_row (find_span (packed, view, 0, y),
          find_span (planar, move.planar, 0, y), plan.step_bytes, &move,
          &spare);
    }
  }
}

kernel void
pack (global uchar *packed, GpuView view, global const uchar *planar,
    GpuRepacking plan, global const uchar *original, GpuView original_view)
{
  local Bytes spare;
  Range rows = my_strip (view.height);

  for (int y = rows.first; y < rows.end; y++)
    pack_row (planar, y, find_span (original, original_view, 0, y),
        find_span (packed, view, 0, y), &plan, &spare);
}
#endif
