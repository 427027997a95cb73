/* Pictures into and out of buffers, laid out in all the ways that real sources
 * do. SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "picture.h"

typedef enum {
  STORAGE_HEAP,
  STORAGE_FD,
  /* Read-only pages, with an unreadable one right before the first byte or
   * after the last. */
  STORAGE_GUARD_BEFORE,
  STORAGE_GUARD_AFTER,
  N_STORAGES
} Storage;

/* All zeros is rows and planes back to back, described by a GstVideoMeta. */
typedef struct {
  gint row_padding; /* bytes after each row */
  gint plane_padding; /* bytes before each plane */
  gboolean bottom_up; /* negative strides */
  gboolean reversed_planes; /* the last plane comes first */
  gboolean separate_planes; /* one memory a plane */
  gboolean stray_bits; /* ones in the bits that 10-bit formats do not use */
  Storage storage;
} Layout;

/* A NULL @layout is GStreamer's default one, without a GstVideoMeta. Padding is
 * never zero. */
GstBuffer *picture_to_buffer (const Picture *picture, const Layout *layout);
Picture *picture_from_buffer (GstCaps *caps, GstBuffer *buffer);

/* A buffer of one memory, with a copy of @data. */
GstBuffer *buffer_new_stored (Storage storage, gconstpointer data, gsize size);
