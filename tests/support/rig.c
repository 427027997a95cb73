/* Something to send frames through, with a bus of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

static void G_GNUC_PRINTF (2, 0)
    apply_settings (Rig *rig, const gchar *format, va_list args)
{
  g_autofree gchar *text = g_strdup_vprintf (format, args);
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  for (gchar **word = words; *word; word++) {
    if (!**word)
      continue;

    g_auto (GStrv) pair = g_strsplit (*word, "=", 2);

    fail_unless (pair[1], "no value: %s", *word);
    gst_structure_set (rig->settings, backend_set (rig, pair[0], pair[1]),
        G_TYPE_STRING, pair[1], NULL);
  }
}

Rig *
rig_new (const gchar *description, const gchar *settings, ...)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->situation = g_string_new (description);
  rig->bus = gst_bus_new ();
  rig->settings = gst_structure_new_empty (backend_create (rig, description));
  if (settings) {
    va_list args;

    va_start (args, settings);
    apply_settings (rig, settings, args);
    va_end (args);
  }
  backend_start (rig);
  return rig;
}

void
rig_free (Rig *rig)
{
  gst_bus_set_flushing (rig->bus, TRUE);
  backend_free (rig);
  gst_object_unref (rig->bus);
  gst_structure_free (rig->settings);
  g_string_free (rig->situation, TRUE);
  g_free (rig);
}

void
rig_set (Rig *rig, const gchar *settings, ...)
{
  va_list args;

  va_start (args, settings);
  apply_settings (rig, settings, args);
  va_end (args);
}

static void
note_situation (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  g_autofree gchar *settings = gst_structure_to_string (rig->settings);
  g_autofree gchar *format = gst_caps_to_string (caps);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  g_string_printf (rig->situation,
      "%s %s; %" G_GSIZE_FORMAT " bytes in %u memories", settings, format,
      gst_buffer_get_size (buffer), gst_buffer_n_memory (buffer));
  for (guint i = 0; meta && i < meta->n_planes; i++)
    g_string_append_printf (rig->situation,
        ", offset %" G_GSIZE_FORMAT " stride %d", meta->offset[i],
        meta->stride[i]);
  g_string_replace (rig->situation, "(string)", "", 0);
  g_string_replace (rig->situation, "(int)", "", 0);
  GST_INFO ("%s", rig->situation->str);
}

GstFlowReturn
rig_push (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  note_situation (rig, caps, buffer);
  return backend_push (rig, caps, buffer);
}

GstBuffer *
rig_process (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  GstFlowReturn flow = rig_push (rig, caps, buffer);

  if (flow != GST_FLOW_OK)
    ck_abort_msg ("%s: %s: %s", rig->situation->str, gst_flow_get_name (flow),
        rig_pop_complaint (rig, GST_MESSAGE_ERROR));

  GstBuffer *output = backend_pull (rig);
  fail_unless (output, "%s: not one output", rig->situation->str);
  return output;
}

Picture *
rig_read (Rig *rig, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = backend_get_output_caps (rig);

  return picture_from_buffer (caps, buffer);
}

Picture *
rig_filter (Rig *rig, const Picture *picture)
{
  g_autoptr (GstBuffer) output =
      rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));

  return rig_read (rig, output);
}

static GstMessage *
pop_only_message (Rig *rig, GstMessageType type)
{
  GstMessage *message = gst_bus_pop_filtered (rig->bus, type);
  g_autoptr (GstMessage) second = gst_bus_pop_filtered (rig->bus, type);

  fail_unless (message && !second, "%s: %s %s message", rig->situation->str,
      second ? "more than one" : "no", gst_message_type_get_name (type));
  return message;
}

GstStructure *
rig_pop_element_message (Rig *rig)
{
  g_autoptr (GstMessage) message = pop_only_message (rig, GST_MESSAGE_ELEMENT);

  return gst_structure_copy (gst_message_get_structure (message));
}

gchar *
rig_pop_complaint (Rig *rig, GstMessageType type)
{
  g_autoptr (GstMessage) message = pop_only_message (rig, type);
  g_autoptr (GError) error = NULL;
  g_autofree gchar *detail = NULL;

  if (type == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, &detail);
  else
    gst_message_parse_warning (message, &error, &detail);
  return g_strdup_printf ("%s (%s)", error->message, detail ? detail : "");
}
