/* A whole pipeline, from a gst-launch description.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <gst/app/app.h>

Player *
player_new (const gchar *description, ...)
{
  g_autoptr (GError) error = NULL;
  va_list args;

  va_start (args, description);
  g_autofree gchar *text = g_strdup_vprintf (description, args);
  va_end (args);

  Player *player =
      gst_parse_launch_full (text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  fail_unless (player, "%s: %s", text, error ? error->message : "");
  GST_INFO ("%s", text);
  return gst_object_ref_sink (player);
}

void
player_free (Player *player)
{
  gst_element_set_state (player, GST_STATE_NULL);
  gst_object_unref (player);
}

GstElement *
player_get (Player *player, const gchar *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (player), name);

  fail_unless (element, "no element is named %s", name);
  gst_object_unref (element);
  return element;
}

GstMessage *
player_wait_for (Player *player, GstMessageType types)
{
  GstMessage *message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (player), PATIENCE, types | GST_MESSAGE_ERROR);

  fail_unless (message, "the pipeline hangs");
  if (!(GST_MESSAGE_TYPE (message) & types))
    ck_abort_msg (
        "%s", gst_structure_to_string (gst_message_get_structure (message)));
  return message;
}

void
player_set_state (Player *player, GstState state)
{
  if (gst_element_set_state (player, state) == GST_STATE_CHANGE_FAILURE ||
      gst_element_get_state (player, NULL, NULL, PATIENCE) ==
          GST_STATE_CHANGE_FAILURE)
    player_wait_for (player, 0);
  fail_unless_equals_int (GST_STATE (player), state);
}

void
player_run_to_end (Player *player)
{
  gst_element_set_state (player, GST_STATE_PLAYING);
  gst_message_unref (player_wait_for (player, GST_MESSAGE_EOS));
}

gchar *
player_try (Player *player)
{
  GstBus *bus = GST_ELEMENT_BUS (player);
  gchar *ours = NULL;

  gst_element_set_state (player, GST_STATE_PLAYING);
  GstMessage *message =
      player_wait_for (player, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gboolean ended = GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS;

  /* NULL would flush the bus. */
  gst_element_set_state (player, GST_STATE_READY);
  for (; message; message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR)) {
    g_autoptr (GError) error = NULL;
    g_autofree gchar *detail = NULL;

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR &&
        g_str_has_prefix (
            G_OBJECT_TYPE_NAME (GST_MESSAGE_SRC (message)), "GstGpu")) {
      gst_message_parse_error (message, &error, &detail);
      fail_if (ours, "two errors: %s, and %s", ours, error->message);
      ours = g_strdup_printf ("%s (%s)", error->message, detail ? detail : "");
    }
    gst_message_unref (message);
  }
  fail_unless (
      ended || ours, "the stream failed, and our elements did not say why");
  gst_element_set_state (player, GST_STATE_NULL);
  return ours;
}

static GPtrArray *
pictures_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);
}

GPtrArray *
player_take_pictures (Player *player, const gchar *name)
{
  GstAppSink *sink = GST_APP_SINK (player_get (player, name));
  GPtrArray *pictures = pictures_new ();

  for (GstSample *sample; (sample = gst_app_sink_pull_sample (sink));
       gst_sample_unref (sample))
    g_ptr_array_add (pictures,
        picture_from_buffer (
            gst_sample_get_caps (sample), gst_sample_get_buffer (sample)));
  fail_unless (pictures->len > 0, "%s got no frames", name);
  return pictures;
}

GPtrArray *
record (const gchar *description, ...)
{
  va_list args;

  va_start (args, description);
  g_autofree gchar *text = g_strdup_vprintf (description, args);
  va_end (args);

  g_autoptr (Player) player = player_new ("%s ! " RECORDER " name=sink", text);
  player_run_to_end (player);
  return player_take_pictures (player, "sink");
}

GPtrArray *
filter_each (const gchar *chain, const GPtrArray *pictures)
{
  GPtrArray *outputs = pictures_new ();

  for (guint i = 0; i < pictures->len; i++)
    g_ptr_array_add (outputs, filter_stepwise (chain, pictures->pdata[i]));
  return outputs;
}

void
assert_same_pictures (const GPtrArray *actual, const GPtrArray *expected)
{
  fail_unless_equals_int (actual->len, expected->len);
  for (guint i = 0; i < actual->len; i++)
    fail_unless (picture_equal (actual->pdata[i], expected->pdata[i]),
        "frame %u is wrong", i);
}
