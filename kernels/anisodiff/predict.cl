/* Moves the past to where it lies in the new frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "field.cl"
#include "hidden.cl"
#include "interpolate.cl"

enum {
  SLICE_ROWS = TILED ? GPU_TILED_SLICE_ROWS : CELL
};

/* A column of vectors, within one cell. */
typedef struct {
  int x;
  int top;
  int bottom;
} Slice;

/* The vector at a corner of the slice's cell. The field is that of a component
 * with 1 << subsampling times as many pixels. */
INLINE float2
corner_vector (Field field, Slice slice, int corner, int2 subsampling)
{
  return vector_of (field, (slice.x / CELL + corner % 2) << subsampling.x,
             (slice.top / CELL + corner / 2) << subsampling.y) *
      (1 / convert_float2 ((int2) 1 << subsampling));
}

INLINE uchar_n
read_counts (global const uchar *address)
{
#if TILED
  int skipped = (size_t) address % 4;
  global const uint *words = (global const uint *) (address - skipped);

  return as_uchar4 (
      words[0] >> 8 * skipped | words[1] << 1 << (31 - 8 * skipped));
#else
  return UNALIGNED (global const, uchar_n, address);
#endif
}

/* The rows of a run share their counts, so its first and last tell the least.
 */
INLINE void
copy_counts (global const uchar *from, global uchar *to, int pitch, int rows)
{
#pragma unroll 1
  for (int i = 0; i < rows; i += COUNT_ROWS) {
    global const uchar *first = from + i * pitch;
    global const uchar *last =
        from + (LESSER (i + COUNT_ROWS, rows) - 1) * pitch;

    prefetch_line (first + 4 * LANES);
    prefetch_line (last + 4 * LANES);
    prefetch_line (to + i * pitch + 4 * LANES);
    *(global uchar_n *) (to + i * pitch) =
        LESSER (read_counts (first), read_counts (last));
  }
}

/* What comes from outside the picture takes the edge's past, worth four frames
 * at most. Where the picture is flat, noise alone turns vectors outward. */
INLINE uchar_n
read_counts_anywhere (global const uchar *counts, GpuPadded shape, int x, int y)
{
  uchar_n inside =
      CONVERT (uchar, AS (uint, x + LANE_INDEX (int)) < (uint) shape.width);
  int edge_x = x < 0 ? 0 : shape.width - 1;
  int row = nearest_row (shape, y);
  uchar_n old =
      read_counts (counts + index_of (shape, within_apron (shape, x), row));
  uchar_n edge = read_counts (counts + index_of (shape, edge_x, row)).s0;
  uchar_n nearest = bitselect (edge, old, inside);
  uchar_n limited = LESSER (nearest, (uchar_n) (4 * GPU_COUNT_STEPS));

  return row == y ? bitselect (limited, old, inside) : limited;
}

INLINE void
move_counts (global const uchar *counts, global uchar *moved, GpuPadded shape,
    Slice slice, int2 motion)
{
  int x = slice.x + motion.x, top = slice.top + motion.y;
  int rows = slice.bottom - slice.top;

  if (!TILED && x >= 0 && x + LANES <= shape.width && top >= 0 &&
      top + rows <= shape.height) {
    copy_counts (counts + index_of (shape, x, top),
        moved + index_of (shape, slice.x, slice.top), shape.pitch, rows);
    return;
  }

  for (int i = 0; i < rows; i += COUNT_ROWS) {
    uchar_n first = read_counts_anywhere (counts, shape, x, top + i);
    uchar_n last = read_counts_anywhere (
        counts, shape, x, top + LESSER (i + COUNT_ROWS, rows) - 1);

    *(global uchar_n *) (moved + index_of (shape, slice.x, slice.top + i)) =
        LESSER (first, last);
  }
}

/* A fixed camera needs no interpolation. */
INLINE void
subtract_in_place (Picture changes, Picture means, Slice slice)
{
  for (int y = slice.top; y < slice.bottom; y++) {
    prefetch_ahead (vector_at (changes, slice.x, y));
    prefetch_ahead (vector_at (means, slice.x, y));
    *vector_at (changes, slice.x, y) -= *vector_at (means, slice.x, y);
  }
}

