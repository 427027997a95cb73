/* The base class of elements that run OpenCL kernels on each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstgpuformat.h"
#include "gstgpusettings.h"

#include <gst/base/gstbasetransform.h>

/* What the kernels do with a frame. */
typedef enum {
  GST_GPU_ACCESS_NONE, /* it goes on as it is, if downstream can read that */
  GST_GPU_ACCESS_READ, /* it goes on as it is, and may get metas */
  GST_GPU_ACCESS_WRITE, /* they make a new one */
} GstGpuAccess;

/* One frame's work. All of it is borrowed. */
typedef struct {
  GpuQueue *queue;
  gconstpointer settings;
  const GstGpuFormat *format; /* the input's */
  const GpuFrame *in; /* NULL with GST_GPU_ACCESS_NONE */
  const GpuFrame *out; /* only with GST_GPU_ACCESS_WRITE */
  GpuRect crop; /* the part of the frame that is meant to be seen */
  GstBuffer *buffer; /* the one that will be pushed */
  /* The element adds its fields. NULL unless post-messages is set. */
  GstStructure *message;
} GstGpuJob;

#define GST_TYPE_GPU_FILTER (gst_gpu_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstGpuFilter, gst_gpu_filter, GST, GPU_FILTER, GstBaseTransform)

struct _GstGpuFilterClass {
  GstBaseTransformClass parent_class;

  /* Set by gst_gpu_filter_class_setup (). */
  const gchar *message_name;

  /* For an element whose frames go on as they came: downstream then decides
   * their memory and metas. */
  gboolean is_analyzer;

  /* Optional; the default is GST_GPU_ACCESS_WRITE. */
  GstGpuAccess (*get_access) (
      gconstpointer settings, const GstGpuFormat *format);
  /* Launches the kernels. The base class waits for them and reports a failure.
   */
  void (*process) (GstGpuFilter *filter, const GstGpuJob *job);
};

/* Call first in class_init. Adds the pads, and has the base class keep the
 * properties that are installed with gstgpusettings.h. */
void gst_gpu_filter_class_setup (
    GstGpuFilterClass *klass, const gchar *message_name, const gchar *caps);
