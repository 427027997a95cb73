/* What the host and gpuminpick's kernels agree on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_MINPICK_ARGUMENTS_H
#define GPU_MINPICK_ARGUMENTS_H

#include "../common/arguments.h"

/* Turns values into ranks, of which the lowest is the best. Take a value as an
 * integer that sorts as it does; its rank is (integer ^ flip) - best, and
 * wraps around. Values outside the range get ranks above worst. */
typedef struct {
  cl_uint flip;
  cl_uint best;
  cl_uint worst;
} GpuRanking;

/* Columns left to right - 1 of rows top to bottom - 1. */
typedef struct {
  cl_int left;
  cl_int top;
  cl_int right;
  cl_int bottom;
} GpuPickBox;

/* One launch makes the picks from first to last - 1, of count in all. Each
 * rules out the pixels within reach of it. */
typedef struct {
  cl_int count;
  cl_int first;
  cl_int last;
  cl_int reach;
} GpuPickRound;

/* A GPU's table of keys, with one for each square tile of the frame. */
typedef struct {
  cl_int shift; /* a side is 1 << shift pixels */
  cl_int columns; /* a multiple of 4; some may lie outside the frame */
  cl_int count;
} GpuPickTiles;

/* How a work-group shares the tiles that a pick reaches. */
typedef struct {
  cl_int count;
  cl_int size; /* in work-items */
} GpuPickTeams;

typedef struct {
  cl_uint x;
  cl_uint y;
  cl_uint bits; /* the sample, or a matrix's 32 bits */
  /* From the pick to its centre. */
  cl_float center_dx;
  cl_float center_dy;
} GpuPickResult;

enum {
  /* On a CPU, this many pixels of a row share one key. */
  GPU_PICK_SEGMENT = 256,
  GPU_PICK_STRIP_LANES = 16,
  /* On a GPU a tile is 32 x 32 pixels or, for peaks, 16 x 16 blocks. */
  GPU_PICK_TILE_SHIFT = 5,
  GPU_PICK_BLOCKS_SHIFT = 4,
  GPU_PICK_TILE_LANES = 4,
  GPU_PICK_TILE_SHARES = 32, /* of 32 pixels, with a word of bits each */
};

#endif
