/* The base of operations: objects that own their kernels, scratch and state.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuframe.h"
#include "gpuqueue.h"
#include "gpuresults.h"

/* The few parameters that decide which kernels are needed. Each operation
 * names the entries with an enum. */
typedef struct {
  int of[16];
} GpuModes;

/* One frame's work. All of it is borrowed. */
typedef struct {
  gconstpointer params;
  const GpuFrame *in;
  /* The size of in. NULL if the frame is only measured. */
  const GpuFrame *out;
  GpuRect crop; /* the part of the frame that is meant to be seen */
} GpuJob;

typedef struct _GpuOperation GpuOperation;
typedef struct _GpuAdapter GpuAdapter;

typedef struct {
  /* Of the instance, which begins with a GpuOperation and starts as zeros. */
  gsize size;
  gsize params_size;
  gsize results_size; /* the most that gpu_operation_read () is asked for */
  /* Whether it asks for the luma of its input. A mosaic is then one component,
   * and else its four sites. */
  gboolean uses_luma;

  /* Optional. modes starts as zeros. */
  void (*get_modes) (
      gconstpointer params, const GpuFormat *format, GpuModes *modes);
  /* Optional. If so, less is unpacked for it, and it may draw only grey. */
  gboolean (*reads_only_luma) (const GpuModes *modes);
  /* Adds every kernel that the formats and modes need, and no others. Those of
   * the call before are gone; scratch and state are not. */
  void (*configure) (GpuOperation *operation);
  /* Launches them, and reads any results for the host. */
  void (*enqueue) (GpuOperation *operation, GpuQueue *queue, const GpuJob *job);
  /* Optional. Changes a rehearsal's copy of the parameters, but not its modes,
   * so that enqueue skips no kernel on a tiny frame. */
  void (*lift_limits) (gpointer params);
  /* Optional. Forgets the frames before. */
  void (*reset) (GpuOperation *operation);
} GpuOperationClass;

typedef enum {
  GPU_DRAWS_ALL,
  /* The output's alpha, its other planes of RGB, and any chroma that is packed
   * afterwards are then not the operation's to draw. */
  GPU_DRAWS_LUMA,
  GPU_DRAWS_NOTHING,
} GpuDrawing;

/* For one thread at a time. Subclasses read the public fields. */
struct _GpuOperation {
  const GpuOperationClass *klass;
  GpuDevice *device;
  GpuLimits limits;
  /* Of the frames that enqueue gets, which may have been unpacked for it. */
  GpuFormat in_format;
  GpuFormat out_format;
  GpuModes modes;
  gboolean reads_only_luma;
  gboolean unpacks_only_luma; /* of a YUV format, that is */
  GpuResults results;

  /* For configure to set. */
  GpuDrawing draws;
  /* It then gets only the room for unpacked luma, or for a mosaic's. */
  gboolean makes_own_luma;
  /* What to make it from, during enqueue. */
  cl_mem luma_memory;
  GpuLumaSource luma_source;

  /* For gpuoperation.c and gpurehearsal.c alone. */
  GpuAdapter *adapter;
  gboolean configured;
  GPtrArray *kernels;
  GPtrArray *scratch;
  GpuTask *preparation;
  GpuModes prepared_modes;
};

GpuOperation *gpu_operation_new (
    const GpuOperationClass *klass, GpuDevice *device, const GpuLimits *limits);
/* Never blocks. A fence that has borrowed the operation delays its end. */
void gpu_operation_free (GpuOperation *operation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GpuOperation, gpu_operation_free)

/* Call first, and for every new format or frame size. Drops the kernels, the
 * scratch and the state. */
void gpu_operation_set_formats (
    GpuOperation *operation, const GpuFormat *in, const GpuFormat *out);

/* Whether it can take jobs with these parameters as it is. */
gboolean gpu_operation_suits (GpuOperation *operation, gconstpointer params);

typedef enum {
  GPU_KERNELS_READY,
  GPU_KERNELS_BUILDING,
  GPU_KERNELS_FAILED, /* gpu_operation_configure () then gives the error */
} GpuKernelsState;

/* Starts building the kernels for params, and changes nothing else. */
GpuKernelsState gpu_operation_prepare (
    GpuOperation *operation, gconstpointer params);
/* Waits for those kernels, and switches to them. */
gboolean gpu_operation_configure (GpuOperation *operation, gconstpointer params,
    GpuCancel cancel, GError **error);

/* The job's parameters must suit it. The batch's fence borrows it. */
void gpu_operation_enqueue (
    GpuOperation *operation, GpuQueue *queue, const GpuJob *job);

/* At a flush or a new segment. */
void gpu_operation_reset (GpuOperation *operation);

/* For subclasses. */

/* In configure. The operation owns the kernel. name is a static string. */
GpuKernel *gpu_operation_add_kernel (
    GpuOperation *operation, const GpuRecipe *recipe, const char *name);

/* In enqueue, once. The start of mem is in the results when the batch's fence
 * has passed. */
void gpu_operation_read (
    GpuOperation *operation, GpuQueue *queue, cl_mem mem, gsize size);

/* Device memory that lasts from frame to frame: a field of the instance. */
typedef struct {
  cl_mem mem;
  gsize size;
} GpuScratch;

/* In enqueue. Returns scratch->mem, which keeps its contents unless it has to
 * grow. A failure goes to the queue. */
cl_mem gpu_operation_reserve (
    GpuOperation *operation, GpuQueue *queue, GpuScratch *scratch, gsize size);
/* Likewise, but it is all zeros afterwards. */
void gpu_operation_reserve_zeros (
    GpuOperation *operation, GpuQueue *queue, GpuScratch *scratch, gsize size);
/* Likewise, an image whose texels hold four 16-bit samples. */
cl_mem gpu_operation_reserve_image (GpuOperation *operation, GpuQueue *queue,
    GpuScratch *scratch, int width, int height);
/* Gives its memory back before the format changes. */
void gpu_scratch_clear (GpuScratch *scratch);
