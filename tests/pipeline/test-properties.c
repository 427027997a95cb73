/* Properties change while playing, by hand and under a controller.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "probed.h"

#include <gst/controller/controller.h>

GST_START_TEST (test_flags)
{
  g_autoptr (GstElement) element =
      gst_element_factory_make (element_names[__i__], NULL);
  g_autofree GParamSpec **specs = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (element), &(guint){ 0 });

  for (GParamSpec **spec = specs; *spec; spec++) {
    const gchar *name = (*spec)->name;
    gboolean fixed = g_str_has_prefix (name, "device") ||
        g_str_equal (name, "kernel-variant") || g_str_equal (name, "location");

    if (!g_str_has_prefix (g_type_name ((*spec)->owner_type), "GstGpu"))
      continue;
    fail_unless (
        fixed == !((*spec)->flags & GST_PARAM_MUTABLE_PLAYING), "%s", name);
    if (G_IS_PARAM_SPEC_DOUBLE (*spec) || G_IS_PARAM_SPEC_UINT (*spec))
      fail_unless ((*spec)->flags & GST_PARAM_CONTROLLABLE, "%s", name);
  }
}
GST_END_TEST

static void
count_complaint (G_GNUC_UNUSED const gchar *domain,
    G_GNUC_UNUSED GLogLevelFlags level, G_GNUC_UNUSED const gchar *message,
    gpointer count)
{
  (*(guint *) count)++;
}

/* A launch line gives its values to the constructor. */
GST_START_TEST (test_a_value_out_of_range_leaves_the_default)
{
  static const struct {
    const gchar *element, *property, *value;
  } typos[] = { { "gpusobel", "corner-window", "2" },
    { "gpusobel", "gain", "-1" }, { "gpuanisodiff", "delta-t", "5" },
    { "gpuminpick", "count", "2000" } };
  guint complaints = 0;

  g_log_set_always_fatal (G_LOG_LEVEL_ERROR);
  guint handler = g_log_set_handler ("GLib-GObject",
      G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL, count_complaint, &complaints);

  for (guint i = 0; i < G_N_ELEMENTS (typos); i++) {
    g_autofree gchar *line = g_strdup_printf (
        "%s %s=%s", typos[i].element, typos[i].property, typos[i].value);
    g_autoptr (GstElement) element = gst_parse_launch (line, NULL);
    GParamSpec *spec = g_object_class_find_property (
        G_OBJECT_GET_CLASS (element), typos[i].property);
    g_auto (GValue) value = G_VALUE_INIT;

    fail_unless_equals_int (complaints, i + 1);
    g_object_get_property (G_OBJECT (element), spec->name, &value);
    fail_unless (g_param_value_defaults (spec, &value), "%s", line);
  }
  g_log_remove_handler ("GLib-GObject", handler);
}
GST_END_TEST

#define RAMP_STEPS 4

/* Each step of a ramp lands on a whole number, or on a fraction that a double
 * holds exactly. */
static const struct {
  const gchar *element, *property;
  gdouble from, to;
} ramps[] = {
  { "gpusobel", "gain", 1, 5 },
  { "gpusobel", "threshold", 10, 90 },
  { "gpusobel output=canny canny-low=0", "canny-high", 0, 80 },
  { "gpuanisodiff", "kappa", 4, 60 },
  { "gpuanisodiff", "delta-t", 0.03125, 0.15625 },
  { "gpuanisodiff", "iterations", 1, 13 },
  { "gpuminpick draw=true", "count", 1, 41 },
  { "gpuminpick draw=true min-distance=1", "min-distance", 2, 26 },
  { "gpuminpick draw=true", "min-value", 40, 160 },
  { "gpuminpick draw=true region-width=16", "region-x", 0, 80 },
};

GST_START_TEST (test_controller_follows_stream_time)
{
  const gchar *property = ramps[__i__].property;
  gdouble from = ramps[__i__].from, to = ramps[__i__].to;
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) controlled =
      rig_new (ramps[__i__].element, "%s=%g", property, from);
  g_autoptr (Rig) by_hand = rig_new (ramps[__i__].element, NULL);
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  g_autoptr (Picture) previous = rig_filter (controlled, picture);
  GstObject *element = GST_OBJECT (controlled->harness->element);

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, from);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), RAMP_STEPS << 20, to);
  gst_object_add_control_binding (element,
      gst_direct_control_binding_new_absolute (element, property, source));
  push_segment (controlled, 100 * GST_SECOND, 0, 7 * GST_SECOND);
  cl_probe_take_counts ();

  for (guint step = 1; step <= RAMP_STEPS; step++) {
    GstBuffer *input = picture_to_buffer (picture, NULL);

    GST_BUFFER_PTS (input) = 100 * GST_SECOND + (step << 20);
    g_autoptr (GstBuffer) output =
        rig_process (controlled, picture->caps, input);
    g_autoptr (Picture) actual = rig_read (controlled, output);
    fail_unless_equals_int (cl_probe_take_counts ().builds, 0);

    rig_set (
        by_hand, "%s=%g", property, from + (to - from) * step / RAMP_STEPS);
    g_autoptr (Picture) expected = rig_filter (by_hand, picture);
    assert_same_picture (actual, expected);
    fail_if (picture_equal (actual, previous), "%s has no effect", property);
    picture_free (previous);
    previous = g_steal_pointer (&actual);
  }
}
GST_END_TEST

