/* The base class of elements that run an operation on each frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpufilter.h"
#include "gstgpucontext.h"
#include "gstgpumessages.h"
#include "gstgpuneighbours.h"
#include "gstgpurunner.h"
#include "memory/gstgpuallocation.h"
#include "memory/gstgpucaps.h"
#include "memory/gstgpumemory.h"

#define GST_CAT_DEFAULT gst_gpu_debug

#define DEFAULT_DEVICE "auto"

enum {
  PROP_DEVICE = 1,
  PROP_DEVICE_NAME,
  PROP_VALUE_DEPTH,
};

/* The properties as they were at one moment. */
typedef struct {
  GstGpuCommonSettings common;
  gpointer own;
  gboolean has_kernels; /* the operation is configured for it */
} Snapshot;

typedef struct {
  /* Under the object lock. */
  gchar *selector;
  GpuVariant variant;
  gboolean post_messages;
  guint value_depth;
  GpuDevice *device;

  /* Under the sink's stream lock, which start and stop must take too: a stopped
   * pad still gets queries. */
  GstGpuRunner *runner;
  /* One for all queries: 1.22's compositor leaks each that it is offered. */
  GstAllocator *upstream_allocator;
  GstGpuFormat in_format;
  GstGpuFormat out_format;
  GstCaps *refused_caps;
  gboolean downstream_reads_meta;
  Snapshot wanted;
  /* What frames get. It lags while a live stream's new kernels are built. The
   * second is for the bottom fields of an alternate stream. */
  Snapshot in_use[2];
  Snapshot *active; /* the one for the frame at hand */
  gboolean is_losing_frames;

  /* The frame at hand. */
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

static GpuOperation *
get_operation (GstBaseTransform *trans)
{
  return gst_gpu_runner_get_operation (PRIVATE (trans)->runner);
}

static GstFlowReturn
fail (GstBaseTransform *trans, const GError *error)
{
  if (error->code == GPU_ERROR_CANCELLED) {
    GST_DEBUG_OBJECT (trans, "Abandoning the frame");
    return GST_FLOW_FLUSHING;
  }
  gst_gpu_post_error (
      GST_ELEMENT (trans), get_operation (trans)->device, error);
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
  const GstGpuFilterClass *klass = GST_GPU_FILTER_GET_CLASS (trans);
  gsize settings_size =
      MAX (klass->settings_size, klass->operation->params_size);
  g_autoptr (GpuDevice) device = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree gchar *selector = NULL;
  GstGpuRunner *runner = NULL;
  GpuVariant variant;

  GST_OBJECT_LOCK (trans);
  selector = g_strdup (priv->selector);
  variant = priv->variant;
  GST_OBJECT_UNLOCK (trans);

  gst_gpu_forget_errors (GST_ELEMENT (trans));
  device = gst_gpu_context_find_device (GST_ELEMENT (trans), selector, &error);
  if (device)
    runner = gst_gpu_runner_new (klass->operation, device, variant,
        (GpuCancel){ is_flushing, trans->srcpad }, &error);
  if (!device || !runner) {
    gst_gpu_post_error (GST_ELEMENT (trans), device, error);
    return FALSE;
  }

  GST_INFO_OBJECT (trans, "Using %s (%s) with %s kernels and %s memory",
      device->info.name, device->info.version,
      gst_gpu_runner_get_operation (runner)->limits.tiled ? "tiled" : "vector",
      device->info.shares_memory ? "the host's" : "its own");

  GST_PAD_STREAM_LOCK (trans->sinkpad);
  priv->runner = runner;
  priv->upstream_allocator =
      gst_gpu_allocator_new (device, GST_ELEMENT (trans), gst_gpu_post_error);
  priv->is_losing_frames = FALSE;
  priv->wanted.own = g_malloc0 (settings_size);
  priv->in_use[0].own = g_malloc0 (settings_size);
  priv->in_use[1].own = g_malloc0 (settings_size);
  GST_PAD_STREAM_UNLOCK (trans->sinkpad);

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

  GST_PAD_STREAM_LOCK (trans->sinkpad);
  g_clear_pointer (&priv->runner, gst_gpu_runner_free);
  g_clear_pointer (&priv->upstream_allocator, gst_gpu_allocator_retire);
  gst_clear_caps (&priv->refused_caps);
  g_clear_pointer (&priv->wanted.own, g_free);
  g_clear_pointer (&priv->in_use[0].own, g_free);
  g_clear_pointer (&priv->in_use[1].own, g_free);
  GST_PAD_STREAM_UNLOCK (trans->sinkpad);
  return TRUE;
}

/* After a push that fails, generate_output () is not called again, so the
 * frame's input is still on loan. A source with few buffers needs it back. */
static void
abandon_refused_frame (GstBaseTransform *trans)
{
  if (PRIVATE (trans)->runner)
    gst_gpu_runner_settle (PRIVATE (trans)->runner, NULL);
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
  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED (query))
    abandon_refused_frame (trans);
  if (!PARENT_CLASS->query (trans, direction, query))
    return FALSE;

  /* Upstream takes the first format that it can. If that were the 10 bits that
   * an encoder downstream prefers, kappa and the limits would mean less.
   * A mixer ignores our order and tries its deepest formats first. */
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS && direction == GST_PAD_SINK) {
    GstCaps *caps;

    gst_query_parse_caps_result (query, &caps);
    caps = gst_gpu_pad_follows_mixer (trans->sinkpad)
        ? gst_gpu_caps_keep_common (caps)
        : gst_gpu_caps_prefer_common (caps);
    gst_query_set_caps_result (query, caps);
    gst_caps_unref (caps);
  }
  return TRUE;
}

