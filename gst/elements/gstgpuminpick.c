/* The gpuminpick element.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-gpuminpick
 *
 * Finds the smallest or largest values of each frame, or of each matrix of
 * records, and reports them in a message and in a GstGpuMinPickMeta: `count`,
 * and the arrays `x`, `y` and `value`. With `peak-radius` it picks only local
 * extremes, and `center-radius` adds their positions to a fraction of a pixel.
 *
 * `location` also writes the picks to a CSV file.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 -m videotestsrc pattern=ball ! gpuminpick order=largest count=3 ! fakesink
 * ]|
 */

#include "operations/minpick/gpuminpick.h"
#include "base/gstgpufilter.h"
#include "gstgpuelements.h"
#include "gstgpuminpickboxes.h"
#include "gstgpuminpickcsv.h"
#include "gstgpuminpickmeta.h"

#include <math.h>

#define GST_CAT_DEFAULT gst_gpu_debug

enum {
  PROP_COUNT = 1,
  PROP_ORDER,
  PROP_MIN_DISTANCE,
  PROP_MIN_VALUE,
  PROP_MAX_VALUE,
  PROP_REGION_X,
  PROP_REGION_Y,
  PROP_REGION_WIDTH,
  PROP_REGION_HEIGHT,
  PROP_DRAW,
  PROP_ROI_SIZE,
  PROP_PEAK_RADIUS,
  PROP_CENTER_RADIUS,
  PROP_LOCATION,
};

typedef struct {
  GpuMinPickParams params;
  guint roi_size;
} Settings;

G_DECLARE_FINAL_TYPE (
    GstGpuMinPick, gst_gpu_min_pick, GST, GPU_MIN_PICK, GstGpuFilter)

struct _GstGpuMinPick {
  GstGpuFilter parent;

  /* Under the object lock. */
  Settings settings;
  gchar *location;

  GstGpuMinPickCsv *csv; /* the streaming thread's; NULL with no location */
};

G_DEFINE_TYPE (GstGpuMinPick, gst_gpu_min_pick, GST_TYPE_GPU_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    gpuminpick, "gpuminpick", GST_RANK_NONE, gst_gpu_min_pick_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_gpu_min_pick_parent_class)

static void
post_file_error (GstGpuMinPick *self, const GError *error)
{
  gst_element_message_full (GST_ELEMENT (self), GST_MESSAGE_ERROR,
      error->domain, error->code, g_strdup (error->message), NULL, __FILE__,
      GST_FUNCTION, __LINE__);
}

static gboolean
gst_gpu_min_pick_start (GstBaseTransform *trans)
{
  GstGpuMinPick *self = GST_GPU_MIN_PICK (trans);
  g_autofree gchar *location = NULL;
  g_autoptr (GError) error = NULL;

  /* First, so that a missing device leaves an earlier run's file alone. */
  if (!PARENT_CLASS->start (trans))
    return FALSE;

  g_object_get (self, "location", &location, NULL);
  if (!location || !*location)
    return TRUE;

  GST_DEBUG_OBJECT (self, "Writing the picks to %s", location);
  self->csv = gst_gpu_min_pick_csv_open (location, &error);
  if (!self->csv) {
    post_file_error (self, error);
    PARENT_CLASS->stop (trans);
  }
  return self->csv != NULL;
}

static gboolean
gst_gpu_min_pick_stop (GstBaseTransform *trans)
{
  GstGpuMinPick *self = GST_GPU_MIN_PICK (trans);
  g_autoptr (GError) error = NULL;

  if (self->csv &&
      !gst_gpu_min_pick_csv_close (g_steal_pointer (&self->csv), &error))
    post_file_error (self, error);
  return PARENT_CLASS->stop (trans);
}

static gboolean
gst_gpu_min_pick_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstGpuMinPick *self = GST_GPU_MIN_PICK (trans);

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP && self->csv)
    gst_gpu_min_pick_csv_forget_failure (self->csv);
  return PARENT_CLASS->sink_event (trans, event);
}

static gboolean
write_rows (GstGpuMinPick *self, GstClockTime time, const GpuPicks *picks)
{
  g_autoptr (GError) error = NULL;

  if (gst_gpu_min_pick_csv_write (self->csv, time, picks, &error))
    return TRUE;
  if (error)
    post_file_error (self, error);
  return FALSE;
}

static void
gst_gpu_min_pick_get_settings (
    GstGpuFilter *filter, const GstGpuCommonSettings *common, gpointer data)
{
  Settings *settings = data;

  *settings = GST_GPU_MIN_PICK (filter)->settings;
  settings->params.min_value *= common->value_scale;
  settings->params.max_value *= common->value_scale;
  settings->params.value_unit = common->value_scale;
}

