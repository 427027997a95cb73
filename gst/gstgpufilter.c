/* The base class of elements that run OpenCL kernels on each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpufilter.h"
#include "compute/gpuplane.h"
#include "gstgpuallocation.h"
#include "gstgpucontext.h"
#include "gstgpuframe.h"
#include "gstgpumemory.h"
#include "gstgpumessages.h"

GST_DEBUG_CATEGORY_STATIC (gst_gpu_filter_debug);
#define GST_CAT_DEFAULT gst_gpu_filter_debug

#define DEFAULT_DEVICE "auto"

enum {
  PROP_DEVICE = 1,
  PROP_DEVICE_NAME,
};

typedef struct {
  /* Under the object lock. */
  gchar *selector;
  GstGpuSettingsStore settings;
  GpuDevice *device;

  /* The streaming thread's. */
  GpuQueue *queue;
  GpuBuffer *staging;
  GstGpuFormat in_format;
  GstGpuFormat out_format;
  gboolean downstream_reads_meta;

  /* The frame at hand. */
  GstGpuSettingsStore frame_settings;
  GstGpuLayout layout;
  GstGpuAccess access;
} GstGpuFilterPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstGpuFilter, gst_gpu_filter, GST_TYPE_BASE_TRANSFORM)

#define PRIVATE(object) \
  ((GstGpuFilterPrivate *) gst_gpu_filter_get_instance_private ( \
      GST_GPU_FILTER (object)))
#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_gpu_filter_parent_class)

static GpuDevice *
get_device (gpointer self)
{
  GpuDevice *device;

  GST_OBJECT_LOCK (self);
  device =
      PRIVATE (self)->device ? gpu_device_ref (PRIVATE (self)->device) : NULL;
  GST_OBJECT_UNLOCK (self);
  return device;
}

static void
report_failure (GstElement *element, GpuDevice *device, const GError *error)
{
  if (device && error->code == GPU_ERROR_DRIVER)
    gpu_device_retire (device);
  gst_gpu_post_error (element, device, error);
}

static GstFlowReturn
fail (GstBaseTransform *trans, const GError *error)
{
  if (error->code == GPU_ERROR_CANCELLED)
    return GST_FLOW_FLUSHING;
  report_failure (GST_ELEMENT (trans), PRIVATE (trans)->queue->device, error);
  return GST_FLOW_ERROR;
}

/* True during a flush, and from the start of a stop. */
static gboolean
is_flushing (gpointer pad)
{
  gboolean flushing;

  GST_OBJECT_LOCK (pad);
  flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  return flushing;
}

static gboolean
gst_gpu_filter_start (GstBaseTransform *trans)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  g_autoptr (GpuDevice) device = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree gchar *selector = NULL;
  GpuVariant variant;

  GST_OBJECT_LOCK (trans);
  selector = g_strdup (priv->selector);
  variant = priv->settings.common.variant;
  GST_OBJECT_UNLOCK (trans);

  gst_gpu_forget_errors (GST_ELEMENT (trans));
  device = gst_gpu_context_find_device (GST_ELEMENT (trans), selector, &error);
  if (device)
    priv->queue =
        gpu_queue_new (device, variant, is_flushing, trans->srcpad, &error);
  if (!device || !priv->queue) {
    report_failure (GST_ELEMENT (trans), device, error);
    return FALSE;
  }

  GST_INFO_OBJECT (trans, "Using %s (%s) with %s kernels and %s memory",
      device->info.name, device->info.version,
      priv->queue->tiled ? "tiled" : "vector",
      device->info.shares_memory ? "the host's" : "its own");
  GST_OBJECT_LOCK (trans);
  priv->device = g_steal_pointer (&device);
  GST_OBJECT_UNLOCK (trans);
  g_object_notify (G_OBJECT (trans), "device-name");
  return TRUE;
}

static gboolean
gst_gpu_filter_stop (GstBaseTransform *trans)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);

  GST_OBJECT_LOCK (trans);
  g_clear_pointer (&priv->device, gpu_device_unref);
  GST_OBJECT_UNLOCK (trans);
  g_clear_pointer (&priv->staging, gpu_buffer_free);
  g_clear_pointer (&priv->queue, gpu_queue_free);
  return TRUE;
}

static gboolean
gst_gpu_filter_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT) {
    g_autoptr (GpuDevice) device = get_device (trans);

    if (device && gst_gpu_context_answer (query, device))
      return TRUE;
  }
  return PARENT_CLASS->query (trans, direction, query);
}

static gboolean
gst_gpu_filter_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  g_autoptr (GError) error = NULL;
  GstGpuFormat in_format, out_format;

  if (!gst_gpu_format_from_caps (&in_format, in, &error) ||
      !gst_gpu_format_from_caps (&out_format, out, &error)) {
    report_failure (GST_ELEMENT (trans), NULL, error);
    return FALSE;
  }
  priv->in_format = in_format;
  priv->out_format = out_format;
  return TRUE;
}

