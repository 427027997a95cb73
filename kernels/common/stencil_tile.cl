/* The stencil on a GPU: a work-item walks down a tile that is one vector wide.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Neighbouring work-items share their samples through the device's cache. */
typedef char StencilMemory;

typedef struct {
  int x;
  Range rows;
  Across history[TAPS];
} Tile;

/* One row's samples, from RADIUS columns before a tile to as many after it. */
typedef struct {
  TAP at[LANES + 2 * RADIUS];
} TileRow;

/* The rows of a work-item that is outside the picture are empty. */
INLINE Tile
my_tile (Surface from)
{
  int x = get_global_id (0) * LANES;
  int top = get_global_id (1) * GPU_STENCIL_TILE_ROWS;
  Tile tile = { x, { top, LESSER (top + GPU_STENCIL_TILE_ROWS, from.height) } };

  if (x >= from.width || top >= from.height)
    tile.rows.end = top - 2 * RADIUS;
  return tile;
}

INLINE void
append_sample (TileRow *row, TAP sample)
{
#pragma unroll
  for (int i = 0; i < LANES + 2 * RADIUS - 1; i++)
    row->at[i] = row->at[i + 1];
  row->at[LANES + 2 * RADIUS - 1] = sample;
}

/* Takes the samples of row y + RADIUS, which completes row y. */
INLINE void
advance_tile (Tile *tile, Filter *filter, int y, const TileRow *row)
{
  tap_n taps[TAPS];

#pragma unroll
  for (int i = 0; i < TAPS; i++)
    taps[i] =
        (tap_n) (row->at[i], row->at[i + 1], row->at[i + 2], row->at[i + 3]);
#pragma unroll
  for (int i = 0; i < TAPS - 1; i++)
    tile->history[i] = tile->history[i + 1];
  tile->history[TAPS - 1] = pass_across (taps);

  if (y >= tile->rows.first)
    pass_down (filter, tile->x, y, tile->history, 0);
}

INLINE TileRow
fetch_tile_row (Surface from, int border, int x, int y)
{
  TileRow row = { { 0 } };

  if (x >= LANES && x + 2 * LANES <= from.width && y >= 0 && y < from.height) {
    PARTS (ushort)
    near[3] = { { read_samples (from, x - LANES, y) },
      { read_samples (from, x, y) }, { read_samples (from, x + LANES, y) } };

#pragma unroll
    for (int i = LANES - RADIUS; i < 2 * LANES + RADIUS; i++)
      row.at[i - LANES + RADIUS] = near[i / LANES].lane[i % LANES];
  } else {
#pragma unroll 1
    for (int i = -RADIUS; i < LANES + RADIUS; i++)
      append_sample (&row, fetch_sample (from, x + i, y, border));
  }
  return row;
}

INLINE void
run_stencil (
    Filter *filter, Surface from, int border, local StencilMemory *memory)
{
  Tile tile = my_tile (from);

  for (int y = tile.rows.first - 2 * RADIUS; y < tile.rows.end; y++) {
    TileRow row = fetch_tile_row (from, border, tile.x, y + RADIUS);

    advance_tile (&tile, filter, y, &row);
  }
}
