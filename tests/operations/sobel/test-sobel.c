/* gpusobel's gradient, and the faults that hand-written versions are known for.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

static const gchar *const masks[] = { "mask-size=3", "mask-size=5",
  "mask-size=7", "operator=scharr mask-size=7",
  "operator=prewitt mask-size=5" };
static const gchar *const greys[] = { "GRAY8", "GRAY16_LE" };

/* The column before @at is the last of @low. */
static Picture *
step_new (const gchar *format, gint width, gint height, gint at, gdouble low,
    gdouble high)
{
  Picture *picture = picture_new (format, width, height, PATTERN_BLACK);

  FOR_EACH_SAMPLE (picture->components[0], x, y)
    AT (picture->components[0], x, y) = x < at ? low : high;
  return picture;
}

static void
check_step (
    Rig *rig, const gchar *format, gdouble low, gdouble high, gdouble expected)
{
  g_autoptr (Picture) in = step_new (format, 70, 9, 41, low, high);
  g_autoptr (Picture) out = check_and_read (rig, in);

  check_flat (rig, plane_window (out->components[0], 40, 0, 2, 9), expected);
}

GST_START_TEST (test_every_size)
{
  gint variant = __i__ % N_SOBEL_VARIANTS, mask = __i__ / N_SOBEL_VARIANTS;
  g_autoptr (Rig) rig = rig_new ("gpusobel", "kernel-variant=%s %s border=%s",
      variants[variant], masks[mask], borders[(variant + mask) % N_BORDERS]);

  check_every_size (rig, greys[mask == 1], PATTERN_NOISE);
  check_every_pattern (rig, greys[mask == 1], 141, 37);
}
GST_END_TEST;

GST_START_TEST (test_a_step_gives_its_height_at_every_mask)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint mask = 0; mask < COUNT (masks); mask++) {
    rig_set (rig, "%s", masks[mask]);
    check_step (rig, "GRAY8", 30, 130, 100);
    check_every_pattern (rig, "GRAY8", 141, 37);
  }
}
GST_END_TEST;

GST_START_TEST (test_no_grid_at_tile_seams)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s mask-size=7", variants[__i__]);
  g_autoptr (Picture) slope =
      picture_new ("GRAY16_LE", 400, 200, PATTERN_BLACK);

  FOR_EACH_SAMPLE (slope->components[0], x, y)
    AT (slope->components[0], x, y) = 30 * x + 40 * y;
  g_autoptr (Picture) out = check_and_read (rig, slope);

  /* A slope of 50, times the derivative's 32 and the smoother's 64, over the
   * sum of 640. */
  check_flat (rig, plane_window (out->components[0], 3, 3, 394, 194), 160);
}
GST_END_TEST;

GST_START_TEST (test_bright_samples_are_not_signed)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  check_step (rig, "GRAY8", 126, 130, 4);
  check_step (rig, "GRAY16_LE", 32766, 32770, 4);
}
GST_END_TEST;

GST_START_TEST (test_first_and_last_rows_and_columns)
{
  /* A frame of 100 in an outline of 140: the border lies 140, 100 or 0 beyond
   * the outline. */
  static const gdouble expected[N_BORDERS] = { 40, 0, 100 };
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);
  g_autoptr (Picture) in = step_new ("GRAY8", 131, 35, 0, 0, 140);

  plane_fill (plane_window (in->components[0], 1, 1, 129, 33), 100);
  for (gint border = 0; border < N_BORDERS; border++) {
    rig_set (rig, "border=%s", borders[border]);
    g_autoptr (Picture) out = check_and_read (rig, in);

    for (gint last = 0; last <= 1; last++) {
      check_flat (rig, plane_window (out->components[0], 2, last * 34, 127, 1),
          expected[border]);
      check_flat (rig, plane_window (out->components[0], last * 130, 2, 1, 31),
          expected[border]);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_bytes_on_both_sides_of_whole_vectors_and_passes)
{
  static const gint widths[] = { 33, 34, 35, 64, 65, 66, 67, 128, 129, 130,
    193 };
  static const gchar *const settings[] = { "norm=l2 gain=1 invert=false",
    "norm=l1 gain=4 invert=false", "norm=l1 gain=4 invert=true",
    "norm=l1 gain=3 invert=false" };
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint i = 0; i < COUNT (widths); i++)
    for (gint j = 0; j < COUNT (borders) * COUNT (settings); j++) {
      rig_set (rig, "border=%s %s", borders[j % COUNT (borders)],
          settings[j / COUNT (borders)]);
      check_pattern (
          rig, j % 2 ? "GRAY8" : "NV12", widths[i], 3 + 3 * i, PATTERN_SCENE);
    }
}
GST_END_TEST;

