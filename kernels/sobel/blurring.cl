/* The passes of a Gaussian blur, from one component to a plane of floats.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "arguments.h"
#include "level.cl"

enum {
  LAYER_SAMPLES,
  LAYER_ACROSS,
  LAYERS = GPU_BLUR_LAYERS,
};

typedef struct {
  Surface from;
  float level; /* is taken off every sample */
  int unused;
  global const float *weights;
  global float *planes;
  GpuBlurredPlane plane;
} Filter;

#include "window.cl"

/* A strip needs only the newest row of samples. */
INLINE global float *
sample_row (const Window *window, int y)
{
  return work_row (window, STREAMS ? 0 : y, LAYER_SAMPLES);
}

INLINE void
finish_row (const Filter *filter, const Window *window, int y)
{
  int width = window->shape.width;

#pragma unroll 1
  for (int row = y == 0 ? -1 : y; row <= y; row++) {
    global float *out = blurred_row (filter->planes, filter->plane, row);

    for (int x = window->columns.first; row < 0 && x < window->columns.end;
         x += LANES)
      store_floats (out, x, width, 0);
    pad_row (
        out, window->columns, width, GPU_MAX_MASK_RADIUS, window->shape.border);
  }
}

/* With no blur, the samples go straight to the plane. */
INLINE void
fill_row (const Filter *filter, const Window *window, int y)
{
  GpuWindow shape = window->shape;
  int row = border_index (y, shape.height, shape.border);
  global float *out = shape.radius > 0
      ? sample_row (window, y)
      : blurred_row (filter->planes, filter->plane, y);
  int x = window->columns.first;

  for (; STREAMS && row >= 0 && x + LANES <= shape.width; x += LANES) {
    prefetch_line (cell_address (filter->from, x, row + 2));
    *(global float_n *) (out + x) =
        CONVERT (float, read_samples (filter->from, x, row)) - filter->level;
  }
  for (; x < window->columns.end; x += LANES) {
    float_n samples = 0;

    if (row >= 0)
      samples = CONVERT (float, load_samples (filter->from, x, row));
    store_floats (out, x, shape.width, samples - filter->level);
  }
  if (shape.radius > 0)
    pad_row (out, window->columns, shape.width, shape.radius, shape.border);
  else
    finish_row (filter, window, y);
}

/* Several vectors share the loop over the taps, and their sums overlap in time.
 */
typedef struct {
  float_n at[BATCH];
} Sums;

INLINE void
add_taps (
    Sums *sums, float weight, global const float *a, global const float *b)
{
#pragma unroll
  for (int i = 0; i < BATCH; i++)
    sums->at[i] +=
        weight * (read_floats (a + i * LANES) + read_floats (b + i * LANES));
}

/* Both passes add the middle last, which keeps the rounding small. */
INLINE void
finish_sums (const Sums *sums, float weight, global const float *middle,
    global float *out, int x, int width)
{
#pragma unroll
  for (int i = 0; i < BATCH; i++, x += LANES)
    store_floats (
        out, x, width, sums->at[i] + weight * read_floats (middle + x));
}

INLINE void
pass_across (const Filter *filter, const Window *window, int y)
{
  global const float *in = sample_row (window, y);
  Range columns = window->columns;

  for (int x = columns.first; x < columns.end; x += BATCH * LANES) {
    Sums sums = { { 0 } };

#pragma unroll 1
    for (ptrdiff_t i = window->shape.radius; i > 0; i--)
      add_taps (&sums, filter->weights[i], in + x - i, in + x + i);
    finish_sums (&sums, filter->weights[0], in,
        work_row (window, y, LAYER_ACROSS), x, INT_MAX);
  }
}

INLINE void
pass_down (const Filter *filter, const Window *window, int y)
{
  Range columns = window->columns;

  for (int x = columns.first; x < columns.end; x += BATCH * LANES) {
    Sums sums = { { 0 } };

#pragma unroll 1
    for (int i = window->shape.radius; i > 0; i--)
      add_taps (&sums, filter->weights[i],
          work_row (window, y - i, LAYER_ACROSS) + x,
          work_row (window, y + i, LAYER_ACROSS) + x);
    finish_sums (&sums, filter->weights[0], work_row (window, y, LAYER_ACROSS),
        blurred_row (filter->planes, filter->plane, y), x, window->shape.width);
  }
  finish_row (filter, window, y);
}

INLINE Filter
open_filter (Surface from, int border, global const float *weights,
    global float *planes, GpuBlurredPlane plane)
{
  return (Filter){ from, find_level (from, border), 0, weights, planes, plane };
}
