/* What the gpuanisodiff element adds to its operation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

GST_START_TEST (test_a_step_above_a_sixth_is_lowered_with_one_warning)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "delta_t=0.25 kappa=1e6 iterations=1");

  for (gint run = 0; run < 2; run++) {
    for (gint frame = 0; frame < 3; frame++)
      check_impulse (
          rig, 1200, (gdouble[]){ 100, 200, 100, 200, 0, 200, 100, 200, 100 });
    g_autofree gchar *warning = rig_pop_complaint (rig, GST_MESSAGE_WARNING);
    fail_unless (strstr (warning, "delta-t"), "%s", warning);
    rig_restart (rig);
  }
}
GST_END_TEST;

GST_START_TEST (test_four_neighbours_take_a_quarter_with_no_warning)
{
  g_autoptr (Rig) rig = rig_new (
      "gpuanisodiff", "delta-t=0.25 neighbors=4 kappa=1e6 iterations=1");

  check_impulse (rig, 1200, (gdouble[]){ 0, 300, 0, 300, 0, 300, 0, 300, 0 });
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING));
}
GST_END_TEST;

GST_START_TEST (test_the_message_gives_a_fixed_kappa_as_set)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "kappa=22.5 post-messages=true");
  g_autoptr (Picture) in = picture_new ("GRAY8", 33, 9, PATTERN_SCENE);

  check_picture (rig, in, NULL);
  g_autoptr (GstStructure) message = check_message (rig, 33, 9);
  fail_unless (message_double (message, "kappa") == 22.5);
}
GST_END_TEST;

GST_START_TEST (test_no_iterations_pass_the_very_buffer_on)
{
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", "iterations=0");
  g_autoptr (Picture) in = picture_new ("GRAY8", 67, 19, PATTERN_NOISE);
  g_autoptr (GstBuffer) input = picture_to_buffer (in, NULL);
  g_autoptr (GstBuffer) output = check_buffer (rig, in, gst_buffer_ref (input));

  fail_unless (output == input);
}
GST_END_TEST;

GST_START_TEST (test_no_iterations_still_report_the_measured_kappa)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "kappa=1234 auto-kappa=true post-messages=true");
  g_autoptr (Picture) in = picture_new ("GRAY8", 161, 121, PATTERN_SCENE);
  gdouble kappas[2];

  for (gint i = 0; i < 2; i++) {
    rig_set (rig, "iterations=%d", 5 * i);
    g_autoptr (Picture) out = rig_filter (rig, in);
    g_autoptr (GstStructure) message = check_message (rig, 161, 121);

    kappas[i] = message_double (message, "kappa");
    fail_unless_equals_int (picture_equal (in, out), i == 0);
  }
  fail_unless (kappas[1] > 1 && ABS (kappas[0] / kappas[1] - 1) < 1e-5,
      "%g, not %g", kappas[0], kappas[1]);
}
GST_END_TEST;

GST_START_TEST (test_the_measured_kappa_is_in_the_unit_of_the_property)
{
  static const gchar *const settings[] = { "iterations=15",
    "iterations=15 temporal=16", "conduction=tukey temporal=16" };
  g_autoptr (Rig) measured = rig_new (
      "gpuanisodiff", "auto-kappa=true post-messages=true %s", settings[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY8", 161, 121, PATTERN_SCENE);
  g_autoptr (Picture) expected = rig_filter (measured, in);
  g_autoptr (GstStructure) message = check_message (measured, 161, 121);
  g_autoptr (Rig) fixed = rig_new ("gpuanisodiff", "kappa=%.9g %s",
      message_double (message, "kappa"), settings[__i__]);
  g_autoptr (Picture) out = rig_filter (fixed, in);

  check_within_one (
      fixed, out->components[0], expected->components[0], "with auto-kappa");
}
GST_END_TEST;

static Picture *
flat_new (const gchar *format, gdouble value)
{
  Picture *picture = picture_new (format, 48, 32, PATTERN_BLACK);

  plane_fill (picture->components[0], value);
  return picture;
}

static void
check_level (Rig *rig, const gchar *format, gdouble level, gdouble expected)
{
  g_autoptr (Picture) in = flat_new (format, level);
  g_autoptr (Picture) out = rig_filter (rig, in);

  check_flat (rig, out->components[0], expected);
}

GST_START_TEST (test_a_flush_a_segment_and_new_caps_drop_the_past)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "temporal=16 iterations=0 kappa=50");
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  check_level (rig, "GRAY8", 100, 100);
  check_level (rig, "GRAY8", 104, 102);

  fail_unless (
      gst_harness_push_event (rig->harness, gst_event_new_segment (&segment)));
  check_level (rig, "GRAY8", 110, 110);

  rig_flush (rig);
  check_level (rig, "GRAY8", 100, 100);

  check_level (rig, "GRAY8,pixel-aspect-ratio=2/1", 110, 110);
  check_level (rig, "GRAY8,pixel-aspect-ratio=2/1", 106, 108);
}
GST_END_TEST;

GST_START_TEST (test_which_changes_drop_the_past)
{
  static const struct {
    const gchar *setting;
    gdouble level;
  } changes[] = { { "components=luma", 104 }, { "min-value=2", 104 },
    { "max-value=250", 104 }, { "kappa=60", 102 }, { "temporal=8", 102 },
    { "border=mirror", 102 }, { "neighbors=4", 102 } };

  for (gint i = 0; i < COUNT (changes); i++) {
    g_autoptr (Rig) rig = rig_new (
        "gpuanisodiff", "temporal=16 iterations=0 kappa=50 min-value=1");

    check_level (rig, "I420", 100, 100);
    rig_set (rig, "%s", changes[i].setting);
    check_level (rig, "I420", 104, changes[i].level);
  }
}
GST_END_TEST;

/* Sends a flat picture of 48 x 32 with @flags, under @caps or its own. */
static void
check_flagged_level (
    Rig *rig, GstCaps *caps, guint flags, gdouble level, gdouble expected)
{
  g_autoptr (Picture) in = flat_new ("GRAY8", level);
  GstBuffer *input = picture_to_buffer (in, NULL);

  GST_BUFFER_FLAG_SET (input, flags);
  g_autoptr (GstBuffer) output =
      rig_process (rig, caps ? caps : in->caps, input);
  g_autoptr (Picture) out = picture_from_buffer (in->caps, output);

  check_flat (rig, out->components[0], expected);
}

