/* gpuanisodiff for CPUs: a wavefront of iterations moves down a strip.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

enum {
  HALO = GPU_DIFFUSION_STRIP_HALO
};

typedef float_n DiffusionMemory;

/* Of the border, only what can flow into the picture is fetched. The cells are
 * gathered in spare. */
INLINE uint_n
fetch_near (Job job, Surface from, int x, int y, local float_n *spare)
{
  int reach = job.diffusion.iterations;
  int row = border_index (y, from.height, job.border);

  if (row < 0)
    return 0;
  if (x >= 0 && x + LANES <= from.width)
    return read_any (find_cells (from, x, row));

  *spare = 0;
#pragma unroll 1
  for (int i = GREATER (x, -reach); i < LESSER (x + LANES, from.width + reach);
       i++)
    ((local float *) spare)[i - x] =
        as_float (fetch_cell (from, i, row, job.border));
  return AS (uint, *spare);
}

INLINE float_n
fetch_state (Job job, int x, int y, local float_n *spare)
{
  if (AVERAGED || job.diffusion.from_state)
    return state_from_floats (
        job, x, y, fetch_near (job, job.old_state, x, y, spare));
  return state_from_cells (job, fetch_near (job, job.from, x, y, spare));
}

/* The vectors inside the picture have a loop of their own, with no tests. */
INLINE void
fetch_row (Job job, local float_n *row, int span, int left, int y)
{
  bool has_floats = AVERAGED || job.diffusion.from_state;
  int end = left + span * LANES;
  int inside_end = (uint) y < (uint) job.from.height
      ? LESSER (job.from.width, end - LANES)
      : 0;

  for (int x = left; x < end; x += LANES, row++) {
    for (; x >= 0 && x + LANES <= inside_end; x += LANES, row++) {
      prefetch_line (
          cell_address (AVERAGED ? job.old_state : job.from, x, y + 1));
      prefetch_line (cell_address (job.to, x, y - job.diffusion.iterations));
      *row = has_floats
          ? state_from_inner_floats (
                job, read_any (find_cells (job.old_state, x, y)))
          : state_from_cells (job, read_any (find_cells (job.from, x, y)));
    }
    *row = fetch_state (job, x, y, row);
  }
}

INLINE void
store_state (Job job, int x, int y, float_n state)
{
  if (job.diffusion.to_state) {
    store_cells (job.new_state, x, y, AS (uint, state));
    return;
  }

  Surface others = job.from;

  if (AVERAGED)
    state = round_steadily (job, x, y, state);
  if (job.diffusion.kept_bits) {
    others.first_row = job.to.first_row;
    others.stride = job.to.stride;
  }
  store_cells (job.to, x, y,
      put_result (job, shares_cells (others) ? load_cells (others, x, y) : 0,
          HOLES ? load_cells (job.from, x, y) : 0, state));
}

INLINE float_n
one_to_the_right (local const float_n *vector)
{
  return UNALIGNED (local const, float_n, (local const float *) vector + 1);
}

/* Each difference times its conduction. */
INLINE Ways
get_fluxes (float_n here, float_n right, float_n below, float_n below_right,
    float_n kappa_term)
{
  Ways d = get_differences (here, right, below, below_right);
  Ways c = get_conductions (d, kappa_term);

#pragma unroll
  for (int i = 0; i < WAYS; i++)
    d.to[i] = CONDUCTION == GPU_CONDUCTION_QUADRATIC
        ? (AVERAGED ? d.to[i] * kappa_term : d.to[i]) /
            (d.to[i] * d.to[i] + kappa_term)
        : d.to[i] * c.to[i];
  return d;
}

/* What a square of 2 x 2 gives to its top right pixel. */
INLINE float_n
owed_to_the_right (Ways flux)
{
  return NEIGHBORS == 8 ? 0.5f * flux.to[RISING] - flux.to[EAST]
                        : -flux.to[EAST];
}

/* One iteration for a vector, given the fluxes of its own lanes and of the
 * vector to its left. *carry comes in as what flows into it from the row above,
 * and goes out as what flows from it into the row below. */
INLINE float_n
advance (float_n here, Ways own, Ways left, float_n *carry, float rate)
{
  float_n gain = *carry + own.to[EAST] + own.to[SOUTH];

  *carry = -own.to[SOUTH];
  if (NEIGHBORS == 8) {
    gain += 0.5f * own.to[FALLING];
    *carry -= 0.5f * own.to[RISING];
    *carry -= 0.5f * shift_in (left.to[FALLING], own.to[FALLING]);
  }
  return here +
      rate *
      (gain + shift_in (owed_to_the_right (left), owed_to_the_right (own)));
}

/* Takes row y, which begins at column x, one iteration further, in place. */
INLINE void
advance_row (Job job, local float_n *row, local const float_n *below,
    local float_n *carries, int span, int x, int y)
{
  Ways left = { { 0 } };

  for (int v = 0; v < span; v++) {
    float_n here = row[v], carry = carries[v];
    Ways own = get_fluxes (here, one_to_the_right (row + v), below[v],
        one_to_the_right (below + v), fetch_kappa_term (job, x + v * LANES, y));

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
diffuse_component (Job job, local float_n *lines)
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

    fetch_row (job, row, span, left, y);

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

INLINE void
diffuse (Job job, global const GpuNoise *noises, local float_n *lines)
{
  for (int c = 0; c < count_components (job); c++) {
    diffuse_component (choose_component (job, noises, c), lines);
    job.diffusion.kept_bits = UINT_MAX;
  }
}
