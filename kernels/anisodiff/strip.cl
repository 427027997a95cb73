/* gpuanisodiff for CPUs: a wavefront of iterations moves down a strip.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

enum {
  HALO = GPU_DIFFUSION_STRIP_HALO
};

INLINE float_n
one_to_the_right (local const float_n *vector)
{
  return UNALIGNED (local const, float_n, (local const float *) vector + 1);
}

/* Takes row y, which begins at column x, one iteration further, in place. */
INLINE void
advance_row (Job job, local float_n *row, local const float_n *below,
    local float_n *carries, int span, int x, int y)
{
  Fluxes left = { { 0 } };

  for (int v = 0; v < span; v++) {
    float_n here = row[v], carry = carries[v];
    Fluxes own = get_fluxes (here, one_to_the_right (row + v), below[v],
        one_to_the_right (below + v), fetch_shape (job, x + v * LANES, y));

    row[v] = advance (here, own, left, &carry, job.law.rate);
    carries[v] = carry;
    left = own;
  }
}

INLINE void
restore_zero_border (Job job, local float_n *row, int span, int left, int y)
{
  int past_end = job.from.width - left;
  float_n zero = zero_border (job);

  if (y == -1 || y == job.from.height)
    for (int v = 0; v < span; v++)
      row[v] = zero;
  if (left < 0)
    ((local float *) row)[-left - 1] = zero.s0;
  if (past_end < span * LANES)
    ((local float *) row)[past_end] = zero.s0;
}

/* Each row that comes in lets the one above it do its first iteration, the one
 * above that its second, and so on: a row is read once and written once, and
 * does all its iterations in the cache. lines holds 2 x iterations + 1 rows of
 * strip_width + 2 x HALO + LANES floats. */
INLINE void
diffuse (Job job, local float_n *lines)
{
  int iterations = job.diffusion.iterations, width = job.diffusion.strip_width;
  int left = (int) get_global_id (0) * width - HALO;
  int span =
      divide_up (min (width, job.from.width - left - HALO) + 2 * HALO, LANES);
  Range strip = my_strip (job.from.height);
  int top = strip.first - iterations, bottom = strip.end + iterations;
  int pitch = span + 1;
  local float_n *carries = lines + (iterations + 1) * pitch;

  for (int v = 0; v < (2 * iterations + 1) * pitch; v++)
    lines[v] = 0;

  for (int y = top; y < bottom; y++) {
    int slot = (y - top) % (iterations + 1);
    local float_n *row = lines + slot * pitch;

    for (int v = 0; v < span; v++) {
      int x = left + v * LANES;

      prefetch_line (
          cell_address (AVERAGED ? job.old_state : job.from, x, y + 1));
      prefetch_line (cell_address (job.to, x, y - iterations));
      row[v] = fetch_state (job, x, y);
      if (AVERAGED)
        prefetch_line (strength_address (job, x, y + GPU_RUN_ROWS));
    }

    /* At the top, each iteration begins one row lower than the one before. */
    for (int i = 0; i < iterations && 2 * i < y - top; i++) {
      local const float_n *below = row;

      slot = slot ? slot - 1 : iterations;
      row = lines + slot * pitch;
      advance_row (job, row, below, carries + i * pitch, span, left, y - i - 1);
      if (job.border == GPU_BORDER_ZERO)
        restore_zero_border (job, row, span, left, y - i - 1);
    }

    if (y - top >= 2 * iterations)
      for (int v = HALO / LANES; v < span - HALO / LANES; v++)
        store_state (job, left + v * LANES, y - iterations, row[v]);
  }
}
