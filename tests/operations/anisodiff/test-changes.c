/* How the temporal average tells noise from cuts, light and texture.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shoot.h"

#include <math.h>

GST_START_TEST (test_a_cut_drops_all_of_the_past)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "iterations=5", "I420", WIDTH, HEIGHT);
  g_autoptr (Picture) before =
      picture_new ("I420", WIDTH, HEIGHT, PATTERN_BLACK);

  film (&shoot, still, 5, SIGMA);
  /* Even that of a component that has not changed. */
  scene_film (before, 0, still, 0);
  scene_film (shoot.clean, 1, still, 0);
  plane_copy (shoot.clean->components[2], before->components[2]);
  hold (&shoot, 1, SIGMA);
  check_no_past (&shoot);
}
GST_END_TEST;

GST_START_TEST (test_a_cut_may_leave_most_of_the_picture_alike)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  film (&shoot, still, 5, SIGMA);
  plane_fill (plane_window (clean, 0, 0, WIDTH, 2 * HEIGHT / 5), 30);
  hold (&shoot, 1, SIGMA);
  check_no_past (&shoot);
}
GST_END_TEST;

GST_START_TEST (test_each_brightness_has_its_own_noise)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < FRAMES; frame++) {
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) = x < WIDTH / 2 ? 40 + 4 * random_normal (shoot.rand)
                                       : 180 + 16 * random_normal (shoot.rand);
    hold (&shoot, 1, 0);
  }

  Plane bright = plane_window (clean, WIDTH / 2, 0, WIDTH / 2, HEIGHT);
  plane_fill (bright, 180);
  check_error (&shoot,
      plane_window (shoot.out->components[0], WIDTH / 2, 0, WIDTH / 2, HEIGHT),
      bright, 0, 0.4 * 16);
}
GST_END_TEST;

/* A lit slope takes a quarter of the frame, and has up to 12 times the noise of
 * the dark ground. */
GST_START_TEST (test_shot_noise_is_followed_on_a_dark_ground)
{
  gboolean is_deep = __i__ >= N_VARIANTS;
  gdouble unit = is_deep ? 16 : 1, ground = 6 * unit;
  g_auto (Shoot) shoot = shoot_start (__i__ % N_VARIANTS, "auto-kappa=true",
      is_deep ? "GRAY16_LE" : "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];
  Plane lit = plane_window (clean, 0, 0, WIDTH / 2, 2 * HEIGHT);

  plane_fill (clean, ground);
  FOR_EACH_SAMPLE (lit, x, y)
    AT (lit, x, y) += 150 * unit * pow (0.5 * y / HEIGHT, 3);
  for (gint frame = 0; frame < FRAMES; frame++) {
    add_noise (&shoot, 0);
    FOR_EACH_SAMPLE (clean, x, y) {
      gdouble sigma = sqrt (unit * (unit + AT (clean, x, y) - ground));

      AT (shoot.noisy->components[0], x, y) = MAX (
          round (AT (clean, x, y) + sigma * random_normal (shoot.rand)), 0);
    }
    filter (&shoot);
  }
  check_error (&shoot, shoot.out->components[0], clean, 0,
      0.32 * plane_error (shoot.noisy->components[0], clean));
}
GST_END_TEST;

/* As where a camera makes up for its lens: threefold in the corners. */
GST_START_TEST (test_noise_may_grow_towards_the_corners)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    FOR_EACH_SAMPLE (clean, x, y) {
      gdouble radius = hypot (x - WIDTH, y - HEIGHT) / hypot (WIDTH, HEIGHT);

      AT (clean, x, y) =
          112 + 5 * (1 + 2 * radius * radius) * random_normal (shoot.rand);
    }
    hold (&shoot, 1, 0);
  }
  plane_fill (clean, 112);
  check_error (&shoot, plane_window (shoot.out->components[0], 0, 0, 48, 36),
      plane_window (clean, 0, 0, 48, 36), 0, 0.4 * 12);
}
GST_END_TEST;

/* Stripes, which stand out of any noise here, in the top quarter. */
static void
draw_fence (Plane plane)
{
  plane_fill (plane, 112);
  for (gint y = 0; y < plane.height / 4; y += 6)
    plane_fill (plane_window (plane, 0, y, plane.width, 3), 200);
}

