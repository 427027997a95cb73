/* Puts pools of device memory into allocation queries.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstgpuformat.h"

/* Makes a pool over allocator the query's only one. Keeps the prefix,
 * padding and alignment that the query asks for. */
gboolean gst_gpu_allocation_set_pool (GstQuery *query, GstAllocator *allocator);

/* Makes allocator the first choice, with the same wishes kept. */
void gst_gpu_allocation_set_allocator (
    GstQuery *query, GstAllocator *allocator);

/* Whether an element has put a pool or an allocator of its own in it. */
gboolean gst_gpu_allocation_has_memory (GstQuery *query);

/* Asks for as many buffers as the pool of decided does. */
void gst_gpu_allocation_copy_min_buffers (GstQuery *query, GstQuery *decided);

/* A frame cannot begin among pixels that share a cell, so for such formats this
 * makes upstream crop by copying. */
void gst_gpu_allocation_keep_crops_exact (
    GstQuery *query, const GpuFormat *format);
