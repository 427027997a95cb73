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
  GPU_OUTPUT_CORNERS,
  /* No picture: the pass that finds the largest and the mean gradient. */
  GPU_OUTPUT_TALLY,
} GpuOutput;

/* How gradients become samples. Kernels leave out the division by the mask's
 * sum, so the gradients of samples are whole numbers. strength.cl says what a
 * strength is. */
typedef struct {
  GpuInt64 threshold; /* a strength; 0 is off */
  cl_float scale; /* output samples for a gradient of 1 */
  cl_int off; /* the sample where there is no edge */
  cl_int on; /* the sample on a full edge */
  /* These take the scale and the thresholds from the findings. */
  cl_int normalize;
  cl_int auto_threshold;
} GpuShading;

typedef struct {
  cl_int x;
  cl_int y;
  cl_int width;
  cl_int height;
} GpuArea;

/* The part of a map of float strengths that is measured. */
typedef struct {
  GpuArea part;
  cl_int map_width;
  cl_int is_squared;
} GpuMapArea;

/* Of the gradient's sizes. */
typedef struct {
  cl_float largest;
  cl_float total;
  cl_float squares;
} GpuTally;

/* What the measuring kernels leave for those that draw, and for the host. */
typedef struct {
  GpuTally tally;
  cl_float white; /* the size that normalize makes white */
  /* The strengths that auto-threshold chose. high is also the threshold. */
  cl_int low;
  cl_int high;
} GpuFindings;

enum {
  GPU_HISTOGRAM_BINS = 176, /* they fit the smallest local memory */
  GPU_RANK_DIGIT_BITS = 7,
  /* The blocks that auto-threshold samples, as a grid of work-items. */
  GPU_THRESHOLD_BLOCK_COLUMNS = 16,
  GPU_THRESHOLD_BLOCK_ROWS = 32,
  GPU_THRESHOLD_TILED_ITEMS = 8, /* that share a block */
  /* Likewise its points. */
  GPU_THRESHOLD_POINT_COLUMNS = 256,
  GPU_THRESHOLD_POINT_ROWS = 128,
  GPU_THRESHOLD_MIDDLE_ROWS = 80, /* of those; captions lie above and below */
};

typedef struct {
  cl_uint bins[GPU_HISTOGRAM_BINS];
  /* The search for a rank: the bits found so far, and the rank among the
   * strengths that begin with them. */
  cl_uint prefix;
  cl_uint rank;
} GpuHistogram;

/* The sizes that auto-threshold has sampled. */
typedef struct {
  cl_uint in_blocks[GPU_HISTOGRAM_BINS];
  /* The points of the middle rows, and from bit 16 those of the outer ones. */
  cl_uint at_points[GPU_HISTOGRAM_BINS];
  cl_int votes[GPU_HISTOGRAM_BINS]; /* see vote_on_noise () */
  /* The blocks that are not blank, and sums of where they lie across and down.
   */
  cl_int blocks;
  cl_int places[2];
  cl_int squares[2];
} GpuSizeSurvey;

#define GPU_GRADIENT_CLEARANCE 4.6f

/* How the settings shape the sizes. */
typedef struct {
  cl_float unit; /* the size of a gradient of one sample, in the map */
  cl_float one_step; /* the size, in samples, that a step of one sample makes */
  /* In multiples of the noise: a size that noise alone hardly ever reaches. */
  cl_float clearance;
  /* What vote_on_noise () measures on noise. 0 turns the votes off. */
  cl_float roughness;
  cl_int reach; /* how many pixels away a step is felt */
  cl_int n_fields;
} GpuSizeTraits;

enum {
  GPU_MAX_MASK_RADIUS = 3,
  GPU_MAX_BLUR_RADIUS = 24,
  GPU_FLOAT_MARGIN = 32, /* floats on each side of a row */
  GPU_FLOAT_BATCH = 64, /* the most that a work-item takes at once */
  GPU_BLUR_LAYERS = 2,
  GPU_CORNER_LAYERS = 5,
  GPU_BLURRED_RING_ROWS = 8, /* a power of two that holds any mask */
};

/* The passes of window.cl. */
enum {
  GPU_PASS_FILL,
  GPU_PASS_ACROSS,
  GPU_PASS_DOWN,
};

typedef struct {
  cl_int width;
  cl_int height;
  cl_int radius;
  cl_int border;
  cl_int stride; /* of the work memory, in floats */
  cl_int ring_rows; /* with STREAMS: a power of two */
  cl_int pass; /* without */
} GpuWindow;

/* By the distance from the middle. */
typedef struct {
  cl_float at[GPU_MAX_BLUR_RADIUS + 1];
} GpuBlurWeights;

enum {
  GPU_FLOAT_TILE_COLUMNS = 64,
  /* The most that a tile's blur, mask and corner window may reach together. */
  GPU_FLOAT_TILE_REACH = 8,
};

/* A work-group of float_tile.cl gives all of its tile but the margins. */
typedef struct {
  cl_int blur_radius;
  cl_int margin_columns; /* whole vectors */
  cl_int margin_rows;
  cl_int border;
} GpuFloatTile;

/* Where one blurred component lies in its buffer, in floats. */
typedef struct {
  cl_int origin;
  cl_int stride;
  cl_int height;
  cl_int row_mask; /* all ones, unless it is a ring of the last few rows */
  cl_int x_subsampling; /* log2 */
  cl_int y_subsampling;
} GpuBlurredPlane;

typedef struct {
  GpuBlurredPlane of[4];
} GpuBlurred;

enum {
  GPU_CANNY_WORD = 32, /* pixels in a word of a bitmap */
  GPU_CANNY_RUNS = GPU_CANNY_WORD / 2, /* the most runs that a word can hold */
  /* What a work-group of the tiled variant thins. */
  GPU_CANNY_TILE_WORDS = 4,
  GPU_CANNY_TILE_ROWS = 32,
};

/* The bitmaps of hysteresis, in their order in one buffer. */
enum {
  GPU_CANNY_WEAK,
  GPU_CANNY_STRONG,
  GPU_CANNY_EDGES,
  GPU_CANNY_BITMAPS,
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
