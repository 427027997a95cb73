/* The Rig of an element, or of a chain of them: a GstHarness.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

struct Backend {
  GstElement *element;
};

const gchar *
backend_create (Rig *rig, const gchar *description)
{
  g_autoptr (GError) error = NULL;
  GstElement *element =
      gst_parse_bin_from_description_full (description, TRUE, NULL,
          GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS |
              GST_PARSE_FLAG_PLACE_IN_BIN,
          &error);

  fail_unless (element, "%s: %s", description, error ? error->message : "");
  rig->backend = g_new (Backend, 1);
  rig->backend->element = gst_object_ref_sink (element);
  return GST_OBJECT_NAME (gst_element_get_factory (element));
}

void
backend_start (Rig *rig)
{
  GstElement *element = rig->backend->element;

  gst_element_set_bus (element, rig->bus);
  /* The harness would abort without saying why. */
  if (gst_element_set_state (element, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE)
    ck_abort_msg ("%s: %s", rig->situation->str,
        rig_pop_complaint (rig, GST_MESSAGE_ERROR));
  rig->harness = gst_harness_new_with_element (element, "sink", "src");
  /* So that a new setting acts on the very next frame. */
  gst_harness_set_live (rig->harness, FALSE);
}

void
backend_free (Rig *rig)
{
  gst_harness_teardown (rig->harness);
  gst_object_unref (rig->backend->element);
  g_free (rig->backend);
}

const gchar *
backend_set (Rig *rig, const gchar *name, const gchar *text)
{
  GObject *element = G_OBJECT (rig->backend->element);
  GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);
  g_auto (GValue) value = G_VALUE_INIT;

  fail_unless (spec, "no such property: %s", name);
  g_value_init (&value, spec->value_type);
  fail_unless (
      gst_value_deserialize (&value, text), "no such value: %s=%s", name, text);
  g_object_set_property (element, name, &value);
  return spec->name;
}

void
rig_ask_for (Rig *rig, const gchar *caps)
{
  gst_harness_set_sink_caps_str (rig->harness, caps);
}

void
rig_flush (Rig *rig)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
}

void
rig_restart (Rig *rig)
{
  gst_element_set_state (rig->harness->element, GST_STATE_READY);
  gst_element_set_state (rig->harness->element, GST_STATE_PLAYING);
}

GstFlowReturn
backend_push (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (rig->harness->srcpad);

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
backend_pull (Rig *rig)
{
  return gst_harness_buffers_in_queue (rig->harness) == 1
      ? gst_harness_pull (rig->harness)
      : NULL;
}

GstCaps *
backend_get_output_caps (Rig *rig)
{
  return gst_pad_get_current_caps (rig->harness->sinkpad);
}
