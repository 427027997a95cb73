/* gpuanisodiff's auto-kappa and its message. The peers suite rates it on
 * photographs. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "scene.h"

#include <math.h>

static Rig *
auto_kappa_new (gint variant)
{
  return rig_new ("gpuanisodiff",
      "kernel-variant=%s auto-kappa=true post-messages=true",
      variants[variant]);
}

static gdouble
pop_kappa (Rig *rig, const Picture *picture)
{
  g_autoptr (GstStructure) message =
      check_message (rig, picture->info.width, picture->info.height);
  gdouble kappa;

  fail_unless (gst_structure_get_double (message, "kappa", &kappa));
  return kappa;
}

static void
fill_with_noise (Plane plane, gdouble mean, gdouble sigma)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed ((guint32) sigma);

  FOR_EACH_SAMPLE (plane, x, y)
    AT (plane, x, y) = round (mean + sigma * random_normal (rand));
}

static gdouble
measure (Rig *rig, const Picture *picture)
{
  picture_free (rig_filter (rig, picture));
  return pop_kappa (rig, picture);
}

static void
check_near (gdouble kappa, gdouble expected, gdouble share)
{
  fail_unless (
      fabs (kappa / expected - 1) < share, "%g, not %g", kappa, expected);
}

GST_START_TEST (test_kappa_follows_each_frames_noise_and_is_the_one_used)
{
  static const struct {
    const gchar *format;
    gdouble mean, sigma;
  } frames[] = { { "GRAY8", 128, 20 }, { "GRAY8", 128, 4 },
    { "GRAY16_LE", 30000, 5000 }, { "GRAY16_LE", 30000, 12 } };
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Rig) fixed =
      rig_new ("gpuanisodiff", "kernel-variant=%s", variants[__i__]);

  for (gint i = 0; i < COUNT (frames); i++) {
    g_autoptr (Picture) in =
        picture_new (frames[i].format, 161, 121, PATTERN_BLACK);

    fill_with_noise (in->components[0], frames[i].mean, frames[i].sigma);
    g_autoptr (Picture) out = rig_filter (rig, in);
    gdouble kappa = pop_kappa (rig, in);

    fail_unless (kappa > frames[i].sigma && kappa < 2.5 * frames[i].sigma,
        "kappa is %g for a sigma of %g", kappa, frames[i].sigma);
    rig_set (fixed, "kappa=%.17g", kappa);
    g_autoptr (Picture) expected = check_and_read (fixed, in);

    check_within_one (
        fixed, out->components[0], expected->components[0], "with that kappa");
  }
}
GST_END_TEST;

GST_START_TEST (test_each_component_has_its_own_kappa)
{
  static const gchar *const formats[] = { "NV12", "RGB" };
  static const gdouble sigmas[] = { 8, 25, 2 };
  g_autoptr (Rig) rig = auto_kappa_new (__i__ % N_VARIANTS);
  g_autoptr (Picture) in =
      picture_new (formats[__i__ / N_VARIANTS], 161, 121, PATTERN_BLACK);

  for (gint c = 0; c < 3; c++)
    fill_with_noise (in->components[c], 128, sigmas[c]);
  g_autoptr (Picture) out = rig_filter (rig, in);
  gdouble reported = pop_kappa (rig, in);

  for (gint c = 0; c < 3; c++) {
    Plane plane = in->components[c];
    g_autoptr (Picture) alone =
        picture_new ("GRAY8", plane.width, plane.height, PATTERN_BLACK);

    plane_copy (alone->components[0], plane);
    g_autoptr (Picture) expected = rig_filter (rig, alone);

    fail_unless ((pop_kappa (rig, alone) == reported) == (c == 0));
    check_within_one (rig, out->components[c], expected->components[0],
        "in the component alone");
  }
}
GST_END_TEST;

GST_START_TEST (test_bars_do_not_hide_the_noise)
{
  /* Wide, upright, and small both ways. */
  static const gint sizes[][2] = { { 640, 240 }, { 202, 360 }, { 160, 120 } };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 640, 360, PATTERN_BLACK);

  for (gint i = 0; i < 2 * COUNT (sizes); i++) {
    gint width = sizes[i / 2][0], height = sizes[i / 2][1];
    g_autoptr (Picture) clean =
        picture_new ("GRAY8", width, height, PATTERN_BLACK);

    scene_film (clean, 0, (Camera){ 0 }, 0);
    g_autoptr (Picture) alone = picture_new_noisy (clean, 10, rand);

    fill_with_noise (in->components[0], 16, i % 2 ? 0.5 : 0);
    plane_copy (plane_window (in->components[0], (640 - width) / 2,
                    (360 - height) / 2, width, height),
        alone->components[0]);
    check_near (measure (rig, in), measure (rig, alone), 0.25);
  }
}
GST_END_TEST;

