/* Runs the pipeline of its arguments with the plugin linked in, and prints the
 * first result.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE (gpufilters);

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER (gpufilters);

  g_autoptr (GstElement) pipeline =
      gst_parse_launchv ((const gchar **) argv + 1, NULL);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
          GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR);
  g_autofree gchar *text =
      gst_structure_to_string (gst_message_get_structure (message));

  g_print ("%s\n", text);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return 0;
}
