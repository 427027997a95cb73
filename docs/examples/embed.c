/* Embeds the three elements, changes kappa while playing and reads the picks
 * from the bus. SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/gst.h>

#define PIPELINE \
  "videotestsrc pattern=ball is-live=true num-buffers=30 ! gpuanisodiff name=denoiser ! " \
  "gpusobel ! gpuminpick order=largest count=3 min-distance=10 ! fakesink"

static const GValue *
pick_field (const GstStructure *picks, const gchar *field, guint rank)
{
  return gst_value_array_get_value (
      gst_structure_get_value (picks, field), rank);
}

static void
print_picks (const GstStructure *picks)
{
  guint count = 0;

  gst_structure_get_uint (picks, "count", &count);
  for (guint i = 0; i < count; i++)
    g_print (" %g at (%u, %u)",
        g_value_get_double (pick_field (picks, "value", i)),
        g_value_get_uint (pick_field (picks, "x", i)),
        g_value_get_uint (pick_field (picks, "y", i)));
  g_print ("\n");
}

static gboolean
play (GstElement *pipeline, GError **error)
{
  g_autoptr (GstElement) denoiser =
      gst_bin_get_by_name (GST_BIN (pipeline), "denoiser");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (;;) {
    g_autoptr (GstMessage) message =
        gst_bus_timed_pop (bus, GST_CLOCK_TIME_NONE);

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
      return TRUE;
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
      gst_message_parse_error (message, error, NULL);
      return FALSE;
    }
    if (gst_message_has_name (message, "gpuminpick")) {
      gdouble kappa;

      g_object_get (denoiser, "kappa", &kappa, NULL);
      g_print ("kappa %g:", kappa);
      print_picks (gst_message_get_structure (message));
      g_object_set (denoiser, "kappa", kappa + 1.0, NULL);
    }
  }
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch_full (
      PIPELINE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  gboolean ok = pipeline && play (pipeline, &error);

  if (!ok)
    g_printerr ("%s\n", error->message);
  if (pipeline)
    gst_element_set_state (pipeline, GST_STATE_NULL);
  return ok ? 0 : 1;
}
