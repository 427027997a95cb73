/* Perona-Malik diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

typedef enum {
  GPU_COMPONENTS_ALL,
  GPU_COMPONENTS_LUMA,
} GpuComponents;

/* The properties of gpuanisodiff. */
typedef struct {
  double kappa;
  gboolean auto_kappa;
  double delta_t;
  guint iterations;
  GpuConduction conduction;
  int neighbors;
  GpuComponents components;
  GpuBorder border;
} GpuAnisodiffParams;

/* The frames have the same format and size. *kappa, unless NULL, gets the one
 * used for the first component. */
void gpu_anisodiff (GpuQueue *queue, const GpuAnisodiffParams *params,
    const GpuFrame *in, const GpuFrame *out, double *kappa);

/* Builds the kernels ahead of the first frame that needs them. */
void gpu_anisodiff_prepare (
    GpuQueue *queue, const GpuAnisodiffParams *params, const GpuFormat *format);
