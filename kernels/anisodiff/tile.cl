/* gpuanisodiff for GPUs: a work-group takes a tile through several iterations.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each work-item keeps a block of the tile in its registers, and shows only the
 * block's rim to its neighbours. */

enum {
  ROWS = GPU_DIFFUSION_ITEM_ROWS,
  RUNS = ROWS / GPU_RUN_ROWS,
};

typedef float4 DiffusionMemory;

/* The vectors of a rim. Its sides are the first pixel of each row between the
 * top and the bottom, and then the last. */
enum {
  TOP,
  BOTTOM,
  SIDES,
  SIDE = ROWS - 2,
  RIM = GPU_DIFFUSION_RIM_FLOATS / 4,
};

typedef struct {
  float4 row[ROWS];
} Block;

typedef struct {
  uint4 row[ROWS];
} BlockCells;

/* A row of a block, and the pixel on each side. */
typedef struct {
  float4 here;
  float4 right;
  float4 left; /* in every lane */
} BlockRow;

/* Of a row of a block, and of the pixel on its left. */
typedef struct {
  float4 here;
  float4 left;
} KappaTerms;

/* Past the tile's edge any rim will do: it reaches no further than the halo. So
 * those on either side are the next in memory, with a spare one at each end. */
INLINE local float4 *
find_rim (local float4 *rims, int right, int down)
{
  int across = get_local_size (0), last_row = get_local_size (1) - 1;
  int row = LESSER (GREATER ((int) get_local_id (1) + down, 0), last_row);

  return rims + (row * across + (int) get_local_id (0)) * RIM +
      (1 + right) * RIM;
}

INLINE void
show_rim (local float4 *rim, Block block)
{
  float sides[2 * SIDE];

#pragma unroll
  for (int r = 0; r < SIDE; r++) {
    sides[r] = block.row[r + 1].s0;
    sides[SIDE + r] = block.row[r + 1].s3;
  }
  rim[TOP] = block.row[0];
  rim[BOTTOM] = block.row[ROWS - 1];
#pragma unroll
  for (int i = 0; i < RIM - SIDES; i++)
    rim[SIDES + i] = (float4) (JOIN (sides, 4 * i));
}

INLINE float
read_row_end (local const float4 *rim, int row, bool last)
{
  local const float *floats = (local const float *) rim;

  if (row == 0 || row == ROWS - 1)
    return floats[4 * (row ? BOTTOM : TOP) + 3 * last];
  return floats[4 * SIDES + SIDE * last + row - 1];
}

/* r is from -1 to ROWS. */
INLINE BlockRow
read_block_row (local float4 *rims, const Block *block, int r)
{
  int down = r < 0 ? -1 : r == ROWS, row = (r + ROWS) % ROWS;
  float4 here =
      down ? find_rim (rims, 0, down)[r < 0 ? BOTTOM : TOP] : block->row[row];
  float lanes[LANES + 1];

  SPLIT (lanes, 0, here);
  lanes[LANES] = read_row_end (find_rim (rims, 1, down), row, false);
  return (BlockRow){ here, (float4) (JOIN (lanes, 1)),
    (float4) read_row_end (find_rim (rims, -1, down), row, true) };
}

INLINE KappaTerms
fetch_kappa_terms (Job job, int x, int y)
{
  return (KappaTerms){ fetch_kappa_term (job, x, y),
    (float4) fetch_kappa_term (job, x - LANES, y).s3 };
}

/* The fluxes of four squares of 2 x 2. They stay in two factors, because a GPU
 * multiplies for free as it adds. */
typedef struct {
  Ways differences;
  Ways conductions;
} Squares;

INLINE Squares
weigh_squares (Ways d, float4 kappa_term)
{
  Ways c = get_conductions (d, kappa_term);

  /* A GPU has few units for reciprocals, so the diagonals share one. The kappas
   * of a temporal average could take their product out of range. */
  if (CONDUCTION == GPU_CONDUCTION_QUADRATIC ? !AVERAGED : false) {
    float4 falling = d.to[FALLING] * d.to[FALLING] + kappa_term;
    float4 rising = d.to[RISING] * d.to[RISING] + kappa_term;

    c.to[FALLING] = divide (rising, falling * rising);
    c.to[RISING] = divide (falling, falling * rising);
  }
  return (Squares){ d, c };
}

/* The squares one pixel to the left of own. */
INLINE Squares
shift_squares (Squares left, Squares own)
{
#pragma unroll
  for (int i = 0; i < WAYS; i++) {
    own.differences.to[i] =
        shift_in (left.differences.to[i], own.differences.to[i]);
    own.conductions.to[i] =
        shift_in (left.conductions.to[i], own.conductions.to[i]);
  }
  return own;
}

/* Sums of fluxes. Those along diagonals weigh half. */
typedef struct {
  float4 straight;
  float4 slanted;
} Gain;

/* A macro, because compilers fuse a product only within one expression. */
#define FLUX(squares, way) \
  ((squares).differences.to[way] * (squares).conductions.to[way])

