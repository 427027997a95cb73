/* gpuanisodiff's min-value and max-value.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

static Rig *
holes_new (gint variant, const gchar *settings)
{
  return rig_new (
      "gpuanisodiff", "kernel-variant=%s %s", variants[variant], settings);
}

GST_START_TEST (test_holes_at_every_border_and_through_several_launches)
{
  /* With the zero border, the outside is a hole in all but the second. The last
   * range is empty. */
  static const gchar *const ranges[] = { "min-value=20000 max-value=inf",
    "min-value=-inf max-value=40000", "min-value=0.5 max-value=65534.5",
    "min-value=2 max-value=1" };
  g_autoptr (Rig) rig = holes_new (__i__, "");

  for (gint i = 0; i < COUNT (ranges) * N_BORDERS; i++) {
    rig_set (rig, "%s border=%s iterations=5 kappa=9000", ranges[i / N_BORDERS],
        borders[i % N_BORDERS]);
    check_every_pattern (rig, "GRAY16_LE", 75, 67);
    check_pattern (rig, "GRAY16_LE", 3, 2, PATTERN_NOISE);
    rig_set (rig, "iterations=17 kappa=1e5");
    check_pattern (rig, "GRAY16_LE", 75, 67, PATTERN_NOISE);
  }
}
GST_END_TEST;

GST_START_TEST (test_the_limits_are_inclusive_and_holes_stay_exactly)
{
  g_autoptr (Rig) rig =
      holes_new (__i__, "min-value=100 max-value=200 kappa=1e6 iterations=99");
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 4, 1, PATTERN_BLACK);
  static const gdouble before[] = { 99, 100, 200, 201 };
  static const gdouble after[] = { 99, 150, 150, 201 };

  for (gint x = 0; x < 4; x++)
    AT (in->components[0], x, 0) = before[x];
  g_autoptr (Picture) out = rig_filter (rig, in);

  for (gint x = 0; x < 4; x++)
    check_flat (rig, plane_window (out->components[0], x, 0, 1, 1), after[x]);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_holes_at_every_border_and_through_several_launches, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_limits_are_inclusive_and_holes_stay_exactly, 0, N_VARIANTS);
}
