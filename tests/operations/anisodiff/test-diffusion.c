/* gpuanisodiff, and the faults that hand-written versions are known for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

#include <math.h>

static const gchar *const conductions[] = { "quadratic", "exponential",
  "tukey" };

static Rig *
diffusion_new (gint variant)
{
  return rig_new ("gpuanisodiff", "kernel-variant=%s", variants[variant]);
}

GST_START_TEST (test_every_size)
{
  g_autoptr (Rig) rig = diffusion_new (__i__ % N_VARIANTS);

  rig_set (rig, "kappa=30 border=%s", borders[__i__ / N_VARIANTS]);
  check_every_size (rig, "GRAY8", PATTERN_SCENE);
}
GST_END_TEST;

GST_START_TEST (test_every_conduction_and_neighbourhood)
{
  static const gdouble kappas[] = { 0.004, 0.06, 0.5 };
  gint conduction = __i__ / 4, four = __i__ / 2 % 2, variant = __i__ % 2;
  gboolean deep = (conduction + four + variant) % 2;
  g_autoptr (Rig) rig = diffusion_new (variant);

  rig_set (rig, "conduction=%s neighbors=%d border=%s delta-t=%g iterations=15",
      conductions[conduction], four ? 4 : 8,
      borders[(conduction + four) % N_BORDERS], four ? 0.25 : 0.16);
  for (gint i = 0; i < COUNT (kappas); i++) {
    rig_set (rig, "kappa=%g", kappas[i] * (deep ? 65535 : 255));
    check_every_pattern (rig, deep ? "GRAY16_LE" : "GRAY8", 75, 67);
  }
}
GST_END_TEST;

GST_START_TEST (test_no_grid_at_tile_seams)
{
  /* On both sides of what one launch takes. A large kappa carries a wrong halo
   * the furthest. */
  static const gint iterations[] = { 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 32,
    33 };
  g_autoptr (Rig) rig = diffusion_new (__i__);

  for (gint i = 0; i < COUNT (iterations); i++) {
    rig_set (rig, "kappa=1e5 delta-t=0.16 iterations=%d", iterations[i]);
    check_pattern (rig, "GRAY16_LE", 150, 140, PATTERN_EXTREMES);
    check_pattern (rig, "GRAY16_LE", 4200, 3, PATTERN_EXTREMES);
  }
  rig_set (rig, "iterations=1000");
  check_pattern (rig, "GRAY16_LE", 70, 20, PATTERN_RAMP);
}
GST_END_TEST;

/* A GPU takes such a border as reversed vectors, where that is enough. */
GST_START_TEST (test_borders_of_frames_that_are_whole_vectors_wide)
{
  static const gint sizes[][2] = { { 4, 3 }, { 8, 8 }, { 12, 21 },
    { 124, 59 } };
  static const gint iterations[] = { 3, 8, 10 };
  g_autoptr (Rig) rig = diffusion_new (__i__);

  for (gint i = 0; i < COUNT (iterations) * N_BORDERS; i++) {
    rig_set (rig, "kappa=1e5 delta-t=0.16 iterations=%d border=%s",
        iterations[i / N_BORDERS], borders[i % N_BORDERS]);
    for (gint j = 0; j < COUNT (sizes); j++)
      check_pattern (rig, "GRAY16_LE", sizes[j][0], sizes[j][1], PATTERN_NOISE);
  }
}
GST_END_TEST;

GST_START_TEST (test_the_default_step_is_a_seventh_and_all_diagonals_count_half)
{
  g_autoptr (Rig) rig = diffusion_new (__i__);

  rig_set (rig, "kappa=1e6 iterations=1");
  check_impulse (
      rig, 1400, (gdouble[]){ 100, 200, 100, 200, 200, 200, 100, 200, 100 });
}
GST_END_TEST;

GST_START_TEST (test_conduction_squares_the_ratio_not_the_sum)
{
  g_autoptr (Rig) rig = diffusion_new (__i__);

  /* d = 3 kappa conducts 1/10, where (1 + d/kappa)^2 would give 1/16. */
  rig_set (rig, "kappa=1000 delta-t=0.1 iterations=1");
  check_impulse (
      rig, 3000, (gdouble[]){ 15, 30, 15, 30, 2820, 30, 15, 30, 15 });
}
GST_END_TEST;

GST_START_TEST (test_the_update_is_added_to_the_picture_as_it_was)
{
  g_autoptr (Rig) rig = diffusion_new (__i__);

  /* The update alone would leave the middle black; one made in place would not
   * be symmetric. */
  rig_set (rig, "kappa=1e6 delta-t=0.1 iterations=2");
  check_impulse (
      rig, 2000, (gdouble[]){ 120, 200, 120, 200, 420, 200, 120, 200, 120 });
}
GST_END_TEST;

