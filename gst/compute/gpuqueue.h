/* Runs the kernels of one stream of frames, and holds their scratch memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpudevice.h"
#include "gpuframe.h"

#define GPU_MIN_STRIP_ROWS 8

typedef enum {
  GPU_VARIANT_AUTO,
  GPU_VARIANT_VECTOR,
  GPU_VARIANT_TILED,
  GPU_VARIANT_IMAGE,
} GpuVariant;

typedef gboolean (*GpuCancelFunc) (gpointer data);

/* For one thread at a time. The first failure sticks: later calls do nothing,
 * and gpu_queue_finish () reports it. The fields are read-only. */
typedef struct {
  GpuDevice *device;
  GpuVariant variant; /* never auto */
  gboolean tiled; /* any variant but vector */
  int lanes; /* pixels in a kernel's vectors */
  int group_size; /* work-items that share a tile; 1 for vector */
  int team_size; /* work-items of a kernel that has only one work-group */
  int max_steps; /* passes through all its loops that a work-item may make */
} GpuQueue;

/* cancelled is asked between the launches of long work. */
GpuQueue *gpu_queue_new (GpuDevice *device, GpuVariant variant,
    GpuCancelFunc cancelled, gpointer data, GError **error);
void gpu_queue_free (GpuQueue *queue);

typedef struct {
  const char *source;
  /* They define IN and OUT for samples.cl, and may be NULL. */
  const GpuSurface *in;
  const GpuSurface *out;
  int lanes; /* 0 for the queue's */
  char defines[160];
} GpuProgram;

/* Work-groups, and the work-items in each. */
typedef struct {
  int groups[2];
  int items[2];
} GpuGrid;

typedef struct {
  size_t size;
  gconstpointer value; /* NULL for local memory */
} GpuArg;

#define GPU_ARG(lvalue) \
  { \
    sizeof (lvalue), &(lvalue) \
  }
#define GPU_MEM_ARG(lvalue) \
  { \
    sizeof (cl_mem), &(lvalue) \
  }

/* Enqueues a kernel, building it on first use. An empty grid does nothing. */
void gpu_queue_launch (GpuQueue *queue, const GpuProgram *program,
    const char *name, GpuGrid grid, const GpuArg *args, guint n_args);
#define GPU_LAUNCH(queue, program, name, grid, ...) \
  G_STMT_START \
  { \
    const GpuArg args[] = { __VA_ARGS__ }; \
    gpu_queue_launch (queue, program, name, grid, args, G_N_ELEMENTS (args)); \
  } \
  G_STMT_END

/* Into how many strips a vector kernel cuts the rows: per_core for each core if
 * they then have min_rows, and more if max_steps needs it. */
int gpu_queue_count_strips (const GpuQueue *queue, int height, int per_core,
    int min_rows, int steps_per_row);

/* The grid of a kernel that loops with FOR_EACH_ROW and FOR_EACH_COLUMN. */
GpuGrid gpu_queue_cover (const GpuQueue *queue, int steps_in_row, int height);

/* Device memory that lasts from frame to frame and only ever grows. name is a
 * static string. */
cl_mem gpu_queue_get_scratch (GpuQueue *queue, const char *name, gsize size);
/* Likewise, one image of 16-bit samples. */
cl_mem gpu_queue_get_image (GpuQueue *queue, int width, int height);

/* Waits for all that is enqueued, and returns whether to go on. */
gboolean gpu_queue_wait (GpuQueue *queue);
/* Likewise, with a read at the end. */
gboolean gpu_queue_read (
    GpuQueue *queue, cl_mem mem, gsize size, gpointer target);

/* Both only enqueue. The map is for reading, and NULL after a failure. */
gpointer gpu_queue_map (GpuQueue *queue, cl_mem mem, gsize size);
void gpu_queue_unmap (GpuQueue *queue, cl_mem mem, gpointer host);

/* Waits, and clears the failure that it reports. No command is running
 * when it returns, so the memory that they used may go. */
gboolean gpu_queue_finish (GpuQueue *queue, GError **error);
