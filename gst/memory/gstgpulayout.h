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
} GstGpuLayout;

/* The layout borrows format. */
gboolean gst_gpu_layout_init (GstGpuLayout *layout, const GstGpuFormat *format,
    GstBuffer *buffer, GError **error);
