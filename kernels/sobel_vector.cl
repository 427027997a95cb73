/* gpusobel for CPUs: a work-item streams a strip of rows through its cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sobel.cl"

/* A chunk of columns, with a vector of margin on each side. */
#define SPAN (CHUNK / LANES + 2)

UNALIGNED (line_n, unaligned_line_n);

/* The first pass, for one vector. rows is a ring, whose last gets the new luma.
 */
INLINE void
pass_down (local line_n *rows[MASK], size_t v, ushort_n luma,
    local line_n *smoothed, local line_n *derived)
{
  line_n taps[MASK];

#pragma unroll
  for (int i = 0; i < MASK - 1; i++)
    taps[i] = rows[i][v];
  rows[MASK - 1][v] = taps[MASK - 1] = CONVERT (LINE, luma);
  smoothed[v] = SMOOTH (LINE, taps);
  derived[v] = DERIVE (LINE, taps);
}

/* The mask is separable and so is the border: pad the lines, not the luma. */
INLINE void
pad (local LINE *line, int left, int right, int width, int border)
{
  int start = left - LANES;
#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    int before = border_index (left - i, width, border);
    int after = border_index (right - 1 + i, width, border);

    line[left - i - start] = before < 0 ? 0 : line[before - start];
    line[right - 1 + i - start] = after < 0 ? 0 : line[after - start];
  }
}

/* The second pass, for the vectors that begin before end. Returns the next x.
 */
INLINE int
pass_across (Sink *sink, local const LINE *smoothed, local const LINE *derived,
    int left, int x, int end, int y)
{
  Frames frames = sink->frames;

  smoothed += LANES + x - left - RADIUS;
  derived += LANES + x - left - RADIUS;
  for (; x < end; x += LANES, smoothed += LANES, derived += LANES) {
    sum_n smoothed_taps[MASK], derived_taps[MASK];

#pragma unroll
    for (int i = 0; i < MASK; i++) {
      smoothed_taps[i] =
          CONVERT (SUM, *(local const unaligned_line_n *) (smoothed + i));
      derived_taps[i] =
          CONVERT (SUM, *(local const unaligned_line_n *) (derived + i));
    }
    /* This saves a third of the time on frames that are not in the cache. */
    PREFETCH (ROW (frames.source, frames.from, y + RADIUS + 2) +
        (size_t) x * IN_PITCH);
    PREFETCH (ROW (frames.target, frames.to, y + 2) + (size_t) x * OUT_PITCH);
    emit (sink, x, y, smoothed_taps, derived_taps, true);
  }
  return x;
}

/* The common pictures get loops of their own, with no test left inside. */
INLINE void
emit_row (Sink *sink, local const LINE *smoothed, local const LINE *derived,
    int left, int right, int y)
{
  int x = left;

  if (OUTPUT == GPU_OUTPUT_MAGNITUDE && !sink->shading.threshold) {
    Sink endless = *sink;

    endless.frames.to.width = INT_MAX;
    /* The same call twice: each copy is compiled for its own case. */
    if (is_textbook (sink->shading))
      x = pass_across (&endless, smoothed, derived, left, x, right & -LANES, y);
    else
      x = pass_across (&endless, smoothed, derived, left, x, right & -LANES, y);
  }
  pass_across (sink, smoothed, derived, left, x, right, y);
}

kernel GROUP_OF (1, 1) void sobel (SOBEL_ARGUMENTS)
{
  local line_n luma[MASK][SPAN], smoothed_line[SPAN], derived_line[SPAN];
  local GpuTally tallies[GROUP];
  local LINE *smoothed = (local LINE *) smoothed_line;
  local LINE *derived = (local LINE *) derived_line;
  Sink sink = OPEN_SINK ();
  int left = get_global_id (0) * CHUNK;
  int right = min (left + CHUNK, from.width);
  int load_left = max (left - LANES, 0);
  int load_right = min (right + LANES, from.width);
  int top = band_start (from.height, get_global_id (1));
  int bottom = band_start (from.height, get_global_id (1) + 1);
  local line_n *rows[MASK];

#pragma unroll
  for (int i = 0; i < MASK; i++)
    rows[i] = luma[i];
  /* Lanes and rows that nothing keeps are computed from these. */
  for (int v = 0; v < divide_up (right - left, LANES) + 2; v++) {
    smoothed_line[v] = derived_line[v] = 0;
    for (int i = 0; i < MASK; i++)
      luma[i][v] = 0;
  }

  for (int y = top - 2 * RADIUS; y < bottom; y++) {
    int newest = border_index (y + RADIUS, from.height, border);
    global const uchar *row = ROW (source, from, GREATER (newest, 0));
    local line_n *oldest = rows[0];
    size_t v = (load_left - left) / LANES + 1;
    int x = load_left;

#pragma unroll
    for (int i = 0; i < MASK - 1; i++)
      rows[i] = rows[i + 1];
    rows[MASK - 1] = oldest;

    if (newest >= 0)
      for (; x < (load_right & -LANES); x += LANES)
        pass_down (rows, v++, read_samples (row, IN, from, x), smoothed_line,
            derived_line);
    for (; x < load_right; x += LANES)
      pass_down (rows, v++,
          newest < 0 ? (ushort_n) 0 : load_samples (row, IN, from, x),
          smoothed_line, derived_line);

    if (y >= top) {
      pad (smoothed, left, right, from.width, border);
      pad (derived, left, right, from.width, border);
      emit_row (&sink, smoothed, derived, left, right, y);
    }
  }
  close_sink (&sink, tallies);
}
