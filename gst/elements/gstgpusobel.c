/* The gpusobel element.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-gpusobel
 *
 * Finds edges and corners: the size, components or direction of the gradient,
 * Canny's thin lines, or Shi and Tomasi's measure. The output has the input's
 * format, or a grey one where downstream asks for that.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! gpusobel mask-size=5 gain=2 ! videoconvert ! autovideosink
 * gst-launch-1.0 v4l2src ! gpusobel output=canny sigma=1.4 auto-threshold=true overlay=true ! videoconvert ! autovideosink
 * ]|
 */

#include "operations/sobel/gpusobel.h"
#include "base/gstgpufilter.h"
#include "gstgpuelements.h"

enum {
  PROP_MASK_SIZE = 1,
  PROP_OPERATOR,
  PROP_NORM,
  PROP_OUTPUT,
  PROP_BORDER,
  PROP_GAIN,
  PROP_NORMALIZE,
  PROP_THRESHOLD,
  PROP_CANNY_LOW,
  PROP_CANNY_HIGH,
  PROP_INVERT,
  PROP_OVERLAY,
  PROP_OVERLAY_COLOR,
  PROP_SIGMA,
  PROP_COMPONENTS,
  PROP_AUTO_THRESHOLD,
  PROP_CORNER_WINDOW,
  PROP_NORMALIZE_CLIP,
  PROP_REGION_X,
  PROP_REGION_Y,
  PROP_REGION_WIDTH,
  PROP_REGION_HEIGHT,
};

/* They have the numbers of gpuanisodiff's. */
enum {
  COMPONENTS_ALL,
  COMPONENTS_LUMA,
};

G_DECLARE_FINAL_TYPE (GstGpuSobel, gst_gpu_sobel, GST, GPU_SOBEL, GstGpuFilter)

struct _GstGpuSobel {
  GstGpuFilter parent;
  GpuSobelParams params; /* under the object lock */
  gboolean warned_of_region;
};

G_DEFINE_TYPE (GstGpuSobel, gst_gpu_sobel, GST_TYPE_GPU_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    gpusobel, "gpusobel", GST_RANK_NONE, gst_gpu_sobel_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_gpu_sobel_parent_class)

#define GRAY_FORMATS ", format = (string) { GRAY8, GRAY16_LE }"

static GstStaticCaps gray_caps = GST_STATIC_CAPS (
    "video/x-raw" GRAY_FORMATS "; "
    "video/x-raw(" GST_CAPS_FEATURE_FORMAT_INTERLACED ")" GRAY_FORMATS);

/* The same sizes and rates, in any format of a media type. */
static GstCaps *
with_any_format (const GstCaps *caps, const gchar *type)
{
  GstCaps *result = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (result); i++) {
    GstStructure *fields = gst_caps_get_structure (result, i);

    /* A mosaic is filtered whole, whatever its caps say. */
    if (gst_structure_has_name (fields, "video/x-bayer") ||
        g_str_equal (type, "video/x-bayer"))
      gst_structure_remove_fields (
          fields, "interlace-mode", "field-order", NULL);
    gst_structure_set_name (fields, type);
    gst_structure_remove_fields (
        fields, "format", "colorimetry", "chroma-site", NULL);
  }
  return result;
}

/* The same caps first; then any input for a grey output. */
static GstCaps *
gst_gpu_sobel_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) outputs = gst_pad_get_pad_template_caps (trans->srcpad);
  g_autoptr (GstCaps) gray = gst_static_caps_get (&gray_caps);
  g_autoptr (GstCaps) result =
      gst_caps_intersect_full (caps, outputs, GST_CAPS_INTERSECT_FIRST);

  if (direction == GST_PAD_SINK) {
    g_autoptr (GstCaps) any = with_any_format (caps, "video/x-raw");

    result = gst_caps_merge (result, gst_caps_intersect (any, gray));
  } else {
    g_autoptr (GstCaps) wanted = gst_caps_intersect (caps, gray);

    result = gst_caps_merge (result, with_any_format (wanted, "video/x-raw"));
    result = gst_caps_merge (result, with_any_format (wanted, "video/x-bayer"));
  }
  return filter
      ? gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&result);
}

