/* Measures the noise of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

/* Bins are the leading bits of a float: 32 an octave, for 1 to 2 ^ 20. */
#define BIN_SHIFT 18
#define BINS (20 * 32)

INLINE int
bin_of (int response)
{
  return (as_int ((float) (response + 1)) - as_int (1.0f)) >> BIN_SHIFT;
}

/* The lowest whole response of a bin. */
INLINE float
bin_start (int bin)
{
  return ceil (as_float (as_int (1.0f) + (bin << BIN_SHIFT))) - 1;
}

INLINE int
second_difference (global const uchar *row, GpuView from, int x)
{
  return load_sample (row, IN, from, x - 1) +
      load_sample (row, IN, from, x + 1) - 2 * load_sample (row, IN, from, x);
}

/* Interpolated within its bin, so that it does not jump between frames. */
INLINE float
median (local const uint *histogram, int count)
{
  float rank = 0.5f * count;
  int bin = 0;

  while (rank > histogram[bin])
    rank -= histogram[bin++];
  if (bin == 0)
    return 0;
  return mix (bin_start (bin), bin_start (bin + 1), rank / histogram[bin]) -
      0.5f;
}

/* The mask (1 -2 1) x (1 -2 1) is blind to ramps and to straight edges along
 * the axes, and its median ignores the other edges. On Gaussian noise that
 * median is 6 x 0.6745 sigma. Looks at every step-th pixel of every step-th
 * row. */
kernel
GROUP_OF (GROUP, 1) void measure_kappa (global const uchar *source,
    GpuView from, int step, float kappa_per_sigma, global float *kappas,
    int index)
{
  local uint histogram[BINS];
  int item = get_local_id (0);
  int columns = divide_up (max (from.width - 2, 0), step);
  int rows = divide_up (max (from.height - 2, 0), step);

  for (int bin = item; bin < BINS; bin += GROUP)
    histogram[bin] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int y = 1; y < from.height - 1; y += step) {
    for (int x = 1 + item * step; x < from.width - 1; x += GROUP * step) {
      int response = second_difference (ROW (source, from, y - 1), from, x) +
          second_difference (ROW (source, from, y + 1), from, x) -
          2 * second_difference (ROW (source, from, y), from, x);

      atomic_inc (histogram + bin_of (SIZE_OF (response)));
    }
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  if (item == 0)
    kappas[index] = fmax (GPU_MIN_KAPPA,
        median (histogram, columns * rows) * kappa_per_sigma / (6 * 0.6745f));
}