GST_START_TEST (test_no_rounding_between_iterations_or_launches)
{
  g_autoptr (Rig) rig = diffusion_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 9, 9, PATTERN_BLACK);

  /* Sixteen iterations move the sample by under a half; a thousand take it to
   * 10 e^-2.4. */
  AT (in->components[0], 4, 4) = 10;
  rig_set (rig, "kappa=1e6 delta-t=0.0004 iterations=1000");
  g_autoptr (Picture) out = check_and_read (rig, in);

  fail_unless (AT (out->components[0], 4, 4) <= 2);
}
GST_END_TEST;

GST_START_TEST (test_rounds_to_nearest)
{
  g_autoptr (Rig) rig = diffusion_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 141, 67, PATTERN_SCENE);

  check_rounding (rig, in);
}
GST_END_TEST;

static void
check_conserved (Rig *rig, const Picture *in)
{
  g_autoptr (Picture) out = rig_filter (rig, in);
  Plane before = in->components[0], after = out->components[0];
  gdouble lowest = INFINITY, highest = 0, drift = 0;

  FOR_EACH_SAMPLE (before, x, y) {
    lowest = MIN (lowest, AT (before, x, y));
    highest = MAX (highest, AT (before, x, y));
    drift +=
        (AT (after, x, y) - AT (before, x, y)) / before.width / before.height;
  }
  FOR_EACH_SAMPLE (after, x, y)
    if (AT (after, x, y) < lowest || AT (after, x, y) > highest)
      ck_abort_msg (
          "%s: (%d, %d) is %g", rig->situation->str, x, y, AT (after, x, y));
  fail_unless (fabs (drift) <= 0.5, "%s: the mean moved by %g",
      rig->situation->str, drift);
}

GST_START_TEST (test_flatness_mean_and_range_are_kept_at_every_legal_kappa)
{
  g_autoptr (Rig) rig = diffusion_new (__i__ % N_VARIANTS);
  static const gdouble kappas[] = { G_MINDOUBLE, 1e-30, 1e-9, 1e-3, 0.5, 40,
    7000, 1e9, G_MAXDOUBLE };

  for (gint i = 0; i < COUNT (kappas); i++) {
    rig_set (rig, "conduction=%s kappa=%.17g delta-t=0.25 iterations=15",
        conductions[__i__ / N_VARIANTS], kappas[i]);
    for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
      g_autoptr (Picture) in = picture_new ("GRAY16_LE", 67, 19, pattern);

      check_picture (rig, in, NULL);
      /* Away from 0 and 65535, where clipping would hide an overshoot. */
      FOR_EACH_SAMPLE (in->components[0], x, y)
        AT (in->components[0], x, y) =
            round (0.9 * AT (in->components[0], x, y)) + 3001;
      check_conserved (rig, in);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_no_iterations_or_no_step_change_nothing)
{
  static const gchar *const formats[] = { "GRAY16_LE", "NV12", "YUY2", "RGBA" };
  static const gchar *const settings[] = { "iterations=0",
    "iterations=5 delta-t=0" };
  g_autoptr (Rig) rig = diffusion_new (__i__);

  for (gint i = 0; i < COUNT (formats) * COUNT (settings); i++) {
    g_autoptr (Picture) in =
        picture_new (formats[i / COUNT (settings)], 67, 19, PATTERN_NOISE);

    rig_set (rig, "%s", settings[i % COUNT (settings)]);
    g_autoptr (Picture) out = rig_filter (rig, in);
    fail_unless (picture_equal (in, out), "%s", rig->situation->str);
  }
}
GST_END_TEST;

GST_START_TEST (test_every_run_gives_the_same_bytes)
{
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 301, 203, PATTERN_SCENE);
  g_autoptr (Picture) first = NULL;

  for (gint run = 0; run < 4; run++) {
    g_autoptr (Rig) rig = diffusion_new (__i__);

    rig_set (rig, "auto-kappa=true iterations=20");
    g_autoptr (Picture) out = rig_filter (rig, in);

    if (first)
      fail_unless (picture_equal (first, out));
    else
      first = g_steal_pointer (&out);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_size, 0, N_VARIANTS * N_BORDERS);
  tcase_add_loop_test (tests, test_every_conduction_and_neighbourhood, 0,
      4 * COUNT (conductions));
  tcase_add_loop_test (tests, test_no_grid_at_tile_seams, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_borders_of_frames_that_are_whole_vectors_wide, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_default_step_is_a_seventh_and_all_diagonals_count_half, 0,
      N_VARIANTS);
  tcase_add_loop_test (
      tests, test_conduction_squares_the_ratio_not_the_sum, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_update_is_added_to_the_picture_as_it_was, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_no_rounding_between_iterations_or_launches, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_rounds_to_nearest, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_flatness_mean_and_range_are_kept_at_every_legal_kappa, 0,
      N_VARIANTS * COUNT (conductions));
  tcase_add_loop_test (
      tests, test_no_iterations_or_no_step_change_nothing, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_every_run_gives_the_same_bytes, 0, N_VARIANTS);
}