static gboolean
gst_gpu_filter_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  gboolean ends_flush = GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP;
  gboolean handled;

  if (PRIVATE (trans)->runner &&
      (ends_flush || GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT))
    gst_gpu_runner_reset (PRIVATE (trans)->runner);
  handled = PARENT_CLASS->sink_event (trans, event);

  /* Until now the source pad was flushing, which ends every wait. */
  if (ends_flush) {
    abandon_refused_frame (trans);
    gst_gpu_forget_errors (GST_ELEMENT (trans));
  }
  return handled;
}

static void
read_wanted_settings (GstBaseTransform *trans)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);

  GST_OBJECT_LOCK (trans);
  priv->wanted.common = (GstGpuCommonSettings){ priv->post_messages,
    gst_gpu_format_get_value_scale (&priv->in_format, priv->value_depth) };
  GST_GPU_FILTER_GET_CLASS (trans)->get_settings (
      GST_GPU_FILTER (trans), &priv->wanted.common, priv->wanted.own);
  GST_OBJECT_UNLOCK (trans);
}

/* A field that the input lacks would get the first of downstream's choices. */
static GstCaps *
gst_gpu_filter_fixate_caps (G_GNUC_UNUSED GstBaseTransform *trans,
    G_GNUC_UNUSED GstPadDirection direction, G_GNUC_UNUSED GstCaps *caps,
    GstCaps *choices)
{
  GstStructure *fields;

  if (gst_caps_is_empty (choices))
    return choices;
  choices = gst_caps_make_writable (choices);
  fields = gst_caps_get_structure (choices, 0);
  if (gst_structure_has_field (fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        fields, "pixel-aspect-ratio", 1, 1);
  if (gst_structure_has_field (fields, "interlace-mode"))
    gst_structure_fixate_field_string (fields, "interlace-mode", "progressive");
  return gst_caps_fixate (choices);
}

/* Equal sizes in the caps are not enough, if only one side has single fields.
 */
static gboolean
check_same_size (
    const GstGpuFormat *in, const GstGpuFormat *out, GError **error)
{
  if (in->width == out->width && in->height == out->height)
    return TRUE;
  g_set_error (error, GPU_ERROR, GPU_ERROR_BAD_FRAME,
      "The input's buffers hold %d x %d pixels, but the output's %d x %d. "
      "Caps with format:Interlaced need interlace-mode=alternate.",
      in->width, in->height, out->width, out->height);
  return FALSE;
}

static gboolean
gst_gpu_filter_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  g_autoptr (GError) error = NULL;
  GstGpuFormat in_format, out_format;

  if (!priv->runner)
    return FALSE;
  if (!gst_gpu_format_from_caps (&in_format, in, &error) ||
      !gst_gpu_format_from_caps (&out_format, out, &error) ||
      !check_same_size (&in_format, &out_format, &error)) {
    /* The pad offers them again with each event and buffer. */
    if (!priv->refused_caps || !gst_caps_is_equal (priv->refused_caps, in))
      gst_gpu_post_error (GST_ELEMENT (trans), NULL, error);
    gst_caps_replace (&priv->refused_caps, in);
    return FALSE;
  }
  gst_clear_caps (&priv->refused_caps);
  priv->in_format = in_format;
  priv->out_format = out_format;
  priv->in_use[0].has_kernels = priv->in_use[1].has_kernels = FALSE;
  gst_gpu_runner_set_formats (priv->runner, &in_format, &out_format);

  /* Caps travel ahead of the first frame, so a chain builds side by side. */
  read_wanted_settings (trans);
  gpu_operation_prepare (get_operation (trans), priv->wanted.own);
  return TRUE;
}

