/* Tells the bars around a picture from the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/ramp.cl"
#include "rows.cl"
#include "sums.cl"

/* A probe is a pair of blocks. Four lie in the frame's corners, the top left
 * first, and four around its centre. */
enum {
  PROBE_COLUMNS = 2 * GPU_NOISE_BLOCK,
  PROBE_ROWS = GPU_NOISE_BLOCK,
  CORNERS = 4,
  PROBES = 2 * CORNERS,
  PROBE_VECTORS = PROBE_COLUMNS / LANES,
  /* A work-item takes a vector's columns, and on a GPU half of the rows. */
  SLICE_ROWS = TILED ? PROBE_ROWS / 2 : PROBE_ROWS,
  PROBE_SLICES = PROBE_VECTORS * PROBE_ROWS / SLICE_ROWS,
};

/* Sums over the pixels with no hole beside them. */
typedef struct {
  float level;
  float roughness; /* the fine response */
  float middle;
  float pixels;
  float flat; /* pixels with no roughness */
} Probe;

INLINE Probe
take_probe (Surface from, GpuRange valid, int probe, int slice)
{
  int room_x = from.width - PROBE_COLUMNS - 2;
  int room_y = from.height - PROBE_ROWS - 2;
  int reach = probe < CORNERS ? 16 : 1; /* from the centre, in 32nds */
  int x = room_x * (probe & 1 ? 16 + reach : 16 - reach) / 32;
  int y = room_y * (probe & 2 ? 16 + reach : 16 - reach) / 32;
  Row above = { 0, 0, 0 }, row = above, below = above;
  float_n level = 0, roughness = 0, middle = 0, known = 0, flat = 0;

  if (room_x < 0 || room_y < 0)
    return (Probe){ 0, 0, 0, 0, 0 };

#pragma unroll 1
  for (int i = -2; i < SLICE_ROWS; i++) {
    above = row;
    row = below;
    below = read_row (from, valid,
        (x & -GPU_NOISE_BLOCK) + slice % PROBE_VECTORS * LANES,
        y + slice / PROBE_VECTORS * SLICE_ROWS + i + 2);
    if (i < 0)
      continue;

    float_n fine = fine_response (above, row, below);
    level += count_known (fine) * fill_holes (row.here, 0);
    roughness += fill_holes (magnitude (fine), 0);
    middle += fill_holes (magnitude (middle_response (above, below)), 0) *
        count_known (fine);
    known += count_known (fine);
    flat += fine == 0 ? (float_n) 1 : 0;
  }
  return (Probe){ add_lanes (level), add_lanes (roughness), add_lanes (middle),
    add_lanes (known), add_lanes (flat) };
}

/* The responses are infinite if there is nothing to measure. */
INLINE Probe
get_means (local const Probe *slices)
{
  Probe all = { 0, 0, 0, 0, 0 };

  for (int i = 0; i < PROBE_SLICES; i++) {
    all.level += slices[i].level;
    all.roughness += slices[i].roughness;
    all.middle += slices[i].middle;
    all.pixels += slices[i].pixels;
    all.flat += slices[i].flat;
  }
  if (all.pixels == 0)
    return (Probe){ 0, INFINITY, INFINITY, 0, 0 };
  return (Probe){ all.level / all.pixels, all.roughness / all.pixels,
    all.middle / all.pixels, 1, all.flat / all.pixels };
}

/* Noise that is clipped at black loses nearly half of its strength, and would
 * pass for that of the whole frame. White is left as it is: it is often a page,
 * whose print a higher kappa would blur. */
INLINE float
get_unclipping (float level, float middle)
{
  return 1 + 0.8f * ramp (level / (middle + 0.01f), 1.4f, 0.6f);
}

/* The top left corner, with the roughness of all that have its level. One alone
 * is smooth in some frames of a JPEG and rough in others. */
INLINE Probe
pool_corners (local const Probe *slices)
{
  Probe pool = get_means (slices);

  for (int i = 1; i < CORNERS; i++) {
    Probe other = get_means (slices + i * PROBE_SLICES);

    if (other.pixels > 0 &&
        fabs (other.level - pool.level) <=
            0.5f + 0.25f * fmin (other.middle, 2 * pool.middle + 2)) {
      pool.pixels++;
      pool.roughness += (other.roughness - pool.roughness) / pool.pixels;
      pool.middle += (other.middle - pool.middle) / pool.pixels;
      pool.flat += (other.flat - pool.flat) / pool.pixels;
    }
  }
  return pool;
}

/* The corner is part of a bar if it is far smoother than all of the centre. The
 * whole work-group calls this, with room for each slice of each probe. */
INLINE GpuBars
find_bars (Surface from, GpuRange valid, local Probe *probes)
{
  for (int i = my_item (); i < PROBES * PROBE_SLICES; i += items_in_group ())
    probes[i] = take_probe (from, valid, i / PROBE_SLICES, i % PROBE_SLICES);
  barrier (CLK_LOCAL_MEM_FENCE);

  Probe corner = pool_corners (probes);
  float roughness = INFINITY, middle = INFINITY;

  for (int i = CORNERS; i < PROBES; i++) {
    Probe centre = get_means (probes + i * PROBE_SLICES);

    roughness = fmin (roughness, centre.roughness);
    middle = fmin (middle, centre.middle);
  }
  /* Clipping halves the noise of a black corner. */
  float times = corner.level < corner.roughness ? 5 : 2.4f;
  /* By chance, JPEG takes all the finest noise out of some blocks. */
  if (roughness == INFINITY || roughness < times * corner.roughness ||
      middle < 2 * get_unclipping (corner.level, corner.middle) * corner.middle)
    return (GpuBars){ 0, -1, 0 };

  /* White noise responds with 4.8 and 1.6 sigma. Graphics are partly flat. */
  float sigma = corner.flat < 0.25f
      ? fmax (corner.roughness / 4.8f, corner.middle / 1.6f)
      : 0;
  /* Compression leaves the bars flat in some places and not in others. */
  return (
      GpuBars){ corner.level, fmax (corner.roughness, roughness / 20), sigma };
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
