/* The gradient of the planes that gaussian.cl leaves.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "floats.cl"
#include "mask.cl"
#include "shading.cl"

typedef struct {
  float_n x;
  float_n y;
} Gradient;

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

/* Differences come first, so that a flat area gives exactly zero. */
INLINE Gradient
apply_mask (global const float *const *rows, ptrdiff_t x)
{
#if MASK == 3
  /* The two diagonals serve both components. */
  float_n falling =
      read_floats (rows[2] + x + 1) - read_floats (rows[0] + x - 1);
  float_n rising =
      read_floats (rows[0] + x + 1) - read_floats (rows[2] + x - 1);
  float middle = smoother (0), side = smoother (1);

  return (Gradient){ middle *
            (read_floats (rows[1] + x + 1) - read_floats (rows[1] + x - 1)) +
        side * (falling + rising),
    middle * (read_floats (rows[2] + x) - read_floats (rows[0] + x)) +
        side * (falling - rising) };
#else
  Gradient sum = { -0.0f, -0.0f };

#pragma unroll
  for (int along = -RADIUS; along <= RADIUS; along++) {
#pragma unroll
    for (int across = 1; across <= RADIUS; across++) {
      float weight = smoother (ABSOLUTE (along)) * derivative (across);

      sum.x += weight *
          (read_floats (rows[RADIUS + along] + x + across) -
              read_floats (rows[RADIUS + along] + x - across));
      sum.y += weight *
          (read_floats (rows[RADIUS + across] + x + along) -
              read_floats (rows[RADIUS - across] + x + along));
    }
  }
  return sum;
#endif
}

/* Repeats each of the first lanes, 2 ^ subsampling times. */
INLINE float_n
spread (float_n values, int subsampling)
{
  float own[] = { SPLIT (values) }, twice[LANES], four_times[LANES];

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
