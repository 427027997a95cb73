/* What the host and every kernel agree on, in C that both compile.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_ARGUMENTS_H
#define GPU_ARGUMENTS_H

#ifdef __OPENCL_VERSION__
typedef int cl_int;
typedef uint cl_uint;
typedef float cl_float;
/* In halves, because a device may lack 64-bit integers. */
typedef struct __attribute__ ((aligned (8))) {
  uint low;
  int high;
} GpuInt64;
#else
#include <CL/cl.h>
typedef cl_long GpuInt64;
#endif

/* What lies outside a picture whose row begins a b c. */
typedef enum {
  GPU_BORDER_CLAMP, /* a a | a b c */
  GPU_BORDER_MIRROR, /* c b | a b c */
  GPU_BORDER_ZERO, /* 0 0 | a b c */
  GPU_BORDER_SYMMETRIC, /* b a | a b c; not offered to users */
} GpuBorder;

/* How samples are stored. A cell is the bytes from one sample of a component
 * to its next, which other components may share. */
typedef struct {
  cl_int pitch; /* bytes in a cell */
  cl_int depth; /* bits in a sample */
  cl_int big_endian;
  cl_int rgb; /* the sample is the luma of the cell's R, G and B */
} GpuPacking;

/* Where one component of a frame or field lies in a buffer. */
typedef struct {
  GpuInt64 offset;
  cl_int stride;
  cl_int width;
  cl_int height;
  /* Lowest bit of the sample in its cell; of R, G and B for the luma of RGB. */
  cl_int shift[3];
} GpuView;

/* A block is the bytes of a plane's row after which its layout repeats. A field
 * is one sample of each cell of a component, and a block has whole cells. */
typedef struct {
  cl_int pitch; /* of the cells, in bytes */
  cl_int byte; /* where in a cell the word begins that holds it */
  cl_int shift;
  cl_int mask;
  cl_int in_block;
  cl_int n_samples; /* in a row, which may end within a block */
  /* Where it lies in a plane of its own. */
  cl_uint planar_offset;
  cl_int planar_stride;
  cl_int sample_step;
} GpuField;

typedef struct {
  cl_int block_bytes;
  cl_int word_bytes;
  cl_int big_endian;
  cl_int n_blocks;
  cl_int n_fields;
  GpuField fields[12];
} GpuBlockLayout;

/* The rows that a work-item of a tiled stencil computes. */
enum {
  GPU_STENCIL_TILE_ROWS = 8
};

#endif
