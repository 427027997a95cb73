/* Describes formats and frames as data, for kernels to be built from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuerror.h"

#include "arguments.h"

#define GPU_MAX_PLANES 3
#define GPU_MAX_SIZE 16384
#define GPU_MAX_RECORD_SIZE 256

typedef enum {
  GPU_MODEL_GRAY,
  GPU_MODEL_YUV,
  GPU_MODEL_RGB,
  GPU_MODEL_MATRIX,
} GpuModel;

typedef struct {
  int plane;
  int pitch; /* bytes from one sample to the next: a cell */
  int shift; /* the sample's lowest bit in its cell */
  int x_subsampling; /* log2 */
  int y_subsampling;
} GpuComponent;

typedef struct {
  GpuModel model;
  GpuValueType value_type;
  int depth;
  gboolean big_endian;
  int n_planes;
  /* Y, U, V or R, G, B. Alpha is no component: it is only ever kept. */
  int n_components;
  GpuComponent components[3];

  /* Colorimetry: the range of luma or RGB, that of chroma, and the matrix. */
  int black;
  int white;
  int chroma_range;
  double red_weight;
  double blue_weight;
} GpuFormat;

typedef struct {
  cl_mem mem;
  gint64 offset;
  int stride;
} GpuPlane;

/* Borrows its format and its memory. */
typedef struct {
  const GpuFormat *format;
  int width;
  int height;
  gboolean interlaced;
  /* Interlaced 4:2:0 whose fields have odd heights: each rounds up on its own.
   */
  gboolean extra_chroma_row;
  GpuPlane planes[GPU_MAX_PLANES];
} GpuFrame;

typedef struct {
  int x;
  int y;
  int width;
  int height;
} GpuRect;

/* A view, with the buffer that it is in and how its samples are stored. */
typedef struct {
  cl_mem mem;
  GpuView view;
  int pitch;
  int depth;
  gboolean big_endian;
  gboolean rgb;
} GpuSurface;

/* The two kernel arguments of a surface. */
#define GPU_SURFACE_ARGS(surface) \
  GPU_MEM_ARG ((surface)->mem), GPU_ARG ((surface)->view)

static inline int
gpu_divide_up (int a, int b)
{
  return (a + b - 1) / b;
}

static inline int
gpu_format_get_neutral_chroma (const GpuFormat *format)
{
  return 1 << (format->depth - 1);
}

GpuSurface gpu_frame_get_component (const GpuFrame *frame, int component);
GpuSurface gpu_frame_get_luma (const GpuFrame *frame);
/* Its width is in bytes. */
GpuSurface gpu_frame_get_plane (const GpuFrame *frame, int plane);

/* A progressive frame is its own one field. A field may have no rows. */
int gpu_frame_get_n_fields (const GpuFrame *frame);
GpuSurface gpu_frame_get_field (
    const GpuFrame *frame, GpuSurface whole, int field);

/* Adds the build options that specialise samples.cl; side is "IN" or "OUT". */
void gpu_surface_define (
    const GpuSurface *surface, const char *side, GString *options);
