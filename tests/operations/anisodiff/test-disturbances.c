/* What should make no difference to the temporal average: bars, clipping,
 * flicker, snow, repeated frames and unused bits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shoot.h"

#include <math.h>

#define NO_TUNING "auto-kappa=true iterations=5"

static gdouble
get_error (const Shoot *shoot)
{
  return plane_error (shoot->out->components[0], shoot->clean->components[0]);
}

/* The first is with the disturbance, and the second without. */
static void
check_alike (const gdouble errors[2], gdouble factor)
{
  fail_unless (errors[0] < factor * errors[1],
      "the error is %.2f, and else %.2f", errors[0], errors[1]);
}

/* The left third has no noise, and follows no light. Returns the rest's error.
 */
static gdouble
hold_beside_a_bar (Shoot *shoot, gdouble level)
{
  Plane clean = shoot->clean->components[0];
  gint bar = clean.width / 3, left = bar + 16, rest = clean.width - left;

  add_noise (shoot, SIGMA);
  plane_fill (
      plane_window (shoot->noisy->components[0], 0, 0, bar, clean.height),
      level);
  filter (shoot);
  return plane_error (
      plane_window (shoot->out->components[0], left, 0, rest, clean.height),
      plane_window (clean, left, 0, rest, clean.height));
}

GST_START_TEST (test_a_clipped_area_does_not_disturb_the_rest)
{
  static const gdouble levels[][2] = { { 0, 1 }, { 255, 254 } };
  const gdouble *level = levels[__i__ / N_VARIANTS];
  gdouble errors[2] = { 0 };

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__ % N_VARIANTS, NO_TUNING, "GRAY8", WIDTH, HEIGHT);
    Plane clean = shoot.clean->components[0];

    /* Faint, and near the bar in brightness. */
    scene_film (shoot.clean, 0, still, 0);
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) = (AT (clean, x, y) + 2 * level[0]) / 3;
    for (gint frame = 0; frame < 2 * FRAMES; frame++)
      errors[i] += hold_beside_a_bar (&shoot, level[i]) / (2 * FRAMES);
  }
  check_alike (errors, 1.05);
}
GST_END_TEST;

GST_START_TEST (test_a_bar_does_not_follow_the_light)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    scene_film (shoot.clean, 0, still, 0);
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) += 0.4 * SIGMA * sin (frame);
    hold_beside_a_bar (&shoot, 16);
    check_error (&shoot,
        plane_window (shoot.out->components[0], 0, 0, 16, HEIGHT),
        plane_window (shoot.noisy->components[0], 0, 0, 16, HEIGHT), 0, 0.1);
  }
}
GST_END_TEST;

/* As a sky that is clipped below the range's end: most samples are alike, and
 * some are not. */
GST_START_TEST (test_a_partly_clipped_area_does_not_disturb_the_rest)
{
  const gint top = 2 * HEIGHT / 3, rest = top - 16;
  gdouble errors[2];

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__, NO_TUNING, "GRAY8", 2 * WIDTH, HEIGHT);

    scene_film (shoot.clean, 0, still, 0);
    for (gint frame = 0; frame < 2 * FRAMES; frame++) {
      add_noise (&shoot, SIGMA);
      Plane sky = plane_window (shoot.noisy->components[0], 0, top, 2 * WIDTH,
          i == 0 ? HEIGHT - top : 0);

      FOR_EACH_SAMPLE (sky, x, y)
        AT (sky, x, y) =
            fmin (round (190 + SIGMA * random_normal (shoot.rand)), 180);
      filter (&shoot);
    }
    errors[i] = plane_error (
        plane_window (shoot.out->components[0], 0, 0, 2 * WIDTH, rest),
        plane_window (shoot.clean->components[0], 0, 0, 2 * WIDTH, rest));
  }
  check_alike (errors, 1.08);
}
GST_END_TEST;

/* From frame to frame, it changes by over a sigma. */
GST_START_TEST (test_a_flickering_lamp_is_no_cut_and_no_motion)
{
  gdouble errors[2];

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
    Plane clean = shoot.clean->components[0];

    for (gint frame = 0; frame < 2 * FRAMES; frame++) {
      scene_film (shoot.clean, 0, slow_pan, frame);
      FOR_EACH_SAMPLE (clean, x, y)
        AT (clean, x, y) *= 1 + (i == 0) * 0.06 * sin (2.0 * frame);
      hold (&shoot, 1, SIGMA);
    }
    errors[i] = get_error (&shoot);
  }
  check_alike (errors, 1.08);
}
GST_END_TEST;

/* As a rolling shutter sees a lamp: bands that are elsewhere in each frame. */
GST_START_TEST (test_light_that_moves_over_the_scene_is_no_cut)
{
  const gdouble sigma = 3;
  g_auto (Shoot) shoot = shoot_start (__i__, "kappa=3", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < FRAMES; frame++) {
    scene_film (shoot.clean, 0, still, 0);
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) *= 1 + 0.06 * sin (y / 18.0 + 2 * frame);
    hold (&shoot, 1, sigma);
  }
  check_errors (&shoot, 0, 0.7 * sigma);
}
GST_END_TEST;

