/* Finds the 12 best of 4096 x 4096 candidate matches, and gets their records
 * back whole. SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/app/app.h>

#define SIZE 4096

typedef struct {
  gint32 left_x, left_y, right_x, right_y;
  gint32 difference;
} Match;

/* Row r and column c compare point r of a 64 x 64 left picture with point c of
 * a right one. The differences are made up: point r fits point r + 1 best, the
 * more so the later it is. */
static GstBuffer *
make_matches (void)
{
  Match *matches = g_new (Match, (gsize) SIZE * SIZE);

  for (gint r = 0; r < SIZE; r++)
    for (gint c = 0; c < SIZE; c++)
      matches[r * SIZE + c] = (Match){ r % 64, r / 64, c % 64, c / 64,
        100 * ABS (c - r - 1) + SIZE - r };
  return gst_buffer_new_wrapped (matches, sizeof (Match) * SIZE * SIZE);
}

static void
push_matches (GstElement *pipeline)
{
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("application/x-gpu-matrix", //
      "format", G_TYPE_STRING, "S32LE", "width", G_TYPE_INT, SIZE, "height",
      G_TYPE_INT, SIZE, "record-size", G_TYPE_INT, (gint) sizeof (Match), //
      "value-offset", G_TYPE_INT, (gint) offsetof (Match, difference), NULL);

  gst_app_src_set_caps (GST_APP_SRC (source), caps);
  gst_app_src_push_buffer (GST_APP_SRC (source), make_matches ());
}

static void
print_matches (const GstStructure *picks)
{
  GstBuffer *records =
      gst_value_get_buffer (gst_structure_get_value (picks, "records"));
  Match match;

  for (gsize at = 0; gst_buffer_extract (records, at, &match, sizeof match);
       at += sizeof match)
    g_print ("(%d, %d) matches (%d, %d), difference %d\n", match.left_x,
        match.left_y, match.right_x, match.right_y, match.difference);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch_full (
      "appsrc name=source format=time ! gpuminpick count=12 ! fakesink", NULL,
      GST_PARSE_FLAG_FATAL_ERRORS, &error);

  if (pipeline) {
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    push_matches (pipeline);

    g_autoptr (GstMessage) message =
        gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
            GST_CLOCK_TIME_NONE, GST_MESSAGE_ELEMENT | GST_MESSAGE_ERROR);

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, &error, NULL);
    else
      print_matches (gst_message_get_structure (message));
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
  if (error)
    g_printerr ("%s\n", error->message);
  return error ? 1 : 0;
}
