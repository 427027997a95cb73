/* Host memory that an operation's results are read into.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpubuffer.h"

typedef struct {
  /* The last that were read, or zeros. A read may change the address. */
  gpointer data;
  gsize size;
  GpuBuffer *pinned; /* if set, data is its map */
} GpuResults;

void gpu_results_init (GpuResults *results, gsize size);
/* No read may be under way. */
void gpu_results_clear (GpuResults *results);

/* The start of mem is in the results when the batch's fence has passed. */
void gpu_results_read (GpuResults *results, GpuDevice *device, GpuQueue *queue,
    cl_mem mem, gsize size);