static GstGpuAccess
gst_gpu_min_pick_get_access (gconstpointer settings, const GstGpuFormat *format)
{
  return ((const Settings *) settings)->params.draw &&
          !gst_gpu_format_is_matrix (format)
      ? GST_GPU_ACCESS_WRITE
      : GST_GPU_ACCESS_READ;
}

static GstFlowReturn
gst_gpu_min_pick_report (GstGpuFilter *filter, const GstGpuOutcome *outcome)
{
  GstGpuMinPick *self = GST_GPU_MIN_PICK (filter);
  const GpuPicks *picks = gpu_minpick_get_picks (outcome->operation);
  const Settings *settings = outcome->settings;
  g_autofree gchar *name = gst_object_get_name (GST_OBJECT (filter));

  if (self->csv && !write_rows (self, outcome->stream_time, picks))
    return GST_FLOW_ERROR;

  gst_gpu_min_pick_meta_attach (
      outcome->buffer, name, outcome->format, picks, outcome->message);
  if (settings->roi_size > 0 && !gst_gpu_format_is_matrix (outcome->format))
    gst_gpu_min_pick_boxes_attach (
        outcome->buffer, outcome->format, picks, settings->roi_size);
  return GST_FLOW_OK;
}

static void
gst_gpu_min_pick_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstGpuMinPick *self = GST_GPU_MIN_PICK (object);
  Settings *settings = &self->settings;

  if (id >= GST_GPU_PROP_VARIANT) {
    G_OBJECT_CLASS (gst_gpu_min_pick_parent_class)
        ->set_property (object, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_COUNT:
      settings->params.count = g_value_get_uint (value);
      break;
    case PROP_ORDER:
      settings->params.order = g_value_get_enum (value);
      break;
    case PROP_MIN_DISTANCE:
      settings->params.min_distance = g_value_get_uint (value);
      break;
    case PROP_PEAK_RADIUS:
      settings->params.peak_radius = g_value_get_uint (value);
      break;
    case PROP_CENTER_RADIUS:
      settings->params.center_radius = g_value_get_uint (value);
      break;
    case PROP_MIN_VALUE:
      settings->params.min_value = g_value_get_double (value);
      break;
    case PROP_MAX_VALUE:
      settings->params.max_value = g_value_get_double (value);
      break;
    case PROP_REGION_X:
      settings->params.region.x = g_value_get_uint (value);
      break;
    case PROP_REGION_Y:
      settings->params.region.y = g_value_get_uint (value);
      break;
    case PROP_REGION_WIDTH:
      settings->params.region.width = g_value_get_uint (value);
      break;
    case PROP_REGION_HEIGHT:
      settings->params.region.height = g_value_get_uint (value);
      break;
    case PROP_DRAW:
      settings->params.draw = g_value_get_boolean (value);
      break;
    case PROP_ROI_SIZE:
      settings->roi_size = g_value_get_uint (value);
      break;
    case PROP_LOCATION:
      g_free (self->location);
      self->location = g_value_dup_string (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_min_pick_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const GstGpuMinPick *self = GST_GPU_MIN_PICK (object);
  const Settings *settings = &self->settings;

  if (id >= GST_GPU_PROP_VARIANT) {
    G_OBJECT_CLASS (gst_gpu_min_pick_parent_class)
        ->get_property (object, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_COUNT:
      g_value_set_uint (value, settings->params.count);
      break;
    case PROP_ORDER:
      g_value_set_enum (value, settings->params.order);
      break;
    case PROP_MIN_DISTANCE:
      g_value_set_uint (value, settings->params.min_distance);
      break;
    case PROP_PEAK_RADIUS:
      g_value_set_uint (value, settings->params.peak_radius);
      break;
    case PROP_CENTER_RADIUS:
      g_value_set_uint (value, settings->params.center_radius);
      break;
    case PROP_MIN_VALUE:
      g_value_set_double (value, settings->params.min_value);
      break;
    case PROP_MAX_VALUE:
      g_value_set_double (value, settings->params.max_value);
      break;
    case PROP_REGION_X:
      g_value_set_uint (value, settings->params.region.x);
      break;
    case PROP_REGION_Y:
      g_value_set_uint (value, settings->params.region.y);
      break;
    case PROP_REGION_WIDTH:
      g_value_set_uint (value, settings->params.region.width);
      break;
    case PROP_REGION_HEIGHT:
      g_value_set_uint (value, settings->params.region.height);
      break;
    case PROP_DRAW:
      g_value_set_boolean (value, settings->params.draw);
      break;
    case PROP_ROI_SIZE:
      g_value_set_uint (value, settings->roi_size);
      break;
    case PROP_LOCATION:
      g_value_set_string (value, self->location);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_min_pick_finalize (GObject *object)
{
  g_free (GST_GPU_MIN_PICK (object)->location);
  G_OBJECT_CLASS (gst_gpu_min_pick_parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue orders[] = {
    { GPU_ORDER_SMALLEST, "The smallest values", "smallest" },
    { GPU_ORDER_LARGEST, "The largest values", "largest" },
    { 0 },
  };

  g_object_class_install_property (klass, PROP_COUNT,
      g_param_spec_uint ("count", "Count",
          "How many values to pick; fewer come back when fewer qualify", 1,
          GPU_MAX_PICKS, 12, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_ORDER,
      gst_gpu_param_spec_enum ("order", "Order", "Which values are the best",
          "GstGpuMinPickOrder", orders, GPU_ORDER_SMALLEST));
  g_object_class_install_property (klass, PROP_MIN_DISTANCE,
      gst_gpu_param_spec_pixels ("min-distance", "Minimum distance",
          "Pixels that picks must lie apart, in x or in y"));
  g_object_class_install_property (klass, PROP_PEAK_RADIUS,
      g_param_spec_uint ("peak-radius", "Peak radius",
          "Pick only values that are the best within this many columns and rows; 0 picks any",
          0, GPU_MAX_PEAK_RADIUS, 0, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_CENTER_RADIUS,
      g_param_spec_uint ("center-radius", "Center radius",
          "Report center-x and center-y, from the values within this many columns and rows of each pick; 0 reports none",
          0, GPU_MAX_CENTER_RADIUS, 0, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_MIN_VALUE,
      g_param_spec_double ("min-value", "Minimum value",
          "Lowest value that qualifies, in samples or a matrix's own units",
          -INFINITY, INFINITY, -INFINITY, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_MAX_VALUE,
      g_param_spec_double ("max-value", "Maximum value",
          "Highest value that qualifies, in samples or a matrix's own units",
          -INFINITY, INFINITY, INFINITY, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_REGION_X,
      gst_gpu_param_spec_pixels ("region-x", "Region x",
          "First column to search, in pixels; picks keep the frame's coordinates"));
  g_object_class_install_property (klass, PROP_REGION_Y,
      gst_gpu_param_spec_pixels (
          "region-y", "Region y", "First row to search, in pixels"));
  g_object_class_install_property (klass, PROP_REGION_WIDTH,
      gst_gpu_param_spec_pixels ("region-width", "Region width",
          "Width to search, in pixels; 0 reaches the frame's edge"));
  g_object_class_install_property (klass, PROP_REGION_HEIGHT,
      gst_gpu_param_spec_pixels ("region-height", "Region height",
          "Height to search, in pixels; 0 reaches the frame's edge"));
  g_object_class_install_property (klass, PROP_DRAW,
      g_param_spec_boolean ("draw", "Draw",
          "Mark each pick on the picture with a black and white square", FALSE,
          GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_ROI_SIZE,
      gst_gpu_param_spec_pixels ("roi-size", "Region of interest size",
          "Width and height in pixels of a region-of-interest meta around each pick; 0 attaches none"));
  g_object_class_install_property (klass, PROP_LOCATION,
      g_param_spec_string ("location", "Location",
          "A CSV file for the picks, overwritten at each start", NULL,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));
  g_object_class_install_property (
      klass, GST_GPU_PROP_VARIANT, gst_gpu_param_spec_variant (FALSE));
  g_object_class_install_property (klass, GST_GPU_PROP_POST_MESSAGES,
      gst_gpu_param_spec_post_messages (
          "Post each frame's picks: count, x, y and value", TRUE));
}

static void
gst_gpu_min_pick_class_init (GstGpuMinPickClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstGpuFilterClass *filter_class = GST_GPU_FILTER_CLASS (klass);

  gst_gpu_filter_class_add_pads (filter_class,
      GST_GPU_CAPS_BAYER | GST_GPU_CAPS_MATRIX,
      GST_GPU_CAPS_BAYER | GST_GPU_CAPS_MATRIX);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL extreme value picker", "Filter/Analyzer/Video",
      "Finds the smallest or largest values of each frame or matrix, and where they are",
      GST_GPU_AUTHORS);

  object_class->set_property = gst_gpu_min_pick_set_property;
  object_class->get_property = gst_gpu_min_pick_get_property;
  object_class->finalize = gst_gpu_min_pick_finalize;
  trans_class->start = gst_gpu_min_pick_start;
  trans_class->stop = gst_gpu_min_pick_stop;
  trans_class->sink_event = gst_gpu_min_pick_sink_event;
  filter_class->operation = &gpu_minpick_class;
  filter_class->settings_size = sizeof (Settings);
  filter_class->is_analyzer = TRUE;
  filter_class->get_settings = gst_gpu_min_pick_get_settings;
  filter_class->get_access = gst_gpu_min_pick_get_access;
  filter_class->report = gst_gpu_min_pick_report;
  install_properties (object_class);
  gst_gpu_min_pick_meta_register ();
}

static void
gst_gpu_min_pick_init (GstGpuMinPick *self)
{
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), FALSE);
}
