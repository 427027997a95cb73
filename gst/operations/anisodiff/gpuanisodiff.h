/* Perona-Malik diffusion.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "anisodiff/arguments.h"
#include "compute/gpuoperation.h"

/* One over the sum of the 8 neighbours' weights. A larger step can overshoot,
 * and is lowered to this. */
#define GPU_LARGEST_STEP_OF_8 (1.0 / 6)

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
  guint temporal;
  double min_value;
  double max_value;
  gboolean report; /* whether to read the measured kappa */
} GpuAnisodiffParams;

/* The output has the input's format. A job without one only measures kappa. */
extern const GpuOperationClass gpu_anisodiff_class;

/* Of the first component of the last job, once its fence has passed. */
double gpu_anisodiff_get_measured_kappa (
    const GpuOperation *operation, const GpuAnisodiffParams *params);