/* A GPU has a way of its own for aligned bytes in tiles of 8 x 8. */
GST_START_TEST (test_bytes_in_whole_tiles_are_as_in_crooked_rows)
{
  static const gint sizes[][2] = { { 8, 8 }, { 264, 24 }, { 44, 17 } };
  static const gchar *const settings[] = {
    "operator=sobel norm=l2 gain=1 invert=false",
    "operator=sobel norm=l1 gain=3 invert=true",
    "operator=scharr norm=l2 gain=0.7 invert=false"
  };
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint i = 0; i < COUNT (sizes); i++)
    for (gint j = 0; j < COUNT (borders) * COUNT (settings); j++) {
      g_autoptr (Picture) in = picture_new (
          j % 2 ? "GRAY8" : "NV12", sizes[i][0], sizes[i][1], PATTERN_NOISE);
      const Layout aligned = { .row_padding = sizes[i][0] % 8 },
                   crooked = { .row_padding = 1 };

      rig_set (rig, "border=%s %s", borders[j % COUNT (borders)],
          settings[j / COUNT (borders)]);
      check_picture (rig, in, &aligned);

      g_autoptr (GstBuffer) first =
          rig_process (rig, in->caps, picture_to_buffer (in, &aligned));
      g_autoptr (Picture) expected = rig_read (rig, first);
      g_autoptr (GstBuffer) second =
          rig_process (rig, in->caps, picture_to_buffer (in, &crooked));
      g_autoptr (Picture) actual = rig_read (rig, second);

      fail_unless (picture_equal (actual, expected), "%s", rig->situation->str);
    }
}
GST_END_TEST;

GST_START_TEST (test_width_and_height_are_not_swapped)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  check_pattern (rig, "GRAY8", 200, 12, PATTERN_SCENE);
  check_pattern (rig, "GRAY8", 12, 200, PATTERN_SCENE);
}
GST_END_TEST;

GST_START_TEST (test_sums_do_not_overflow)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  /* At this gain nothing clips, so a wrapped sum cannot hide in white. */
  for (gint mask = 0; mask < 3; mask++) {
    rig_set (rig, "%s gain=0.2", masks[mask]);
    check_step (rig, "GRAY8", 0, 255, 51);
    check_pattern (rig, "GRAY8", 141, 37, PATTERN_EXTREMES);
    check_step (rig, "GRAY16_LE", 65535, 0, 13107);
    check_pattern (rig, "GRAY16_LE", 141, 37, PATTERN_EXTREMES);
  }
}
GST_END_TEST;

GST_START_TEST (test_l1_at_gain_4_is_exactly_the_textbook_filter)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s norm=l1 gain=4", variants[__i__]);

  for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
    g_autoptr (Picture) in = picture_new ("GRAY8", 141, 37, pattern);
    g_autoptr (Picture) out = check_and_read (rig, in);
    Plane p = in->components[0];

    FOR_EACH_SAMPLE (plane_window (p, 0, 0, 139, 35), x, y) {
      gdouble gx = AT (p, x + 2, y) + 2 * AT (p, x + 2, y + 1) +
          AT (p, x + 2, y + 2) - AT (p, x, y) - 2 * AT (p, x, y + 1) -
          AT (p, x, y + 2);
      gdouble gy = AT (p, x, y + 2) + 2 * AT (p, x + 1, y + 2) +
          AT (p, x + 2, y + 2) - AT (p, x, y) - 2 * AT (p, x + 1, y) -
          AT (p, x + 2, y);

      check_flat (rig, plane_window (out->components[0], x + 1, y + 1, 1, 1),
          MIN (ABS (gx) + ABS (gy), 255));
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_any_gain)
{
  static const gdouble gains[] = { 0, 1e-3, 0.37, 1, 2, 4, 5.5, 300 };
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint i = 0; i < 2 * COUNT (gains); i++) {
    rig_set (rig, "norm=l%d gain=%g", 1 + i % 2, gains[i / 2]);
    check_every_pattern (rig, "GRAY8", 67, 11);
  }
}
GST_END_TEST;

GST_START_TEST (test_rounds_to_nearest)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint i = 0; i < COUNT (greys); i++) {
    g_autoptr (Picture) in = picture_new (greys[i], 141, 67, PATTERN_SCENE);

    check_rounding (rig, in);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_size, 0, 3 * N_SOBEL_VARIANTS);
  tcase_add_loop_test (
      tests, test_a_step_gives_its_height_at_every_mask, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_no_grid_at_tile_seams, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (
      tests, test_bright_samples_are_not_signed, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (
      tests, test_first_and_last_rows_and_columns, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests,
      test_bytes_on_both_sides_of_whole_vectors_and_passes, 0,
      N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_bytes_in_whole_tiles_are_as_in_crooked_rows,
      0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (
      tests, test_width_and_height_are_not_swapped, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_sums_do_not_overflow, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_l1_at_gain_4_is_exactly_the_textbook_filter,
      0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_any_gain, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_rounds_to_nearest, 0, N_SOBEL_VARIANTS);
}
