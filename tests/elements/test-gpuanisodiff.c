/* What the gpuanisodiff element adds to its operation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

GST_START_TEST (test_a_step_above_a_sixth_is_lowered_with_one_warning)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuanisodiff", "delta_t=0.25 kappa=1e6 iterations=1");

  for (gint frame = 0; frame < 3; frame++)
    check_impulse (
        rig, 1200, (gdouble[]){ 100, 200, 100, 200, 0, 200, 100, 200, 100 });
  g_autofree gchar *warning = rig_pop_complaint (rig, GST_MESSAGE_WARNING);
  fail_unless (strstr (warning, "delta-t"), "%s", warning);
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

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, test_a_step_above_a_sixth_is_lowered_with_one_warning);
  tcase_add_test (tests, test_four_neighbours_take_a_quarter_with_no_warning);
  tcase_add_test (tests, test_the_message_gives_a_fixed_kappa_as_set);
  tcase_add_test (tests, test_no_iterations_pass_the_very_buffer_on);
  tcase_add_test (tests, test_no_iterations_still_report_the_measured_kappa);
}