/* As after demosaicing and scaling. One frame shows little of it. */
GST_START_TEST (test_coarse_noise_is_averaged_too)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < FRAMES; frame++) {
    draw_fence (clean);
    scene_add_grain (clean, SIGMA, shoot.rand);
    hold (&shoot, 1, 0);
  }
  draw_fence (clean);
  check_errors (&shoot, 0, 0.55 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_faint_coarse_noise_is_averaged_on_a_blank_wall)
{
  const gdouble sigma = 5;
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < FRAMES; frame++) {
    plane_fill (clean, 112);
    scene_add_grain (clean, sigma, shoot.rand);
    hold (&shoot, 1, 0);
  }
  plane_fill (clean, 112);
  check_errors (&shoot, 0, 0.55 * sigma);
}
GST_END_TEST;

/* Such as a lawn, under a camera that swings too fast to be followed. It is the
 * same where 16 bits hold those 8. */
GST_START_TEST (test_a_texture_with_nothing_solid_is_no_noise)
{
  g_auto (Shoot) shoot = shoot_start (__i__ % N_VARIANTS, "auto-kappa=true",
      __i__ < N_VARIANTS ? "GRAY8" : "GRAY16_LE", 2 * WIDTH, 2 * HEIGHT);

  for (gint frame = 0; frame < 6; frame++) {
    plane_fill (shoot.clean->components[0], 112);
    scene_add_grain (shoot.clean->components[0], 2 * SIGMA, shoot.rand);
    hold (&shoot, 1, 0);
  }
  check_no_past (&shoot);
}
GST_END_TEST;

/* Such as leaves in the wind, all around a calm middle. */
GST_START_TEST (test_a_texture_that_stirs_in_the_corners_is_no_noise)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", 2 * WIDTH, 2 * HEIGHT, PATTERN_BLACK);
  Plane clean = shoot.clean->components[0], leaves = picture->components[0];

  plane_fill (leaves, 0);
  scene_add_grain (leaves, 20, shoot.rand);
  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    FOR_EACH_SAMPLE (leaves, x, y)
      AT (leaves, x, y) *= 0.95;
    scene_add_grain (leaves, 20 * sqrt (1 - 0.95 * 0.95), shoot.rand);
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) =
          112 + (hypot (x - WIDTH, y - HEIGHT) > HEIGHT) * AT (leaves, x, y);
    hold (&shoot, 1, 3);
  }
  check_error (&shoot, plane_window (shoot.out->components[0], 0, 0, 48, 48),
      plane_window (clean, 0, 0, 48, 48), 0, 3);
}
GST_END_TEST;

/* A codec that is short of bits flattens most of a frame, and leaves the noise
 * in the rest. By itself, such a frame passes for a clean one. */
static void
filter_hidden_noise (Shoot *shoot)
{
  add_noise (shoot, SIGMA);
  FOR_EACH_SAMPLE (shoot->noisy->components[0], x, y)
    if ((x / 16 + y / 16) % 4 != 0)
      AT (shoot->noisy->components[0], x, y) =
          AT (shoot->clean->components[0], x, y);
  filter (shoot);
}

