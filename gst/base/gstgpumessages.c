/* What the elements post on the bus.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpumessages.h"

GST_DEBUG_CATEGORY_EXTERN (gst_gpu_debug);
#define GST_CAT_DEFAULT gst_gpu_debug

/* On a pipeline or an element: the serial of the device of its last error. */
#define FAILED_DEVICE "gst-gpufilters-failed-device"

GstStructure *
gst_gpu_frame_message_new (GstElement *element, const GstSegment *segment,
    GstBuffer *buffer, GstClockTime stream_time, const GpuFrame *frame)
{
  GstClockTime time = GST_BUFFER_PTS (buffer);
  GstClockTime running = GST_CLOCK_TIME_NONE;

  if (segment->format == GST_FORMAT_TIME)
    running = gst_segment_to_running_time (segment, GST_FORMAT_TIME, time);
  return gst_structure_new (GST_OBJECT_NAME (gst_element_get_factory (element)),
      "timestamp", G_TYPE_UINT64, time, "stream-time", G_TYPE_UINT64,
      stream_time, "running-time", G_TYPE_UINT64, running, "duration",
      G_TYPE_UINT64, GST_BUFFER_DURATION (buffer), "width", G_TYPE_UINT,
      frame->width, "height", G_TYPE_UINT, frame->height, NULL);
}

static GstObject *
get_pipeline (GstElement *element)
{
  GstObject *top = gst_object_ref (element), *parent;

  while ((parent = gst_object_get_parent (top))) {
    gst_object_unref (top);
    top = parent;
  }
  return top;
}

/* Returns the serial that was noted before. */
static guint
note_failed_device (GstElement *element, gboolean on_pipeline, guint serial)
{
  g_autoptr (GstObject) holder =
      on_pipeline ? get_pipeline (element) : gst_object_ref (element);
  guint before;

  GST_OBJECT_LOCK (holder);
  before =
      GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (holder), FAILED_DEVICE));
  g_object_set_data (
      G_OBJECT (holder), FAILED_DEVICE, GUINT_TO_POINTER (serial));
  GST_OBJECT_UNLOCK (holder);
  return before;
}

void
gst_gpu_forget_errors (GstElement *element)
{
  note_failed_device (element, TRUE, 0);
  note_failed_device (element, FALSE, 0);
}

/* Notes the error, and returns whether it follows from one that was posted. */
static gboolean
note_error (GstElement *element, const GpuDevice *device, const GError *error)
{
  gboolean strikes_all_elements =
      error->code == GPU_ERROR_DRIVER || error->code == GPU_ERROR_NO_MEMORY;

  return device && error->code != GPU_ERROR_BAD_FRAME &&
      note_failed_device (element, strikes_all_elements, device->serial) ==
      device->serial;
}

void
gst_gpu_post_error (GstElement *element, GpuDevice *device, const GError *error)
{
  gboolean is_repeat = note_error (element, device, error);

  /* Its context may be dead, so the next start gets a new one. */
  if (device && error->code == GPU_ERROR_DRIVER)
    gpu_device_retire (device);

  if (is_repeat)
    GST_DEBUG_OBJECT (element, "After the first error: %s", error->message);
  else if (error->code == GPU_ERROR_BAD_FRAME)
    GST_ELEMENT_ERROR (element, STREAM, FORMAT, ("%s", error->message), (NULL));
  else if (error->code == GPU_ERROR_NO_DEVICE)
    GST_ELEMENT_ERROR (
        element, RESOURCE, NOT_FOUND, ("%s", error->message), (NULL));
  else if (error->code == GPU_ERROR_NO_MEMORY)
    GST_ELEMENT_ERROR (
        element, RESOURCE, NO_SPACE_LEFT, ("%s", error->message), (NULL));
  else
    GST_ELEMENT_ERROR (
        element, RESOURCE, FAILED, ("%s", error->message), (NULL));
}
