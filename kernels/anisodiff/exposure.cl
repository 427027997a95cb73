/* Finds a large change of the whole picture's light, before the changes are
 * measured. It would otherwise pass for a cut. light.cl finds what is left.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "changes.cl"

/* A probe is a small block. */
enum {
  PROBE_COLUMNS = 16,
  PROBE_ROWS = 4,
  PROBES_ACROSS = 12,
  PROBES_DOWN = 10,
  PROBES = PROBES_ACROSS * PROBES_DOWN,
  LEAST_PROBE_PIXELS = 16, /* that are no holes */
};

typedef struct {
  float level; /* of the past; NaN if the probe tells nothing */
  float rise;
} Probe;

INLINE Probe
read_probe (Surface from, Picture changes, int index, float sigma)
{
  int left = (from.width - PROBE_COLUMNS) * (2 * (index % PROBES_ACROSS) + 1) /
          (2 * PROBES_ACROSS) &
      -PROBE_COLUMNS;
  int top = (from.height - PROBE_ROWS) * (2 * (index / PROBES_ACROSS) + 1) /
      (2 * PROBES_DOWN);
  float_n pixels = 0, samples = 0, sum = 0, squares = 0;

#pragma unroll 1
  for (int i = 0; i < PROBE_ROWS * PROBE_COLUMNS; i += LANES) {
    int x = left + i % PROBE_COLUMNS, y = top + i / PROBE_COLUMNS;
    float_n change = real_changes (*vector_at (changes, x, y));
    float_n known = count_known (change);

    change = fill_holes (change, 0);
    pixels += known;
    samples += known * CONVERT (float, read_samples (from, x, y));
    sum += change;
    squares += change * change;
  }

  float count = add_lanes (pixels), rise = add_lanes (sum) / fmax (count, 1);
  float variance = add_lanes (squares) / fmax (count, 1) - rise * rise;
  /* Bars, graphics and clipped areas have no noise, and follow no light. */
  bool tells = count >= LEAST_PROBE_PIXELS && variance > 0.01f * sigma * sigma;

  return (Probe){ tells ? add_lanes (samples) / count - rise : NAN, rise };
}

/* A straight line through some of the probes. */
typedef struct {
  GpuLight light;
  float probes;
  float distance; /* their mean one, from the line before */
} Fit;

/* Takes the probes within reach of the line before. */
INLINE Fit
fit_probes (local const Probe *probes, int n_probes, GpuLight before,
    float reach, float sigma)
{
  float count = 1e-3f, levels = 0, rises = 0, squares = 0, products = 0,
        distances = 0;

#pragma unroll 1
  for (int i = 0; i < n_probes; i++) {
    Probe probe = probes[i];
    float distance = fabs (probe.rise - added_light (before, probe.level).s0);

    if (distance < reach) {
      count++;
      distances += distance;
      levels += probe.level;
      rises += probe.rise;
      squares += probe.level * probe.level;
      products += probe.level * probe.rise;
    }
  }

  /* A flat picture has no slope to find. */
  float gain = (products - levels * rises / count) /
      (fdim (squares, levels * levels / count) + count * sigma * sigma);

  return (Fit){ { (rises - gain * levels) / count, gain }, count,
    distances / count };
}

/* Each fit leaves out more of what has moved, and the last takes the probes
 * within half a sigma. The result is no light at all unless it is large, and
 * explains most of the probes. */
INLINE GpuLight
fit_exposure (local const Probe *probes, int n_probes, float sigma)
{
  const GpuLight none = { 0, 0 };
  Fit fit = fit_probes (probes, n_probes, none, FLT_MAX, sigma);
  float all = fit.probes;

  if (fit.distance < 0.3f * sigma || all < 8)
    return none;
#pragma unroll 1
  for (int pass = 0; pass < 4; pass++)
    fit = fit_probes (probes, n_probes, fit.light,
        fmax (pass < 3 ? 2 * fit.distance : 0, 0.5f * sigma), sigma);

  /* A cut to an unrelated shot has a gain near -1. */
  return fit.probes > 0.65f * all && fit.light.gain > -0.6f ? fit.light : none;
}

/* One work-group. */
kernel void
find_exposure (global const uchar *source, GpuView view, global float *changes,
    GpuPadded shape, global const GpuNoise *noises, GpuAveraging averaging,
    global GpuVerdict *verdicts)
{
  local Probe probes[PROBES];
  global GpuVerdict *verdict = verdicts + averaging.verdict_index;
  Surface from = open_surface (source, view, IN);
  float sigma = get_sigma (noises, averaging, verdict->held);
  bool has_probes = !averaging.fresh && from.width >= PROBE_COLUMNS &&
      from.height >= PROBE_ROWS;
  /* With a constant count, Rusticl would unroll the fits, and spill. */
  int n_probes = has_probes ? PROBES : 0;

  for (int i = my_item (); i < n_probes; i += items_in_group ())
    probes[i] = read_probe (from, (Picture){ changes, shape }, i, sigma);
  barrier (CLK_LOCAL_MEM_FENCE);
  if (my_item () == 0)
    verdict->exposure = fit_exposure (probes, n_probes, sigma);
}
