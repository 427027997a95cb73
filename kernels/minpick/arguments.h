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

typedef struct {
  cl_uint x;
  cl_uint y;
  cl_uint bits; /* the sample, or a matrix's 32 bits */
} GpuPickResult;

enum {
  GPU_PICK_SEGMENT = 256, /* pixels of a row that share one minimum */
  GPU_PICK_LANES = 16,
};

#endif
