/* What gpusobel measures: the region, normalize-clip and auto-threshold.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

#include <math.h>

#define AUTO "auto-threshold=true post-messages=true"

static gdouble
share_at (Plane plane, gdouble value)
{
  gint count = 0;

  FOR_EACH_SAMPLE (plane, x, y)
    count += AT (plane, x, y) == value;
  return (gdouble) count / (plane.width * plane.height);
}

static void
add_noise (Plane plane, gdouble sigma, GRand *rand)
{
  FOR_EACH_SAMPLE (plane, x, y)
    AT (plane, x, y) +=
        round (sigma * sqrt (-2 * log (1 - g_rand_double (rand))) *
            cos (2 * G_PI * g_rand_double (rand)));
}

/* Discs of many contrasts on a slope, from 40 to 220 times @gain. */
static Picture *
scene_new (const gchar *format, gdouble gain, gdouble offset)
{
  Picture *picture = picture_new (format, 200, 160, PATTERN_BLACK);

  FOR_EACH_SAMPLE (picture->components[0], x, y) {
    gint disc = x / 40 + y / 40 * 5;
    gdouble inside = CLAMP (13 - hypot (x % 40 - 20, y % 40 - 20), 0, 1);

    AT (picture->components[0], x, y) =
        round (offset + gain * (40 + 0.1 * x + inside * 8 * (disc + 1)));
  }
  return picture;
}

GST_START_TEST (test_only_the_region_is_measured)
{
  static const gchar *const regions[] = {
    "region-x=17 region-y=5 region-width=50 region-height=20",
    "region-x=82 region-y=40 region-width=0 region-height=0",
    "region-x=0 region-y=7 region-width=4294967295 region-height=1",
    "region-x=83 region-y=0 region-width=0 region-height=0",
    "region-x=3 region-y=4294967295 region-width=9 region-height=9",
  };
  static const gchar *const ways[] = { "", "sigma=1", "normalize-clip=0.2" };
  g_autoptr (Rig) rig = rig_new ("gpusobel",
      "kernel-variant=%s normalize=true post-messages=true %s",
      variants[__i__ % N_VARIANTS], ways[__i__ / N_VARIANTS]);

  for (gint i = 0; i < COUNT (regions); i++) {
    rig_set (rig, "%s", regions[i]);
    check_pattern (rig, "GRAY16_LE", 83, 41, PATTERN_SCENE);
    check_pattern (
        rig, "GRAY16_LE,interlace-mode=interleaved", 83, 41, PATTERN_SCENE);
  }
}
GST_END_TEST;

GST_START_TEST (test_normalize_clip_saturates_its_share)
{
  static const gdouble shares[] = { 1e-9, 0.001, 0.05, 0.5 };
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s normalize=true", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 163, 71, PATTERN_SCENE);

  for (gint i = 0; i < COUNT (shares); i++) {
    rig_set (rig, "normalize-clip=%g", shares[i]);
    g_autoptr (Picture) out = check_and_read (rig, in);

    fail_unless (
        fabs (share_at (out->components[0], 65535) - shares[i]) < 3e-4);
    check_every_pattern (rig, "GRAY16_LE", 35, 11);
  }
}
GST_END_TEST;

GST_START_TEST (test_the_picture_is_that_of_the_reported_thresholds)
{
  static const gchar *const ways[] = { "output=canny sigma=1.4",
    "output=canny sigma=0", "output=magnitude", "output=corners" };
  g_autoptr (Rig) vector = rig_new ("gpusobel", AUTO " kernel-variant=vector");
  g_autoptr (Rig) tiled = rig_new ("gpusobel", AUTO " kernel-variant=tiled");
  g_autoptr (Picture) in = scene_new ("GRAY8", 1, 0);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  add_noise (in->components[0], 3, rand);
  rig_set (vector, "%s", ways[__i__]);
  rig_set (tiled, "%s", ways[__i__]);
  g_autoptr (Picture) first = check_and_read (vector, in);
  g_autoptr (Picture) second = check_and_read (tiled, in);

  fail_unless (picture_equal (first, second));
  fail_unless (share_at (first->components[0], 255) > 0.005);
  fail_unless (share_at (first->components[0], 255) < 0.2);
  check_every_pattern (vector, "GRAY8", 5, 3);
  check_every_pattern (tiled, "GRAY8,interlace-mode=interleaved", 37, 1);
}
GST_END_TEST;

static gdouble
find_edge_share (Rig *rig, const Picture *in)
{
  g_autoptr (Picture) out = rig_filter (rig, in);

  return 1 - share_at (out->components[0], 0);
}

