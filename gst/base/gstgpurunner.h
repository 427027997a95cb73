/* Runs an element's operation on its buffers, and decides when to wait.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "memory/gstgpulayout.h"

/* It lives from an element's start to its stop, on the streaming thread. */
typedef struct _GstGpuRunner GstGpuRunner;

GstGpuRunner *gst_gpu_runner_new (const GpuOperationClass *klass,
    GpuDevice *device, GpuVariant variant, GpuCancel cancel, GError **error);
void gst_gpu_runner_free (GstGpuRunner *runner);

GpuOperation *gst_gpu_runner_get_operation (GstGpuRunner *runner);

/* Drops all that was sized for the frames before. */
void gst_gpu_runner_set_formats (
    GstGpuRunner *runner, const GstGpuFormat *in, const GstGpuFormat *out);

/* Before each frame: whether it is the bottom field of an alternate stream. */
void gst_gpu_runner_choose_field (GstGpuRunner *runner, gboolean bottom);
/* Forgets the frames before. */
void gst_gpu_runner_reset (GstGpuRunner *runner);

/* One frame's work. */
typedef struct {
  gconstpointer params;
  GstBuffer *input;
  const GstGpuLayout *in_layout; /* NULL if no kernel reads the input */
  GstBuffer *output;
  const GstGpuLayout *out_layout; /* NULL if no kernel writes the output */
  /* Whether the frame may be unwritten on return, because whoever gets it will
   * go behind its fence. Results for the host are waited for regardless. */
  gboolean may_defer;
} GstGpuWork;

gboolean gst_gpu_runner_run (
    GstGpuRunner *runner, const GstGpuWork *work, GError **error);

/* Waits for the last frame if nobody has, and lets go of its input. */
gboolean gst_gpu_runner_settle (GstGpuRunner *runner, GError **error);
