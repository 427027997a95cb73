/* Drives gpuminpick's operation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "operations/driver.h"
#include "operations/minpick/gpuminpick.h"

#include <math.h>

static gboolean
get_params (const Settings *settings, const GpuFormat *format, gpointer data)
{
  GpuMinPickParams *params = data;

  *params = (GpuMinPickParams){
    .count = (guint) settings_number (settings, "count", 12),
    .order = driver_choice (settings, "order", "smallest largest", 0),
    .min_distance = (guint) settings_number (settings, "min-distance", 0),
    .peak_radius = (guint) settings_number (settings, "peak-radius", 0),
    .center_radius = (guint) settings_number (settings, "center-radius", 0),
    .min_value = settings_number (settings, "min-value", -INFINITY),
    .max_value = settings_number (settings, "max-value", INFINITY),
    .value_unit = 1,
    .region = driver_region (settings),
    .draw = settings_is (settings, "draw", "true"),
  };
  return params->draw && format->model != GPU_MODEL_MATRIX;
}

static void
append (GValue *array, GType type, gdouble number)
{
  GValue item = G_VALUE_INIT;

  if (type == G_TYPE_UINT)
    g_value_set_uint (g_value_init (&item, type), (guint) number);
  else
    g_value_set_double (g_value_init (&item, type), number);
  gst_value_array_append_and_take_value (array, &item);
}

static void
set_centers (GstStructure *fields, const GpuPicks *picks)
{
  GValue x = G_VALUE_INIT, y = G_VALUE_INIT;

  gst_value_array_init (&x, picks->count);
  gst_value_array_init (&y, picks->count);
  for (guint i = 0; i < picks->count; i++) {
    append (&x, G_TYPE_DOUBLE, picks->picks[i].center_x);
    append (&y, G_TYPE_DOUBLE, picks->picks[i].center_y);
  }
  gst_structure_take_value (fields, "center-x", &x);
  gst_structure_take_value (fields, "center-y", &y);
}

static gboolean
get_results (GpuOperation *operation, G_GNUC_UNUSED gconstpointer params,
    GstStructure *fields)
{
  const GpuPicks *picks = gpu_minpick_get_picks (operation);
  gsize size = (gsize) picks->count * operation->in_format.components[0].pitch;
  g_autoptr (GstBuffer) records = size > 0
      ? gst_buffer_new_memdup (picks->records, size)
      : gst_buffer_new ();
  GValue x = G_VALUE_INIT, y = G_VALUE_INIT, value = G_VALUE_INIT;

  gst_value_array_init (&x, picks->count);
  gst_value_array_init (&y, picks->count);
  gst_value_array_init (&value, picks->count);
  for (guint i = 0; i < picks->count; i++) {
    append (&x, G_TYPE_UINT, picks->picks[i].x);
    append (&y, G_TYPE_UINT, picks->picks[i].y);
    append (&value, G_TYPE_DOUBLE, picks->picks[i].value);
  }
  gst_structure_set (fields, "count", G_TYPE_UINT, picks->count, "records",
      GST_TYPE_BUFFER, records, NULL);
  gst_structure_take_value (fields, "x", &x);
  gst_structure_take_value (fields, "y", &y);
  gst_structure_take_value (fields, "value", &value);
  if (picks->has_centers)
    set_centers (fields, picks);
  return TRUE;
}

const Driver minpick_driver = {
  .name = "gpuminpick",
  .operation = &gpu_minpick_class,
  .settings = "count order min-distance min-value max-value draw "
              "peak-radius center-radius "
              "region-x region-y region-width region-height",
  .get_params = get_params,
  .get_results = get_results,
};