GST_START_TEST (test_edges_do_not_depend_on_the_brightness)
{
  static const struct {
    const gchar *format;
    gdouble gain, offset;
  } cameras[] = { { "GRAY8", 0.25, 0 }, { "GRAY16_LE", 4, 0 },
    { "GRAY16_LE", 1, 29000 }, { "GRAY16_LE", 257, 0 } };
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", "output=canny auto-threshold=true sigma=%g", 1.4 * __i__);
  g_autoptr (Picture) bright = scene_new ("GRAY8", 1, 0);
  gdouble expected = find_edge_share (rig, bright);

  fail_unless (expected > 0.03);
  for (gint i = 0; i < COUNT (cameras); i++) {
    g_autoptr (Picture) in =
        scene_new (cameras[i].format, cameras[i].gain, cameras[i].offset);
    gdouble share = find_edge_share (rig, in);

    fail_unless (fabs (share / expected - 1) < 0.2, "%s: %g, not %g",
        rig->situation->str, share, expected);
  }
}
GST_END_TEST;

GST_START_TEST (test_noise_is_no_edge_even_between_bars)
{
  static const gdouble sigmas[] = { 0.3, 1, 5, 25 };
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "auto-threshold=true output=%s sigma=%g",
          __i__ % 2 ? "canny" : "magnitude", __i__ < 2 ? 0 : 1.4);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (gint i = 0; i < 2 * COUNT (sigmas); i++) {
    g_autoptr (Picture) in = picture_new ("GRAY8", 320, 400, PATTERN_BLACK);
    gint bar = i % 2 * 120;

    Plane picture =
        plane_window (in->components[0], 0, bar, 320, 400 - 2 * bar);

    plane_fill (picture, 128);
    add_noise (picture, sigmas[i / 2], rand);
    g_autoptr (Picture) out = rig_filter (rig, in);

    /* The bars' own edges are real. */
    gdouble share = share_at (
        plane_window (out->components[0], 0, bar + 6, 320, picture.height - 12),
        255);

    fail_unless (share < 0.005, "noise of %g, bars of %d: %g", sigmas[i / 2],
        bar, share);
  }
}
GST_END_TEST;

GST_START_TEST (test_the_noise_of_a_bright_part_is_no_edge)
{
  static const gchar *const ways[] = { "output=canny sigma=0",
    "output=canny sigma=1", "output=magnitude sigma=0 mask-size=5" };
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", "auto-threshold=true kernel-variant=%s", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 400, 300, PATTERN_BLACK);
  g_autoptr (GRand) rand = g_rand_new_with_seed (6);
  Plane dark = plane_window (in->components[0], 0, 0, 280, 300);
  Plane bright = plane_window (in->components[0], 280, 0, 120, 300);

  plane_fill (dark, 100);
  add_noise (dark, 10, rand);
  plane_fill (bright, 900);
  add_noise (bright, 30, rand);
  for (gint i = 0; i < COUNT (ways); i++) {
    rig_set (rig, "%s", ways[i]);
    g_autoptr (Picture) out = rig_filter (rig, in);
    Plane edges = out->components[0];
    gdouble share = share_at (plane_window (edges, 290, 0, 110, 300), 65535);

    fail_unless (share < 0.005, "%s: %g", ways[i], share);
    fail_unless (share_at (plane_window (edges, 279, 0, 2, 300), 65535) > 0.45);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_texture_is_not_the_noise_of_a_bright_part)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "output=canny auto-threshold=true");
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 400, 300, PATTERN_BLACK);
  g_autoptr (Picture) grains = picture_new_scratch (124, 304);
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  plane_fill (in->components[0], 5000);
  add_noise (in->components[0], 10, rand);
  plane_fill (grains->components[0], 0);
  add_noise (grains->components[0], 30, rand);
  /* As random as noise, but each grain is four pixels wide. */
  FOR_EACH_SAMPLE (plane_window (in->components[0], 0, 0, 120, 300), x, y)
    for (gint i = 0; i < 16; i++)
      AT (in->components[0], x, y) +=
          AT (grains->components[0], x + i % 4, y + i / 4);
  fail_unless (find_edge_share (rig, in) > 0.04);
}
GST_END_TEST;

GST_START_TEST (test_a_clean_drawing_keeps_its_edges)
{
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", "output=canny auto-threshold=true sigma=%d", 2 * __i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 320, 240, PATTERN_BLACK);

  fail_unless (find_edge_share (rig, in) == 0);
  plane_fill (plane_window (in->components[0], 0, 100, 320, 140), 200);
  fail_unless (fabs (find_edge_share (rig, in) * 240 - 1) < 0.01);
}
GST_END_TEST;