static gboolean
set_pool (GstBaseTransform *trans, GstQuery *query)
{
  g_autoptr (GpuDevice) device = get_device (trans);
  g_autoptr (GstAllocator) allocator = NULL;

  /* Unlike buffers and events, queries still reach a stopped element. */
  if (!device)
    return FALSE;
  allocator =
      gst_gpu_allocator_new (device, GST_ELEMENT (trans), report_failure);
  return gst_gpu_allocation_set_pool (query, allocator);
}

/* Always our own pool, in the default layout: kernels write device memory, and
 * anything downstream can map it. */
static gboolean
gst_gpu_filter_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);

  priv->downstream_reads_meta =
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return gst_gpu_format_is_matrix (&priv->out_format) ||
      set_pool (trans, query);
}

static gboolean
gst_gpu_filter_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  if (GST_GPU_FILTER_GET_CLASS (trans)->is_analyzer) {
    gboolean answered = gst_pad_peer_query (trans->srcpad, query);

    if (gst_gpu_format_is_matrix (&PRIVATE (trans)->in_format) ||
        gst_gpu_allocation_has_memory (query))
      return answered;
  } else {
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
    /* Frames that may pass through are then held downstream. */
    if (GST_GPU_FILTER_GET_CLASS (trans)->get_access && decide_query)
      gst_gpu_allocation_copy_min_buffers (query, decide_query);
  }
  return set_pool (trans, query);
}

/* No pixel moves, so every meta stays true. Those that describe memory are
 * never offered. */
static gboolean
gst_gpu_filter_transform_meta (G_GNUC_UNUSED GstBaseTransform *trans,
    G_GNUC_UNUSED GstBuffer *output, G_GNUC_UNUSED GstMeta *meta,
    G_GNUC_UNUSED GstBuffer *input)
{
  return TRUE;
}

static void
gst_gpu_filter_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);

  if (trans->segment.format == GST_FORMAT_TIME) {
    GstClockTime time = gst_segment_to_stream_time (
        &trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));

    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (GST_OBJECT (trans), time);
  }

  GST_OBJECT_LOCK (trans);
  priv->frame_settings = priv->settings;
  GST_OBJECT_UNLOCK (trans);
}

static gboolean
is_empty_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size (buffer) == 0;
}

static GstGpuAccess
choose_access (GstBaseTransform *trans)
{
  GstGpuFilterClass *klass = GST_GPU_FILTER_GET_CLASS (trans);
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  GstGpuAccess access = klass->get_access
      ? klass->get_access (&priv->frame_settings, &priv->in_format)
      : GST_GPU_ACCESS_WRITE;
  gboolean is_readable = priv->layout.is_default ||
      (priv->downstream_reads_meta && !priv->layout.is_window);

  return access == GST_GPU_ACCESS_NONE && !is_readable ? GST_GPU_ACCESS_WRITE
                                                       : access;
}

static GstFlowReturn
gst_gpu_filter_prepare_output_buffer (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer **output)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  g_autoptr (GError) error = NULL;

  if (is_empty_gap (input)) {
    *output = input;
    return GST_FLOW_OK;
  }
  if (!gst_gpu_layout_init (&priv->layout, &priv->in_format, input, &error))
    return fail (trans, error);

  priv->access = choose_access (trans);
  if (priv->access == GST_GPU_ACCESS_WRITE)
    return PARENT_CLASS->prepare_output_buffer (trans, input, output);

  /* The copy shares the memory. */
  *output =
      priv->access == GST_GPU_ACCESS_READ && !gst_buffer_is_writable (input)
      ? gst_buffer_copy (input)
      : input;
  return *output ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static gboolean
open_output (GstGpuFilterPrivate *priv, GstGpuFrame *frame, GstBuffer *buffer,
    GError **error)
{
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  GstGpuLayout layout;

  /* The output holds only the window. */
  if (crop && priv->layout.is_window) {
    crop->x = priv->layout.crop.x;
    crop->y = priv->layout.crop.y;
    crop->width = priv->layout.crop.width;
    crop->height = priv->layout.crop.height;
  }
  return gst_gpu_layout_init (&layout, &priv->out_format, buffer, error) &&
      gst_gpu_frame_open_output (frame, buffer, &layout, priv->queue, error);
}

static gboolean
run_job (GstGpuFilter *self, GstBuffer *input, GstGpuJob job, GError **error)
{
  GstGpuFilterPrivate *priv = PRIVATE (self);
  g_auto (GstGpuFrame) in = { 0 };
  g_auto (GstGpuFrame) out = { 0 };
  GpuFrame target;

  if (priv->access != GST_GPU_ACCESS_NONE) {
    if (!gst_gpu_frame_open_input (&in, input, &priv->layout,
            priv->queue->device, &priv->staging, error))
      return FALSE;
    job.in = &in.frame;
  }
  if (priv->access == GST_GPU_ACCESS_WRITE) {
    if (!open_output (priv, &out, job.buffer, error))
      return FALSE;
    in.frame.extra_chroma_row &= out.frame.extra_chroma_row;
    target = out.frame;
    target.extra_chroma_row = in.frame.extra_chroma_row;
    job.out = &target;
  }

  GST_GPU_FILTER_GET_CLASS (self)->process (self, &job);
  if (out.frame.extra_chroma_row && !in.frame.extra_chroma_row)
    gpu_repeat_last_chroma_row (priv->queue, &out.frame);
  if (out.output)
    gpu_buffer_end_overwrite (out.output, priv->queue);
  return gpu_queue_finish (priv->queue, error);
}

