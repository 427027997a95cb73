/* Tells the bars around a picture from the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "rows.cl"
#include "sums.cl"

/* A probe is a pair of blocks. The first lies in the frame's corner, and the
 * others around its middle. */
enum {
  PROBE_COLUMNS = 2 * GPU_NOISE_BLOCK,
  PROBE_ROWS = GPU_NOISE_BLOCK,
  PROBES = 5,
  PROBE_VECTORS = PROBE_COLUMNS / LANES,
};

/* Sums over the pixels with no hole beside them. */
typedef struct {
  float level;
  float roughness;
  float pixels;
  float flat; /* pixels with no roughness */
} Probe;

INLINE Probe
take_probe (Surface from, GpuRange valid, int probe, int vector)
{
  int room_x = from.width - PROBE_COLUMNS - 2;
  int room_y = from.height - PROBE_ROWS - 2;
  int x = probe == 0 ? 0 : room_x * (probe & 1 ? 15 : 17) / 32;
  int y = probe == 0 ? 0 : room_y * (probe & 2 ? 15 : 17) / 32;
  Row above = { 0, 0, 0 }, row = above, below = above;
  float_n level = 0, roughness = 0, known = 0, flat = 0;

  if (room_x < 0 || room_y < 0)
    return (Probe){ 0, 0, 0, 0 };

#pragma unroll 1
  for (int i = -2; i < PROBE_ROWS; i++) {
    above = row;
    row = below;
    below = read_row (
        from, valid, (x & -GPU_NOISE_BLOCK) + vector * LANES, y + i + 2);
    if (i < 0)
      continue;

    float_n fine = fine_response (above, row, below);
    level += count_known (fine) * fill_holes (row.here, 0);
    roughness += fill_holes (magnitude (fine), 0);
    known += count_known (fine);
    flat += fine == 0 ? (float_n) 1 : 0;
  }
  return (Probe){ add_lanes (level), add_lanes (roughness), add_lanes (known),
    add_lanes (flat) };
}

/* The roughness is infinite if there is nothing to measure. */
INLINE GpuBars
get_means (local const Probe *vectors)
{
  float level = 0, roughness = 0, pixels = 0, flat = 0;

  for (int i = 0; i < PROBE_VECTORS; i++) {
    level += vectors[i].level;
    roughness += vectors[i].roughness;
    pixels += vectors[i].pixels;
    flat += vectors[i].flat;
  }
  if (pixels == 0)
    return (GpuBars){ 0, INFINITY, 0 };

  roughness /= pixels;
  /* White noise is 4.8 sigma rough. Graphics are partly flat. */
  return (GpuBars){ level / pixels, roughness,
    flat < pixels / 4 ? roughness / 4.8f : 0 };
}

/* The corner is part of a bar if it is far smoother than all of the middle. The
 * whole work-group calls this, with room for each vector of each probe. */
INLINE GpuBars
find_bars (Surface from, GpuRange valid, local Probe *probes)
{
  for (int i = my_item (); i < PROBES * PROBE_VECTORS; i += items_in_group ())
    probes[i] = take_probe (from, valid, i / PROBE_VECTORS, i % PROBE_VECTORS);
  barrier (CLK_LOCAL_MEM_FENCE);

  GpuBars corner = get_means (probes);
  float middle = INFINITY;

  for (int i = 1; i < PROBES; i++)
    middle = fmin (middle, get_means (probes + i * PROBE_VECTORS).roughness);
  /* Clipping halves the noise of a black corner. */
  float times = corner.level < corner.roughness ? 6 : 3;
  if (middle == INFINITY || middle < times * corner.roughness)
    return (GpuBars){ 0, -1, 0 };
  /* Compression leaves the bars flat in some places and not in others. */
  return (GpuBars){ corner.level, fmax (corner.roughness, middle / 20),
    corner.sigma };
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
      magnitude (levels - bars.level) <= 0.5f + bars.roughness;
}