GST_START_TEST (test_thresholds_come_from_the_region_and_are_steady)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", AUTO " output=canny region-width=100");
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  gdouble least = INFINITY, most = 0;

  for (gint frame = 0; frame < 10; frame++) {
    g_autoptr (Picture) in = scene_new ("GRAY16_LE", 1, 1000);

    add_noise (in->components[0], 4, rand);
    add_noise (
        plane_window (in->components[0], 102, 0, 98, 160), 10 * frame, rand);
    picture_free (rig_filter (rig, in));
    g_autoptr (GstStructure) message = rig_pop_element_message (rig);

    least = MIN (least, message_double (message, "canny-high"));
    most = MAX (most, message_double (message, "canny-high"));
  }
  fail_unless (most < 1.05 * least, "from %g to %g", least, most);
}
GST_END_TEST;

static gdouble
find_high_threshold (Rig *rig, const Picture *in)
{
  picture_free (rig_filter (rig, in));
  g_autoptr (GstStructure) message = rig_pop_element_message (rig);

  return message_double (message, "canny-high");
}

/* A ring and a frame on a faintly noisy wall, @shift pixels from the corner. */
static void
draw_thing_on_a_wall (Plane plane, gint shift)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);

  FOR_EACH_SAMPLE (plane, x, y) {
    gint dx = x - 200 - shift, dy = y - 150 - shift;

    AT (plane, x, y) = 150 + 60 * (ABS (dx) < 130 && ABS (dy) < 100) -
        90 * (ABS (dx) < 100 && ABS (dy) < 70) + 40 * (hypot (dx, dy) < 50);
  }
  add_noise (plane, 0.6, rand);
}

GST_START_TEST (test_thresholds_are_steady_as_a_thing_moves_before_a_wall)
{
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", AUTO " output=canny kernel-variant=%s", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY8", 640, 400, PATTERN_BLACK);
  gdouble least = INFINITY, most = 0;

  for (gint shift = 0; shift < 12; shift++) {
    draw_thing_on_a_wall (in->components[0], 3 * shift);
    gdouble high = find_high_threshold (rig, in);

    least = MIN (least, high);
    most = MAX (most, high);
  }
  fail_unless (most < 1.15 * least, "from %g to %g", least, most);
}
GST_END_TEST;

GST_START_TEST (test_the_step_from_a_bar_is_not_the_pictures_contrast)
{
  static const gint bars[][2] = { { 0, 60 }, { 80, 0 }, { 70, 50 }, { 2, 2 } };
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", AUTO " output=canny kernel-variant=%s", variants[__i__]);
  g_autoptr (Picture) alone = picture_new ("GRAY8", 640, 400, PATTERN_BLACK);

  draw_thing_on_a_wall (alone->components[0], 40);
  gdouble expected = find_high_threshold (rig, alone);

  for (gint i = 0; i < COUNT (bars); i++) {
    g_autoptr (Picture) in = picture_new (
        "GRAY8", 640 + 2 * bars[i][0], 400 + 2 * bars[i][1], PATTERN_BLACK);

    plane_copy (
        plane_window (in->components[0], bars[i][0], bars[i][1], 640, 400),
        alone->components[0]);
    gdouble high = find_high_threshold (rig, in);

    fail_unless (fabs (high / expected - 1) < 0.2,
        "bars of %d x %d: %g, not %g", bars[i][0], bars[i][1], high, expected);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_caption_does_not_outshine_a_dim_scene)
{
  static const gchar *const formats[] = { "GRAY8",
    "GRAY8,interlace-mode=interleaved" };
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", AUTO " output=canny kernel-variant=%s", variants[__i__]);

  for (gint i = 0; i < 2 * COUNT (formats); i++) {
    g_autoptr (Picture) in = scene_new (formats[i / 2], 0.25, 0);
    gdouble expected = find_high_threshold (rig, in);

    for (gint x = 20; x < 100; x += 8)
      plane_fill (
          plane_window (in->components[0], x, i % 2 ? 136 : 10, 3, 12), 255);
    gdouble high = find_high_threshold (rig, in);

    fail_unless (fabs (high / expected - 1) < 0.2, "%s: %g, not %g",
        rig->situation->str, high, expected);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_few_marks_far_apart_are_no_picture_between_bars)
{
  g_autoptr (Rig) rig = rig_new ("gpusobel", AUTO " output=canny");
  g_autoptr (Picture) in = picture_new ("GRAY8", 640, 400, PATTERN_BLACK);

  for (gint i = 0; i < 4; i++)
    plane_fill (plane_window (in->components[0], 100 + i % 2 * 420,
                    80 + i / 2 * 220, 14, 14),
        200);
  fail_unless (find_high_threshold (rig, in) > 40);
}
GST_END_TEST;

/* Such as a laser's spot or a blurred lamp. Its slopes are all that is not
 * flat, and few of the blocks that are sampled meet it. */
GST_START_TEST (test_a_soft_spot_on_a_flat_ground_keeps_its_outline)
{
  static const gint radii[] = { 16, 28 };
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "output=canny auto-threshold=true sigma=%d", __i__);

  for (gint i = 0; i < 24; i++) {
    g_autoptr (Picture) in = picture_new ("GRAY8", 1280, 720, PATTERN_BLACK);
    gint r = radii[i % 2];
    Plane spot =
        plane_window (in->components[0], 400 + 7 * i, 300, 2 * r, 2 * r);

    FOR_EACH_SAMPLE (spot, x, y)
      AT (spot, x, y) =
          round (200 * CLAMP (2 - 2 * hypot (x - r, y - r) / r, 0, 1));
    gdouble pixels = find_edge_share (rig, in) * 1280 * 720;

    fail_unless (pixels > 3 * r, "step %d has %g edge pixels", i, pixels);
  }
}
GST_END_TEST;

/* As a small camera's picture on a compositor's canvas. */
GST_START_TEST (test_the_noise_of_a_small_picture_is_no_edge)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "output=canny auto-threshold=true");
  g_autoptr (Picture) in = picture_new ("GRAY8", 1280, 720, PATTERN_BLACK);
  g_autoptr (GRand) rand = g_rand_new_with_seed (8);
  Plane picture = plane_window (in->components[0], 480, 270, 320, 180);

  plane_fill (picture, 40);
  add_noise (picture, 8, rand);
  g_autoptr (Picture) out = rig_filter (rig, in);

  fail_unless (share_at (plane_window (out->components[0], 488, 278, 304, 164),
                   255) < 0.005);
}
GST_END_TEST;