GST_START_TEST (test_noise_that_is_clipped_at_black_counts_in_full)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) clean = picture_new ("GRAY8", 322, 242, PATTERN_BLACK);
  g_autoptr (Picture) black = picture_new_noisy (clean, 20, rand);

  plane_fill (clean->components[0], 128);
  g_autoptr (Picture) grey = picture_new_noisy (clean, 20, rand);

  check_near (measure (rig, black), measure (rig, grey), 0.25);
}
GST_END_TEST;

GST_START_TEST (test_the_noise_of_a_page_is_found)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 322, 242, PATTERN_BLACK);

  /* Print that leaves a margin, and most of the paper in each block. */
  fill_with_noise (in->components[0], 200, 4);
  FOR_EACH_SAMPLE (in->components[0], x, y)
    if (x > 30 && y > 30 && x % 5 == 0 && y % 5 == 0)
      AT (in->components[0], x, y) = 20;
  check_near (measure (rig, in), 1.48 * 4, 0.3);
}
GST_END_TEST;

GST_START_TEST (test_a_speck_on_a_flat_frame_is_no_noisy_picture)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 640, 360, PATTERN_BLACK);

  fill_with_noise (plane_window (in->components[0], 300, 160, 40, 40), 128, 20);
  fail_unless (measure (rig, in) < 0.01);
}
GST_END_TEST;

GST_START_TEST (test_noise_that_lacks_the_finest_detail_is_found)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) white = picture_new ("GRAY8", 322, 242, PATTERN_BLACK);
  g_autoptr (Picture) soft = picture_new ("GRAY8", 321, 241, PATTERN_BLACK);

  /* The mean of 2 x 2 halves sigma, and takes most from the finest. */
  fill_with_noise (white->components[0], 128, 20);
  FOR_EACH_SAMPLE (soft->components[0], x, y)
    AT (soft->components[0], x, y) =
        round (plane_mean (plane_window (white->components[0], x, y, 2, 2)));
  fail_unless (measure (rig, soft) > 10);
}
GST_END_TEST;

static gdouble
cosine_wave (gint frequency, gint position)
{
  return cos ((2 * position + 1) * frequency * G_PI / 16) /
      (frequency ? 2 : sqrt (8));
}

/* What JPEG does to a block, with steps that grow with the frequency. */
static void
quantise_block (Plane block, gdouble least_step)
{
  gdouble result[8][8] = { { 0 } };

  for (gint u = 0; u < 8; u++) {
    for (gint v = 0; v < 8; v++) {
      gdouble step = least_step * MAX (u + v, 1), coefficient = 0;

      FOR_EACH_SAMPLE (block, x, y)
        coefficient +=
            AT (block, x, y) * cosine_wave (u, x) * cosine_wave (v, y);
      coefficient = step * round (coefficient / step);
      FOR_EACH_SAMPLE (block, x, y)
        result[y][x] += coefficient * cosine_wave (u, x) * cosine_wave (v, y);
    }
  }
  FOR_EACH_SAMPLE (block, x, y)
    AT (block, x, y) = round (result[y][x]);
}

/* Blocks begin at (first, first). */
static void
fill_with_jpeg_noise (Plane plane, gdouble level, gdouble sigma, gint first)
{
  fill_with_noise (plane, 128 * level, sigma * level);
  for (gint y = first; y + 8 <= plane.height; y += 8)
    for (gint x = first; x + 8 <= plane.width; x += 8)
      quantise_block (plane_window (plane, x, y, 8, 8), 7 * level);
}

GST_START_TEST (test_the_noise_before_a_coarse_jpeg_is_found)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);

  for (gint level = 1; level <= 257; level += 256) {
    g_autoptr (Picture) in = picture_new (
        level > 1 ? "GRAY16_LE" : "GRAY8", 640, 360, PATTERN_BLACK);
    Plane plane = in->components[0];

    /* So little is left of it that the masks alone see next to nothing. */
    fill_with_jpeg_noise (plane, level, 5, 2);
    fail_unless (measure (rig, in) < 1.5 * level);
    fill_with_jpeg_noise (plane, level, 5, 0);
    gdouble kappa = measure (rig, in);
    fail_unless (
        kappa > 5 * level && kappa < 2.5 * 5 * level, "kappa is %g", kappa);

    /* The flat blocks of bars are no noise that has been rounded away. */
    plane_fill (plane_window (plane, 0, 0, 224, 360), 40 * level);
    plane_fill (plane_window (plane, 416, 0, 224, 360), 40 * level);
    check_near (measure (rig, in), kappa, 0.25);
  }
}
GST_END_TEST;

/* By chance, JPEG leaves some blocks with no fine noise, or with none at all.
 */
GST_START_TEST (test_a_noisy_ground_is_no_bar_when_one_corner_is_smooth)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 320, 240, PATTERN_BLACK);
  Plane plane = in->components[0];

  fill_with_noise (plane, 128, 10);
  gdouble usual = measure (rig, in);

  for (gint height = 20; height >= 0; height -= 10) {
    FOR_EACH_SAMPLE (plane_window (plane, 0, 0, 24, 16), x, y)
      AT (plane, x, y) = round (128 + height * sin (x * 1.1) * sin (y * 1.1));
    check_near (measure (rig, in), usual, 0.1);
  }
}
GST_END_TEST;

