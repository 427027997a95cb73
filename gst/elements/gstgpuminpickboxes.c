/* Boxes around the picks, in the metas that stock elements know.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuminpickboxes.h"

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define BOX_TYPE "gpuminpick"

/* The start and size of a box around centre, on an axis of length pixels. */
static void
place_on_axis (guint centre, guint size, gint length, gint *start, gint *extent)
{
  gint64 first = (gint64) centre - size / 2;

  *start = (gint) MAX (first, 0);
  *extent = (gint) MIN (first + size, length) - *start;
}

static GstVideoRectangle
place_box (const GstGpuFormat *format, const GpuPick *pick, guint size)
{
  GstVideoRectangle box;

  place_on_axis (pick->x, size, format->width, &box.x, &box.w);
  place_on_axis (pick->y, size, format->height, &box.y, &box.h);
  return box;
}

#ifdef HAVE_GST_ANALYTICS
static void
add_detections (GstBuffer *buffer, const GstGpuFormat *format,
    const GpuPicks *picks, guint size)
{
  /* A pick is exact, and has no likelihood. */
  const gfloat confidence = 1;
  const gsize bytes_per_detection = 64;
  /* The meta would otherwise grow in many small steps, each a copy. */
  GstAnalyticsRelationMetaInitParams room = { picks->count,
    picks->count * bytes_per_detection };
  /* Stock elements look only at a buffer's first. */
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (buffer);

  if (!meta && picks->count > 0)
    meta = gst_buffer_add_analytics_relation_meta_full (buffer, &room);
  for (guint i = 0; i < picks->count; i++) {
    GstVideoRectangle box = place_box (format, &picks->picks[i], size);
    GstAnalyticsODMtd detection;

    gst_analytics_relation_meta_add_od_mtd (meta,
        g_quark_from_string (BOX_TYPE), box.x, box.y, box.w, box.h, confidence,
        &detection);
  }
}
#endif

void
gst_gpu_min_pick_boxes_attach (GstBuffer *buffer, const GstGpuFormat *format,
    const GpuPicks *picks, guint size)
{
  for (guint i = 0; i < picks->count; i++) {
    GstVideoRectangle box = place_box (format, &picks->picks[i], size);
    GstVideoRegionOfInterestMeta *meta =
        gst_buffer_add_video_region_of_interest_meta (
            buffer, BOX_TYPE, box.x, box.y, box.w, box.h);

    meta->id = (gint) i;
  }
#ifdef HAVE_GST_ANALYTICS
  add_detections (buffer, format, picks, size);
#endif
}
