/* Copies a large block of memory on several cores.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

/* It has threads only while it is given large blocks. */
GstTaskPool *gst_gpu_copiers_new (void);
void gst_gpu_copiers_free (GstTaskPool *copiers);

/* One core fills pinned memory at a fifth of the rate of a card's bus. */
void gst_gpu_copy (
    GstTaskPool *copiers, guint8 *target, const guint8 *source, gsize size);