/* Fails once stopped: unlike buffers and events, queries still come then. */
static gboolean
set_output_pool (GstBaseTransform *trans, GstQuery *query)
{
  g_autoptr (GpuDevice) device = get_device (trans);
  g_autoptr (GstAllocator) allocator = device
      ? gst_gpu_allocator_new (device, GST_ELEMENT (trans), gst_gpu_post_error)
      : NULL;

  return allocator && gst_gpu_allocation_set_pool (query, allocator);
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
      set_output_pool (trans, query);
}

/* Frames that pass through are held downstream, by who knows how many queues. A
 * source with few buffers copies when it runs low, but v4l2src stops doing so
 * once it sees a pool. So only an allocator is offered. */
static gboolean
propose_for_passing (GstBaseTransform *trans, GstQuery *query)
{
  if (!gst_pad_peer_query (trans->srcpad, query))
    GST_DEBUG_OBJECT (trans, "Downstream has no wishes for allocation");
  gst_gpu_allocation_keep_crops_exact (
      query, &PRIVATE (trans)->in_format.samples);
  if (!gst_gpu_allocation_has_memory (query) &&
      !gst_gpu_format_is_matrix (&PRIVATE (trans)->in_format))
    gst_gpu_allocation_set_allocator (
        query, PRIVATE (trans)->upstream_allocator);
  return TRUE;
}

static GstGpuAccess
get_access (GstBaseTransform *trans, const Snapshot *settings)
{
  const GstGpuFilterClass *klass = GST_GPU_FILTER_GET_CLASS (trans);

  return klass->get_access
      ? klass->get_access (settings->own, &PRIVATE (trans)->in_format)
      : GST_GPU_ACCESS_WRITE;
}

static gboolean
gst_gpu_filter_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  const GstGpuFilterClass *klass = GST_GPU_FILTER_GET_CLASS (trans);
  GstGpuFilterPrivate *priv = PRIVATE (trans);

  if (!priv->runner)
    return FALSE;
  read_wanted_settings (trans);
  if (klass->is_analyzer ||
      get_access (trans, &priv->wanted) != GST_GPU_ACCESS_WRITE)
    return propose_for_passing (trans, query);

  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  /* Frames may pass through later, and are then held downstream. */
  if (klass->get_access && decide_query)
    gst_gpu_allocation_copy_min_buffers (query, decide_query);
  return gst_gpu_allocation_set_pool (query, priv->upstream_allocator);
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

/* Also outside the segment: no decoder clips raw video, so the frame that a
 * seek lands in begins before it. */
static GstClockTime
get_stream_time (GstBaseTransform *trans, GstBuffer *buffer)
{
  guint64 time;

  if (trans->segment.format == GST_FORMAT_TIME &&
      gst_segment_to_stream_time_full (
          &trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer), &time) > 0)
    return time;
  return GST_CLOCK_TIME_NONE;
}

static void
gst_gpu_filter_before_transform (GstBaseTransform *trans, GstBuffer *buffer)
{
  GstClockTime time = get_stream_time (trans, buffer);

  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_object_sync_values (GST_OBJECT (trans), time);
}

/* A live stream cannot wait for a build. Any other does, so that its bytes do
 * not depend on how long that takes. */
static gboolean
update_settings (GstBaseTransform *trans, GError **error)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  GpuOperation *operation = get_operation (trans);
  Snapshot spare = *priv->active;

  read_wanted_settings (trans);
  if (!gpu_operation_suits (operation, priv->wanted.own)) {
    if (priv->active->has_kernels &&
        gpu_operation_prepare (operation, priv->wanted.own) ==
            GPU_KERNELS_BUILDING &&
        gst_gpu_pad_is_live (trans->sinkpad)) {
      GST_LOG_OBJECT (trans, "Keeping the old settings during a build");
      return TRUE;
    }

    GST_DEBUG_OBJECT (trans, "Switching to other kernels");
    priv->active->has_kernels = FALSE;
    if (!gpu_operation_configure (operation, priv->wanted.own,
            (GpuCancel){ is_flushing, trans->srcpad }, error))
      return FALSE;
  }
  *priv->active = priv->wanted;
  priv->wanted = spare;
  priv->active->has_kernels = TRUE;
  return TRUE;
}

