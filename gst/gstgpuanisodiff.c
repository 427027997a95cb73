/* The gpuanisodiff element.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-gpuanisodiff
 *
 * Removes noise and keeps edges, by Perona-Malik diffusion.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 v4l2src ! gpuanisodiff auto-kappa=true ! videoconvert ! autovideosink
 * gst-launch-1.0 v4l2src ! gpuanisodiff kappa=30 iterations=15 ! videoconvert ! autovideosink
 * ]|
 */

#include "compute/gpuanisodiff.h"
#include "gstgpuelements.h"
#include "gstgpufilter.h"

/* One over the sum of the 8 neighbours' weights. */
#define LARGEST_STABLE_STEP (1.0 / 6)

typedef struct {
  GstGpuSettings common;
  GpuAnisodiffParams params;
} Settings;

#define PARAM(field) offsetof (Settings, params.field)

G_DECLARE_FINAL_TYPE (
    GstGpuAnisodiff, gst_gpu_anisodiff, GST, GPU_ANISODIFF, GstGpuFilter)

struct _GstGpuAnisodiff {
  GstGpuFilter parent;
  gboolean warned_of_step;
  gboolean kernels_ready;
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

static gboolean
gst_gpu_anisodiff_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GST_GPU_ANISODIFF (trans)->kernels_ready = FALSE;
  return PARENT_CLASS->set_caps (trans, in, out);
}

static GstGpuAccess
gst_gpu_anisodiff_get_access (
    gconstpointer settings, G_GNUC_UNUSED const GstGpuFormat *format)
{
  return ((const Settings *) settings)->params.iterations > 0
      ? GST_GPU_ACCESS_WRITE
      : GST_GPU_ACCESS_NONE;
}

static void
limit_step (GstGpuAnisodiff *self, GpuAnisodiffParams *params)
{
  if (params->neighbors == 4 || params->delta_t <= LARGEST_STABLE_STEP)
    return;

  if (!self->warned_of_step)
    GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS,
        ("delta-t=%g can overshoot with 8 neighbours, so 1/6 is used.",
            params->delta_t),
        (NULL));
  self->warned_of_step = TRUE;
  params->delta_t = LARGEST_STABLE_STEP;
}

static void
gst_gpu_anisodiff_process (GstGpuFilter *filter, const GstGpuJob *job)
{
  GstGpuAnisodiff *self = GST_GPU_ANISODIFF (filter);
  GpuAnisodiffParams params = ((const Settings *) job->settings)->params;
  gdouble kappa = params.kappa;

  limit_step (self, &params);

  /* So that a stream that fades in from no iterations does not stall then. */
  if (params.iterations == 0 && !self->kernels_ready)
    gpu_anisodiff_prepare (job->queue, &params, &job->format->samples);
  self->kernels_ready = TRUE;

  if (job->out)
    gpu_anisodiff (
        job->queue, &params, job->in, job->out, job->message ? &kappa : NULL);
  if (job->message)
    gst_structure_set (job->message, "kappa", G_TYPE_DOUBLE, kappa, NULL);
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

  gst_gpu_settings_install (klass, PARAM (kappa),
      g_param_spec_double ("kappa", "Kappa",
          "Difference in samples well above which neighbours are an edge and are kept apart; about the noise's standard deviation",
          G_MINDOUBLE, G_MAXDOUBLE, 15, GST_GPU_PARAM_LIVE));
  gst_gpu_settings_install (klass, PARAM (auto_kappa),
      g_param_spec_boolean ("auto-kappa", "Automatic kappa",
          "In place of kappa, take one for each component from each frame's measured noise",
          FALSE, GST_GPU_PARAM_LIVE));
  gst_gpu_settings_install (klass, PARAM (delta_t),
      g_param_spec_double ("delta-t", "Time step",
          "Part of each difference that one iteration evens out; with 8 neighbours at most 1/6 is used",
          0, 0.25, 1.0 / 7, GST_GPU_PARAM_LIVE));
  gst_gpu_settings_install (klass, PARAM (iterations),
      g_param_spec_uint ("iterations", "Iterations",
          "Steps of diffusion a frame; more smooth further and take longer, and 0 passes frames through",
          0, 1000, 5, GST_GPU_PARAM_LIVE));
  gst_gpu_settings_install (klass, PARAM (conduction),
      gst_gpu_param_spec_enum ("conduction", "Conduction",
          "How diffusion weakens as the difference d between neighbours grows",
          "GstGpuAnisodiffConduction", conductions, GPU_CONDUCTION_QUADRATIC));
  gst_gpu_settings_install (klass, PARAM (neighbors),
      gst_gpu_param_spec_enum ("neighbors", "Neighbors",
          "How many neighbours each sample diffuses with",
          "GstGpuAnisodiffNeighbors", neighbors, 8));
  gst_gpu_settings_install (klass, PARAM (components),
      gst_gpu_param_spec_enum ("components", "Components",
          "Which components are denoised; luma affects only YUV",
          "GstGpuAnisodiffComponents", components, GPU_COMPONENTS_ALL));
  gst_gpu_settings_install_border (klass, PARAM (border));
  gst_gpu_settings_install_variant (klass, FALSE);
  gst_gpu_settings_install_post_messages (klass,
      "Post the kappa used for each frame's first component, in samples",
      FALSE);
}

static void
gst_gpu_anisodiff_class_init (GstGpuAnisodiffClass *klass)
{
  gst_gpu_filter_class_setup (
      GST_GPU_FILTER_CLASS (klass), "gpuanisodiff", GST_GPU_VIDEO_CAPS);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL anisotropic diffusion", "Filter/Effect/Video",
      "Removes noise and keeps edges, by Perona-Malik diffusion",
      GST_GPU_AUTHORS);

  GST_BASE_TRANSFORM_CLASS (klass)->start = gst_gpu_anisodiff_start;
  GST_BASE_TRANSFORM_CLASS (klass)->set_caps = gst_gpu_anisodiff_set_caps;
  GST_GPU_FILTER_CLASS (klass)->get_access = gst_gpu_anisodiff_get_access;
  GST_GPU_FILTER_CLASS (klass)->process = gst_gpu_anisodiff_process;
  install_properties (G_OBJECT_CLASS (klass));
}

static void
gst_gpu_anisodiff_init (G_GNUC_UNUSED GstGpuAnisodiff *self)
{
}
