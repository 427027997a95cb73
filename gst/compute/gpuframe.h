/* Describes formats and frames as data, for kernels to be built from.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpulimits.h"

#include "common/arguments.h"

#define GPU_MAX_PLANES 4
#define GPU_MAX_COMPONENTS 4
#define GPU_MAX_SIZE 16384
#define GPU_MAX_RECORD_SIZE 256

typedef enum {
  GPU_MODEL_GRAY,
  GPU_MODEL_YUV,
  GPU_MODEL_RGB,
  GPU_MODEL_BAYER,
  GPU_MODEL_MATRIX,
} GpuModel;

typedef enum {
  GPU_VALUE_UNSIGNED,
  GPU_VALUE_SIGNED,
  GPU_VALUE_FLOAT,
} GpuValueType;

typedef struct {
  int plane;
  int pitch; /* bytes from one sample to the next: a cell */
  int shift; /* the sample's lowest bit in its cell */
  int x_subsampling; /* log2 */
  int y_subsampling;
  /* The first pixel that it has a sample for: 1 for some sites of a mosaic. */
  int x_origin;
  int y_origin;
  /* Further samples in the cell, as in v210. */
  int n_more;
  int more_shifts[2];
} GpuComponent;

typedef struct {
  GpuModel model;
  GpuValueType value_type;
  int depth;
  gboolean big_endian;
  int n_planes;
  /* Y, U, V; R, G, B; a mosaic, or its four sites. */
  int n_components;
  /* Alpha is only ever kept. It is described after the components. */
  int alpha_depth;
  GpuComponent components[GPU_MAX_COMPONENTS];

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
  /* Each field of 4:2:0 rounds the height of its chroma up. If both have an odd
   * height, that makes one row more than a progressive frame has. */
  gboolean extra_chroma_row;
  GpuPlane planes[GPU_MAX_PLANES];
  /* Where the luma of a mosaic or of planar RGB has been put, if anywhere. */
  GpuPlane luma;
  gboolean lacks_chroma; /* it becomes neutral later, and needs no filling */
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
  GpuPacking packing;
} GpuSurface;

static inline int
gpu_format_get_neutral_chroma (const GpuFormat *format)
{
  return 1 << (format->depth - 1);
}

static inline int
gpu_format_count_with_alpha (const GpuFormat *format)
{
  return format->n_components + (format->alpha_depth > 0);
}

/* The fewest pixels after which the layout of every plane's row repeats. */
int gpu_format_count_block_pixels (const GpuFormat *format);

/* The packings of the surfaces that the functions below give. */
GpuPacking gpu_format_get_packing (const GpuFormat *format, int component);
GpuPacking gpu_format_get_luma_packing (const GpuFormat *format);

GpuSurface gpu_frame_get_component (const GpuFrame *frame, int component);
/* The same, with the shift that it has once each four bytes of a cell are in
 * the host's order. */
GpuSurface gpu_frame_get_in_words (const GpuFrame *frame, int component);
GpuSurface gpu_frame_get_luma (const GpuFrame *frame);
/* Its width is in bytes. */
GpuSurface gpu_frame_get_plane (const GpuFrame *frame, int plane);

/* A progressive frame is its own one field. A field may have no rows. */
int gpu_frame_get_n_fields (const GpuFrame *frame);
GpuSurface gpu_frame_get_field (
    const GpuFrame *frame, GpuSurface whole, int field);

GpuSurface gpu_surface_crop (GpuSurface whole, const GpuRect *part);

/* For a frame of our own: puts its planes one after the other, with aligned
 * rows, and returns their size. The second gives them a buffer of that size. */
gsize gpu_frame_lay_out (GpuFrame *frame);
void gpu_frame_set_memory (GpuFrame *frame, cl_mem mem);

/* The part of whole in a user's region. A size of 0 reaches the edge. */
typedef struct {
  guint x;
  guint y;
  guint width;
  guint height;
} GpuRegion;

GpuRect gpu_region_clip (const GpuRegion *region, const GpuRect *whole);
