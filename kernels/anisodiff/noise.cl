/* Measures the noise and the texture of a component, for auto-kappa.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "arguments.h"

#define BLOCK GPU_NOISE_BLOCK

/* Bins are the leading bits of a float: 32 an octave, for 1 to 2 ^ 26. */
#define BIN_SHIFT 18
#define BINS (26 * 32)
#define BIN_OF(as_bits, plus_one) \
  ((as_bits (plus_one) - as_int (1.0f)) >> BIN_SHIFT)

/* The lowest whole number of a bin. */
INLINE float
bin_start (int bin)
{
  return ceil (as_float (as_int (1.0f) + (bin << BIN_SHIFT))) - 1;
}

INLINE void
count (local uint *bin)
{
  if (GROUP == 1)
    ++*bin;
  else
    atomic_inc (bin);
}

/* Of the values between two ranks: steadier from frame to frame than one. */
INLINE float
mean_between (local const uint *histogram, float first, float last)
{
  float below = 0, total = 0;

  for (int bin = 0; below < last; below += histogram[bin++]) {
    float from = fmax (first - below, 0),
          to = fmin (last - below, histogram[bin]);

    if (to > from)
      total += (to - from) *
          mix (bin_start (bin), bin_start (bin + 1),
              0.5f * (from + to) / histogram[bin]);
  }
  return total / (last - first) - 0.5f;
}

INLINE int
add_lanes (int_n all)
{
  PARTS (int) parts = { all };
  int8 eight = parts.side[0] + parts.side[1];
  int4 four = eight.lo + eight.hi;
  int2 two = four.lo + four.hi;

  return two.lo + two.hi;
}

/* Takes two blocks side by side, from (x + 1, y + 1) on. Each adds its sum of
 * |(1 -2 1) x (1 -2 1)|, a mask that is blind to ramps and to straight edges,
 * to one histogram, and its gradients to the other. */
INLINE void
measure_blocks (
    Surface from, int x, int y, local uint *roughness, local uint *gradients)
{
  int_n here[BLOCK + 2], slope[BLOCK + 2], bend[BLOCK + 2];
  int_n total = 0, zeros = 0;

  for (int i = 0; i < BLOCK + 2; i++) {
    int_n left = CONVERT (int, read_samples (from, x, y + i));
    int_n right = CONVERT (int, read_samples (from, x + 2, y + i));

    here[i] = CONVERT (int, read_samples (from, x + 1, y + i));
    slope[i] = right - left;
    bend[i] = left + right - 2 * here[i];
  }
  for (int i = 1; i <= BLOCK; i++) {
    int_n response = bend[i - 1] + bend[i + 1] - 2 * bend[i];

    total += ABSOLUTE (response);
    zeros -= response == 0;
  }

  for (int first = 0; first < LANES; first += BLOCK) {
    int_n inside = LANE_INDEX (int) / BLOCK == first / BLOCK;

    /* Black bars, graphics and clipped highlights say nothing of the noise. */
    if (add_lanes (zeros & inside) > BLOCK * BLOCK / 2)
      continue;
    count (
        roughness + BIN_OF (as_int, (float) (add_lanes (total & inside) + 1)));

    for (int i = 1; i <= BLOCK; i++) {
      int_n size = ABSOLUTE (slope[i]) + ABSOLUTE (here[i + 1] - here[i - 1]);
      PARTS (uint)
      bins = { AS (uint, BIN_OF (as_int16, CONVERT (float, size + 1))) };

      for (int lane = first; lane < first + BLOCK; lane++)
        count (gradients + bins.lane[lane]);
    }
  }
}

/* The smoother blocks show the noise. The more the gradients exceed what it
 * explains, the more there is to lose, and the lower the best kappa lies.
 * docs/design.md has the fit. */
INLINE float
choose_kappa (
    local const uint *roughness, local const uint *gradients, int blocks)
{
  int measured = 0;

  for (int bin = 0; bin < BINS; bin++)
    measured += roughness[bin];

  /* It slides to nothing as a frame goes from half to mostly clean. */
  float rank = LESSER (0.25f * measured, measured - 0.375f * blocks);
  if (rank <= 0)
    return 0;

  /* On Gaussian noise alone, all three are its standard deviation. */
  float pixels = BLOCK * BLOCK * measured;
  float sigma = mean_between (roughness, 0.2f * rank, 1.8f * rank) /
      (4.2f * BLOCK * BLOCK);
  float texture =
      mean_between (gradients, 0.45f * pixels, 0.55f * pixels) / 2.1f;
  float edges =
      mean_between (gradients, 0.988f * pixels, 0.992f * pixels) / 5.6f;

  return sigma * pow (sigma / fmax (texture, sigma), 1.45f) *
      pow (1.03f - sigma / fmax (edges, sigma), -0.13f);
}

/* Looks at every step-th pair of blocks, across and down. */
kernel void
measure_kappa (global const uchar *source, GpuView view, int step,
    float kappa_per_sigma, global float *kappas, int index)
{
  local uint roughness[BINS], gradients[BINS];
  Surface from = open_surface (source, view, IN);
  int item = my_item ();
  int columns = divide_up (max (from.width - 2, 0) / LANES, step);
  int rows = divide_up (max (from.height - 2, 0) / BLOCK, step);

  for (int bin = item; bin < BINS; bin += items_in_group ())
    roughness[bin] = gradients[bin] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < columns * rows; i += items_in_group ())
    measure_blocks (from, i % columns * step * LANES,
        i / columns * step * BLOCK, roughness, gradients);
  barrier (CLK_LOCAL_MEM_FENCE);

  if (item == 0)
    kappas[index] = fmax (GPU_MIN_KAPPA,
        kappa_per_sigma *
            choose_kappa (roughness, gradients, 2 * columns * rows));
}