/* They are fainter than the noise here, and drift. */
GST_START_TEST (test_the_past_follows_a_rolling_shutters_stripes)
{
  gdouble errors[2];

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__, "", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
    Plane clean = shoot.clean->components[0];

    for (gint frame = 0; frame < FRAMES; frame++) {
      scene_film (shoot.clean, 0, still, 0);
      FOR_EACH_SAMPLE (clean, x, y)
        AT (clean, x, y) *= 1 + (i == 0) * 0.03 * sin (y / 20.0 + 0.3 * frame);
      hold (&shoot, 1, SIGMA);
    }
    errors[i] = get_error (&shoot);
  }
  check_alike (errors, 1.08);
}
GST_END_TEST;

/* Under a kappa far above the noise, only the thing's blocks are measured. */
GST_START_TEST (test_a_thing_that_darkens_paints_no_stripe_on_the_wall)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "kappa=30", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];
  Plane thing = plane_window (clean, 256, 64, 48, 96);

  plane_fill (clean, 160);
  for (gint frame = 0; frame < FRAMES; frame++) {
    FOR_EACH_SAMPLE (thing, x, y)
      AT (thing, x, y) = 120 - 4 * frame + 40 * (y / 2 % 2);
    hold (&shoot, 1, 1);
  }
  check_error (&shoot, plane_window (shoot.out->components[0], 0, 64, 200, 96),
      plane_window (clean, 0, 64, 200, 96), 0, 1);
}
GST_END_TEST;

/* The letters last through the cut, as detail does under a moving light. */
GST_START_TEST (test_subtitles_do_not_hide_a_cut)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  Plane lines = plane_window (
      shoot.clean->components[0], 0, 5 * HEIGHT / 8, WIDTH, 3 * HEIGHT / 8);

  for (gint scene = 0; scene < 2; scene++) {
    g_autoptr (GRand) letters = g_rand_new_with_seed (2);

    scene_film (shoot.clean, scene, still, 0);
    FOR_EACH_SAMPLE (lines, x, y)
      if (g_rand_double (letters) < 0.2)
        AT (lines, x, y) = 235;
    hold (&shoot, scene ? 1 : FRAMES, SIGMA);
  }
  check_no_past (&shoot);
}
GST_END_TEST;

GST_START_TEST (test_falling_snow_is_no_noise)
{
  const gdouble sigma = 3;
  g_auto (Shoot) shoot =
      shoot_start (__i__, NO_TUNING, "GRAY8", 2 * WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < FRAMES; frame++) {
    plane_fill (clean, 90);
    for (gint i = 0; i < 1000; i++) {
      gint left = g_rand_int_range (shoot.rand, 0, clean.width - 1);
      gint top = g_rand_int_range (shoot.rand, 0, clean.height - 1);
      Plane flake = plane_window (clean, left, top, 2, 2);

      FOR_EACH_SAMPLE (flake, x, y)
        AT (flake, x, y) += 20;
    }
    hold (&shoot, 1, sigma);
  }
  check_errors (&shoot, 0, 0.7 * sigma);
}
GST_END_TEST;

GST_START_TEST (test_a_frozen_frame_leaves_the_past_alone)
{
  static const gchar *const settings[] = { "", NO_TUNING, "temporal=3" };
  g_auto (Shoot) shoot = shoot_start (__i__ % N_VARIANTS,
      settings[__i__ / N_VARIANTS], "I420", WIDTH + 3, HEIGHT);

  film (&shoot, slow_pan, FRAMES, SIGMA);
  g_autoptr (Picture) before = g_steal_pointer (&shoot.out);

  for (gint frame = 0; frame < FRAMES; frame++)
    filter (&shoot);
  for (gint c = 0; c < before->n_components; c++)
    check_error (&shoot, shoot.out->components[c], shoot.clean->components[c],
        0,
        1.02 * plane_error (before->components[c], shoot.clean->components[c]));
}
GST_END_TEST;

GST_START_TEST (test_a_first_frame_that_is_repeated_counts_once)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);

  film (&shoot, still, 1, SIGMA);
  for (gint frame = 0; frame < 8; frame++)
    filter (&shoot);
  hold (&shoot, 3, SIGMA);
  check_errors (&shoot, 0, 0.56 * SIGMA);
}
GST_END_TEST;

/* As on a screen: the same clean frame again and again, after a change that
 * passes for noise. */
GST_START_TEST (test_the_past_catches_up_with_a_clean_frozen_frame)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "temporal=4", "GRAY8", WIDTH, HEIGHT);
  Plane patch = plane_window (shoot.clean->components[0], 40, 40, 20, 20);

  film (&shoot, still, FRAMES, 0.3);
  FOR_EACH_SAMPLE (patch, x, y)
    AT (patch, x, y) += 4;
  hold (&shoot, 2 * FRAMES, 0);
  check_error (&shoot, plane_window (shoot.out->components[0], 40, 40, 20, 20),
      patch, 0, 0.7);
}
GST_END_TEST;

