/* Tells the bars around a picture from the picture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grid.cl"
#include "../common/samples.cl"
#include "arguments.h"

/* A probe is a square of pixels. The first lies in the frame's corner, and the
 * others around its middle. */
enum {
  PROBE = 12,
  PROBES = 5,
};

typedef struct {
  uint level;
  uint roughness; /* the size of the response to (1 -2 1) x (1 -2 1) */
  uint pixels;
} Probe;

INLINE void
add_to (local uint *sum, uint amount)
{
  if (GROUP == 1)
    *sum += amount;
  else
    atomic_add (sum, amount);
}

INLINE void
probe_pixel (Surface from, GpuRange valid, int x, int y, local Probe *probe)
{
  int level = 0, response = 0;

  /* A small mosaic lacks some of its sites. */
  if (from.width == 0 || from.height == 0)
    return;

#pragma unroll 1
  for (int i = 0; i < 9; i++) {
    level = fetch_sample (from, x + i % 3, y + i / 3, GPU_BORDER_CLAMP);
    if (HOLES && (level < valid.lowest || level > valid.highest))
      return;
    response += (i % 3 == 1 ? -2 : 1) * (i / 3 == 1 ? -2 : 1) * level;
  }
  add_to (&probe->level, level);
  add_to (&probe->roughness, ABSOLUTE (response));
  add_to (&probe->pixels, 1);
}

/* The corner is part of a bar if it is far smoother than all of the middle. The
 * whole work-group calls this, and its first work-item gets the result. */
INLINE GpuBars
find_bars (Surface from, GpuRange valid, local Probe *probes)
{
  for (int i = my_item (); i < PROBES; i += items_in_group ())
    probes[i] = (Probe){ 0, 0, 0 };
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = my_item (); i < PROBES * PROBE * PROBE; i += items_in_group ()) {
    int probe = i / (PROBE * PROBE), x = i % PROBE, y = i / PROBE % PROBE;

    if (probe > 0) {
      x += from.width * (probe & 1 ? 15 : 17) / 32 - PROBE / 2;
      y += from.height * (probe & 2 ? 15 : 17) / 32 - PROBE / 2;
    }
    probe_pixel (from, valid, x, y, probes + probe);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  float pixels = GREATER (probes[0].pixels, 1);
  float roughness = probes[0].roughness / pixels;
  float middle = INFINITY;

  for (int i = 1; i < PROBES; i++)
    if (probes[i].pixels > 0)
      middle = fmin (middle, (float) probes[i].roughness / probes[i].pixels);
  if (probes[0].pixels == 0 || middle == INFINITY || middle < 3 * roughness)
    return (GpuBars){ 0, -1 };
  /* Compression leaves the bars flat in some places and not in others. */
  return (GpuBars){ probes[0].level / pixels, fmax (roughness, middle / 20) };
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
