/* An element, or a chain of them, in a GstHarness with a bus of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "rig.h"

static void G_GNUC_PRINTF (3, 0) apply_settings (
    GstElement *element, Settings *settings, const gchar *format, va_list args)
{
  g_autofree gchar *text = g_strdup_vprintf (format, args);
  g_auto (GStrv) words = g_strsplit (text, " ", -1);

  for (gchar **word = words; *word; word++) {
    if (!**word)
      continue;

    g_auto (GStrv) pair = g_strsplit (*word, "=", 2);
    g_auto (GValue) value = G_VALUE_INIT;
    GParamSpec *spec =
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), pair[0]);

    fail_unless (spec && pair[1], "no such property: %s", *word);
    g_value_init (&value, spec->value_type);
    fail_unless (
        gst_value_deserialize (&value, pair[1]), "no such value: %s", *word);
    g_object_set_property (G_OBJECT (element), pair[0], &value);
    gst_structure_set (settings, spec->name, G_TYPE_STRING, pair[1], NULL);
  }
}

Rig *
rig_new (const gchar *description, const gchar *settings, ...)
{
  Rig *rig = g_new0 (Rig, 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) element =
      gst_parse_bin_from_description_full (description, TRUE, NULL,
          GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS |
              GST_PARSE_FLAG_PLACE_IN_BIN,
          &error);

  fail_unless (element, "%s: %s", description, error ? error->message : "");
  gst_object_ref_sink (element);
  rig->situation = g_string_new (description);
  rig->settings = gst_structure_new_empty (
      GST_OBJECT_NAME (gst_element_get_factory (element)));
  if (settings) {
    va_list args;

    va_start (args, settings);
    apply_settings (element, rig->settings, settings, args);
    va_end (args);
  }

  rig->bus = gst_bus_new ();
  gst_element_set_bus (element, rig->bus);
  /* The harness would abort without saying why. */
  if (gst_element_set_state (element, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE)
    ck_abort_msg (
        "%s: %s", description, rig_pop_complaint (rig, GST_MESSAGE_ERROR));
  rig->harness = gst_harness_new_with_element (element, "sink", "src");
  return rig;
}

void
rig_free (Rig *rig)
{
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_harness_teardown (rig->harness);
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
  apply_settings (rig->harness->element, rig->settings, settings, args);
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
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (rig->harness->srcpad);

  note_situation (rig, caps, buffer);
  /* Not gst_harness_set_src_caps(), which aborts when the caps are refused. */
  if (!current || !gst_caps_is_equal (current, caps))
    gst_harness_push_event (rig->harness, gst_event_new_caps (caps));
  if (!current) {
    GstSegment segment;

    gst_segment_init (&segment, GST_FORMAT_TIME);
    gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  }
  return gst_harness_push (rig->harness, buffer);
}

GstBuffer *
rig_process (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  GstFlowReturn flow = rig_push (rig, caps, buffer);

  if (flow != GST_FLOW_OK)
    ck_abort_msg ("%s: %s: %s", rig->situation->str, gst_flow_get_name (flow),
        rig_pop_complaint (rig, GST_MESSAGE_ERROR));
  fail_unless (gst_harness_buffers_in_queue (rig->harness) == 1,
      "%s: not one output", rig->situation->str);
  return gst_harness_pull (rig->harness);
}

Picture *
rig_read (Rig *rig, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);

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
