/* The stencil on a GPU: a work-item walks down a tile that is one vector wide.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Neighbouring work-items share their samples through the device's cache. */
typedef char StencilMemory;

enum {
  TILE_ROWS = GPU_STENCIL_TILE_ROWS (RADIUS)
};

/* Unrolling spares a small stencil the moves of its history. Elsewhere it only
 * makes the build longer. */
#if RADIUS == 1 && IS_NVIDIA_OR_AMD
#define UNROLLED_ROWS 2
#else
#define UNROLLED_ROWS 1
#endif

typedef struct {
  int x;
  Range rows;
} Tile;

/* Of the last rows that a tile has taken. */
typedef struct {
  Across history[TAPS];
  uint_n cells[RADIUS + 1];
} Recent;

/* One row's samples, from RADIUS columns before a tile to as many after it. */
typedef struct {
  TAP at[LANES + 2 * RADIUS];
} TileRow;

/* The rows of a work-item that is outside the picture are empty. */
INLINE Tile
my_tile (Surface from)
{
  int x = get_global_id (0) * LANES;
  int top = get_global_id (1) * TILE_ROWS;
  bool is_inside = x < from.width && top < from.height;

  return (Tile){ x,
    { top,
        is_inside ? LESSER (top + TILE_ROWS, from.height)
                  : top - 2 * RADIUS } };
}

INLINE void
append_sample (TileRow *row, TAP sample)
{
#pragma unroll
  for (int i = 0; i < LANES + 2 * RADIUS - 1; i++)
    row->at[i] = row->at[i + 1];
  row->at[LANES + 2 * RADIUS - 1] = sample;
}

INLINE void
take_row (Recent *recent, TileRow row, uint_n cells)
{
  tap_n taps[TAPS];

#pragma unroll
  for (int i = 0; i < TAPS; i++)
    taps[i] = (tap_n) (JOIN (row.at, i));
#pragma unroll
  for (int i = 0; i < TAPS - 1; i++)
    recent->history[i] = recent->history[i + 1];
  recent->history[TAPS - 1] = pass_across (taps);
#pragma unroll
  for (int i = 0; i < RADIUS; i++)
    recent->cells[i] = recent->cells[i + 1];
  recent->cells[RADIUS] = cells;
}

/* Once row at.y + RADIUS has been taken. */
INLINE void
finish_row (const Recent *recent, Filter *filter, Spot at)
{
  store_result (filter, at, pass_down (recent->history), recent->cells[0]);
}

/* Where the samples on one side of a tile come from: four cells in a row, which
 * at the picture's edge are the tile's own. So the tiles there take the same
 * way as the others, which would have to wait for them. */
typedef struct {
  int first;
  int chosen[RADIUS]; /* of the four, from left to right */
  uint mask; /* 0 for a border of zeros */
} Margin;

/* The margin begins at column x. */
INLINE Margin
find_margin (int x, int width, int border)
{
  int inside = LESSER (GREATER (x, 0), width - 1);
  Margin margin;

  margin.first = inside & -4;
  margin.mask = x != inside && border == GPU_BORDER_ZERO ? 0 : UINT_MAX;
#pragma unroll
  for (int i = 0; i < RADIUS; i++) {
    int mirrored = 2 * inside - (x + i);
    int beyond = border == GPU_BORDER_MIRROR ? mirrored : inside;

    margin.chosen[i] = (x == inside ? x + i : beyond) & 3;
  }
  return margin;
}

typedef struct {
  Margin left;
  Margin right;
} Margins;

INLINE Margins
find_margins (int x, int width, int border)
{
  return (Margins){ find_margin (x - RADIUS, width, border),
    find_margin (x + LANES, width, border) };
}

INLINE TAP
read_margin (Surface from, const Margin *margin, int i, int y)
{
  uint cell =
      read_one_of_four (find_cells (from, margin->first, y), margin->chosen[i]);

  return cells_to_samples (from, (uint_n) (cell & margin->mask)).s0;
}

/* The vector at x is whole and aligned. */
INLINE void
read_row (Recent *recent, Surface from, const Margins *margins, int x, int y)
{
  ushort_n samples = read_samples (trust (from), x, y);
  TileRow row;

  SPLIT (row.at, RADIUS, samples);
#pragma unroll
  for (int i = 0; i < RADIUS; i++) {
    row.at[i] = read_margin (trust (from), &margins->left, i, y);
    row.at[RADIUS + LANES + i] =
        read_margin (trust (from), &margins->right, i, y);
  }
  take_row (recent, row, load_cells (trust (from), x, y));
}

INLINE void
gather_row (Recent *recent, Surface from, int border, int x, int y)
{
  TileRow row = { { 0 } };

#pragma unroll 1
  for (int i = -RADIUS; i < LANES + RADIUS; i++)
    append_sample (&row, fetch_sample (from, x + i, y, border));
  take_row (recent, row, gather_cells (from, x, y, GPU_BORDER_CLAMP));
}

/* Whether the vector at x and its margins can be read as aligned words. */
INLINE bool
has_plain_margins (Surface from, int x)
{
  int after = from.width - x - LANES;

  return is_aligned (from) && (after == 0 || after >= 4);
}

/* Whether a tile has all its rows, and near_row () finds those around it. */
INLINE bool
is_whole_tile (Surface from, Tile tile, int border)
{
  int top = tile.rows.first;
  int margin = border == GPU_BORDER_ZERO ? RADIUS : 0;

  return has_plain_margins (from, tile.x) && top >= margin &&
      top + TILE_ROWS + margin <= from.height;
}

/* border_index () for clamp and for one reflection of mirror, with no branch. A
 * launch lasts as long as its slowest tile, so those at the top and the bottom
 * must keep up. */
INLINE int
near_row (int y, int height, int border)
{
  int inside = LESSER (GREATER (y, 0), height - 1);

  return border == GPU_BORDER_MIRROR ? 2 * inside - y : inside;
}

INLINE void
run_stencil (
    Filter *filter, Surface from, int border, local StencilMemory *memory)
{
  Tile tile = my_tile (from);
  Recent recent = { .cells = { (uint_n) 0 } };
  int top = tile.rows.first;
  bool reads_vectors = has_plain_margins (from, tile.x);
  const Margins margins = find_margins (tile.x, from.width, border);

  /* Most tiles need no test in their loop. */
  if (get_fast_case (filter) == 1 && is_whole_tile (from, tile, border)) {
#pragma unroll UNROLLED_ROWS
    for (int i = -RADIUS; i < RADIUS; i++)
      read_row (&recent, from, &margins, tile.x,
          near_row (top + i, from.height, border));
#pragma unroll UNROLLED_ROWS
    for (int i = 0; i < TILE_ROWS; i++) {
      read_row (&recent, from, &margins, tile.x,
          near_row (top + i + RADIUS, from.height, border));
      finish_row (&recent, filter, (Spot){ tile.x, 1, top + i });
    }
    return;
  }

  for (int y = top - 2 * RADIUS; y < tile.rows.end; y++) {
    int source = border_index (y + RADIUS, from.height, border);

    if (reads_vectors && source >= 0)
      read_row (&recent, from, &margins, tile.x, source);
    else
      gather_row (&recent, from, border, tile.x, y + RADIUS);
    if (y >= top)
      finish_row (&recent, filter, (Spot){ tile.x, 0, y });
  }
}
