/* The base class of elements that run an operation on each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"
#include "gstgpuproperties.h"
#include "memory/gstgpucaps.h"
#include "memory/gstgpuformat.h"

#include <gst/base/gstbasetransform.h>

GST_DEBUG_CATEGORY_EXTERN (gst_gpu_debug);

/* The base class keeps these two, but each element describes them in its own
 * way. So the element installs them under these ids, and chains up for them. */
enum {
  GST_GPU_PROP_VARIANT = 1000,
  GST_GPU_PROP_POST_MESSAGES,
};

/* The base class's settings for one frame. */
typedef struct {
  gboolean post_messages;
  /* From value-depth. Multiply a value that the user set by this to get
   * samples, and divide samples by it before they are reported. */
  gdouble value_scale;
} GstGpuCommonSettings;

/* What the kernels do with a frame. */
typedef enum {
  GST_GPU_ACCESS_NONE, /* nothing: it goes on as it is */
  GST_GPU_ACCESS_READ, /* it goes on as it is, and may get metas */
  GST_GPU_ACCESS_WRITE, /* they make a new one */
} GstGpuAccess;

/* A frame whose kernels have been launched. All of it is borrowed. */
typedef struct {
  /* If it read any results for this frame, they have arrived. */
  GpuOperation *operation;
  gconstpointer settings;
  const GstGpuCommonSettings *common;
  const GstGpuFormat *format; /* the input's */
  GstGpuAccess access;
  GstBuffer *buffer; /* the one that will be pushed */
  GstClockTime stream_time; /* or GST_CLOCK_TIME_NONE */
  /* The element adds its fields. NULL unless post-messages is set. */
  GstStructure *message;
} GstGpuOutcome;

#define GST_TYPE_GPU_FILTER (gst_gpu_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstGpuFilter, gst_gpu_filter, GST, GPU_FILTER, GstBaseTransform)

struct _GstGpuFilterClass {
  GstBaseTransformClass parent_class;

  const GpuOperationClass *operation;

  /* An element's settings begin with its operation's parameters. This is their
   * size, if there is more to them. */
  gsize settings_size;

  /* For an element whose frames go on as they came: downstream then decides
   * their memory and metas. */
  gboolean is_analyzer;

  /* Copies the properties, for one frame. Called with the object lock held. */
  void (*get_settings) (GstGpuFilter *filter,
      const GstGpuCommonSettings *common, gpointer settings);
  /* Optional; the default is GST_GPU_ACCESS_WRITE. A filter gets that anyway
   * for a frame that downstream could not read as it is. */
  GstGpuAccess (*get_access) (
      gconstpointer settings, const GstGpuFormat *format);
  /* Optional. Attaches metas and fills the message. To end the stream, it posts
   * an error and returns GST_FLOW_ERROR. */
  GstFlowReturn (*report) (GstGpuFilter *filter, const GstGpuOutcome *outcome);
};

/* For class_init. */
void gst_gpu_filter_class_add_pads (
    GstGpuFilterClass *klass, GstGpuCapsKinds sink, GstGpuCapsKinds src);
