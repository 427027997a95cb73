/* Shi and Tomasi's measure: from the sums over a window to the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a kernel includes float_mask.cl and defines the type
 * Gradients. After that it defines read_gradient (). */

#include "../common/grey.cl"

INLINE Gradient read_gradient (Gradients gradients, ptrdiff_t x, int y);

/* The sum of (gx, gy)' (gx, gy). */
typedef struct {
  float_n xx;
  float_n xy;
  float_n yy;
} Tensor;

INLINE void
add_gradient (Tensor *sum, Gradient g)
{
  sum->xx += g.x * g.x;
  sum->xy += g.x * g.y;
  sum->yy += g.y * g.y;
}

/* The smaller eigenvalue once more, as the sum of the squares of the gradients
 * along its eigenvector. Nothing cancels in that. */
INLINE float_n
sum_along_edge (
    Gradients gradients, int x, int y, int radius, Tensor t, float_n larger)
{
  int_n is_upright = t.xx > t.yy;
  float_n across = (is_upright ? -t.xy : larger - t.xx) / larger;
  float_n down = (is_upright ? larger - t.yy : -t.xy) / larger;
  float_n sum = 0;

#pragma unroll 1
  for (int row = y - radius; row <= y + radius; row++) {
#pragma unroll 1
    for (int column = x - radius; column <= x + radius; column++) {
      Gradient g = read_gradient (gradients, column, row);
      float_n along = g.x * across + g.y * down;

      sum += along * along;
    }
  }
  return sum / (across * across + down * down);
}

INLINE float_n
smaller_eigenvalue (
    Gradients gradients, int x, int y, int radius, Tensor t, float tolerance)
{
  float_n half_gap = 0.5f * (t.xx - t.yy), diagonal = t.xx * t.yy;
  float_n larger =
      0.5f * (t.xx + t.yy) + square_root (half_gap * half_gap + t.xy * t.xy);
  float_n inverse = divide (1, GREATER (larger, (float_n) FLT_MIN));
  float_n smaller = (diagonal - t.xy * t.xy) * inverse;

  smaller = GREATER (smaller, (float_n) 0);

  /* On a clean slanted edge the determinant is mostly rounding. An error e in
   * the eigenvalue moves its root by less than e / root, and than sqrt (e). */
  float_n error = 4 * FLT_EPSILON * diagonal * inverse - 1e-5f * smaller;
  int_n shows = (error > tolerance * tolerance) &
      (error * error > tolerance * tolerance * smaller);

  if (mask_to_bits (CONVERT (short, shows)))
    return shows ? sum_along_edge (gradients, x, y, radius, t, larger)
                 : smaller;
  return smaller;
}

/* The square of the measure, which a map holds as it would of an L2 norm.
 * tolerance is an error in the measure that the picture cannot show. */
INLINE float_n
measure_corners (
    Gradients gradients, int x, int y, int radius, Tensor sum, float tolerance)
{
  int side = 2 * radius + 1;

  return 1.0f / (side * side) *
      smaller_eigenvalue (gradients, x, y, radius, sum, tolerance * side);
}

INLINE ushort_n
level_of_corners (float_n squares, GpuShading shading)
{
  strength threshold = to_strength (shading.threshold);
  short_n reached =
      CONVERT (short, AS (int, squares) >> SECTOR_BITS >= threshold);

  return threshold ? on_or_off (reached, shading)
                   : level_of_size (square_root (squares), shading);
}

kernel void
shade_corners (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global const GpuFindings *findings, global const strength *map)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_view_rows (to.height), columns = my_columns (to.width, LANES);

  shading = complete_shading (shading, findings);
  for (int y = rows.first; y < rows.end; y++)
    for (int x = columns.first; x < columns.end; x += LANES)
      store_grey (from, to, x, y,
          level_of_corners (
              AS (float, read_map (map, to.width, x, y)), shading));
}
