/* The picks as fields of a message or of a GstGpuMinPickMeta.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuminpickmeta.h"
#include "gstgpuminpickmove.h"

#define META_NAME "GstGpuMinPickMeta"

enum {
  ARRAY_X,
  ARRAY_Y,
  ARRAY_VALUE,
  ARRAY_CENTER_X,
  ARRAY_CENTER_Y,
  N_ARRAYS
};

static const gchar *const array_names[N_ARRAYS] = { "x", "y", "value",
  "center-x", "center-y" };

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
set_picks (GstStructure *fields, const GpuPick *picks, guint count,
    gboolean has_centers)
{
  guint n_arrays = has_centers ? N_ARRAYS : ARRAY_CENTER_X;
  GValue arrays[N_ARRAYS] = { G_VALUE_INIT };

  for (guint i = 0; i < n_arrays; i++)
    gst_value_array_init (&arrays[i], count);
  for (guint i = 0; i < count; i++) {
    append_uint (&arrays[ARRAY_X], picks[i].x);
    append_uint (&arrays[ARRAY_Y], picks[i].y);
    append_double (&arrays[ARRAY_VALUE], picks[i].value);
    if (has_centers) {
      append_double (&arrays[ARRAY_CENTER_X], picks[i].center_x);
      append_double (&arrays[ARRAY_CENTER_Y], picks[i].center_y);
    }
  }
  gst_structure_set (fields, "count", G_TYPE_UINT, count, NULL);
  for (guint i = 0; i < n_arrays; i++)
    gst_structure_take_value (fields, array_names[i], &arrays[i]);
}

/* Returns FALSE past the array's end, or if an application has put something
 * else there. */
static gboolean
get_number (
    const GstStructure *fields, guint array, guint rank, gdouble *number)
{
  const GValue *items = gst_structure_get_value (fields, array_names[array]);
  const GValue *item;

  if (!items || !GST_VALUE_HOLDS_ARRAY (items) ||
      rank >= gst_value_array_get_size (items))
    return FALSE;

  item = gst_value_array_get_value (items, rank);
  if (G_VALUE_HOLDS_UINT (item))
    *number = g_value_get_uint (item);
  else if (G_VALUE_HOLDS_DOUBLE (item))
    *number = g_value_get_double (item);
  else
    return FALSE;
  return TRUE;
}

static gboolean
get_pick (
    const GstStructure *fields, guint rank, gboolean has_centers, GpuPick *pick)
{
  gdouble numbers[N_ARRAYS] = { 0 };

  for (guint i = 0; i < (has_centers ? N_ARRAYS : ARRAY_CENTER_X); i++)
    if (!get_number (fields, i, rank, &numbers[i]))
      return FALSE;
  *pick = (GpuPick){ (guint) numbers[ARRAY_X], (guint) numbers[ARRAY_Y],
    numbers[ARRAY_VALUE], numbers[ARRAY_CENTER_X], numbers[ARRAY_CENTER_Y] };
  return TRUE;
}

static void
set_size (GstStructure *fields, gint width, gint height)
{
  gst_structure_set (
      fields, "width", G_TYPE_UINT, width, "height", G_TYPE_UINT, height, NULL);
}

static void
move_picks (GstStructure *fields, const GstGpuMinPickMove *move)
{
  gboolean has_centers =
      gst_structure_has_field (fields, array_names[ARRAY_CENTER_X]);
  g_autoptr (GArray) moved = g_array_new (FALSE, FALSE, sizeof (GpuPick));
  GpuPick pick;

  for (guint rank = 0; get_pick (fields, rank, has_centers, &pick); rank++)
    if (gst_gpu_min_pick_move_apply (move, &pick))
      g_array_append_val (moved, pick);
  set_picks (fields, (const GpuPick *) moved->data, moved->len, has_centers);
  set_size (fields, move->width, move->height);
}

static gboolean
transform_meta (GstBuffer *target, GstCustomMeta *meta,
    G_GNUC_UNUSED GstBuffer *source, GQuark type, gpointer data,
    G_GNUC_UNUSED gpointer user_data)
{
  GstGpuMinPickMove move;
  gboolean moves = gst_gpu_min_pick_move_init (&move, type, data);
  GstStructure *fields;

  if (!moves && !GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;

  fields = add_meta (target);
  copy_fields (gst_custom_meta_get_structure (meta), fields);
  if (moves)
    move_picks (fields, &move);
  return TRUE;
}

void
gst_gpu_min_pick_meta_register (void)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  gst_meta_register_custom (META_NAME, tags, transform_meta, NULL, NULL);
}

/* GStreamer adds a meta last, but gives the first of a name. */
static GstStructure *
add_meta_in_front (GstBuffer *buffer)
{
  GstCustomMeta *added = gst_buffer_add_custom_meta (buffer, META_NAME);
  GstCustomMeta *first;

  while ((first = gst_buffer_get_custom_meta (buffer, META_NAME)) != added) {
    /* A locked meta could not be removed, and the loop would never end. */
    GST_META_FLAG_UNSET (first, GST_META_FLAG_LOCKED);
    copy_fields (gst_custom_meta_get_structure (first), add_meta (buffer));
    gst_buffer_remove_meta (buffer, &first->meta);
  }
  return gst_custom_meta_get_structure (added);
}

void
gst_gpu_min_pick_meta_attach (GstBuffer *buffer, const gchar *element,
    const GstGpuFormat *format, const GpuPicks *picks, GstStructure *message)
{
  GstStructure *fields = add_meta_in_front (buffer);

  set_size (fields, format->width, format->height);
  set_picks (fields, picks->picks, picks->count, picks->has_centers);
  if (gst_gpu_format_is_matrix (format)) {
    gsize size = (gsize) picks->count * format->samples.components[0].pitch;
    g_autoptr (GstBuffer) records = size > 0
        ? gst_buffer_new_memdup (picks->records, size)
        : gst_buffer_new ();

    gst_structure_set (fields, "records", GST_TYPE_BUFFER, records, NULL);
  }

  if (message)
    copy_fields (fields, message);
  gst_structure_set (fields, "element", G_TYPE_STRING, element, NULL);
}