GST_START_TEST (test_a_frame_that_hides_its_noise_is_still_denoised)
{
  g_auto (Shoot) shoot = shoot_start (
      __i__, "auto-kappa=true iterations=5", "GRAY8", 2 * WIDTH, 2 * HEIGHT);

  plane_fill (shoot.clean->components[0], 112);
  hold (&shoot, 6, SIGMA);
  filter_hidden_noise (&shoot);
  check_errors (&shoot, 0, 0.2 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_held_noise_follows_a_change_of_the_iterations)
{
  g_auto (Shoot) steady = shoot_start (
      __i__, "auto-kappa=true iterations=30", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  g_auto (Shoot) changed = shoot_start (
      __i__, "auto-kappa=true iterations=1", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Shoot *both[] = { &steady, &changed };

  for (gint i = 0; i < COUNT (both); i++) {
    draw_fence (both[i]->clean->components[0]);
    hold (both[i], 6, SIGMA);
    rig_set (both[i]->rig, "iterations=30");
    filter_hidden_noise (both[i]);
  }
  check_error (
      &changed, changed.out->components[0], steady.out->components[0], 0, 1);
}
GST_END_TEST;

/* A third of the blocks in the first rows get new noise, and the others repeat.
 */
static void
film_patches (Shoot *shoot, gdouble sigma, gint rows)
{
  Plane clean = shoot->clean->components[0];

  FOR_EACH_SAMPLE (clean, x, y)
    AT (clean, x, y) = round (112 + sigma / 8 * random_normal (shoot->rand));
  for (gint frame = 0; frame < FRAMES; frame++) {
    add_noise (shoot, sigma);
    FOR_EACH_SAMPLE (clean, x, y)
      if ((x / 16 + y / 16) % 3 != 0 || y >= rows)
        AT (shoot->noisy->components[0], x, y) = AT (clean, x, y);
    filter (shoot);
  }
}

/* As between a codec's keyframes. */
GST_START_TEST (test_patches_of_noise_are_averaged_without_a_keyframe)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);

  film_patches (&shoot, 6, 2 * HEIGHT);
  check_errors (&shoot, 0, 1.8);
}
GST_END_TEST;

/* Random values 4 samples apart, and straight lines between them. */
static void
add_blotches (Plane plane, gdouble sigma, GRand *rand)
{
  g_autoptr (Picture) coarse = picture_new (
      "GRAY8", plane.width / 4 + 2, plane.height / 4 + 2, PATTERN_BLACK);
  Plane nodes = coarse->components[0];

  FOR_EACH_SAMPLE (nodes, x, y)
    AT (nodes, x, y) = sigma * random_normal (rand);
  FOR_EACH_SAMPLE (plane, x, y) {
    gdouble sum = 0;

    for (gint i = 0; i < 16; i++)
      sum += AT (nodes, (x + i % 4) / 4, (y + i / 4) / 4);
    AT (plane, x, y) += round (sum / 16);
  }
}

GST_START_TEST (test_blotches_of_colour_are_noise_under_a_noisy_luma)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "I420", 2 * WIDTH, 2 * HEIGHT);

  scene_film (shoot.clean, 0, still, 0);
  for (gint c = 1; c < 3; c++)
    plane_fill (shoot.clean->components[c], 128);
  for (gint frame = 0; frame < FRAMES; frame++) {
    add_noise (&shoot, SIGMA);
    for (gint c = 1; c < 3; c++) {
      plane_fill (shoot.noisy->components[c], 128);
      add_blotches (shoot.noisy->components[c], 4, shoot.rand);
    }
    filter (&shoot);
  }
  for (gint c = 1; c < 3; c++)
    check_error (
        &shoot, shoot.out->components[c], shoot.clean->components[c], 0, 1.4);
}
GST_END_TEST;

/* Such as spray. */
GST_START_TEST (test_strong_patches_in_part_of_the_picture_are_no_noise)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);

  film_patches (&shoot, 22, 4 * HEIGHT / 3);
  check_error (
      &shoot, shoot.out->components[0], shoot.noisy->components[0], 0, 2);
}
GST_END_TEST;

GST_START_TEST (test_noise_that_has_ended_is_not_held_for_long)
{
  g_auto (Shoot) shoot = shoot_start (
      __i__, "auto-kappa=true iterations=5", "GRAY8", 2 * WIDTH, 2 * HEIGHT);

  film (&shoot, still, 8, 2 * SIGMA);
  hold (&shoot, 10, 0);
  check_errors (&shoot, 0, 0.5);
}
GST_END_TEST;

GST_START_TEST (test_a_noisy_past_does_not_spoil_quieter_frames)
{
  const gdouble quiet = SIGMA / 4;
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", WIDTH, HEIGHT);

  film (&shoot, still, FRAMES, SIGMA);
  hold (&shoot, 2, quiet);
  check_errors (&shoot, 0, 0.7 * quiet);
}
GST_END_TEST;

GST_START_TEST (test_a_cut_ends_the_noise_of_the_shot_before)
{
  g_auto (Shoot) shoot = shoot_start (
      __i__, "auto-kappa=true iterations=5", "GRAY8", WIDTH, HEIGHT);
  g_autoptr (Rig) alone = rig_new (
      "gpuanisodiff", "kernel-variant=%s auto-kappa=true", variants[__i__]);

  film (&shoot, still, 5, SIGMA);
  scene_film (shoot.clean, 1, still, 0);
  hold (&shoot, 1, SIGMA / 5);
  g_autoptr (Picture) expected = rig_filter (alone, shoot.noisy);

  check_error (
      &shoot, shoot.out->components[0], expected->components[0], 0, 0.1);
}
GST_END_TEST;

