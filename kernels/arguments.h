/* What the host and the kernels agree on, in C that both compile.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_ARGUMENTS_H
#define GPU_ARGUMENTS_H

#ifdef __OPENCL_VERSION__
typedef int cl_int;
typedef uint cl_uint;
typedef long cl_long;
typedef float cl_float;
#endif

typedef enum {
  GPU_BORDER_CLAMP,
  GPU_BORDER_MIRROR,
  GPU_BORDER_ZERO,
} GpuBorder;

/* One component of a frame or field, inside a buffer. A cell is the bytes
 * from one of its samples to the next, which other components may share. */
typedef struct {
  cl_long offset;
  cl_int stride;
  cl_int width;
  cl_int height;
  /* Lowest bit of the sample in its cell; of R, G and B for the luma of RGB. */
  cl_int shift[3];
} GpuView;

/* gpusobel */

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

/* How gradients become samples. "Sums" are gradients before the division by
 * the mask's sum; a "strength" is their L1 norm or squared L2 norm. */
typedef struct {
  cl_long threshold; /* a strength; 0 is off */
  cl_float scale; /* samples per unit of the sums */
  cl_int normalize;
  cl_int off; /* the sample for e = 0 */
  cl_int on; /* the sample for e = 1 */
} GpuShading;

typedef struct {
  cl_float largest;
  cl_float total;
} GpuTally;

enum {
  GPU_SOBEL_TILE_ITEMS = 32, /* work-items across a tile */
  GPU_SOBEL_ITEM_ROWS = 4,
  GPU_CANNY_WORD = 32, /* pixels in a word of a bitmap */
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

/* gpuanisodiff */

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
} GpuDiffusion;

/* A launch runs as many iterations as its halo is wide. */
enum {
  GPU_DIFFUSION_STRIP_HALO = 16,
  GPU_DIFFUSION_TILE_HALO = 4,
  GPU_DIFFUSION_TILE_ITEMS = 16, /* work-items across a tile */
  GPU_DIFFUSION_ITEM_ROWS = 4,
  GPU_NOISE_BLOCK = 8, /* pixels square; half a vector */
};

/* gpuminpick */

/* A value's rank is (ordinal ^ flip) - best, modulo the width of its type.
 * The lowest rank wins, and those outside the value range wrap past worst. */
typedef struct {
  cl_uint flip;
  cl_uint best;
  cl_uint worst;
} GpuRanking;

typedef struct {
  cl_uint x;
  cl_uint y;
  cl_uint bits; /* the sample, or a matrix's 32 bits */
} GpuPickResult;

typedef enum {
  GPU_VALUE_SAMPLE,
  GPU_VALUE_S32,
  GPU_VALUE_U32,
  GPU_VALUE_F32,
} GpuValueType;

enum {
  GPU_PICK_SEGMENT = 256, /* pixels of a row that share one minimum */
  GPU_PICK_SEGMENT_ITEMS = 16,
};

#endif
