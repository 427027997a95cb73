/* The gpuanisodiff element.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-gpuanisodiff
 *
 * Removes noise and keeps edges, by Perona-Malik diffusion. With
 * #GstGpuAnisodiff:temporal, each frame is first merged with the ones before
 * it, along their motion.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 v4l2src ! gpuanisodiff auto-kappa=true temporal=16 ! videoconvert ! autovideosink
 * gst-launch-1.0 v4l2src ! gpuanisodiff kappa=30 iterations=15 ! videoconvert ! autovideosink
 * ]|
 */

#include "operations/anisodiff/gpuanisodiff.h"
#include "base/gstgpufilter.h"
#include "gstgpuelements.h"

#include <math.h>

enum {
  PROP_KAPPA = 1,
  PROP_AUTO_KAPPA,
  PROP_DELTA_T,
  PROP_ITERATIONS,
  PROP_CONDUCTION,
  PROP_NEIGHBORS,
  PROP_COMPONENTS,
  PROP_BORDER,
  PROP_TEMPORAL,
  PROP_MIN_VALUE,
  PROP_MAX_VALUE,
};

G_DECLARE_FINAL_TYPE (
    GstGpuAnisodiff, gst_gpu_anisodiff, GST, GPU_ANISODIFF, GstGpuFilter)

struct _GstGpuAnisodiff {
  GstGpuFilter parent;
  GpuAnisodiffParams params; /* under the object lock */
  gboolean warned_of_step;
};

G_DEFINE_TYPE (GstGpuAnisodiff, gst_gpu_anisodiff, GST_TYPE_GPU_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    gpuanisodiff, "gpuanisodiff", GST_RANK_NONE, gst_gpu_anisodiff_get_type ());

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_gpu_anisodiff_parent_class)

static gboolean
gst_gpu_anisodiff_start (GstBaseTransform *trans)
{
  GST_GPU_ANISODIFF (trans)->warned_of_step = FALSE;
  return PARENT_CLASS->start (trans);
}

static void
gst_gpu_anisodiff_get_settings (
    GstGpuFilter *filter, const GstGpuCommonSettings *common, gpointer settings)
{
  GpuAnisodiffParams *params = settings;

  *params = GST_GPU_ANISODIFF (filter)->params;
  params->kappa *= common->value_scale;
  params->min_value *= common->value_scale;
  params->max_value *= common->value_scale;
  params->report = common->post_messages;
}

static GstGpuAccess
gst_gpu_anisodiff_get_access (
    gconstpointer settings, G_GNUC_UNUSED const GstGpuFormat *format)
{
  const GpuAnisodiffParams *params = settings;

  if (params->iterations > 0 || params->temporal > 0)
    return GST_GPU_ACCESS_WRITE;
  return params->auto_kappa && params->report ? GST_GPU_ACCESS_READ
                                              : GST_GPU_ACCESS_NONE;
}

static GstFlowReturn
gst_gpu_anisodiff_report (GstGpuFilter *filter, const GstGpuOutcome *outcome)
{
  GstGpuAnisodiff *self = GST_GPU_ANISODIFF (filter);
  const GpuAnisodiffParams *params = outcome->settings;

  if (params->neighbors == 8 && params->delta_t > GPU_LARGEST_STEP_OF_8 &&
      !self->warned_of_step) {
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS,
        ("delta-t=%g can overshoot with 8 neighbours, so 1/6 is used.",
            params->delta_t),
        (NULL));
    self->warned_of_step = TRUE;
  }
  if (outcome->message) {
    gdouble kappa = params->auto_kappa
        ? gpu_anisodiff_get_measured_kappa (outcome->operation, params)
        : params->kappa;

    gst_structure_set (outcome->message, "kappa", G_TYPE_DOUBLE,
        kappa / outcome->common->value_scale, NULL);
  }
  return GST_FLOW_OK;
}