/* The base class calls this before each frame, and again after its push. */
static GstFlowReturn
gst_gpu_filter_generate_output (GstBaseTransform *trans, GstBuffer **output)
{
  g_autoptr (GError) error = NULL;

  /* A pad probe may have stopped the element during the push. */
  if (PRIVATE (trans)->runner &&
      !gst_gpu_runner_settle (PRIVATE (trans)->runner, &error)) {
    gst_clear_buffer (&trans->queued_buf);
    return fail (trans, error);
  }
  return PARENT_CLASS->generate_output (trans, output);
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
  gboolean is_readable = priv->layout.is_default ||
      (priv->downstream_reads_meta && !priv->layout.is_window);

  return is_readable || klass->is_analyzer ? get_access (trans, priv->active)
                                           : GST_GPU_ACCESS_WRITE;
}

/* As cameras send after a hiccup on their bus. */
static gboolean
is_lost_frame (GstBuffer *buffer)
{
  return gst_buffer_get_size (buffer) == 0 ||
      GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_CORRUPTED);
}

static GstFlowReturn
drop_lost_frame (GstBaseTransform *trans, const GError *error)
{
  if (!PRIVATE (trans)->is_losing_frames)
    GST_ELEMENT_WARNING (trans, STREAM, DECODE,
        ("Dropping buffers that are empty, or corrupted and too short or wrongly described."),
        ("%s", error->message));
  PRIVATE (trans)->is_losing_frames = TRUE;
  return GST_BASE_TRANSFORM_FLOW_DROPPED;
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
    return is_lost_frame (input) ? drop_lost_frame (trans, error)
                                 : fail (trans, error);
  priv->is_losing_frames = FALSE;

  gst_gpu_runner_choose_field (priv->runner, priv->layout.is_bottom_field);
  priv->active = &priv->in_use[priv->layout.is_bottom_field ? 1 : 0];
  if (!update_settings (trans, &error))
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

/* Such an element goes behind the frame's fence, and does the waiting. */
static gboolean
feeds_one_of_ours (GstBaseTransform *trans)
{
  g_autoptr (GstElement) next = gst_gpu_pad_get_next_element (trans->srcpad);
  g_autoptr (GpuDevice) device =
      next && GST_IS_GPU_FILTER (next) ? get_device (next) : NULL;

  return device == get_operation (trans)->device;
}

static gboolean
run_kernels (GstBaseTransform *trans, GstBuffer *input, GstBuffer *output,
    GError **error)
{
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  GstGpuLayout out_layout;
  GstGpuWork work = {
    .params = priv->active->own,
    .input = input,
    .in_layout = priv->access == GST_GPU_ACCESS_NONE ? NULL : &priv->layout,
    .output = output,
    .may_defer = feeds_one_of_ours (trans),
  };

  if (priv->access == GST_GPU_ACCESS_WRITE) {
    if (!gst_gpu_layout_init_output (
            &out_layout, &priv->out_format, output, &priv->layout, error))
      return FALSE;
    work.out_layout = &out_layout;
  }
  GST_LOG_OBJECT (trans, "Access %d; %s", priv->access,
      work.may_defer ? "the next element waits" : "waiting here");
  return gst_gpu_runner_run (priv->runner, &work, error);
}

static GstFlowReturn
gst_gpu_filter_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  const GstGpuFilterClass *klass = GST_GPU_FILTER_GET_CLASS (trans);
  GstGpuFilterPrivate *priv = PRIVATE (trans);
  g_autoptr (GstStructure) message = NULL;
  g_autoptr (GError) error = NULL;
  GstClockTime stream_time = get_stream_time (trans, input);
  GstFlowReturn flow = GST_FLOW_OK;

  if (is_empty_gap (input))
    return GST_FLOW_OK;
  if (!run_kernels (trans, input, output, &error))
    return fail (trans, error);

  if (priv->active->common.post_messages)
    message = gst_gpu_frame_message_new (GST_ELEMENT (trans), &trans->segment,
        input, stream_time, &priv->layout.frame);
  if (klass->report)
    flow = klass->report (GST_GPU_FILTER (trans),
        &(GstGpuOutcome){ .operation = get_operation (trans),
            .settings = priv->active->own,
            .common = &priv->active->common,
            .format = &priv->in_format,
            .access = priv->access,
            .buffer = output,
            .stream_time = stream_time,
            .message = message });
  if (message && flow == GST_FLOW_OK)
    gst_element_post_message (GST_ELEMENT (trans),
        gst_message_new_element (
            GST_OBJECT (trans), g_steal_pointer (&message)));
  return flow;
}

