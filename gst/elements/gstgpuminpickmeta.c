/* The picks as fields of a message or of a GstGpuMinPickMeta.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuminpickmeta.h"

#include <gst/video/video.h>

#define META_NAME "GstGpuMinPickMeta"

static void
copy_fields (const GstStructure *from, GstStructure *to)
{
  for (gint i = 0; i < gst_structure_n_fields (from); i++) {
    const gchar *name = gst_structure_nth_field_name (from, i);

    gst_structure_set_value (to, name, gst_structure_get_value (from, name));
  }
}

static GstStructure *
add_meta (GstBuffer *buffer)
{
  return gst_custom_meta_get_structure (
      gst_buffer_add_custom_meta (buffer, META_NAME));
}

static void
append_uint (GValue *array, guint number)
{
  GValue item = G_VALUE_INIT;

  g_value_set_uint (g_value_init (&item, G_TYPE_UINT), number);
  gst_value_array_append_and_take_value (array, &item);
}

static void
append_double (GValue *array, gdouble number)
{
  GValue item = G_VALUE_INIT;

  g_value_set_double (g_value_init (&item, G_TYPE_DOUBLE), number);
  gst_value_array_append_and_take_value (array, &item);
}

static void
scale_axis (GstStructure *fields, const gchar *axis, const gchar *size,
    gint from, gint to)
{
  const GValue *old = gst_structure_get_value (fields, axis);
  guint count = gst_value_array_get_size (old);
  GValue scaled = G_VALUE_INIT;

  gst_value_array_init (&scaled, count);
  for (guint i = 0; i < count; i++)
    append_uint (&scaled,
        gst_util_uint64_scale_int (
            g_value_get_uint (gst_value_array_get_value (old, i)), to, from));
  gst_structure_take_value (fields, axis, &scaled);
  gst_structure_set (fields, size, G_TYPE_UINT, to, NULL);
}

static gboolean
transform_meta (GstBuffer *target, GstCustomMeta *meta,
    G_GNUC_UNUSED GstBuffer *source, GQuark type, gpointer data,
    G_GNUC_UNUSED gpointer user_data)
{
  GstStructure *fields;

  if (!GST_META_TRANSFORM_IS_COPY (type) &&
      !GST_VIDEO_META_TRANSFORM_IS_SCALE (type))
    return FALSE;

  fields = add_meta (target);
  copy_fields (gst_custom_meta_get_structure (meta), fields);
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoMetaTransform *scale = data;

    scale_axis (
        fields, "x", "width", scale->in_info->width, scale->out_info->width);
    scale_axis (
        fields, "y", "height", scale->in_info->height, scale->out_info->height);
  }
  return TRUE;
}

void
gst_gpu_min_pick_meta_register (void)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  gst_meta_register_custom (META_NAME, tags, transform_meta, NULL, NULL);
}

static void
set_picks (GstStructure *fields, const GpuPicks *picks)
{
  GValue x = G_VALUE_INIT, y = G_VALUE_INIT, value = G_VALUE_INIT;

  gst_value_array_init (&x, picks->count);
  gst_value_array_init (&y, picks->count);
  gst_value_array_init (&value, picks->count);
  for (guint i = 0; i < picks->count; i++) {
    append_uint (&x, picks->picks[i].x);
    append_uint (&y, picks->picks[i].y);
    append_double (&value, picks->picks[i].value);
  }
  gst_structure_set (fields, "count", G_TYPE_UINT, picks->count, NULL);
  gst_structure_take_value (fields, "x", &x);
  gst_structure_take_value (fields, "y", &y);
  gst_structure_take_value (fields, "value", &value);
}

void
gst_gpu_min_pick_meta_attach (GstBuffer *buffer, const GstGpuFormat *format,
    const GpuPicks *picks, GstStructure *message)
{
  GstCustomMeta *earlier = gst_buffer_get_custom_meta (buffer, META_NAME);
  GstStructure *fields;

  if (earlier)
    gst_buffer_remove_meta (buffer, &earlier->meta);

  fields = add_meta (buffer);
  gst_structure_set (fields, "width", G_TYPE_UINT, format->width, "height",
      G_TYPE_UINT, format->height, NULL);
  set_picks (fields, picks);
  if (gst_gpu_format_is_matrix (format)) {
    gsize size = (gsize) picks->count * format->samples.components[0].pitch;
    g_autoptr (GstBuffer) records = size > 0
        ? gst_buffer_new_memdup (picks->records, size)
        : gst_buffer_new ();

    gst_structure_set (fields, "records", GST_TYPE_BUFFER, records, NULL);
  }

  if (message)
    copy_fields (fields, message);
}