/* The weight is across times down, and down grows by step with each row. */
INLINE void
subtract_moved (Picture changes, Picture means, Slice slice, float2 motion,
    float_n across, float down, float step)
{
  Column past = open_column (means, slice.x, motion);
  global float_n *change = vector_at (changes, slice.x, slice.top);
  int pitch = changes.shape.pitch / LANES;

#if TILED
  for (int y = slice.top - COLUMN_LEAD; y < slice.bottom; y++) {
    move_to_row (&past, y);
    if (y < slice.top)
      continue;

    *change -= across * down * column_value (&past);
    change += pitch;
    down += step;
  }
#else
  /* A CPU has registers for the taps or for the rows, and not for both. So
   * volatile keeps the rows in memory. */
  volatile float_n rows[COLUMN_LEAD + SLICE_ROWS];

#pragma unroll 1
  for (int i = 0; i < COLUMN_LEAD + SLICE_ROWS; i++)
    rows[i] = interpolate_across (&past, slice.top - COLUMN_LEAD + i);
#pragma unroll 1
  for (int i = 0; i < slice.bottom - slice.top; i++) {
    Six six = { { JOIN_4 (rows, i), rows[i + 4], rows[i + 5] } };

    prefetch_ahead (change);
    *change -= across * down * apply_taps (past.down, six);
    change += pitch;
    down += step;
  }
#endif
}

/* A past that was a hole is worth nothing. */
INLINE void
forget_holes (Picture changes, global uchar *moved_counts, int x, int y)
{
  float_n change = *vector_at (changes, x, y);

  *(global uchar_n *) (moved_counts + index_of (changes.shape, x, y)) &=
      CONVERT (uchar, change == change);
}

/* Each corner of a cell moves the past by its own vector, and the four results
 * fade into each other, so that no blocks show. */
INLINE void
subtract_slice (Picture changes, Picture means, global const uchar *counts,
    global uchar *moved_counts, Field field, Slice slice, int2 subsampling,
    float rigid_variance)
{
  GpuPadded shape = changes.shape;
  float2 middle = 0, squares = 0;

  for (int corner = 0; corner < 4; corner++) {
    float2 motion = corner_vector (field, slice, corner, subsampling);

    middle += motion / 4;
    squares += motion * motion / 4;
  }
  move_counts (counts, moved_counts, shape, slice, round_off (middle));

  /* Most cells move as a whole, and take a quarter of the time. */
  float2 variance = squares - middle * middle;
  bool rigid = variance.x + variance.y < rigid_variance;
  bool still = squares.x + squares.y < 0.0005f;
  float_n right = (LANE_INDEX (float) + (slice.x % CELL + 0.5f)) / CELL;
  float lower = (slice.top % CELL + 0.5f) / CELL;

  for (int y = slice.top; HOLES && y < slice.bottom; y++)
    *vector_at (changes, slice.x, y) =
        fill_holes (*vector_at (changes, slice.x, y), HOLE_LEVEL);
  if (still)
    subtract_in_place (changes, means, slice);
  for (int corner = 0; corner < (still ? 0 : rigid ? 1 : 4); corner++) {
    float2 motion = corner_vector (field, slice, corner, subsampling);
    float_n across = corner % 2 ? right : 1 - right;
    float down = corner / 2 ? lower : 1 - lower;
    float step = (corner / 2 ? 1.0f : -1.0f) / CELL;

    subtract_moved (changes, means, slice, rigid ? middle : motion,
        rigid ? (float_n) 1 : across, rigid ? 1 : down, rigid ? 0 : step);
  }

  if (!HOLES && slice.x > 0 && slice.x + LANES < shape.width)
    return;
  for (int y = slice.top; y < slice.bottom; y++) {
    if (HOLES)
      forget_holes (changes, moved_counts, slice.x, y);
    extend_stretch (changes, (Range){ slice.x, slice.x + LANES }, y);
  }
}

/* frame comes in with the new samples, and goes out with what they differ by
 * from the moved means. */
kernel void
subtract_past (global float *frame, global float *means,
    global const uchar *counts, global uchar *moved_counts, GpuPadded shape,
    global const float2 *vectors, GpuLevel level, int2 subsampling,
    float rigid_variance)
{
  Range stretch = my_stretch (shape);
  int top = get_global_id (1) * SLICE_ROWS;

#pragma unroll 1
  for (int x = stretch.first; x < stretch.end && top < shape.height; x += LANES)
    subtract_slice ((Picture){ frame, shape }, (Picture){ means, shape },
        counts, moved_counts, open_field (vectors, level),
        (Slice){ x, top, LESSER (top + SLICE_ROWS, shape.height) }, subsampling,
        rigid_variance);
}