static void
gst_gpu_anisodiff_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GpuAnisodiffParams *params = &GST_GPU_ANISODIFF (object)->params;

  if (id >= GST_GPU_PROP_VARIANT) {
    G_OBJECT_CLASS (gst_gpu_anisodiff_parent_class)
        ->set_property (object, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_KAPPA:
      params->kappa = g_value_get_double (value);
      break;
    case PROP_AUTO_KAPPA:
      params->auto_kappa = g_value_get_boolean (value);
      break;
    case PROP_DELTA_T:
      params->delta_t = g_value_get_double (value);
      break;
    case PROP_ITERATIONS:
      params->iterations = g_value_get_uint (value);
      break;
    case PROP_CONDUCTION:
      params->conduction = g_value_get_enum (value);
      break;
    case PROP_NEIGHBORS:
      params->neighbors = g_value_get_enum (value);
      break;
    case PROP_COMPONENTS:
      params->components = g_value_get_enum (value);
      break;
    case PROP_BORDER:
      params->border = g_value_get_enum (value);
      break;
    case PROP_TEMPORAL:
      params->temporal = g_value_get_uint (value);
      break;
    case PROP_MIN_VALUE:
      params->min_value = g_value_get_double (value);
      break;
    case PROP_MAX_VALUE:
      params->max_value = g_value_get_double (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
gst_gpu_anisodiff_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const GpuAnisodiffParams *params = &GST_GPU_ANISODIFF (object)->params;

  if (id >= GST_GPU_PROP_VARIANT) {
    G_OBJECT_CLASS (gst_gpu_anisodiff_parent_class)
        ->get_property (object, id, value, spec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_KAPPA:
      g_value_set_double (value, params->kappa);
      break;
    case PROP_AUTO_KAPPA:
      g_value_set_boolean (value, params->auto_kappa);
      break;
    case PROP_DELTA_T:
      g_value_set_double (value, params->delta_t);
      break;
    case PROP_ITERATIONS:
      g_value_set_uint (value, params->iterations);
      break;
    case PROP_CONDUCTION:
      g_value_set_enum (value, params->conduction);
      break;
    case PROP_NEIGHBORS:
      g_value_set_enum (value, params->neighbors);
      break;
    case PROP_COMPONENTS:
      g_value_set_enum (value, params->components);
      break;
    case PROP_BORDER:
      g_value_set_enum (value, params->border);
      break;
    case PROP_TEMPORAL:
      g_value_set_uint (value, params->temporal);
      break;
    case PROP_MIN_VALUE:
      g_value_set_double (value, params->min_value);
      break;
    case PROP_MAX_VALUE:
      g_value_set_double (value, params->max_value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue conductions[] = {
    { GPU_CONDUCTION_EXPONENTIAL, "exp(-(d/kappa)^2): keeps strong edges sharp",
        "exponential" },
    { GPU_CONDUCTION_QUADRATIC, "1 / (1 + (d/kappa)^2): smooths most",
        "quadratic" },
    { GPU_CONDUCTION_TUKEY,
        "Tukey's biweight: nothing crosses an edge above 1.41 kappa", "tukey" },
    { 0 },
  };
  static const GEnumValue neighbors[] = {
    { 4, "The nearest four", "4" },
    { 8, "Also the diagonal four, at half weight", "8" },
    { 0 },
  };
  static const GEnumValue components[] = {
    { GPU_COMPONENTS_ALL, "Every component but alpha", "all" },
    { GPU_COMPONENTS_LUMA, "Leave the chroma of YUV as it is", "luma" },
    { 0 },
  };

  g_object_class_install_property (klass, PROP_KAPPA,
      g_param_spec_double ("kappa", "Kappa",
          "Difference in samples well above which neighbours are an edge and are kept apart; with temporal, the noise's standard deviation",
          G_MINDOUBLE, G_MAXDOUBLE, 15, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_AUTO_KAPPA,
      g_param_spec_boolean ("auto-kappa", "Automatic kappa",
          "In place of kappa, take one for each component from each frame's measured noise",
          FALSE, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_TEMPORAL,
      g_param_spec_uint ("temporal", "Temporal",
          "The most frames that a sample's average reaches back over, along its motion; 0 takes each frame alone",
          0, 64, 0, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_MIN_VALUE,
      g_param_spec_double ("min-value", "Minimum value",
          "Samples below this are holes, which stay as they are and affect no others",
          -INFINITY, INFINITY, -INFINITY, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_MAX_VALUE,
      g_param_spec_double ("max-value", "Maximum value",
          "Samples above this are holes, which stay as they are and affect no others",
          -INFINITY, INFINITY, INFINITY, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_DELTA_T,
      g_param_spec_double ("delta-t", "Time step",
          "Part of each difference that one iteration evens out; with 8 neighbours at most 1/6 is used",
          0, 0.25, 1.0 / 7, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_ITERATIONS,
      g_param_spec_uint ("iterations", "Iterations",
          "Steps of diffusion a frame; more smooth further and take longer, and 0 passes frames through unless temporal is set",
          0, 1000, 5, GST_GPU_PARAM_LIVE));
  g_object_class_install_property (klass, PROP_CONDUCTION,
      gst_gpu_param_spec_enum ("conduction", "Conduction",
          "How diffusion weakens as the difference d between neighbours grows",
          "GstGpuAnisodiffConduction", conductions, GPU_CONDUCTION_QUADRATIC));
  g_object_class_install_property (klass, PROP_NEIGHBORS,
      gst_gpu_param_spec_enum ("neighbors", "Neighbors",
          "How many neighbours each sample diffuses with",
          "GstGpuAnisodiffNeighbors", neighbors, 8));
  g_object_class_install_property (klass, PROP_COMPONENTS,
      gst_gpu_param_spec_enum ("components", "Components",
          "Which components are denoised; luma affects only YUV",
          "GstGpuAnisodiffComponents", components, GPU_COMPONENTS_ALL));
  g_object_class_install_property (
      klass, PROP_BORDER, gst_gpu_param_spec_border ());
  g_object_class_install_property (
      klass, GST_GPU_PROP_VARIANT, gst_gpu_param_spec_variant (FALSE));
  g_object_class_install_property (klass, GST_GPU_PROP_POST_MESSAGES,
      gst_gpu_param_spec_post_messages (
          "Post the kappa used for each frame's first component, in samples",
          FALSE));
}

static void
gst_gpu_anisodiff_class_init (GstGpuAnisodiffClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstGpuFilterClass *filter_class = GST_GPU_FILTER_CLASS (klass);

  gst_gpu_filter_class_add_pads (
      filter_class, GST_GPU_CAPS_BAYER, GST_GPU_CAPS_BAYER);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL anisotropic diffusion", "Filter/Effect/Video",
      "Removes noise and keeps edges, by Perona-Malik diffusion",
      GST_GPU_AUTHORS);

  GST_BASE_TRANSFORM_CLASS (klass)->start = gst_gpu_anisodiff_start;
  object_class->set_property = gst_gpu_anisodiff_set_property;
  object_class->get_property = gst_gpu_anisodiff_get_property;
  filter_class->operation = &gpu_anisodiff_class;
  filter_class->get_settings = gst_gpu_anisodiff_get_settings;
  filter_class->get_access = gst_gpu_anisodiff_get_access;
  filter_class->report = gst_gpu_anisodiff_report;
  install_properties (object_class);
}

static void
gst_gpu_anisodiff_init (G_GNUC_UNUSED GstGpuAnisodiff *self)
{
}
