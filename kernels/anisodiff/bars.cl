/* Tells the bars around a picture from the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "rows.cl"
#include "sums.cl"

/* A probe is one vector wide. The first lies in the frame's corner, and the
 * others around its middle. */
enum {
  PROBE_ROWS = GPU_NOISE_BLOCK,
  PROBES = 5,
};

/* Means. The roughness is infinite if there is nothing to measure. */
typedef struct {
  float level;
  float roughness;
} Probe;

INLINE Probe
take_probe (Surface from, GpuRange valid, int probe)
{
  int room_x = from.width - LANES - 2, room_y = from.height - PROBE_ROWS - 2;
  int x = probe == 0 ? 0 : room_x * (probe & 1 ? 15 : 17) / 32;
  int y = probe == 0 ? 0 : room_y * (probe & 2 ? 15 : 17) / 32;
  Row above = { 0, 0, 0 }, row = above, below = above;
  float_n level = 0, roughness = 0, known = 0;

  if (room_x < 0 || room_y < 0)
    return (Probe){ 0, INFINITY };

#pragma unroll 1
  for (int i = -2; i < PROBE_ROWS; i++) {
    above = row;
    row = below;
    below = read_row (from, valid, x, y + i + 2);
    if (i < 0)
      continue;

    float_n fine = fine_response (above, row, below);
    level += count_known (fine) * fill_holes (row.here, 0);
    roughness += fill_holes (ABSOLUTE (fine), 0);
    known += count_known (fine);
  }

  float pixels = add_lanes (known);
  if (pixels == 0)
    return (Probe){ 0, INFINITY };
  return (Probe){ add_lanes (level) / pixels, add_lanes (roughness) / pixels };
}

/* The corner is part of a bar if it is far smoother than all of the middle. The
 * whole work-group calls this. */
INLINE GpuBars
find_bars (Surface from, GpuRange valid, local Probe *probes)
{
  for (int i = my_item (); i < PROBES; i += items_in_group ())
    probes[i] = take_probe (from, valid, i);
  barrier (CLK_LOCAL_MEM_FENCE);

  float corner = probes[0].roughness, middle = INFINITY;

  for (int i = 1; i < PROBES; i++)
    middle = fmin (middle, probes[i].roughness);
  if (middle == INFINITY || middle < 3 * corner)
    return (GpuBars){ 0, -1 };
  /* Compression leaves the bars flat in some places and not in others. */
  return (GpuBars){ probes[0].level, fmax (corner, middle / 20) };
}

/* Takes the means of a block. */
INLINE bool
is_bar (GpuBars bars, float level, float roughness)
{
  return roughness <= 2.5f * bars.roughness &&
      fabs (level - bars.level) <= 0.5f + 0.5f * bars.roughness;
}

/* The same for single pixels, which stray further. */
INLINE int_n
are_in_bar (GpuBars bars, float_n levels, float_n roughnesses)
{
  return roughnesses <= 3 * bars.roughness &&
      ABSOLUTE (levels - bars.level) <= 0.5f + bars.roughness;
}