GST_START_TEST (test_the_average_does_not_lag_behind_a_dissolve)
{
  const gint frames = 16;
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];

  draw_fence (clean);
  hold (&shoot, FRAMES, SIGMA / 2);
  for (gint frame = 0; frame < frames; frame++) {
    /* Squares that each brighten or darken by over half a sigma. */
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) += ((x / 32 + y / 32) % 2 ? 0.3 : -0.3) * SIGMA;
    hold (&shoot, 1, SIGMA / 2);
  }
  check_errors (&shoot, 0, 0.85 * SIGMA / 2);
}
GST_END_TEST;

/* A pan of half a pixel a frame, over waves that are about 3 pixels long. */
GST_START_TEST (test_the_average_does_not_wear_down_fine_detail)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    scene_film (shoot.clean, 0, (Camera){ .y = 0.5 }, frame);
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) += round (2 * SIGMA * sin (1.9 * (y + 0.5 * frame)));
    hold (&shoot, 1, SIGMA);
  }
  check_errors (&shoot, 0, 0.62 * SIGMA);
}
GST_END_TEST;

/* Waves at the lower left, which change by up to half a sigma a frame. */
GST_START_TEST (test_the_average_follows_soft_changes_only_where_they_are)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "iterations=5", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];
  Plane soft = plane_window (clean, 0, HEIGHT, 2 * WIDTH / 3, HEIGHT);

  draw_fence (clean);
  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    FOR_EACH_SAMPLE (soft, x, y)
      AT (soft, x, y) =
          112 + SIGMA * sin (x / 8.0) * sin (y / 7.0) * sin (frame / 2.0);
    hold (&shoot, 1, SIGMA);
  }

  Plane out = shoot.out->components[0];
  check_error (&shoot, plane_window (out, 0, HEIGHT, soft.width, HEIGHT), soft,
      0, 0.26 * SIGMA);
  check_error (&shoot, plane_window (out, WIDTH, HEIGHT, WIDTH, HEIGHT),
      plane_window (clean, WIDTH, HEIGHT, WIDTH, HEIGHT), 0, 0.11 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_sensors_row_noise_is_no_change)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "iterations=5", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    draw_fence (clean);
    for (gint y = 0; y < clean.height; y++) {
      gdouble offset = 0.4 * SIGMA * random_normal (shoot.rand);

      for (gint x = 0; x < clean.width; x++)
        AT (clean, x, y) += offset;
    }
    hold (&shoot, 1, SIGMA);
  }
  draw_fence (clean);
  check_errors (&shoot, 0, 0.2 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_cut_may_be_fainter_than_the_noise)
{
  static const gint shot_lengths[] = { 1, 8, 1, 1 };
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  for (gint shot = 0; shot < COUNT (shot_lengths); shot++) {
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) =
          112 + shot % 2 * 0.5 * SIGMA * sin (x / 20.0 + y / 30.0);
    hold (&shoot, 1, SIGMA);
    check_no_past (&shoot);
    hold (&shoot, shot_lengths[shot] - 1, SIGMA);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_short_past_is_diffused_for_longer)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "iterations=5", "GRAY8", WIDTH, HEIGHT);

  plane_fill (shoot.clean->components[0], 112);
  hold (&shoot, 1, SIGMA);
  gdouble first =
      plane_error (shoot.out->components[0], shoot.clean->components[0]);

  hold (&shoot, 1, SIGMA);
  check_errors (&shoot, 0, first);
}
GST_END_TEST;

GST_START_TEST (test_a_bare_wall_is_diffused_for_longer)
{
  g_auto (Shoot) shoot = shoot_start (
      __i__, "auto-kappa=true iterations=5", "GRAY8", WIDTH, HEIGHT);

  plane_fill (shoot.clean->components[0], 112);
  hold (&shoot, FRAMES, SIGMA);
  check_errors (&shoot, 0, 0.085 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_lamp_that_lights_a_part_is_no_cut)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];
  Plane lit = plane_window (clean, 0, 0, WIDTH / 5, HEIGHT);

  draw_fence (clean);
  hold (&shoot, FRAMES, SIGMA);
  FOR_EACH_SAMPLE (lit, x, y)
    AT (lit, x, y) += SIGMA;
  hold (&shoot, 1, SIGMA);
  check_errors (&shoot, 0, 0.6 * SIGMA);
}
GST_END_TEST;