GST_START_TEST (test_12_bits_in_16_have_a_noise_for_each_brightness)
{
  gdouble errors[2];

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__, NO_TUNING, "GRAY16_LE", WIDTH, HEIGHT);
    Plane clean = shoot.clean->components[0];
    gint unit = i == 0 ? 16 : 256;

    for (gint frame = 0; frame < FRAMES; frame++) {
      FOR_EACH_SAMPLE (clean, x, y)
        AT (clean, x, y) = unit *
            (x < 2 * WIDTH / 3 ? 40 + 4 * random_normal (shoot.rand)
                               : 180 + 16 * random_normal (shoot.rand));
      hold (&shoot, 1, 0);
    }
    plane_fill (clean, 40 * unit);
    plane_fill (
        plane_window (clean, 2 * WIDTH / 3, 0, WIDTH - 2 * WIDTH / 3, HEIGHT),
        180 * unit);
    errors[i] = get_error (&shoot) / unit;
  }
  check_alike (errors, 1.15);
}
GST_END_TEST;

/* As a near one in a depth map is. Its noise is no sign of a lens. */
GST_START_TEST (test_a_quiet_subject_may_stand_in_the_middle)
{
  gdouble errors[2] = { 0 };

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__, NO_TUNING, "GRAY8", 2 * WIDTH, 2 * HEIGHT);
    Plane clean = shoot.clean->components[0];
    gint left = i == 0 ? WIDTH - 32 : 0;

    plane_fill (clean, 112);
    for (gint frame = 0; frame < 2 * FRAMES; frame++) {
      add_noise (&shoot, SIGMA);
      Plane subject =
          plane_window (shoot.noisy->components[0], left, 48, 64, 144);

      FOR_EACH_SAMPLE (subject, x, y)
        AT (subject, x, y) = round (112 + 0.3 * (AT (subject, x, y) - 112));
      filter (&shoot);
    }
    errors[i] = get_error (&shoot);
  }
  check_alike (errors, 1.15);
}
GST_END_TEST;

/* Like a camera's telemetry, they count on while the last frames are frozen.
 * The noise is fine or coarse. */
GST_START_TEST (test_what_holes_hold_makes_no_difference)
{
  const gchar *settings = NO_TUNING " min-value=1 max-value=60000";
  g_auto (Shoot) low =
      shoot_start (__i__ / 2, settings, "GRAY16_LE", 2 * WIDTH, HEIGHT);
  g_auto (Shoot) high =
      shoot_start (__i__ / 2, settings, "GRAY16_LE", 2 * WIDTH, HEIGHT);
  Plane clean = low.clean->components[0];

  add_noise (&high, 0);
  for (gint frame = 0; frame < FRAMES; frame++) {
    if (frame < FRAMES - 3) {
      FOR_EACH_SAMPLE (clean, x, y)
        AT (clean, x, y) = 1000 + 300 * (y < HEIGHT / 4 && y / 3 % 2);
      scene_add_grain (clean, __i__ % 2 * SIGMA, low.rand);
      add_noise (&low, 2);
    }
    Plane zeros = low.noisy->components[0];

    FOR_EACH_SAMPLE (zeros, x, y) {
      gboolean is_hole = x % 16 == 0 && y % 8 == 0;

      AT (zeros, x, y) *= !is_hole;
      AT (high.noisy->components[0], x, y) =
          is_hole ? 65535 - frame : AT (zeros, x, y);
    }
    filter (&low);
    filter (&high);
    FOR_EACH_SAMPLE (zeros, x, y)
      if (AT (zeros, x, y) > 0 &&
          AT (low.out->components[0], x, y) !=
              AT (high.out->components[0], x, y))
        ck_abort_msg ("frame %d differs at (%d, %d)", frame, x, y);
  }
}
GST_END_TEST;

GST_START_TEST (test_red_is_followed_without_green)
{
  gdouble errors[2];

  for (gint i = 0; i < 2; i++) {
    g_auto (Shoot) shoot = shoot_start (__i__, "", "RGB", WIDTH, HEIGHT);

    for (gint frame = 0; frame < FRAMES; frame++) {
      scene_film (shoot.clean, 0, slow_pan, frame);
      if (i == 0)
        plane_fill (shoot.clean->components[1], 0);
      hold (&shoot, 1, SIGMA);
    }
    errors[i] = get_error (&shoot);
  }
  check_alike (errors, 1.1);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_a_clipped_area_does_not_disturb_the_rest, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_bar_does_not_follow_the_light, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_partly_clipped_area_does_not_disturb_the_rest, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_flickering_lamp_is_no_cut_and_no_motion, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_light_that_moves_over_the_scene_is_no_cut, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_past_follows_a_rolling_shutters_stripes, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_thing_that_darkens_paints_no_stripe_on_the_wall, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_subtitles_do_not_hide_a_cut, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_falling_snow_is_no_noise, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_frozen_frame_leaves_the_past_alone, 0, 3 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_first_frame_that_is_repeated_counts_once, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_past_catches_up_with_a_clean_frozen_frame, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_12_bits_in_16_have_a_noise_for_each_brightness, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_quiet_subject_may_stand_in_the_middle, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_what_holes_hold_makes_no_difference, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_red_is_followed_without_green, 0, N_VARIANTS);
}
