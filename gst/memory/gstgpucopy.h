/* Copies a large block of memory on several cores.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* It starts as zeros, and gets its threads with the first large block. */
typedef struct {
  GThreadPool *threads;
  GAsyncQueue *done;
} GstGpuCopiers;

void gst_gpu_copiers_clear (GstGpuCopiers *copiers);

/* memcpy () into pinned memory, which one core fills at a fifth of the rate of
 * a card's bus. All is copied on return. */
void gst_gpu_copy (
    GstGpuCopiers *copiers, guint8 *target, const guint8 *source, gsize size);