/* One iteration for a row. *carry comes in as what the row above gained from
 * it, and goes out as what it gains from the row below. */
INLINE float4
advance_block_row (Conductance law, KappaTerms kappa_terms, BlockRow row,
    BlockRow below, Gain *carry)
{
  Squares own = weigh_squares (
      get_differences (row.here, row.right, below.here, below.right),
      kappa_terms.here);
  /* Only the last lane of these is used, so only one is computed. */
  Squares left = weigh_squares (get_differences (row.left, (float4) row.here.s0,
                                    below.left, (float4) below.here.s0),
      kappa_terms.left);
  Squares before = shift_squares (left, own);
  float4 straight = FLUX (own, EAST) - carry->straight - FLUX (before, EAST) +
      FLUX (own, SOUTH);
  float4 slanted = FLUX (own, FALLING) - carry->slanted + FLUX (before, RISING);
  float4 next = row.here + law.rate * straight;

  *carry =
      (Gain){ FLUX (own, SOUTH), FLUX (own, RISING) + FLUX (before, FALLING) };
  return NEIGHBORS == 8 ? next + 0.5f * law.rate * slanted : next;
}

/* kappa_terms are those of the run above the block, and then of its own runs.
 */
INLINE void
advance_block (Block *block, Conductance law, const KappaTerms *kappa_terms,
    local float4 *rims)
{
  BlockRow row = read_block_row (rims, block, 0);
  Gain carry = { 0, 0 };

  advance_block_row (
      law, kappa_terms[0], read_block_row (rims, block, -1), row, &carry);
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    BlockRow below = read_block_row (rims, block, r + 1);

    block->row[r] = advance_block_row (
        law, kappa_terms[1 + r / GPU_RUN_ROWS], row, below, &carry);
    row = below;
  }
}

/* Where a work-item's block lies. */
typedef struct {
  int x;
  int y;
  int is_needed; /* it is in the picture, or near enough to flow into it */
  int is_written; /* it begins in the picture, and is not in the halo's columns
                   */
  Range rows; /* of the picture, that the tile writes */
} Place;

INLINE Place
my_place (Job job)
{
  int halo_x = job.diffusion.halo_columns, halo_y = job.diffusion.halo_rows;
  int width = get_local_size (0) * LANES - 2 * halo_x;
  int height = get_local_size (1) * ROWS - 2 * halo_y;
  int left = get_group_id (0) * width, top = get_group_id (1) * height;
  int x = left - halo_x + (int) get_local_id (0) * LANES;
  int y = top - halo_y + (int) get_local_id (1) * ROWS;

  return (Place){ x, y,
    x < job.from.width + halo_x && y < job.from.height + halo_y,
    x >= left && x < LESSER (left + width, job.from.width),
    { top, LESSER (top + height, job.from.height) } };
}

INLINE bool
writes_row (Place at, int r)
{
  return at.is_written && at.y + r >= at.rows.first && at.y + r < at.rows.end;
}

/* Unrolled, its 32 tests would be kept in registers through all iterations. */
INLINE void
restore_zero_border (Block *block, Job job, Place at)
{
  int4 outside = as_uint4 (at.x + LANE_INDEX (int)) >= (uint) job.from.width;

#pragma unroll 1
  for (int y = at.y; y < at.y + ROWS; y++) {
    float4 first = block->row[0];

#pragma unroll
    for (int r = 0; r < ROWS - 1; r++)
      block->row[r] = block->row[r + 1];
    block->row[ROWS - 1] =
        outside || (int4) ((uint) y >= (uint) job.from.height)
        ? zero_border (job)
        : first;
  }
}

INLINE void
iterate (Block *block, Job job, Place at, local float4 *rims)
{
  KappaTerms kappa_terms[1 + RUNS];
  bool meets_zeros = job.border == GPU_BORDER_ZERO &&
      (at.x < 0 || at.x + LANES > job.from.width || at.y < 0 ||
          at.y + ROWS > job.from.height);

#pragma unroll
  for (int run = -1; run < RUNS; run++)
    kappa_terms[1 + run] =
        fetch_kappa_terms (job, at.x, at.y + run * GPU_RUN_ROWS);

  for (int i = 0; i < job.diffusion.iterations; i++) {
    show_rim (find_rim (rims, 0, 0), *block);
    barrier (CLK_LOCAL_MEM_FENCE);
    if (at.is_needed)
      advance_block (block, job.law, kappa_terms, rims);
    if (meets_zeros)
      restore_zero_border (block, job, at);
    barrier (CLK_LOCAL_MEM_FENCE);
  }
}

/* Loops over rows use this, so that they stay in registers. */
INLINE void
append_row (BlockCells *cells, uint4 last)
{
#pragma unroll
  for (int r = 0; r < ROWS - 1; r++)
    cells->row[r] = cells->row[r + 1];
  cells->row[ROWS - 1] = last;
}

/* Most blocks need no test for each row. */
INLINE bool
is_simple (Surface surface, Place at)
{
  return is_aligned (surface) && at.x >= 0 && at.x + LANES <= surface.width &&
      at.y >= 0 && at.y + ROWS <= surface.height;
}

