/* What a device allows, and the shapes of work that follow from that.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevicelist.h"

/* The fewest work-items that the tiled kernels are written for. */
#define GPU_MIN_GROUP_SIZE 12

typedef enum {
  GPU_VARIANT_AUTO,
  GPU_VARIANT_VECTOR,
  GPU_VARIANT_TILED,
  GPU_VARIANT_IMAGE,
} GpuVariant;

/* For one variant on one device. Kernels get the upper-case names as macros. */
typedef struct {
  GpuVariant variant; /* never auto */
  gboolean tiled; /* TILED: any variant but vector */
  int lanes; /* LANES: pixels in a kernel's vectors */
  int group_size; /* GROUP: the most work-items in a group; 1 for vector */
  int items_across; /* of those, where they cover a picture */
  int team_size; /* GROUP, for a kernel that runs as a single work-group */
  int local_bytes; /* LOCAL_BYTES: the local memory that a group may use */
  int max_steps; /* passes through all its loops that a work-item may make */
  int compute_units;
  gboolean has_int64;
} GpuLimits;

gboolean gpu_limits_init (GpuLimits *limits, const GpuDeviceInfo *info,
    GpuVariant variant, GError **error);

/* The best LANES for stencil.cl, on cells of this size. */
int gpu_limits_get_stencil_lanes (
    const GpuLimits *limits, int pitch, int radius);

/* Into how many strips a vector kernel cuts the rows: per_core for each core if
 * they then have min_rows, and more if max_steps needs it. */
int gpu_limits_count_strips (const GpuLimits *limits, int height, int per_core,
    int min_rows, int steps_per_row);

static inline int
gpu_divide_up (int a, int b)
{
  return (a + b - 1) / b;
}

static inline gsize
gpu_round_up (gsize value, gsize step)
{
  return (value + step - 1) / step * step;
}
