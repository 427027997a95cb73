/* The stencil on a CPU: a work-item streams a strip of rows through its cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A wide strip is done in chunks of as many vectors as fit local memory, and a
 * core's first cache. */
enum {
  BYTES_PER_VECTOR = (TAPS - 1) * sizeof (Across) + sizeof (tap_n),
  CHUNK_VECTORS =
      GREATER (LESSER (LOCAL_BYTES, 28 * 1024) / BYTES_PER_VECTOR, 3) - 2,
};

typedef struct {
  /* The samples of the newest row, with margins. */
  tap_n line[CHUNK_VECTORS + 3];
  /* The horizontal pass of the rows before it. */
  Across history[TAPS - 1][CHUNK_VECTORS + 1];
} StencilMemory;

/* Fills line with the columns of row y, and with RADIUS more on each side. */
INLINE void
fill_line (local tap_n *line, Surface from, int border, Range columns, int y)
{
  int row = border_index (y, from.height, border);
  int whole_end = columns.end & -LANES;
  local TAP *samples = (local TAP *) line - columns.first + LANES;
  local tap_n *vector = line + 1;
  int x = columns.first;

  for (; row < 0 && x < whole_end; x += LANES)
    *vector++ = 0;
  for (; x < whole_end; x += LANES)
    *vector++ = CONVERT (TAP, read_samples (from, x, row));
  for (; x < columns.end; x += LANES)
    *vector++ = CONVERT (
        TAP, cells_to_samples (from, gather_cells (from, x, y, border)));
  vector[0] = vector[1] = 0;

#pragma unroll 1
  for (int i = -RADIUS; i < RADIUS; i++) {
    int column = (i < 0 ? columns.first : x) + i;

    samples[column] = fetch_sample (from, column, y, border);
  }
}

INLINE Across
across_line (local const tap_n *line, size_t v)
{
  local const TAP *samples = (local const TAP *) (line + v + 1) - RADIUS;
  tap_n taps[TAPS];

#pragma unroll
  for (int i = 0; i < TAPS; i++)
    taps[i] = UNALIGNED (local const, tap_n, samples + i);
  return pass_across (taps);
}

/* One row of a chunk. */
typedef struct {
  Surface from;
  local const tap_n *line;
  local Across *history[TAPS - 1];
  int left;
  int y;
} Row;

/* The newest row takes the place of the oldest. */
INLINE Result
compute_vector (const Row *row, size_t v)
{
  Across rows[TAPS];

#pragma unroll
  for (int i = 0; i < TAPS - 1; i++)
    rows[i] = row->history[i][v];
  row->history[0][v] = rows[TAPS - 1] = across_line (row->line, v);
  return pass_down (rows);
}

/* Stores vector v, which is due, and returns the next. The two do not wait for
 * each other, which nearly doubles the speed of a long chain of arithmetic. */
INLINE Result
advance (Filter *filter, const Row *row, size_t v, Result due, int fast_case)
{
  size_t x = (size_t) row->left + v * LANES;
  Result next = compute_vector (row, v + 1);

  ASSUME (x <= INT_MAX);
  /* This saves a third of the time on frames that are not in the cache. */
  prefetch_line (cell_address (row->from, x, row->y + RADIUS + 2));
  store_result (filter, (Spot){ x, fast_case, row->y }, due,
      load_cells (fast_case ? trust (row->from) : row->from, x, row->y));
  return next;
}

INLINE void
run_chunk (Filter *filter, Surface from, int border, Range columns, Range strip,
    local StencilMemory *memory)
{
  size_t whole = (size_t) (columns.end - columns.first) / LANES;
  size_t all = (size_t) (columns.end - columns.first + LANES - 1) / LANES;
  Row row = { from, memory->line, { 0 }, columns.first };

#pragma unroll
  for (int i = 0; i < TAPS - 1; i++)
    row.history[i] = memory->history[i];

  for (int y = strip.first - 2 * RADIUS; y < strip.end; y++) {
    local Across *oldest = row.history[0];
    size_t v = 0;

    row.y = y;
    fill_line (memory->line, from, border, columns, y + RADIUS);
    if (y < strip.first) {
      for (; v <= all; v++)
        oldest[v] = across_line (memory->line, v);
    } else {
      Result due = compute_vector (&row, 0);

      /* Each fast case gets a loop of its own, with no test left inside. */
      if (get_fast_case (filter) == 1)
        for (; v < whole; v++)
          due = advance (filter, &row, v, due, 1);
      if (get_fast_case (filter) == 2)
        for (; v < whole; v++)
          due = advance (filter, &row, v, due, 2);
      for (; v < all; v++)
        due = advance (filter, &row, v, due, 0);
    }

#pragma unroll
    for (int i = 0; i < TAPS - 2; i++)
      row.history[i] = row.history[i + 1];
    row.history[TAPS - 2] = oldest;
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