static GstFlowReturn
gst_gpu_filter_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  g_autoptr (GstStructure) message = NULL;
  g_autoptr (GError) error = NULL;
  GstGpuJob job = {
    .queue = priv->queue,
    .settings = &priv->frame_settings,
    .format = &priv->in_format,
    .crop = priv->layout.crop,
    .buffer = output,
  };

  if (is_empty_gap (input))
    return GST_FLOW_OK;

  if (priv->frame_settings.common.post_messages)
    job.message = message = gst_gpu_frame_message_new (
        GST_GPU_FILTER_GET_CLASS (trans)->message_name, &trans->segment, input,
        &priv->layout.frame);
  if (!run_job (GST_GPU_FILTER (trans), input, job, &error))
    return fail (trans, error);

  if (message)
    gst_element_post_message (GST_ELEMENT (trans),
        gst_message_new_element (
            GST_OBJECT (trans), g_steal_pointer (&message)));
  return GST_FLOW_OK;
}

static void
gst_gpu_filter_set_property (GObject *object, G_GNUC_UNUSED guint id,
    const GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  const gchar *selector = g_value_get_string (value);

  GST_OBJECT_LOCK (object);
  g_free (PRIVATE (object)->selector);
  PRIVATE (object)->selector =
      g_strdup (selector && *selector ? selector : DEFAULT_DEVICE);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_filter_get_property (
    GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  GstGpuFilterPrivate *priv = PRIVATE (object);

  GST_OBJECT_LOCK (object);
  if (id == PROP_DEVICE)
    g_value_set_string (value, priv->selector);
  else
    g_value_set_string (value, priv->device ? priv->device->info.name : NULL);
  GST_OBJECT_UNLOCK (object);
}

static void
set_setting (GObject *object, guint id, const GValue *value,
    G_GNUC_UNUSED GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  gst_gpu_settings_set (&PRIVATE (object)->settings, id, value);
  GST_OBJECT_UNLOCK (object);
}

static void
get_setting (
    GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  GST_OBJECT_LOCK (object);
  gst_gpu_settings_get (&PRIVATE (object)->settings, id, value);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_filter_finalize (GObject *object)
{
  g_free (PRIVATE (object)->selector);
  G_OBJECT_CLASS (gst_gpu_filter_parent_class)->finalize (object);
}

static void
gst_gpu_filter_class_init (GstGpuFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  GST_DEBUG_CATEGORY_GET (gst_gpu_filter_debug, "gpufilters");

  object_class->set_property = gst_gpu_filter_set_property;
  object_class->get_property = gst_gpu_filter_get_property;
  object_class->finalize = gst_gpu_filter_finalize;

  trans_class->start = gst_gpu_filter_start;
  trans_class->stop = gst_gpu_filter_stop;
  trans_class->query = gst_gpu_filter_query;
  trans_class->set_caps = gst_gpu_filter_set_caps;
  trans_class->decide_allocation = gst_gpu_filter_decide_allocation;
  trans_class->propose_allocation = gst_gpu_filter_propose_allocation;
  trans_class->transform_meta = gst_gpu_filter_transform_meta;
  trans_class->before_transform = gst_gpu_filter_before_transform;
  trans_class->prepare_output_buffer = gst_gpu_filter_prepare_output_buffer;
  trans_class->transform = gst_gpu_filter_transform;

  g_object_class_install_property (object_class, PROP_DEVICE,
      g_param_spec_string ("device", "Device",
          "The OpenCL device: auto (a GPU if there is one, else the CPU), gpu, cpu, "
          "an index from gst-gpufilters-devices, or part of a name",
          DEFAULT_DEVICE,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));
  g_object_class_install_property (object_class, PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
          "The name of the device in use, once the element has started", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
gst_gpu_filter_init (GstGpuFilter *self)
{
  PRIVATE (self)->selector = g_strdup (DEFAULT_DEVICE);
  gst_base_transform_set_gap_aware (GST_BASE_TRANSFORM (self), TRUE);
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}

void
gst_gpu_filter_class_setup (
    GstGpuFilterClass *klass, const gchar *message_name, const gchar *caps)
{
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);

  GST_MINI_OBJECT_FLAG_SET (parsed, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, parsed));
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, parsed));

  G_OBJECT_CLASS (klass)->set_property = set_setting;
  G_OBJECT_CLASS (klass)->get_property = get_setting;
  klass->message_name = message_name;
}
