/* Runs a separable filter on floats, whose radius is an argument.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a filter defines LAYERS, the rows of work memory
 * that it needs for each row of the picture, and a type Filter. After that it
 * defines the three passes below.
 *
 * With STREAMS, one launch takes each row through all three while it is in the
 * cache, and a strip's work memory is a ring of a few rows. Otherwise each pass
 * is a launch, and the work memory is as high as the picture. */

#include "floats.cl"
#include "streams.cl"

typedef struct {
  global float *memory;
  GpuWindow shape;
  Range columns; /* this work-item's */
  int unused;
} Window;

/* In the first two, y may be as far as the radius outside the picture. */
INLINE void fill_row (const Filter *filter, const Window *window, int y);
INLINE void pass_across (const Filter *filter, const Window *window, int y);
INLINE void pass_down (const Filter *filter, const Window *window, int y);

INLINE global float *
work_row (const Window *window, int y, int layer)
{
  int row = y + window->shape.radius;

  if (STREAMS)
    row &= window->shape.ring_rows - 1;
  return window->memory +
      (size_t) (row * LAYERS + layer) * window->shape.stride;
}

INLINE Window
open_window (GpuWindow shape, global float *memory)
{
  if (STREAMS)
    memory += get_global_id (1) * shape.ring_rows * LAYERS * shape.stride;
  return (Window){ memory + GPU_FLOAT_MARGIN, shape,
    my_stream_columns (shape.width, LANES) };
}

/* With STREAMS: takes row y, and completes y - radius if that is from first on.
 */
INLINE void
advance_window (const Filter *filter, const Window *window, int y, int first)
{
  int radius = window->shape.radius;

  fill_row (filter, window, y);
  if (radius > 0)
    pass_across (filter, window, y);
  if (radius > 0 && y - radius >= first)
    pass_down (filter, window, y - radius);
}

INLINE void
run_window (const Filter *filter, GpuWindow shape, global float *memory)
{
  Window window = open_window (shape, memory);
  int radius = shape.radius;

#if STREAMS
  Range strip = my_strip (shape.height);

  for (int y = strip.first - radius; y < strip.end + radius; y++)
    advance_window (filter, &window, y, strip.first);
#else
  int y = (int) get_global_id (1) - radius;

  if (window.columns.first >= shape.width || y >= shape.height + radius)
    return;
  if (shape.pass == GPU_PASS_FILL)
    fill_row (filter, &window, y);
  else if (shape.pass == GPU_PASS_ACROSS)
    pass_across (filter, &window, y);
  else if (y >= 0 && y < shape.height)
    pass_down (filter, &window, y);
#endif
}