static GstCaps *
gst_gpu_sobel_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *choices)
{
  GstGpuFormat input;

  if (gst_caps_can_intersect (caps, choices)) {
    gst_caps_take (&choices, gst_caps_intersect (caps, choices));
  } else if (gst_gpu_format_from_caps (&input, caps, NULL) &&
      !gst_caps_is_empty (choices)) {
    choices = gst_caps_make_writable (choices);
    gst_structure_fixate_field_string (gst_caps_get_structure (choices, 0),
        "format", input.samples.depth > 8 ? "GRAY16_LE" : "GRAY8");
  }
  return PARENT_CLASS->fixate_caps (trans, direction, caps, choices);
}

static gboolean
gst_gpu_sobel_start (GstBaseTransform *trans)
{
  GST_GPU_SOBEL (trans)->warned_of_region = FALSE;
  return PARENT_CLASS->start (trans);
}

static void
gst_gpu_sobel_get_settings (
    GstGpuFilter *filter, const GstGpuCommonSettings *common, gpointer settings)
{
  GpuSobelParams *params = settings;

  *params = GST_GPU_SOBEL (filter)->params;
  params->threshold *= common->value_scale;
  params->canny_low *= common->value_scale;
  params->canny_high *= common->value_scale;
  params->report = common->post_messages;
}

/* As when a camera falls back to a smaller size. */
static void
warn_of_empty_region (GstGpuSobel *self, const GstGpuOutcome *outcome)
{
  const GpuSobelParams *params = outcome->settings;
  gint width = outcome->format->width, height = outcome->format->height;
  GpuRect region =
      gpu_region_clip (&params->region, &(GpuRect){ 0, 0, width, height });
  gboolean is_empty =
      (params->normalize || params->auto_threshold || params->report) &&
      (region.width == 0 || region.height == 0);

  if (is_empty && !self->warned_of_region)
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS,
        ("The region at (%u, %u) lies outside the frame of %d x %d, so nothing is measured.",
            params->region.x, params->region.y, width, height),
        (NULL));
  self->warned_of_region = is_empty;
}

static GstFlowReturn
gst_gpu_sobel_report (GstGpuFilter *filter, const GstGpuOutcome *outcome)
{
  warn_of_empty_region (GST_GPU_SOBEL (filter), outcome);
  if (outcome->message) {
    GpuGradientStats stats =
        gpu_sobel_get_stats (outcome->operation, outcome->settings);
    gdouble scale = outcome->common->value_scale;

    gst_structure_set (outcome->message, "max-gradient", G_TYPE_DOUBLE,
        stats.largest / scale, "mean-gradient", G_TYPE_DOUBLE,
        stats.mean / scale, "rms-gradient", G_TYPE_DOUBLE, stats.rms / scale,
        "threshold", G_TYPE_DOUBLE, stats.threshold / scale, "canny-low",
        G_TYPE_DOUBLE, stats.canny_low / scale, "canny-high", G_TYPE_DOUBLE,
        stats.canny_high / scale, NULL);
  }
  return GST_FLOW_OK;
}

