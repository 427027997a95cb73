/* gpusobel for CPUs: a work-item streams a strip of rows through its cache.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "sobel.cl"

/* A chunk of columns, with a vector of margin on each side. */
#define SPAN (CHUNK / LANES + 2)

UNALIGNED (line_n, unaligned_line_n);

INLINE line_n
load_luma (Frames frames, int x, int y)
{
  if (y < 0)
    return 0;
  return CONVERT (LINE,
      load_samples (ROW (frames.source, frames.from, y), IN, frames.from, x));
}

/* The mask is separable and so is the border: pad the lines, not the luma. */
INLINE void
pad (local LINE *line, int left, int right, int width, int border)
{
#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    int before = border_index (left - i, width, border);
    int after = border_index (right - 1 + i, width, border);

    line[-i] = before < 0 ? 0 : line[before - left];
    line[right - left - 1 + i] = after < 0 ? 0 : line[after - left];
  }
}

kernel GROUP_OF (1, 1) void sobel (SOBEL_ARGUMENTS)
{
  local line_n luma[MASK][SPAN], smoothed_line[SPAN], derived_line[SPAN];
  local GpuTally tallies[GROUP];
  local LINE *smoothed = (local LINE *) (smoothed_line + 1);
  local LINE *derived = (local LINE *) (derived_line + 1);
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

  for (int y = top - 2 * RADIUS; y < bottom; y++) {
    int newest = border_index (y + RADIUS, from.height, border);
    local line_n *oldest = rows[0];

#pragma unroll
    for (int i = 0; i < MASK - 1; i++)
      rows[i] = rows[i + 1];
    rows[MASK - 1] = oldest;

    for (int x = load_left, v = (x - left) / LANES + 1; x < load_right;
         x += LANES, v++) {
      line_n taps[MASK];

      oldest[v] = taps[MASK - 1] = load_luma (sink.frames, x, newest);
      if (y < top)
        continue;
#pragma unroll
      for (int i = 0; i < MASK - 1; i++)
        taps[i] = rows[i][v];
      smoothed_line[v] = SMOOTH (LINE, taps);
      derived_line[v] = DERIVE (LINE, taps);
    }
    if (y < top)
      continue;

    pad (smoothed, left, right, from.width, border);
    pad (derived, left, right, from.width, border);

    for (int x = left; x < right; x += LANES) {
      sum_n smoothed_taps[MASK], derived_taps[MASK];

#pragma unroll
      for (int i = 0; i < MASK; i++) {
        int at = x - left + i - RADIUS;

        smoothed_taps[i] =
            CONVERT (SUM, *(local unaligned_line_n *) (smoothed + at));
        derived_taps[i] =
            CONVERT (SUM, *(local unaligned_line_n *) (derived + at));
      }
      emit (&sink, x, y, smoothed_taps, derived_taps, true);
    }
  }
  close_sink (&sink, tallies);
}