static void
gst_gpu_filter_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstGpuFilterPrivate *priv = PRIVATE (object);
  const gchar *selector;

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE:
      selector = g_value_get_string (value);
      g_free (priv->selector);
      priv->selector =
          g_strdup (selector && *selector ? selector : DEFAULT_DEVICE);
      break;
    case PROP_VALUE_DEPTH:
      priv->value_depth = g_value_get_uint (value);
      break;
    case GST_GPU_PROP_VARIANT:
      priv->variant = g_value_get_enum (value);
      break;
    case GST_GPU_PROP_POST_MESSAGES:
      priv->post_messages = g_value_get_boolean (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstGpuFilterPrivate *priv = PRIVATE (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE:
      g_value_set_string (value, priv->selector);
      break;
    case PROP_DEVICE_NAME:
      g_value_set_string (value, priv->device ? priv->device->info.name : NULL);
      break;
    case PROP_VALUE_DEPTH:
      g_value_set_uint (value, priv->value_depth);
      break;
    case GST_GPU_PROP_VARIANT:
      g_value_set_enum (value, priv->variant);
      break;
    case GST_GPU_PROP_POST_MESSAGES:
      g_value_set_boolean (value, priv->post_messages);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_filter_constructed (GObject *object)
{
  G_OBJECT_CLASS (gst_gpu_filter_parent_class)->constructed (object);
  gst_gpu_set_live_defaults (object);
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

  object_class->set_property = gst_gpu_filter_set_property;
  object_class->get_property = gst_gpu_filter_get_property;
  object_class->constructed = gst_gpu_filter_constructed;
  object_class->finalize = gst_gpu_filter_finalize;

  trans_class->start = gst_gpu_filter_start;
  trans_class->stop = gst_gpu_filter_stop;
  trans_class->query = gst_gpu_filter_query;
  trans_class->sink_event = gst_gpu_filter_sink_event;
  trans_class->fixate_caps = gst_gpu_filter_fixate_caps;
  trans_class->set_caps = gst_gpu_filter_set_caps;
  trans_class->decide_allocation = gst_gpu_filter_decide_allocation;
  trans_class->propose_allocation = gst_gpu_filter_propose_allocation;
  trans_class->transform_meta = gst_gpu_filter_transform_meta;
  trans_class->before_transform = gst_gpu_filter_before_transform;
  trans_class->generate_output = gst_gpu_filter_generate_output;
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
  g_object_class_install_property (object_class, PROP_VALUE_DEPTH,
      g_param_spec_uint ("value-depth", "Value depth",
          "Bits of the samples in which values are set and reported, from 8 on; 0 is the format's own",
          0, 16, 0, GST_GPU_PARAM_LIVE));

  gst_type_mark_as_plugin_api (GST_TYPE_GPU_FILTER, 0);
}

static void
gst_gpu_filter_init (GstGpuFilter *self)
{
  PRIVATE (self)->selector = g_strdup (DEFAULT_DEVICE);
  gst_base_transform_set_gap_aware (GST_BASE_TRANSFORM (self), TRUE);
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}

static void
add_pad (GstGpuFilterClass *klass, const gchar *name, GstPadDirection direction,
    GstGpuCapsKinds kinds)
{
  g_autoptr (GstCaps) caps = gst_gpu_caps_new (kinds);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new (name, direction, GST_PAD_ALWAYS, caps));
}

void
gst_gpu_filter_class_add_pads (
    GstGpuFilterClass *klass, GstGpuCapsKinds sink, GstGpuCapsKinds src)
{
  add_pad (klass, "sink", GST_PAD_SINK, sink);
  add_pad (klass, "src", GST_PAD_SRC, src);
}