/* Along a diagonal, all blocks have the same coefficients, as if rounded. */
GST_START_TEST (test_an_edge_that_repeats_is_no_jpeg)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 640, 360, PATTERN_BLACK);

  for (gint sigma = 20; sigma <= 180; sigma += 40) {
    fill_with_noise (in->components[0], 30000, sigma);
    gdouble without = measure (rig, in);

    FOR_EACH_SAMPLE (in->components[0], x, y)
      AT (in->components[0], x, y) += x > y ? 5140 : 0;
    check_near (measure (rig, in), without, 0.25);
  }
}
GST_END_TEST;

GST_START_TEST (test_holes_count_in_no_measurement)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 322, 242, PATTERN_BLACK);

  rig_set (rig, "min-value=1");
  fill_with_noise (in->components[0], 900, 12);
  gdouble without = measure (rig, in);

  /* Single samples, up to half of all. */
  for (gint tenths = 1; tenths <= 5; tenths += 2) {
    g_autoptr (GRand) places = g_rand_new_with_seed (tenths);
    g_autoptr (Picture) riddled =
        picture_new_for_caps (in->caps, PATTERN_BLACK);

    FOR_EACH_SAMPLE (in->components[0], x, y)
      if (g_rand_int_range (places, 0, 10) >= tenths)
        AT (riddled->components[0], x, y) = AT (in->components[0], x, y);
    check_near (measure (rig, riddled), without, tenths < 5 ? 0.15 : 0.3);
  }

  /* Most of the frame, and a speck in every block of the rest. */
  FOR_EACH_SAMPLE (in->components[0], x, y)
    if (x > 100 || (7 * x + 13 * y) % 41 == 0)
      AT (in->components[0], x, y) = 0;
  check_near (measure (rig, in), without, 0.15);

  plane_fill (in->components[0], 0);
  fail_unless (measure (rig, in) < 0.01);
}
GST_END_TEST;

GST_START_TEST (test_a_clean_frame_stays_clean)
{
  static const Pattern clean[] = { PATTERN_BLACK, PATTERN_WHITE,
    PATTERN_PLATEAUS };
  g_autoptr (Rig) rig = auto_kappa_new (__i__);

  for (gint i = 0; i < 2 * COUNT (clean); i++) {
    g_autoptr (Picture) in =
        picture_new (i % 2 ? "GRAY16_LE" : "GRAY8", 161, 121, clean[i / 2]);
    g_autoptr (Picture) out = rig_filter (rig, in);

    fail_unless (picture_equal (in, out), "%s", rig->situation->str);
  }
}
GST_END_TEST;

GST_START_TEST (test_frames_too_small_to_measure_get_a_usable_kappa)
{
  g_autoptr (Rig) rig = auto_kappa_new (__i__);

  for (gint size = 0; size < 25; size++) {
    g_autoptr (Picture) in =
        picture_new ("GRAY8", 1 + size % 5, 1 + size / 5, PATTERN_WHITE);
    g_autoptr (Picture) out = rig_filter (rig, in);
    gdouble kappa = pop_kappa (rig, in);

    fail_unless (kappa > 0 && isfinite (kappa), "%s: kappa is %g",
        rig->situation->str, kappa);
    check_flat (rig, out->components[0], 255);
  }
}
GST_END_TEST;

GST_START_TEST (test_motion_between_fields_is_no_noise)
{
  g_autoptr (Rig) rig = auto_kappa_new (0);
  g_autoptr (Picture) picture =
      picture_new ("GRAY8,interlace-mode=interleaved", 160, 120, PATTERN_BLACK);
  Plane bottom = plane_field (picture->components[0], 1, 2);

  fill_with_noise (picture->components[0], 100, 2);
  gdouble still = measure (rig, picture);

  FOR_EACH_SAMPLE (bottom, x, y)
    AT (bottom, x, y) += x * 7 % 23 * 3;
  check_near (measure (rig, picture), still, 0.1);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_kappa_follows_each_frames_noise_and_is_the_one_used, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_each_component_has_its_own_kappa, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (tests, test_bars_do_not_hide_the_noise, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_noise_that_is_clipped_at_black_counts_in_full, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_the_noise_of_a_page_is_found, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_speck_on_a_flat_frame_is_no_noisy_picture, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_noise_that_lacks_the_finest_detail_is_found, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_noise_before_a_coarse_jpeg_is_found, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_noisy_ground_is_no_bar_when_one_corner_is_smooth, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_an_edge_that_repeats_is_no_jpeg, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_holes_count_in_no_measurement, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_a_clean_frame_stays_clean, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_frames_too_small_to_measure_get_a_usable_kappa, 0, N_VARIANTS);
  tcase_add_test (tests, test_motion_between_fields_is_no_noise);
}
