/* The stencil on a CPU: a work-item streams a strip of rows through its cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A wide strip is done in chunks of as many vectors as fit local memory. */
enum {
  BYTES_PER_VECTOR = (TAPS - 1) * sizeof (Across) + sizeof (tap_n),
  CHUNK_VECTORS = LESSER (LOCAL_BYTES / BYTES_PER_VECTOR - 1, 128),
};

typedef struct {
  /* The samples of the newest row, with a vector of margin on each side. */
  tap_n line[CHUNK_VECTORS + 2];
  /* The horizontal pass of the rows before it. */
  Across history[TAPS - 1][CHUNK_VECTORS];
} StencilMemory;

/* Fills line with the columns of row y, and with RADIUS more on each side. */
INLINE void
fill_line (local tap_n *line, Surface from, int border, Range columns, int y)
{
  int row = border_index (y, from.height, border);
  int whole_end = row < 0 ? columns.first : columns.end & -LANES;
  local TAP *samples = (local TAP *) line - columns.first + LANES;
  local tap_n *vector = line + 1;
  int x = columns.first;

  for (; x < whole_end; x += LANES) {
    /* This saves a third of the time on frames that are not in the cache. */
    prefetch_line (cell_address (from, x, row + 2));
    *vector++ = CONVERT (TAP, read_samples (from, x, row));
  }
  for (; x < columns.end; x += LANES)
    *vector++ = CONVERT (
        TAP, cells_to_samples (from, gather_cells (from, x, y, border)));

#pragma unroll 1
  for (int i = -RADIUS; i < RADIUS; i++) {
    int column = (i < 0 ? columns.first : x) + i;

    samples[column] = fetch_sample (from, column, y, border);
  }
}

INLINE void
run_chunk (Filter *filter, Surface from, int border, Range columns, Range strip,
    local StencilMemory *memory)
{
  local Across *history[TAPS - 1];

#pragma unroll
  for (int i = 0; i < TAPS - 1; i++)
    history[i] = memory->history[i];

  for (int y = strip.first - 2 * RADIUS; y < strip.end; y++) {
    local const TAP *samples = (local const TAP *) (memory->line + 1) - RADIUS;
    local Across *oldest = history[0];

    fill_line (memory->line, from, border, columns, y + RADIUS);
    for (size_t v = 0, x = columns.first; x < (size_t) columns.end;
         v++, x += LANES) {
      tap_n taps[TAPS];
      Across rows[TAPS];

#pragma unroll
      for (int i = 0; i < TAPS; i++)
        taps[i] = UNALIGNED (local const, tap_n, samples + v * LANES + i);
      rows[TAPS - 1] = pass_across (taps);

      /* The first rows only fill the history. */
      if (y >= strip.first) {
#pragma unroll
        for (int i = 0; i < TAPS - 1; i++)
          rows[i] = history[i][v];
        pass_down (filter, x, y, rows);
      }
      oldest[v] = rows[TAPS - 1];
    }

#pragma unroll
    for (int i = 0; i < TAPS - 2; i++)
      history[i] = history[i + 1];
    history[TAPS - 2] = oldest;
  }
}

INLINE void
run_stencil (
    Filter *filter, Surface from, int border, local StencilMemory *memory)
{
  for (int left = 0; left < from.width; left += CHUNK_VECTORS * LANES) {
    Range columns = { left, LESSER (left + CHUNK_VECTORS * LANES, from.width) };

    run_chunk (filter, from, border, columns, my_strip (from.height), memory);
  }
}
