/* What the host and gpusobel's kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_SOBEL_ARGUMENTS_H
#define GPU_SOBEL_ARGUMENTS_H

#include "../common/arguments.h"

typedef enum {
  GPU_OPERATOR_SOBEL,
  GPU_OPERATOR_SCHARR,
  GPU_OPERATOR_PREWITT,
} GpuOperator;

typedef enum {
  GPU_NORM_L1 = 1,
  GPU_NORM_L2,
} GpuNorm;

typedef enum {
  GPU_OUTPUT_MAGNITUDE,
  GPU_OUTPUT_X,
  GPU_OUTPUT_Y,
  GPU_OUTPUT_DIRECTION,
  GPU_OUTPUT_CANNY,
  /* No picture: the pass that finds the largest and the mean gradient. */
  GPU_OUTPUT_TALLY,
} GpuOutput;

/* How gradients become samples. Kernels leave out the division by the mask's
 * sum, so their gradients are whole numbers. A gradient's strength is its L1
 * norm or the square of its L2 norm, which is a whole number too. */
typedef struct {
  GpuInt64 threshold; /* a strength; 0 is off */
  cl_float scale; /* output samples for a gradient of 1 */
  cl_int normalize;
  cl_int off; /* the sample where there is no edge */
  cl_int on; /* the sample on a full edge */
} GpuShading;

typedef struct {
  cl_float largest;
  cl_float total;
} GpuTally;

enum {
  GPU_CANNY_WORD = 32 /* pixels in a word of a bitmap */
};

/* The bitmaps of hysteresis, in their order in one buffer. */
enum {
  GPU_CANNY_WEAK,
  GPU_CANNY_EDGES,
  GPU_CANNY_SEEDS, /* two, read and written in turn */
  GPU_CANNY_BITMAPS = GPU_CANNY_SEEDS + 2,
};

typedef struct {
  cl_float scale; /* source sample to target sample */
  cl_float bias;
  cl_float color;
  cl_float opacity;
  cl_int x_subsampling; /* log2 */
  cl_int y_subsampling;
} GpuBlend;

#endif
