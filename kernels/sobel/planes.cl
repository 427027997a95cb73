/* The gradient of the planes that gaussian.cl leaves.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "floats.cl"

typedef global const float *const *Rows;

#include "float_mask.cl"

INLINE float_n
read_near (Rows rows, ptrdiff_t x, int across, int down)
{
  return read_floats (rows[RADIUS + down] + x + across);
}

/* The rows under the mask, for one row of the picture. */
typedef struct {
  global const float *rows[COMPONENTS][MASK];
  int x_subsampling[COMPONENTS];
} MaskRows;

INLINE MaskRows
find_mask_rows (
    global const float *memory, const GpuBlurred *planes, int border, int y)
{
  MaskRows found;

#pragma unroll
  for (int c = 0; c < COMPONENTS; c++) {
    GpuBlurredPlane plane = planes->of[c];
    /* A field's chroma may end a row early. */
    int middle = LESSER (y >> plane.y_subsampling, plane.height - 1);

    found.x_subsampling[c] = COMPONENTS > 1 ? plane.x_subsampling : 0;
#pragma unroll
    for (int i = 0; i < MASK; i++)
      found.rows[c][i] = blurred_row (memory, plane,
          border_index (middle + i - RADIUS, plane.height, border));
  }
  return found;
}

/* Repeats each of the first lanes, 2 ^ subsampling times. */
INLINE float_n
spread (float_n values, int subsampling)
{
  float own[LANES], twice[LANES], four_times[LANES];

  SPLIT (own, 0, values);
#pragma unroll
  for (int i = 0; i < LANES; i++) {
    twice[i] = own[i / 2];
    four_times[i] = own[i / 4];
  }
  if (subsampling == 0)
    return values;
  return subsampling == 1 ? (float_n) (JOIN (twice, 0))
                          : (float_n) (JOIN (four_times, 0));
}

/* That of the component in which it is largest, or of the first such. */
INLINE Gradient
gradient_at (const MaskRows *mask, int x)
{
  /* Rounding must not decide between equals. */
  const float clearly = 1 + 0x1p-20f;
  Gradient best;

#pragma unroll
  for (int c = 0; c < COMPONENTS; c++) {
    int subsampling = mask->x_subsampling[c];
    Gradient own = apply_mask (mask->rows[c], x >> subsampling);

    own =
        (Gradient){ spread (own.x, subsampling), spread (own.y, subsampling) };
    if (c > 0) {
      int_n wins = float_strength_of (own.x, own.y) >
          clearly * float_strength_of (best.x, best.y);

      own = (Gradient){ wins ? own.x : best.x, wins ? own.y : best.y };
    }
    best = own;
  }
  return best;
}
