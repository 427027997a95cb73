/* gpuanisodiff's temporal average. It has no formula to compare with, so these
 * tests know the clean scene. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shoot.h"

#include <math.h>

GST_START_TEST (test_temporal_sets_how_far_the_noise_falls)
{
  /* Each change but the last keeps the past. */
  static const gint lengths[] = { 1, 4, 16, 2, 0 };
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);

  scene_film (shoot.clean, 0, still, 0);
  for (gint i = 0; i < COUNT (lengths); i++) {
    /* What is left if each frame weighs 1 / (temporal + 1). */
    gdouble ideal = SIGMA / sqrt (2 * lengths[i] + 1);

    rig_set (shoot.rig, "temporal=%d", lengths[i]);
    hold (&shoot, 2 * lengths[i] + 4, SIGMA);
    check_errors (&shoot, 0.97 * ideal, 1.3 * ideal);
  }

  /* What was averaged before the pause is gone. */
  rig_set (shoot.rig, "temporal=16");
  hold (&shoot, 1, SIGMA);
  check_no_past (&shoot);
}
GST_END_TEST;

GST_START_TEST (test_every_component_follows_the_camera)
{
  static const Camera cameras[] = { { .x = 0.4, .y = 0.25 },
    { .x = -10.3, .y = 2.5 }, { .degrees = 1 }, { .zoom = 0.01 } };
  g_auto (Shoot) shoot =
      shoot_start (__i__ % N_VARIANTS, "", "I420", 2 * WIDTH, HEIGHT);

  film (&shoot, cameras[__i__ / N_VARIANTS], FRAMES, SIGMA);
  check_errors (&shoot, 0, 0.5 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_large_frame_follows_the_camera)
{
  /* Past a million pixels, motion is found at half the size. */
  g_auto (Shoot) shoot = shoot_start (0, "", "GRAY8", 1290, 780);

  film (&shoot, (Camera){ .x = 21.4, .y = -6.3 }, 3, SIGMA);
  check_errors (&shoot, 0, 0.65 * SIGMA);
}
GST_END_TEST;

/* Blocks of random levels leave a search nothing to follow but their match. */
GST_START_TEST (test_a_jump_of_a_sixteenth_is_found_at_once)
{
  const gint side = 256, far = side / 16, inner = side - 4 * far;
  g_autoptr (Picture) levels =
      picture_new ("GRAY8", side / 2, side / 2, PATTERN_NOISE);

  for (gint way = 0; way < 9; way++) {
    g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", side, side);
    Plane clean = shoot.clean->components[0];

    for (gint frame = 0; frame < 2; frame++) {
      gint left = far + frame * far * (way % 3 - 1);
      gint top = far + frame * far * (way / 3 - 1);

      FOR_EACH_SAMPLE (clean, x, y)
        AT (clean, x, y) = 64 +
            floor (
                AT (levels->components[0], (left + x) / 4, (top + y) / 4) / 2);
      hold (&shoot, 1, SIGMA);
    }
    /* The mean of two frames has 0.71 of their noise. */
    check_error (&shoot,
        plane_window (shoot.out->components[0], 2 * far, 2 * far, inner, inner),
        plane_window (clean, 2 * far, 2 * far, inner, inner), 0, 0.8 * SIGMA);
  }
}
GST_END_TEST;

GST_START_TEST (test_an_object_has_its_own_motion)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  g_autoptr (Picture) object = picture_new ("GRAY8", 64, 64, PATTERN_BLACK);

  scene_film (object, 1, still, 0);
  for (gint frame = 0; frame < FRAMES; frame++) {
    scene_film (shoot.clean, 0, slow_pan, frame);
    plane_copy (
        plane_window (shoot.clean->components[0], 3 * frame, 28, 64, 64),
        object->components[0]);
    hold (&shoot, 1, SIGMA);
  }
  check_error (&shoot,
      plane_window (shoot.out->components[0], 3 * FRAMES + 13, 44, 32, 32),
      plane_window (object->components[0], 16, 16, 32, 32), 0, 0.45 * SIGMA);
  check_errors (&shoot, 0, 0.6 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_lost_frame_is_just_more_motion)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);

  film (&shoot, slow_pan, FRAMES, SIGMA);
  scene_film (shoot.clean, 0, slow_pan, FRAMES + 2);
  hold (&shoot, 1, SIGMA);
  check_errors (&shoot, 0, 0.45 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_dot_keeps_its_contrast_and_leaves_no_trail)
{
  const gdouble contrast = 100;
  gint size = 1 + __i__ / N_VARIANTS;
  g_auto (Shoot) shoot = shoot_start (
      __i__ % N_VARIANTS, "auto-kappa=true", "GRAY8", WIDTH, HEIGHT);
  Plane clean = shoot.clean->components[0];
  gdouble lost = 0, trail = 0;

  film (&shoot, still, FRAMES, SIGMA / 2);
  for (gint step = 1; step <= FRAMES; step++) {
    gint x = 7 * step, y = 5 * step;
    Plane dot = plane_window (clean, x, y, size, size);

    scene_film (shoot.clean, 0, still, 0);
    FOR_EACH_SAMPLE (dot, i, j)
      AT (dot, i, j) += contrast;
    hold (&shoot, 1, SIGMA / 2);

    Plane in = shoot.noisy->components[0], out = shoot.out->components[0];
    lost += plane_mean (plane_window (in, x, y, size, size)) -
        plane_mean (plane_window (out, x, y, size, size));
    trail += plane_mean (plane_window (out, x - 7, y - 5, size, size)) -
        plane_mean (plane_window (in, x - 7, y - 5, size, size));
  }
  fail_unless (fabs (lost) < 0.01 * contrast * FRAMES &&
          fabs (trail) < 0.01 * contrast * FRAMES,
      "it lost %g and left %g", lost / FRAMES, trail / FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_diffusion_takes_the_noise_that_is_left)
{
  g_auto (Shoot) alone = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  g_auto (Shoot) both =
      shoot_start (__i__, "iterations=5", "GRAY8", WIDTH, HEIGHT);

  film (&alone, slow_pan, FRAMES, SIGMA);
  film (&both, slow_pan, FRAMES, SIGMA);
  check_errors (&both, 0,
      0.9 * plane_error (alone.out->components[0], alone.clean->components[0]));
}
GST_END_TEST;

GST_START_TEST (test_kappa_states_the_noise_for_any_diffusion)
{
  static const gchar *const settings[] = { "iterations=30",
    "iterations=5 conduction=tukey" };
  g_auto (Shoot) usual =
      shoot_start (0, "iterations=5", "GRAY8", WIDTH, HEIGHT);
  g_auto (Shoot) other =
      shoot_start (0, settings[__i__], "GRAY8", WIDTH, HEIGHT);

  /* With no past, long diffusion costs texture at any kappa. */
  film (&other, still, 1, SIGMA);
  film (&usual, still, 1, SIGMA);
  check_errors (&other, 0,
      1.4 * plane_error (usual.out->components[0], usual.clean->components[0]));
  film (&other, still, FRAMES - 1, SIGMA);
  film (&usual, still, FRAMES - 1, SIGMA);
  check_errors (&other, 0,
      1.1 * plane_error (usual.out->components[0], usual.clean->components[0]));
}
GST_END_TEST;

GST_START_TEST (test_the_same_frames_give_the_same_bytes_and_variants_agree)
{
  const gchar *settings = "auto-kappa=true iterations=5";
  g_auto (Shoot) first = shoot_start (__i__, settings, "GRAY8", 131, 77);
  g_auto (Shoot) again = shoot_start (__i__, settings, "GRAY8", 131, 77);
  g_auto (Shoot) other = shoot_start (!__i__, settings, "GRAY8", 131, 77);

  film (&first, slow_pan, 6, SIGMA);
  film (&again, slow_pan, 6, SIGMA);
  film (&other, slow_pan, 6, SIGMA);
  fail_unless (picture_equal (first.out, again.out));
  check_error (
      &first, first.out->components[0], other.out->components[0], 0, 0.3);
}
GST_END_TEST;

/* A CPU's work-items meet every 512 columns. A line that appears there ends the
 * past of the columns on both sides of it. */
GST_START_TEST (test_a_wide_frame_has_no_seams)
{
  const gint width = 1043, height = 45;
  g_auto (Shoot) one = shoot_start (0, "", "GRAY8", width, height);
  g_auto (Shoot) other = shoot_start (1, "", "GRAY8", width, height);
  Shoot *both[] = { &one, &other };

  for (gsize i = 0; i < G_N_ELEMENTS (both); i++) {
    Plane clean = both[i]->clean->components[0];

    film (both[i], slow_pan, 6, SIGMA);
    scene_film (both[i]->clean, 0, slow_pan, 6);
    plane_fill (plane_window (clean, 511, 0, 1, height), 255);
    plane_fill (plane_window (clean, 1024, 0, 1, height), 255);
    hold (both[i], 1, SIGMA);
  }
  for (gint x = 0; x < width; x++)
    check_error (&one, plane_window (one.out->components[0], x, 0, 1, height),
        plane_window (other.out->components[0], x, 0, 1, height), 0, 0.5);
}
GST_END_TEST;

GST_START_TEST (test_a_flat_scene_is_averaged_up_to_its_edges)
{
  static const gint edges[][4] = { { 0, 0, WIDTH, 1 },
    { 0, HEIGHT - 1, WIDTH, 1 }, { 0, 0, 1, HEIGHT },
    { WIDTH - 1, 0, 1, HEIGHT } };
  g_auto (Shoot) shoot = shoot_start (__i__, "", "GRAY8", WIDTH, HEIGHT);
  gdouble error = 0;

  plane_fill (shoot.clean->components[0], 100);
  hold (&shoot, FRAMES, SIGMA);
  for (gint i = 0; i < FRAMES * COUNT (edges); i++) {
    const gint *edge = edges[i % COUNT (edges)];

    hold (&shoot, 1, SIGMA);
    error += plane_error (plane_window (shoot.out->components[0], edge[0],
                              edge[1], edge[2], edge[3]),
        plane_window (
            shoot.clean->components[0], edge[0], edge[1], edge[2], edge[3]));
  }
  error /= FRAMES * COUNT (edges);
  fail_unless (error < 0.55 * SIGMA, "the error is %.2f", error);
}
GST_END_TEST;

GST_START_TEST (test_a_clean_still_scene_comes_out_as_it_is)
{
  g_auto (Shoot) shoot = shoot_start (__i__, "", "I420", 67, 35);

  film (&shoot, still, 4, 0);
  fail_unless (picture_equal (shoot.out, shoot.noisy));
}
GST_END_TEST;

GST_START_TEST (test_each_field_has_its_own_past_and_motion)
{
  g_auto (Shoot) shoot = shoot_start (
      __i__, "", "I420,interlace-mode=interleaved", WIDTH, 2 * HEIGHT + 2);
  g_autoptr (Picture) field =
      picture_new ("I420", WIDTH, HEIGHT + 2, PATTERN_BLACK);

  for (gint frame = 0; frame < FRAMES; frame++) {
    for (gint i = 0; i < 2; i++) {
      scene_film (field, i, i ? slow_pan : (Camera){ .x = -2.2 }, frame);
      for (gint c = 0; c < 3; c++)
        plane_copy (plane_field (shoot.clean->components[c], i, 2),
            field->components[c]);
    }
    hold (&shoot, 1, SIGMA);
  }
  check_errors (&shoot, 0, 0.45 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_the_past_outlasts_a_change_of_interlacing)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "", "I420,interlace-mode=mixed", WIDTH, HEIGHT);

  film (&shoot, still, FRAMES, SIGMA);
  picture_make_progressive (shoot.clean);
  hold (&shoot, 1, SIGMA);
  check_errors (&shoot, 0, 0.4 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_every_small_size)
{
  static const gint sizes[] = { 1, 2, 3, 5, 15, 16, 17, 33, 65 };
  g_auto (Shoot) shoot = shoot_start (__i__, "", "I420", 1, 1);
  gdouble squares = 0;

  for (gint i = 0; i < COUNT (sizes) * COUNT (sizes); i++) {
    picture_free (shoot.clean);
    shoot.clean =
        picture_new (i % 2 ? "I420" : "I420,interlace-mode=interleaved",
            sizes[i % COUNT (sizes)], sizes[i / COUNT (sizes)], PATTERN_BLACK);
    film (&shoot, still, 1, SIGMA);
    check_no_past (&shoot);
    hold (&shoot, 5, SIGMA);
    check_errors (&shoot, 0, 2 * SIGMA);
    squares += pow (
        plane_error (shoot.out->components[0], shoot.clean->components[0]), 2);
  }
  fail_unless (sqrt (squares) / COUNT (sizes) < 0.6 * SIGMA, "the error is %g",
      sqrt (squares) / COUNT (sizes));
}
GST_END_TEST;

GST_START_TEST (test_the_longest_sides)
{
  g_auto (Shoot) shoot = shoot_start (__i__ % N_VARIANTS, "", "GRAY8",
      __i__ < N_VARIANTS ? 16 : 16384, __i__ < N_VARIANTS ? 16384 : 16);

  film (&shoot, still, 3, SIGMA);
  check_errors (&shoot, 0, 0.7 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_deep_and_packed_formats)
{
  static const gchar *const formats[] = { "GRAY16_LE", "NV12", "I420_10BE" };
  g_auto (Shoot) shoot = shoot_start (
      0, "auto-kappa=true iterations=5", formats[__i__], WIDTH, HEIGHT);
  gdouble sigma = SIGMA * picture_peak (shoot.clean) / 255;

  film (&shoot, slow_pan, FRAMES, sigma);
  check_errors (&shoot, 0, 0.35 * sigma);
}
GST_END_TEST;

/* A patch that stays, and specks that come and go. */
static gboolean
is_hole (gint x, gint y, gint frame)
{
  return (x >= 50 && x < 90 && y >= 30 && y < 61) ||
      (7 * x + 13 * y + 5 * frame) % 41 == 0;
}

GST_START_TEST (test_holes_count_in_no_average)
{
  const gchar *settings =
      "auto-kappa=true iterations=5 min-value=1 max-value=65534";
  g_auto (Shoot) low =
      shoot_start (__i__, settings, "GRAY16_LE", WIDTH, HEIGHT);
  g_auto (Shoot) high =
      shoot_start (__i__, settings, "GRAY16_LE", WIDTH, HEIGHT);

  for (gint frame = 0; frame < 2 * FRAMES; frame++) {
    Shoot *shoot = frame % 2 ? &high : &low;

    scene_film (shoot->clean, 0, slow_pan, frame >> 1);
    add_noise (shoot, 256 * SIGMA);
    FOR_EACH_SAMPLE (shoot->noisy->components[0], x, y)
      if (is_hole (x, y, frame / 2))
        AT (shoot->noisy->components[0], x, y) =
            AT (shoot->clean->components[0], x, y) = 65535 * (frame % 2);
    filter (shoot);
  }

  FOR_EACH_SAMPLE (low.out->components[0], x, y) {
    gdouble a = AT (low.out->components[0], x, y);
    gdouble b = AT (high.out->components[0], x, y);

    if (is_hole (x, y, FRAMES - 1) ? a != 0 || b != 65535 : a != b)
      ck_abort_msg ("(%d, %d) is %g and %g", x, y, a, b);
  }
  check_errors (&low, 0, 0.35 * 256 * SIGMA);

  rig_set (low.rig, "auto-kappa=false kappa=2560 min-value=30000");
  hold (&low, 1, 256 * SIGMA);
  check_no_past (&low);
}
GST_END_TEST;

/* Stereo and time-of-flight cameras lose single samples all over the frame. */
GST_START_TEST (test_scattered_holes_leave_the_average_long)
{
  gboolean flicker = __i__ / N_VARIANTS;
  g_auto (Shoot) shoot = shoot_start (
      __i__ % N_VARIANTS, "kappa=2560 min-value=1", "GRAY16_LE", WIDTH, HEIGHT);

  for (gint frame = 0; frame < FRAMES; frame++) {
    g_autoptr (GRand) places = g_rand_new_with_seed (flicker * frame);

    scene_film (shoot.clean, 0, slow_pan, frame);
    add_noise (&shoot, 256 * SIGMA);
    FOR_EACH_SAMPLE (shoot.noisy->components[0], x, y)
      if (g_rand_double (places) < 0.2)
        AT (shoot.noisy->components[0], x, y) =
            AT (shoot.clean->components[0], x, y) = 0;
    filter (&shoot);
  }
  check_errors (&shoot, 0, 0.36 * 256 * SIGMA);
}
GST_END_TEST;

GST_START_TEST (test_a_hole_keeps_the_past_while_that_is_recent_and_true)
{
  static const struct {
    gint hidden_frames;
    gdouble rise, least, most;
  } cases[] = { { 2, 0, 0, 0.45 }, { 2, 6, 0.9, 1.1 }, { 20, 0, 0.9, 1.1 } };

  for (gint i = 0; i < COUNT (cases); i++) {
    g_auto (Shoot) shoot = shoot_start (
        __i__, "temporal=4 kappa=2560 min-value=1", "GRAY16_LE", WIDTH, HEIGHT);
    Plane patch = plane_window (shoot.clean->components[0], 50, 40, 40, 40);

    scene_film (shoot.clean, 0, still, 0);
    hold (&shoot, 10, 256 * SIGMA);
    for (gint frame = 0; frame < cases[i].hidden_frames; frame++) {
      add_noise (&shoot, 256 * SIGMA);
      plane_fill (plane_window (shoot.noisy->components[0], 50, 40, 40, 40), 0);
      filter (&shoot);
      check_flat (shoot.rig,
          plane_window (shoot.out->components[0], 50, 40, 40, 40), 0);
    }
    FOR_EACH_SAMPLE (patch, x, y)
      AT (patch, x, y) +=
          cases[i].rise * 256 * SIGMA * (AT (patch, x, y) < 32768 ? 1 : -1);
    hold (&shoot, 1, 256 * SIGMA);
    check_error (&shoot,
        plane_window (shoot.out->components[0], 50, 40, 40, 40), patch,
        cases[i].least * 256 * SIGMA, cases[i].most * 256 * SIGMA);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_picture_after_only_holes_has_no_past)
{
  g_auto (Shoot) shoot =
      shoot_start (__i__, "min-value=1 iterations=5", "GRAY8", WIDTH, HEIGHT);

  plane_fill (shoot.clean->components[0], 0);
  hold (&shoot, 2, 0);
  film (&shoot, still, 1, SIGMA);
  check_no_past (&shoot);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_temporal_sets_how_far_the_noise_falls, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_every_component_follows_the_camera, 0, 4 * N_VARIANTS);
  tcase_add_test (tests, test_a_large_frame_follows_the_camera);
  tcase_add_loop_test (
      tests, test_a_jump_of_a_sixteenth_is_found_at_once, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_an_object_has_its_own_motion, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_lost_frame_is_just_more_motion, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_a_dot_keeps_its_contrast_and_leaves_no_trail,
      0, 3 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_diffusion_takes_the_noise_that_is_left, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_same_frames_give_the_same_bytes_and_variants_agree, 0,
      N_VARIANTS);
  tcase_add_loop_test (
      tests, test_kappa_states_the_noise_for_any_diffusion, 0, 2);
  tcase_add_test (tests, test_a_wide_frame_has_no_seams);
  tcase_add_loop_test (
      tests, test_a_flat_scene_is_averaged_up_to_its_edges, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_clean_still_scene_comes_out_as_it_is, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_each_field_has_its_own_past_and_motion, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_past_outlasts_a_change_of_interlacing, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_every_small_size, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_the_longest_sides, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (tests, test_deep_and_packed_formats, 0, 3);
  tcase_add_loop_test (
      tests, test_a_picture_after_only_holes_has_no_past, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_holes_count_in_no_average, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_scattered_holes_leave_the_average_long, 0, 2 * N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_hole_keeps_the_past_while_that_is_recent_and_true, 0, N_VARIANTS);
}