/* The symmetric border's index, or a negative one if i is too far out. */
INLINE int
reflect (int i, int size)
{
  int turned = GREATER (i, ~i);

  return LESSER (turned, 2 * size - 1 - turned);
}

/* The whole work-group waits for the blocks on the border. With the usual one,
 * they are plain vectors too, whose loads are all under way at once. */
INLINE bool
try_reflected (BlockCells *cells, Surface from, Place at, int border)
{
  int first = reflect (at.x, from.width);
  int last = reflect (at.x + LANES - 1, from.width), x = LESSER (first, last);

  if (border != GPU_BORDER_SYMMETRIC || !is_aligned (from) || x % LANES ||
      GREATER (first, last) != x + LANES - 1 ||
      (x | reflect (at.y, from.height) |
          reflect (at.y + ROWS - 1, from.height)) < 0)
    return false;
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    uint4 row = load_cells (trust (from), x, reflect (at.y + r, from.height));

    cells->row[r] = first < last ? row : (uint4) (row.w, row.z, row.y, row.x);
  }
  return true;
}

INLINE BlockCells
fetch_block (Surface from, Place at, int border)
{
  BlockCells cells = { .row = { (uint4) 0 } };

  if (is_simple (from, at)) {
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      cells.row[r] = load_cells (trust (from), at.x, at.y + r);
    return cells;
  }
  if (!at.is_needed || try_reflected (&cells, from, at, border))
    return cells;
#pragma unroll 1
  for (int r = 0; r < ROWS; r++)
    append_row (&cells, fetch_cells (from, at.x, at.y + r, border));
  return cells;
}

INLINE void
store_row (Surface to, Place at, int r, uint4 cells, uint kept_bits)
{
  int y = at.y + r;

  if (!writes_row (at, r))
    return;
  if (shares_cells (to) && kept_bits)
    cells = (cells & ~kept_bits) | (load_cells (to, at.x, y) & kept_bits);
  store_cells (to, at.x, y, cells);
}

INLINE void
store_block (Surface to, Place at, BlockCells cells, uint kept_bits)
{
  if (!at.is_written)
    return;
  if (is_simple (to, at)) {
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      store_row (trust (to), at, r, cells.row[r], kept_bits);
    return;
  }
#pragma unroll 1
  for (int r = 0; r < ROWS; r++) {
    store_row (to, at, r, cells.row[0], kept_bits);
    append_row (&cells, 0);
  }
}

INLINE Block
fetch_state (Job job, Place at)
{
  BlockCells floats = fetch_block (job.old_state, at, job.border);
  Block block;

#pragma unroll
  for (int r = 0; r < ROWS; r++)
    block.row[r] = state_from_floats (job, at.x, at.y + r, floats.row[r]);
  return block;
}

INLINE Block
block_from_cells (Job job, BlockCells cells)
{
  Block block;

#pragma unroll
  for (int r = 0; r < ROWS; r++)
    block.row[r] = state_from_cells (job, cells.row[r]);
  return block;
}

/* Cells that give several components wait in registers, and are read and
 * written once. Others are read at the end if their holes or other bits are
 * needed: they would take as many registers as the block. */
INLINE void
diffuse (Job job, global const GpuNoise *noises, local float4 *rims)
{
  Place at = my_place (job);
  bool reads_state = AVERAGED || job.diffusion.from_state;
  bool keeps_source = !AVERAGED && shares_cells (job.from);
  bool needs_source = (HOLES || shares_cells (job.from)) && at.is_written &&
      !job.diffusion.to_state;
  BlockCells cells = { .row = { (uint4) 0 } };
  Block block = { .row = { (float4) 0 } };

  if (my_item () < RIM)
    rims[my_item ()] = rims[(1 + items_in_group ()) * RIM + my_item ()] = 0;

  /* A fetch within the loop would hold its addresses in registers. */
  if (reads_state)
    block = fetch_state (job, at);
  else if (!keeps_source)
    block = block_from_cells (job, fetch_block (job.from, at, job.border));
  if (keeps_source &&
      (!reads_state || (at.is_written && !job.diffusion.to_state)))
    cells = fetch_block (job.from, at, job.border);

  for (int c = 0; c < count_components (job); c++) {
    job = choose_component (job, noises, c);
    if (keeps_source && !reads_state)
      block = block_from_cells (job, cells);

    iterate (&block, job, at, rims);
    if (!keeps_source && needs_source)
      cells = fetch_block (job.from, at, GPU_BORDER_CLAMP);
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      if (AVERAGED ? !job.diffusion.to_state && writes_row (at, r) : false)
        block.row[r] = round_steadily (job, at.x, at.y + r, block.row[r]);
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      cells.row[r] = job.diffusion.to_state
          ? as_uint4 (block.row[r])
          : put_result (job, cells.row[r], cells.row[r], block.row[r]);
  }

  if (job.diffusion.to_state)
    store_block (job.new_state, at, cells, 0);
  else
    store_block (job.to, at, cells, job.diffusion.kept_bits);
}