static void
gst_gpu_sobel_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GpuSobelParams *params = &GST_GPU_SOBEL (object)->params;

  if (id >= GST_GPU_PROP_VARIANT) {
    G_OBJECT_CLASS (gst_gpu_sobel_parent_class)
        ->set_property (object, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_MASK_SIZE:
      params->mask_size = g_value_get_enum (value);
      break;
    case PROP_OPERATOR:
      params->operator_ = g_value_get_enum (value);
      break;
    case PROP_NORM:
      params->norm = g_value_get_enum (value);
      break;
    case PROP_OUTPUT:
      params->output = g_value_get_enum (value);
      break;
    case PROP_BORDER:
      params->border = g_value_get_enum (value);
      break;
    case PROP_GAIN:
      params->gain = g_value_get_double (value);
      break;
    case PROP_NORMALIZE:
      params->normalize = g_value_get_boolean (value);
      break;
    case PROP_THRESHOLD:
      params->threshold = g_value_get_double (value);
      break;
    case PROP_CANNY_LOW:
      params->canny_low = g_value_get_double (value);
      break;
    case PROP_CANNY_HIGH:
      params->canny_high = g_value_get_double (value);
      break;
    case PROP_INVERT:
      params->invert = g_value_get_boolean (value);
      break;
    case PROP_OVERLAY:
      params->overlay = g_value_get_boolean (value);
      break;
    case PROP_OVERLAY_COLOR:
      params->overlay_color = g_value_get_uint (value);
      break;
    case PROP_SIGMA:
      params->sigma = g_value_get_double (value);
      break;
    case PROP_COMPONENTS:
      params->all_components = g_value_get_enum (value) == COMPONENTS_ALL;
      break;
    case PROP_AUTO_THRESHOLD:
      params->auto_threshold = g_value_get_boolean (value);
      break;
    case PROP_CORNER_WINDOW:
      params->corner_window = g_value_get_uint (value);
      break;
    case PROP_NORMALIZE_CLIP:
      params->normalize_clip = g_value_get_double (value);
      break;
    case PROP_REGION_X:
      params->region.x = g_value_get_uint (value);
      break;
    case PROP_REGION_Y:
      params->region.y = g_value_get_uint (value);
      break;
    case PROP_REGION_WIDTH:
      params->region.width = g_value_get_uint (value);
      break;
    case PROP_REGION_HEIGHT:
      params->region.height = g_value_get_uint (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_sobel_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const GpuSobelParams *params = &GST_GPU_SOBEL (object)->params;

  if (id >= GST_GPU_PROP_VARIANT) {
    G_OBJECT_CLASS (gst_gpu_sobel_parent_class)
        ->get_property (object, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_MASK_SIZE:
      g_value_set_enum (value, params->mask_size);
      break;
    case PROP_OPERATOR:
      g_value_set_enum (value, params->operator_);
      break;
    case PROP_NORM:
      g_value_set_enum (value, params->norm);
      break;
    case PROP_OUTPUT:
      g_value_set_enum (value, params->output);
      break;
    case PROP_BORDER:
      g_value_set_enum (value, params->border);
      break;
    case PROP_GAIN:
      g_value_set_double (value, params->gain);
      break;
    case PROP_NORMALIZE:
      g_value_set_boolean (value, params->normalize);
      break;
    case PROP_THRESHOLD:
      g_value_set_double (value, params->threshold);
      break;
    case PROP_CANNY_LOW:
      g_value_set_double (value, params->canny_low);
      break;
    case PROP_CANNY_HIGH:
      g_value_set_double (value, params->canny_high);
      break;
    case PROP_INVERT:
      g_value_set_boolean (value, params->invert);
      break;
    case PROP_OVERLAY:
      g_value_set_boolean (value, params->overlay);
      break;
    case PROP_OVERLAY_COLOR:
      g_value_set_uint (value, params->overlay_color);
      break;
    case PROP_SIGMA:
      g_value_set_double (value, params->sigma);
      break;
    case PROP_COMPONENTS:
      g_value_set_enum (
          value, params->all_components ? COMPONENTS_ALL : COMPONENTS_LUMA);
      break;
    case PROP_AUTO_THRESHOLD:
      g_value_set_boolean (value, params->auto_threshold);
      break;
    case PROP_CORNER_WINDOW:
      g_value_set_uint (value, params->corner_window);
      break;
    case PROP_NORMALIZE_CLIP:
      g_value_set_double (value, params->normalize_clip);
      break;
    case PROP_REGION_X:
      g_value_set_uint (value, params->region.x);
      break;
    case PROP_REGION_Y:
      g_value_set_uint (value, params->region.y);
      break;
    case PROP_REGION_WIDTH:
      g_value_set_uint (value, params->region.width);
      break;
    case PROP_REGION_HEIGHT:
      g_value_set_uint (value, params->region.height);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
install_gradient_properties (GObjectClass *klass)
{
  static const GEnumValue sizes[] = {
    { 3, "3 x 3", "3" },
    { 5, "5 x 5", "5" },
    { 7, "7 x 7", "7" },
    { 0 },
  };
  static const GEnumValue operators[] = {
    { GPU_OPERATOR_SOBEL, "Sobel, of any mask-size", "sobel" },
    { GPU_OPERATOR_SCHARR, "Scharr, 3 x 3: the truest directions", "scharr" },
    { GPU_OPERATOR_PREWITT, "Prewitt, 3 x 3: equal weights", "prewitt" },
    { 0 },
  };
  static const GEnumValue norms[] = {
    { GPU_NORM_L1, "abs(gx) + abs(gy)", "l1" },
    { GPU_NORM_L2, "sqrt(gx^2 + gy^2)", "l2" },
    { 0 },
  };
  static const GEnumValue components[] = {
    { COMPONENTS_ALL, "R, G and B, or Y, U and V", "all" },
    { COMPONENTS_LUMA, "Brightness alone", "luma" },
    { 0 },
  };

  g_object_class_install_property (klass, PROP_SIGMA,
      g_param_spec_double ("sigma", "Sigma",
          "Standard deviation, in pixels, of a Gaussian blur before the mask; 0 is off",
          0, 8, 0, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_COMPONENTS,
      gst_gpu_param_spec_enum ("components", "Components",
          "Where edges are looked for; with all, each pixel takes the component whose gradient is largest",
          "GstGpuSobelComponents", components, COMPONENTS_LUMA));
  g_object_class_install_property (klass, PROP_MASK_SIZE,
      gst_gpu_param_spec_enum ("mask-size", "Mask size",
          "Width of Sobel's mask in pixels; a larger one sees less noise and gives thicker edges",
          "GstGpuSobelMaskSize", sizes, 3));
  g_object_class_install_property (klass, PROP_OPERATOR,
      gst_gpu_param_spec_enum ("operator", "Operator",
          "The mask that measures the gradient; scharr and prewitt ignore mask-size",
          "GstGpuSobelOperator", operators, GPU_OPERATOR_SOBEL));
  g_object_class_install_property (klass, PROP_NORM,
      gst_gpu_param_spec_enum ("norm", "Norm",
          "How the gradient's two components make its size", "GstGpuSobelNorm",
          norms, GPU_NORM_L2));
  g_object_class_install_property (
      klass, PROP_BORDER, gst_gpu_param_spec_border ());
}

static void
install_picture_properties (GObjectClass *klass)
{
  static const GEnumValue outputs[] = {
    { GPU_OUTPUT_MAGNITUDE, "The gradient's size", "magnitude" },
    { GPU_OUTPUT_X, "Its rightward component, around mid grey", "x" },
    { GPU_OUTPUT_Y, "Its downward component, around mid grey", "y" },
    { GPU_OUTPUT_DIRECTION, "Its angle: black to white is one turn",
        "direction" },
    { GPU_OUTPUT_CANNY, "Thin, linked edges", "canny" },
    { GPU_OUTPUT_CORNERS, "Shi and Tomasi's corner measure", "corners" },
    { 0 },
  };

  g_object_class_install_property (klass, PROP_OUTPUT,
      gst_gpu_param_spec_enum ("output", "Output", "What the picture shows",
          "GstGpuSobelOutput", outputs, GPU_OUTPUT_MAGNITUDE));
  g_object_class_install_property (klass, PROP_CORNER_WINDOW,
      g_param_spec_uint ("corner-window", "Corner window",
          "With output=corners, the width in pixels of the window; an even one counts as the next odd one",
          3, 15, 5, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_GAIN,
      g_param_spec_double ("gain", "Gain",
          "Factor on the gradient; at 1 only a step from black to white gives white",
          0, G_MAXDOUBLE, 1, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_NORMALIZE,
      g_param_spec_boolean ("normalize", "Normalize",
          "In place of gain, make each frame's largest gradient white", FALSE,
          GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_NORMALIZE_CLIP,
      g_param_spec_double ("normalize-clip", "Normalize clip",
          "Share of the pixels that normalize may saturate, so that a few outliers do not set the scale",
          0, 0.5, 0, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_THRESHOLD,
      g_param_spec_double ("threshold", "Threshold",
          "Gradient, in samples and before gain, from which a pixel is white and below which it is black; 0 is off",
          0, G_MAXDOUBLE, 0, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_CANNY_LOW,
      g_param_spec_double ("canny-low", "Canny's low threshold",
          "With output=canny, the gradient in samples above which an edge continues",
          0, G_MAXDOUBLE, 12.5, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_CANNY_HIGH,
      g_param_spec_double ("canny-high", "Canny's high threshold",
          "With output=canny, the gradient in samples above which an edge begins",
          0, G_MAXDOUBLE, 37.5, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_AUTO_THRESHOLD,
      g_param_spec_boolean ("auto-threshold", "Automatic threshold",
          "Take canny-low and canny-high, or else threshold, from each frame's gradients and noise",
          FALSE, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_INVERT,
      g_param_spec_boolean ("invert", "Invert", "Draw dark edges on white",
          FALSE, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_OVERLAY,
      g_param_spec_boolean ("overlay", "Overlay",
          "Draw the edges over the picture, in overlay-color", FALSE,
          GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_OVERLAY_COLOR,
      g_param_spec_uint ("overlay-color", "Overlay color",
          "Colour and opacity of overlaid edges, as 0xAARRGGBB", 0, G_MAXUINT32,
          0xff00ff00, GST_GPU_PARAM_LIVE));
}

static void
install_region_properties (GObjectClass *klass)
{
  g_object_class_install_property (klass, PROP_REGION_X,
      gst_gpu_param_spec_pixels ("region-x", "Region x",
          "First column that the message, normalize and auto-threshold measure, in pixels; the whole frame is drawn"));
  g_object_class_install_property (klass, PROP_REGION_Y,
      gst_gpu_param_spec_pixels (
          "region-y", "Region y", "First row to measure, in pixels"));
  g_object_class_install_property (klass, PROP_REGION_WIDTH,
      gst_gpu_param_spec_pixels ("region-width", "Region width",
          "Width to measure, in pixels; 0 reaches the frame's edge"));
  g_object_class_install_property (klass, PROP_REGION_HEIGHT,
      gst_gpu_param_spec_pixels ("region-height", "Region height",
          "Height to measure, in pixels; 0 reaches the frame's edge"));
}

static void
gst_gpu_sobel_class_init (GstGpuSobelClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstGpuFilterClass *filter_class = GST_GPU_FILTER_CLASS (klass);

  gst_gpu_filter_class_add_pads (
      filter_class, GST_GPU_CAPS_BAYER, GST_GPU_CAPS_VIDEO);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL edge detector", "Filter/Effect/Video",
      "Finds edges with Sobel's, Scharr's or Prewitt's mask, or by Canny's method, and corners",
      GST_GPU_AUTHORS);

  GST_BASE_TRANSFORM_CLASS (klass)->start = gst_gpu_sobel_start;
  GST_BASE_TRANSFORM_CLASS (klass)->transform_caps =
      gst_gpu_sobel_transform_caps;
  GST_BASE_TRANSFORM_CLASS (klass)->fixate_caps = gst_gpu_sobel_fixate_caps;
  object_class->set_property = gst_gpu_sobel_set_property;
  object_class->get_property = gst_gpu_sobel_get_property;
  filter_class->operation = &gpu_sobel_class;
  filter_class->get_settings = gst_gpu_sobel_get_settings;
  filter_class->report = gst_gpu_sobel_report;

  install_gradient_properties (object_class);
  install_picture_properties (object_class);
  install_region_properties (object_class);
  g_object_class_install_property (
      object_class, GST_GPU_PROP_VARIANT, gst_gpu_param_spec_variant (TRUE));
  g_object_class_install_property (object_class, GST_GPU_PROP_POST_MESSAGES,
      gst_gpu_param_spec_post_messages (
          "Post each frame's max-gradient, mean-gradient, rms-gradient and thresholds, in samples",
          FALSE));
}

static void
gst_gpu_sobel_init (G_GNUC_UNUSED GstGpuSobel *self)
{
}