/* Such as water. Each frame has 0.9 of the one before in it. */
GST_START_TEST (test_a_texture_that_ripples_is_no_noise)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "auto-kappa=true", "GRAY8", 2 * WIDTH, 2 * HEIGHT);
  Plane clean = shoot.clean->components[0];

  plane_fill (clean, 112);
  scene_add_grain (clean, SIGMA, shoot.rand);
  for (gint frame = 0; frame < FRAMES; frame++) {
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) = 112 + 0.9 * (AT (clean, x, y) - 112);
    scene_add_grain (clean, SIGMA * sqrt (1 - 0.9 * 0.9), shoot.rand);
    hold (&shoot, 1, 0);
  }
  check_errors (&shoot, 0, 0.5 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_repeated_frame_stays_denoised)
{
  g_auto (Shoot) shoot = shoot_start (
      __i__, "auto-kappa=true iterations=5", "GRAY8", WIDTH, HEIGHT);

  film (&shoot, still, 1, SIGMA);
  gdouble first =
      plane_error (shoot.out->components[0], shoot.clean->components[0]);

  for (gint frame = 0; frame < FRAMES; frame++)
    filter (&shoot);
  check_errors (&shoot, 0, 1.1 * first);
}
GST_END_TEST;

/* Each step is under half a sigma, which no window can tell from noise. */
GST_START_TEST (test_the_average_does_not_lag_behind_the_light)
{
  static const struct {
    gdouble offset, gain; /* for each frame */
    gdouble most;
  } fades[] = { { 0.3 * SIGMA, 0, 0.4 }, { 0.03 * 128, -0.03, 0.3 } };
  g_auto (Shoot) shoot =
      shoot_start (__i__ % N_VARIANTS, "", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];

  scene_film (shoot.clean, 0, still, 0);
  hold (&shoot, FRAMES, SIGMA);
  for (gint frame = 0; frame < 8; frame++) {
    FOR_EACH_SAMPLE (clean, x, y)
      AT (clean, x, y) += fades[__i__ / N_VARIANTS].offset +
          fades[__i__ / N_VARIANTS].gain * AT (clean, x, y);
    hold (&shoot, 1, SIGMA);
  }
  check_errors (&shoot, 0, fades[__i__ / N_VARIANTS].most * SIGMA);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_a_cut_drops_all_of_the_past, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_cut_may_leave_most_of_the_picture_alike, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_each_brightness_has_its_own_noise, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_shot_noise_is_followed_on_a_dark_ground, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_noise_may_grow_towards_the_corners, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_average_does_not_wear_down_fine_detail, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_texture_that_stirs_in_the_corners_is_no_noise, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_frame_that_hides_its_noise_is_still_denoised, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_patches_of_noise_are_averaged_without_a_keyframe, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_held_noise_follows_a_change_of_the_iterations, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_blotches_of_colour_are_noise_under_a_noisy_luma, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_strong_patches_in_part_of_the_picture_are_no_noise, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_noise_that_has_ended_is_not_held_for_long, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_noisy_past_does_not_spoil_quieter_frames, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_cut_ends_the_noise_of_the_shot_before, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_coarse_noise_is_averaged_too, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_faint_coarse_noise_is_averaged_on_a_blank_wall, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_texture_with_nothing_solid_is_no_noise, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_average_does_not_lag_behind_a_dissolve, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_average_follows_soft_changes_only_where_they_are, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_sensors_row_noise_is_no_change, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_cut_may_be_fainter_than_the_noise, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_short_past_is_diffused_for_longer, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_bare_wall_is_diffused_for_longer, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_lamp_that_lights_a_part_is_no_cut, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_texture_that_ripples_is_no_noise, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_repeated_frame_stays_denoised, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_average_does_not_lag_behind_the_light, 0, 2 * N_VARIANTS);
}
