/* The gpuminpick element.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-gpuminpick
 *
 * Finds the smallest or largest values of each frame, or of each matrix of
 * records, and reports them in a message and in a GstGpuMinPickMeta: `count`,
 * and the arrays `x`, `y` and `value`.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 -m videotestsrc pattern=ball ! gpuminpick order=largest count=3 ! fakesink
 * ]|
 */

#include "compute/gpumark.h"
#include "gstgpuelements.h"
#include "gstgpufilter.h"
#include "gstgpuminpickmeta.h"

#include <math.h>

typedef struct {
  guint start;
  guint size; /* 0 reaches the frame's edge */
} Extent;

typedef struct {
  GstGpuSettings common;
  GpuMinPickParams params;
  Extent columns;
  Extent rows;
  gboolean draw;
  guint roi_size;
} Settings;

#define SETTING(field) offsetof (Settings, field)

G_DECLARE_FINAL_TYPE (
    GstGpuMinPick, gst_gpu_min_pick, GST, GPU_MIN_PICK, GstGpuFilter)

struct _GstGpuMinPick {
  GstGpuFilter parent;
  GpuPicks *picks;
};

G_DEFINE_TYPE (GstGpuMinPick, gst_gpu_min_pick, GST_TYPE_GPU_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    gpuminpick, "gpuminpick", GST_RANK_NONE, gst_gpu_min_pick_get_type ());

/* Narrows *start and *size to where they overlap first to end - 1. */
static void
clip (int *start, int *size, gint64 first, gint64 end)
{
  gint64 limit = *start + *size;

  *start = (int) CLAMP (first, *start, limit);
  *size = (int) CLAMP (end, *start, limit) - *start;
}

static void
clip_to_extent (int *start, int *size, Extent extent)
{
  clip (start, size, extent.start,
      extent.size ? (gint64) extent.start + extent.size : G_MAXINT);
}

static void
add_regions_of_interest (
    const GstGpuJob *job, const GpuPicks *picks, guint size)
{
  for (guint i = 0; i < picks->count; i++) {
    gint64 left = (gint64) picks->picks[i].x - size / 2;
    gint64 top = (gint64) picks->picks[i].y - size / 2;
    GpuRect box = { 0, 0, job->in->width, job->in->height };

    clip (&box.x, &box.width, left, left + size);
    clip (&box.y, &box.height, top, top + size);
    gst_buffer_add_video_region_of_interest_meta (
        job->buffer, "gpuminpick", box.x, box.y, box.width, box.height)
        ->id = (gint) i;
  }
}

static GstGpuAccess
gst_gpu_min_pick_get_access (gconstpointer settings, const GstGpuFormat *format)
{
  return ((const Settings *) settings)->draw &&
          !gst_gpu_format_is_matrix (format)
      ? GST_GPU_ACCESS_WRITE
      : GST_GPU_ACCESS_READ;
}

static void
gst_gpu_min_pick_process (GstGpuFilter *filter, const GstGpuJob *job)
{
  GpuPicks *picks = GST_GPU_MIN_PICK (filter)->picks;
  const Settings *settings = job->settings;
  GpuRect region = job->crop;

  clip_to_extent (&region.x, &region.width, settings->columns);
  clip_to_extent (&region.y, &region.height, settings->rows);
  gpu_minpick (job->queue, &settings->params, job->in, &region, picks);
  if (job->out)
    gpu_mark (job->queue, picks, &region, job->in, job->out);

  gst_gpu_min_pick_meta_attach (job->buffer, job->in, picks, job->message);
  if (settings->roi_size > 0 && !gst_gpu_format_is_matrix (job->format))
    add_regions_of_interest (job, picks, settings->roi_size);
}

static void
gst_gpu_min_pick_finalize (GObject *object)
{
  g_free (GST_GPU_MIN_PICK (object)->picks);
  G_OBJECT_CLASS (gst_gpu_min_pick_parent_class)->finalize (object);
}

