/* What the host and gpuanisodiff's kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_ANISODIFF_ARGUMENTS_H
#define GPU_ANISODIFF_ARGUMENTS_H

#include "../common/arguments.h"

typedef enum {
  GPU_CONDUCTION_EXPONENTIAL = 1,
  GPU_CONDUCTION_QUADRATIC,
  GPU_CONDUCTION_TUKEY,
} GpuConduction;

/* Beyond these the result is the same, and floats would overflow. */
#define GPU_MIN_KAPPA 1e-6f
#define GPU_MAX_KAPPA 1e9f

/* One launch of diffusion. */
typedef struct {
  cl_float kappa;
  cl_int kappa_index; /* into the measured kappas, or -1 for the one above */
  cl_float delta_t;
  cl_int iterations;
  cl_int border;
  cl_int from_state; /* floats of an earlier launch, in place of the source */
  cl_int to_state;
  cl_int strip_width;
} GpuDiffusion;

/* A halo is the margin that a strip or tile reads but does not write. Each
 * iteration uses up one pixel of it. */
enum {
  GPU_DIFFUSION_STRIP_HALO = 16,
  GPU_DIFFUSION_TILE_HALO = 4,
  GPU_DIFFUSION_ITEM_ROWS = 4, /* of a tile, for each work-item */
  GPU_NOISE_BLOCK = 8, /* pixels square; half a vector */
};

#endif