GST_START_TEST (test_a_lost_frame_keeps_the_past)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "temporal=16 iterations=0 kappa=50");

  check_level (rig, "GRAY8", 100, 100);
  check_flagged_level (rig, NULL, GST_BUFFER_FLAG_DISCONT, 104, 102);
}
GST_END_TEST;

GST_START_TEST (test_alternate_fields_have_a_past_each)
{
  const guint top = GST_VIDEO_BUFFER_FLAG_TOP_FIELD;
  const guint bottom = GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD;
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "temporal=16 iterations=0 kappa=50");
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=GRAY8,width=48,height=64,framerate=30/1,interlace-mode=alternate");

  check_flagged_level (rig, caps, top, 100, 100);
  check_flagged_level (rig, caps, bottom, 110, 110);
  check_flagged_level (rig, caps, top, 104, 102);
  check_flagged_level (rig, caps, bottom, 106, 108);

  rig_flush (rig);
  check_flagged_level (rig, caps, bottom, 100, 100);
  check_flagged_level (rig, caps, top, 110, 110);
}
GST_END_TEST;

static gdouble
pick_nearest (const gchar *limits, const Picture *depths)
{
  g_autofree gchar *chain = g_strdup_printf (
      "gpuanisodiff kappa=300 %s ! gpuminpick min-value=1 count=1", limits);
  g_autoptr (Rig) rig = rig_new (chain, NULL);

  picture_free (rig_filter (rig, depths));
  g_autoptr (GstStructure) message = rig_pop_element_message (rig);
  return g_value_get_double (gst_value_array_get_value (
      gst_structure_get_value (message, "value"), 0));
}

GST_START_TEST (test_a_hole_in_a_depth_map_makes_no_obstacle)
{
  g_autoptr (Picture) depths = flat_new ("GRAY16_LE", 900);

  plane_fill (plane_window (depths->components[0], 10, 10, 12, 12), 0);
  fail_unless (pick_nearest ("", depths) < 100);
  fail_unless (pick_nearest ("min-value=1", depths) == 900);
}
GST_END_TEST;

GST_START_TEST (test_value_depth_scales_the_limits)
{
  g_autoptr (Rig) scaled = rig_new (
      "gpuanisodiff", "value-depth=8 kappa=40 min-value=50 max-value=200");
  g_autoptr (Rig) plain =
      rig_new ("gpuanisodiff", "kappa=10240 min-value=12800 max-value=51200");
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 67, 19, PATTERN_NOISE);
  g_autoptr (Picture) out = rig_filter (scaled, in);
  g_autoptr (Picture) expected = check_and_read (plain, in);

  fail_unless (picture_equal (out, expected));
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, test_a_step_above_a_sixth_is_lowered_with_one_warning);
  tcase_add_test (tests, test_four_neighbours_take_a_quarter_with_no_warning);
  tcase_add_test (tests, test_the_message_gives_a_fixed_kappa_as_set);
  tcase_add_test (tests, test_no_iterations_pass_the_very_buffer_on);
  tcase_add_test (tests, test_no_iterations_still_report_the_measured_kappa);
  tcase_add_loop_test (
      tests, test_the_measured_kappa_is_in_the_unit_of_the_property, 0, 3);
  tcase_add_test (tests, test_a_flush_a_segment_and_new_caps_drop_the_past);
  tcase_add_test (tests, test_a_hole_in_a_depth_map_makes_no_obstacle);
  tcase_add_test (tests, test_value_depth_scales_the_limits);
  tcase_add_test (tests, test_which_changes_drop_the_past);
  tcase_add_test (tests, test_a_lost_frame_keeps_the_past);
  tcase_add_test (tests, test_alternate_fields_have_a_past_each);
}
