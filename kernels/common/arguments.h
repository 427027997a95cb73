/* What the host and every kernel agree on, in C that both compile.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef GPU_ARGUMENTS_H
#define GPU_ARGUMENTS_H

#ifdef __OPENCL_VERSION__
typedef uchar cl_uchar;
typedef ushort cl_ushort;
typedef int cl_int;
typedef uint cl_uint;
typedef float cl_float;
/* In halves, because a device may lack 64-bit integers. */
typedef struct {
  uint low;
  int high;
} GpuInt64;
#else
#include <CL/cl.h>
/* Aligned as its halves are, so that a struct is the same on every host. */
typedef cl_long GpuInt64 __attribute__ ((aligned (4)));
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
  /* Lowest bit of the sample in its cell. The luma of a packed format has those
   * of all three components. */
  cl_int shift[3];
} GpuView;

/* A step is up to 16 bytes of a packed plane's row, after which its layout
 * repeats. This moves one component between a step and a plane of its own. */
typedef struct {
  GpuView planar; /* in bytes */
  cl_int step_bytes; /* there */
  /* For each byte of the result, which byte it is; from 128 on, none. */
  cl_uchar shuffle[16];
  /* The words of the planar side are multiplied, to move their bits up. */
  cl_ushort factors[8];
  cl_int shift; /* down, after that, to unpack */
} GpuMove;

typedef struct {
  cl_int step_bytes;
  cl_int n_moves;
  GpuMove moves[4];
  cl_uchar fixed[16]; /* bits that every packed step has besides */
  cl_int keeps; /* whether it also has bits of the original frame's step */
  cl_uchar kept[16]; /* which */
} GpuRepacking;

/* The stored plane that an operation makes its own luma from. */
typedef struct {
  GpuView view; /* in bytes, unless it is a mosaic */
  GpuRepacking plan; /* unless it is a mosaic */
  /* The pixel at which the part of the luma that a kernel is given begins. */
  cl_int left;
  cl_int top;
} GpuLumaSource;

/* Planes to fill with the same four bytes. Their views are in bytes, and may
 * have no rows. */
typedef struct {
  GpuView planes[2];
  cl_uint pattern;
} GpuFill;

/* The rows that a work-item of a tiled stencil computes. With 8 lanes it then
 * loads at most 2.5 times as much. */
#define GPU_STENCIL_TILE_ROWS(radius) ((radius) == 1 ? 8 : 12 * (radius))

enum {
  /* With one, finding its place would be most of a work-item's time. */
  GPU_VIEW_ITEM_ROWS = 4,
};

#endif