/* As the frame that is shown after a seek into raw video does. */
GST_START_TEST (test_a_frame_that_begins_before_its_segment_has_a_time)
{
  g_autoptr (Picture) picture = picture_new ("GRAY8", 33, 9, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", "post-messages=true");
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  GstObject *element = GST_OBJECT (rig->harness->element);
  GstBuffer *input = picture_to_buffer (picture, NULL);
  GstClockTime time;
  gdouble kappa;

  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), GST_SECOND, 40);
  gst_object_add_control_binding (element,
      gst_direct_control_binding_new_absolute (element, "kappa", source));
  gst_harness_set_src_caps (rig->harness, gst_caps_ref (picture->caps));
  push_segment (rig, 1010 * GST_MSECOND, 1010 * GST_MSECOND, 0);
  GST_BUFFER_PTS (input) = GST_SECOND;
  gst_buffer_unref (rig_process (rig, picture->caps, input));

  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT);
  fail_unless (gst_structure_get (gst_message_get_structure (message), "kappa",
      G_TYPE_DOUBLE, &kappa, "stream-time", G_TYPE_UINT64, &time, NULL));
  fail_unless_equals_float (kappa, 40);
  fail_unless_equals_uint64 (time, GST_SECOND);
}
GST_END_TEST;

/* Each step changes the picture, and some change how the element treats
 * buffers. */
static const gchar *const *const switches[] = {
  (const gchar *const[]){ "gpusobel", "mask-size=5", "normalize=true",
      "mask-size=3 output=canny", "output=magnitude normalize=false", NULL },
  (const gchar *const[]){ "gpuanisodiff", "iterations=0", "iterations=2",
      "components=luma", "auto-kappa=true", "neighbors=4", NULL },
  (const gchar *const[]){ "gpuminpick", "draw=true", "order=largest",
      "min-distance=9", "draw=false", NULL },
};

GST_START_TEST (test_switch_acts_on_the_next_frame)
{
  const gchar *const *step = switches[__i__];
  const gchar *element = *step;
  g_autoptr (GString) settings = g_string_new (NULL);
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (*step, NULL);
  g_autoptr (Picture) previous = rig_filter (rig, picture);

  while (*++step) {
    rig_set (rig, "%s", *step);
    g_string_append_printf (settings, " %s", *step);
    g_autoptr (Rig) fresh_rig = rig_new (element, "%s", settings->str);
    g_autoptr (Picture) actual = rig_filter (rig, picture);
    g_autoptr (Picture) fresh = rig_filter (fresh_rig, picture);

    fail_unless (picture_equal (actual, fresh), "%s", settings->str);
    fail_if (picture_equal (actual, previous), "%s has no effect", *step);
    picture_free (previous);
    previous = g_steal_pointer (&actual);
  }
}
GST_END_TEST

/* Each change needs fewer kernels than the settings before it. */
static const struct {
  const gchar *format, *before, *change;
} reductions[] = { { "Y210", "overlay=true", "overlay=false" },
  { "GRAY8", "sigma=1 post-messages=true", "post-messages=false" } };

GST_START_TEST (test_no_kernel_outlives_its_settings)
{
  g_autoptr (Picture) picture =
      picture_new (reductions[__i__].format, 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", "%s", reductions[__i__].before);
  g_autoptr (Rig) fresh_rig = rig_new (
      "gpusobel", "%s %s", reductions[__i__].before, reductions[__i__].change);

  picture_free (rig_filter (rig, picture));
  rig_set (rig, "%s", reductions[__i__].change);
  g_autoptr (Picture) actual = rig_filter (rig, picture);
  g_autoptr (Picture) fresh = rig_filter (fresh_rig, picture);
  assert_same_picture (actual, fresh);
}
GST_END_TEST

static Suite *
properties_suite (void)
{
  Suite *suite = suite_create ("properties");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (tests, test_flags, 0, N_ELEMENTS);
  tcase_add_test (tests, test_a_value_out_of_range_leaves_the_default);
  tcase_add_loop_test (
      tests, test_controller_follows_stream_time, 0, G_N_ELEMENTS (ramps));
  tcase_add_test (
      tests, test_a_frame_that_begins_before_its_segment_has_a_time);
  tcase_add_loop_test (
      tests, test_switch_acts_on_the_next_frame, 0, G_N_ELEMENTS (switches));
  tcase_add_loop_test (tests, test_no_kernel_outlives_its_settings, 0,
      G_N_ELEMENTS (reductions));
  return suite;
}

GST_CHECK_MAIN (properties)