static void
install_pixels (GObjectClass *klass, gsize offset, const gchar *name,
    const gchar *nick, const gchar *blurb)
{
  gst_gpu_settings_install (klass, offset,
      g_param_spec_uint (
          name, nick, blurb, 0, G_MAXUINT, 0, GST_GPU_PARAM_LIVE));
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue orders[] = {
    { GPU_ORDER_SMALLEST, "The smallest values", "smallest" },
    { GPU_ORDER_LARGEST, "The largest values", "largest" },
    { 0 },
  };

  gst_gpu_settings_install (klass, SETTING (params.count),
      g_param_spec_uint ("count", "Count",
          "How many values to pick; fewer come back when fewer qualify", 1,
          GPU_MAX_PICKS, 12, GST_GPU_PARAM_LIVE));
  gst_gpu_settings_install (klass, SETTING (params.order),
      gst_gpu_param_spec_enum ("order", "Order", "Which values are the best",
          "GstGpuMinPickOrder", orders, GPU_ORDER_SMALLEST));
  install_pixels (klass, SETTING (params.min_distance), "min-distance",
      "Minimum distance", "Pixels that picks must lie apart, in x or in y");
  gst_gpu_settings_install (klass, SETTING (params.min_value),
      g_param_spec_double ("min-value", "Minimum value",
          "Lowest value that qualifies, in samples or a matrix's own units",
          -INFINITY, INFINITY, -INFINITY, GST_GPU_PARAM_LIVE));
  gst_gpu_settings_install (klass, SETTING (params.max_value),
      g_param_spec_double ("max-value", "Maximum value",
          "Highest value that qualifies, in samples or a matrix's own units",
          -INFINITY, INFINITY, INFINITY, GST_GPU_PARAM_LIVE));
  install_pixels (klass, SETTING (columns.start), "region-x", "Region x",
      "First column to search, in pixels; picks keep the frame's coordinates");
  install_pixels (klass, SETTING (rows.start), "region-y", "Region y",
      "First row to search, in pixels");
  install_pixels (klass, SETTING (columns.size), "region-width", "Region width",
      "Width to search, in pixels; 0 reaches the frame's edge");
  install_pixels (klass, SETTING (rows.size), "region-height", "Region height",
      "Height to search, in pixels; 0 reaches the frame's edge");
  gst_gpu_settings_install (klass, SETTING (draw),
      g_param_spec_boolean ("draw", "Draw",
          "Mark each pick on the picture with a black and white square", FALSE,
          GST_GPU_PARAM_LIVE));
  install_pixels (klass, SETTING (roi_size), "roi-size",
      "Region of interest size",
      "Width and height in pixels of a region-of-interest meta around each pick; 0 attaches none");
  gst_gpu_settings_install_variant (klass, FALSE);
  gst_gpu_settings_install_post_messages (
      klass, "Post each frame's picks: count, x, y and value", TRUE);
}

static void
gst_gpu_min_pick_class_init (GstGpuMinPickClass *klass)
{
  GstGpuFilterClass *filter_class = GST_GPU_FILTER_CLASS (klass);

  gst_gpu_filter_class_setup (
      filter_class, "gpuminpick", GST_GPU_VIDEO_CAPS "; " GST_GPU_MATRIX_CAPS);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL extreme value picker", "Filter/Analyzer/Video",
      "Finds the smallest or largest values of each frame or matrix, and where they are",
      GST_GPU_AUTHORS);

  G_OBJECT_CLASS (klass)->finalize = gst_gpu_min_pick_finalize;
  filter_class->is_analyzer = TRUE;
  filter_class->get_access = gst_gpu_min_pick_get_access;
  filter_class->process = gst_gpu_min_pick_process;
  install_properties (G_OBJECT_CLASS (klass));
  gst_gpu_min_pick_meta_register ();
}

static void
gst_gpu_min_pick_init (GstGpuMinPick *self)
{
  self->picks = g_new0 (GpuPicks, 1);
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), FALSE);
}
