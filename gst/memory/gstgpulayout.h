/* Where a frame lies in its buffer, checked against the buffer's size.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstgpuformat.h"

typedef struct {
  gsize start;
  gsize size;
} GstGpuSpan;

typedef struct {
  /* Without memory, and with offsets from the start of each plane's span. */
  GpuFrame frame;
  /* The bytes of the buffer that each plane reaches over. */
  GstGpuSpan spans[GPU_MAX_PLANES];
  /* The part of the frame that a crop meta keeps, or all of it. */
  GpuRect crop;
  /* Whether the frame is a window on a larger picture. */
  gboolean is_window;
  /* Whether an element that reads no video meta would find the frame. */
  gboolean is_default;
  gboolean is_bottom_field; /* of an alternate stream */

  /* Unless these are NULL, there are no spans, and the rows must be gathered
   * from what the metas describe: the frame, or each of its fields. That is so
   * for fields that lie apart, and for a meta with a map function of its own.
   */
  GstVideoMeta *metas[2];
  guint origin[2]; /* of a window */
  gboolean has_field_metas;
} GstGpuLayout;

/* The layout borrows format. */
gboolean gst_gpu_layout_init (GstGpuLayout *layout, const GstGpuFormat *format,
    GstBuffer *buffer, GError **error);

/* For a buffer from our own pool, which has the flags and metas of the input.
 * Makes those metas true of the output. */
gboolean gst_gpu_layout_init_output (GstGpuLayout *layout,
    const GstGpuFormat *format, GstBuffer *buffer, const GstGpuLayout *input,
    GError **error);

static inline gboolean
gst_gpu_layout_needs_gathering (const GstGpuLayout *layout)
{
  return layout->metas[0] != NULL;
}

gboolean gst_gpu_meta_has_own_map (const GstVideoMeta *meta);

/* Bytes from a plane's first to the top left of the layout's window. */
gint64 gst_gpu_layout_get_window_offset (
    const GstGpuLayout *layout, int plane, gint stride);