GST_START_TEST (test_a_region_may_lie_in_either_field)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", AUTO " output=canny region-height=1");
  g_autoptr (Picture) in =
      picture_new ("GRAY8,interlace-mode=interleaved", 256, 64, PATTERN_BLACK);

  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) = 100 + 80 * (x / 32 % 2) + x * x % 3;
  rig_set (rig, "region-y=20");
  gdouble top = find_high_threshold (rig, in);

  rig_set (rig, "region-y=21");
  fail_unless (top > 20);
  fail_unless_equals_float (find_high_threshold (rig, in), top);
}
GST_END_TEST;

GST_START_TEST (test_corners_that_stand_above_the_noise_are_kept)
{
  g_autoptr (Rig) rig = rig_new ("gpusobel",
      "output=corners auto-threshold=true corner-window=%d", 5 + 4 * __i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 320, 240, PATTERN_BLACK);
  g_autoptr (GRand) rand = g_rand_new_with_seed (5);

  /* The upper half has a chessboard. */
  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) = 60 + 34 * (y < 120 && (x / 40 + y / 40) % 2);
  add_noise (in->components[0], 5, rand);
  g_autoptr (Picture) out = rig_filter (rig, in);
  Plane marks = out->components[0];

  for (gint y = 40; y < 120; y += 40)
    for (gint x = 40; x < 320; x += 40)
      fail_unless (share_at (plane_window (marks, x - 2, y - 2, 4, 4), 255) > 0,
          "no corner at (%d, %d)", x, y);
  fail_unless (share_at (plane_window (marks, 0, 130, 320, 110), 255) < 0.001);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_thresholds_are_steady_as_a_thing_moves_before_a_wall, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_step_from_a_bar_is_not_the_pictures_contrast, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_caption_does_not_outshine_a_dim_scene, 0, N_VARIANTS);
  tcase_add_test (
      tests, test_a_few_marks_far_apart_are_no_picture_between_bars);
  tcase_add_loop_test (
      tests, test_a_soft_spot_on_a_flat_ground_keeps_its_outline, 0, 2);
  tcase_add_test (tests, test_the_noise_of_a_small_picture_is_no_edge);
  tcase_add_test (tests, test_a_region_may_lie_in_either_field);
  tcase_add_loop_test (
      tests, test_corners_that_stand_above_the_noise_are_kept, 0, 2);
  tcase_add_loop_test (
      tests, test_only_the_region_is_measured, 0, 3 * N_VARIANTS);
  tcase_add_loop_test (
      tests, test_normalize_clip_saturates_its_share, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_picture_is_that_of_the_reported_thresholds, 0, 4);
  tcase_add_loop_test (tests, test_edges_do_not_depend_on_the_brightness, 0, 2);
  tcase_add_loop_test (tests, test_noise_is_no_edge_even_between_bars, 0, 4);
  tcase_add_loop_test (
      tests, test_the_noise_of_a_bright_part_is_no_edge, 0, N_VARIANTS);
  tcase_add_test (tests, test_a_texture_is_not_the_noise_of_a_bright_part);
  tcase_add_loop_test (tests, test_a_clean_drawing_keeps_its_edges, 0, 3);
  tcase_add_test (tests, test_thresholds_come_from_the_region_and_are_steady);
}
