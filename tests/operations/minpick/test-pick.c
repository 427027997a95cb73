/* What gpuminpick picks, and the faults that hand-written versions are known
 * for. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

/* The tests of this file run on each variant in each order. */
#define N_PICKERS (2 * N_VARIANTS)

static Rig *
picker_new (gint index)
{
  return rig_new ("gpuminpick", "kernel-variant=%s order=%s",
      variants[index % N_VARIANTS],
      index < N_VARIANTS ? "smallest" : "largest");
}

static void
check_count (Rig *rig, const Picture *picture, guint count)
{
  g_autoptr (GArray) picks = check_and_pick (rig, picture);

  fail_unless_equals_int (picks->len, count);
}

GST_START_TEST (test_every_size)
{
  g_autoptr (Rig) rig = picker_new (__i__);

  check_every_size (rig, __i__ % 3 ? "GRAY8" : "GRAY16_LE", PATTERN_NOISE);
  rig_set (rig, "min-distance=5 count=30");
  check_every_size (rig, __i__ % 3 ? "GRAY16_LE" : "GRAY8", PATTERN_SCENE);
}
GST_END_TEST;

GST_START_TEST (test_every_count)
{
  static const gint counts[] = { 1, 2, 12, 63, 64, 65, 255, 256, 257, 1023,
    1024 };
  g_autoptr (Rig) rig = picker_new (__i__);

  for (gint i = 0; i < COUNT (counts); i++) {
    rig_set (rig, "count=%d", counts[i]);
    check_every_pattern (rig, i % 2 ? "GRAY8" : "GRAY16_LE", 301, 23);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_pick_keeps_its_coordinates)
{
  static const Pick places[] = { { .x = 599, .y = 39 }, { .x = 0, .y = 39 },
    { .x = 599, .y = 0 }, { .x = 256, .y = 17 }, { .x = 255, .y = 17 },
    { .x = 17, .y = 31 }, { .x = 0, .y = 0 } };
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 600, 40, PATTERN_BLACK);
  gint sign = __i__ < N_VARIANTS ? -1 : 1;

  plane_fill (in->components[0], 128);
  for (gint i = 0; i < COUNT (places); i++)
    AT (in->components[0], places[i].x, places[i].y) = 128 + sign * (100 - i);
  g_autoptr (GArray) picks = check_and_pick (rig, in);

  for (gint i = 0; i < COUNT (places); i++) {
    Pick pick = g_array_index (picks, Pick, i);

    fail_unless (pick.x == places[i].x && pick.y == places[i].y);
    fail_unless (pick.value == 128 + sign * (100 - i));
  }
}
GST_END_TEST;

GST_START_TEST (test_ties_come_in_raster_order_on_every_run)
{
  g_autoptr (Rig) rig = picker_new (__i__);

  rig_set (rig, "count=700");
  for (gint run = 0; run < 10; run++)
    check_pattern (
        rig, "GRAY8", 531, 67, run % 2 ? PATTERN_PLATEAUS : PATTERN_EXTREMES);
}
GST_END_TEST;

GST_START_TEST (test_a_frame_that_is_all_white_or_all_black)
{
  g_autoptr (Rig) rig = picker_new (__i__);

  for (gint i = 0; i < 4; i++) {
    g_autoptr (Picture) in = picture_new (i % 2 ? "GRAY8" : "GRAY16_LE", 10,
        300, i / 2 ? PATTERN_WHITE : PATTERN_BLACK);
    g_autoptr (GArray) picks = check_and_pick (rig, in);

    fail_unless_equals_int (picks->len, 12);
    fail_unless (g_array_index (picks, Pick, 11).x == 1 &&
        g_array_index (picks, Pick, 11).y == 1);
  }
}
GST_END_TEST;

GST_START_TEST (test_fewer_pixels_than_picks)
{
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 3, 2, PATTERN_EXTREMES);

  check_count (rig, in, 6);
  rig_set (rig, "count=1024");
  check_count (rig, in, 6);
}
GST_END_TEST;

GST_START_TEST (test_min_distance_is_exactly_the_greedy_choice)
{
  static const struct {
    gint distance, count;
  } cases[] = { { 1, 40 }, { 2, 1024 }, { 3, 12 }, { 9, 1024 }, { 32, 12 },
    { 129, 12 }, { 300, 12 }, { 16384, 12 } };
  g_autoptr (Rig) rig = picker_new (__i__);

  for (gint i = 0; i < COUNT (cases); i++) {
    rig_set (
        rig, "min-distance=%d count=%d", cases[i].distance, cases[i].count);
    check_every_pattern (rig, i % 2 ? "GRAY8" : "GRAY16_LE", 531, 41);
    check_pattern (rig, "GRAY16_LE", 41, 531, PATTERN_RAMP);
  }
}
GST_END_TEST;

/* Later picks reach into tiles that earlier ones covered. */
GST_START_TEST (test_a_pick_may_cover_whole_tiles)
{
  static const gint distances[] = { 17, 18, 33, 34, 49, 90, 150 };
  g_autoptr (Rig) rig = picker_new (__i__);

  for (gint i = 0; i < COUNT (distances); i++) {
    rig_set (rig, "count=40 min-distance=%d", distances[i]);
    check_pattern (rig, "GRAY16_LE", 320, 250, PATTERN_NOISE);
    check_pattern (rig, "GRAY8", 251, 320, PATTERN_SCENE);
    check_pattern (rig, "GRAY8", 20, 320, PATTERN_NOISE);
  }
}
GST_END_TEST;

/* A work-item then goes through its part of the table in several steps. */
GST_START_TEST (test_a_frame_of_thousands_of_tiles)
{
  g_autoptr (Rig) rig = rig_new (
      "gpuminpick", "kernel-variant=tiled min-distance=%d", 700 * __i__);

  check_pattern (rig, "GRAY8", 16384, 290, PATTERN_NOISE);
  check_pattern (rig, "GRAY16_LE", 16384, 290, PATTERN_NOISE);
}
GST_END_TEST;

GST_START_TEST (test_the_value_range_is_inclusive)
{
  static const struct {
    const gchar *low, *high;
    guint count;
  } ranges[] = { { "10", "12", 3 }, { "9.5", "12.5", 3 },
    { "10.0000001", "11.9999999", 1 }, { "7", "7", 1 }, { "-inf", "0", 1 },
    { "255", "1e300", 1 }, { "-1e300", "inf", 256 }, { "7.2", "7.8", 0 },
    { "12", "10", 0 }, { "255.5", "inf", 0 }, { "-inf", "-0.5", 0 } };
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 16, 16, PATTERN_BLACK);

  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) = 16 * x + y;
  for (gint i = 0; i < COUNT (ranges); i++) {
    rig_set (rig, "count=300 min-value=%s max-value=%s", ranges[i].low,
        ranges[i].high);
    check_count (rig, in, ranges[i].count);
  }
  rig_set (rig, "min-value=1 max-value=65534 min-distance=4");
  check_every_pattern (rig, "GRAY16_LE", 301, 23);
  rig_set (rig, "min-value=40 max-value=200");
  check_every_pattern (rig, "GRAY8", 301, 23);
}
GST_END_TEST;

GST_START_TEST (test_the_region_limits_the_search)
{
  static const struct {
    gint x, y, width, height;
    guint count;
  } regions[] = { { 5, 3, 2, 4, 8 }, { 255, 1, 258, 9, 100 },
    { 590, 0, 0, 2, 20 }, { 1, 38, 3, 0, 6 }, { 598, 37, 16384, 16384, 6 },
    { 599, 39, 0, 0, 1 }, { 600, 0, 0, 0, 0 }, { 0, 40, 5, 5, 0 },
    { 16384, 16384, 16384, 16384, 0 } };
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 600, 40, PATTERN_SCENE);

  for (gint i = 0; i < COUNT (regions); i++) {
    rig_set (rig, "region-x=%d region-y=%d region-width=%d region-height=%d",
        regions[i].x, regions[i].y, regions[i].width, regions[i].height);
    rig_set (rig, "count=100 min-distance=0");
    check_count (rig, in, regions[i].count);
    rig_set (rig, "min-distance=3");
    check_picture (rig, in, NULL);
  }
}
GST_END_TEST;

/* Their luma is unpacked only near each pick. */
GST_START_TEST (test_picks_reach_across_the_segments_of_packed_formats)
{
  static const gchar *const formats[] = { "IYU1", "v210", "Y412_BE" };
  static const gint distances[] = { 1, 9, 40, 300 };
  g_autoptr (Rig) rig = rig_new ("gpuminpick",
      "kernel-variant=vector count=60 region-x=%d region-y=%d", 7 * __i__,
      __i__);

  for (gint i = 0; i < COUNT (distances); i++) {
    rig_set (rig, "min-distance=%d", distances[i]);
    check_pattern (
        rig, formats[__i__], 1101, 150, i % 2 ? PATTERN_SCENE : PATTERN_NOISE);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_picks_reach_across_the_segments_of_packed_formats, 0, 3);
  tcase_add_loop_test (tests, test_every_size, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_every_count, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_a_pick_keeps_its_coordinates, 0, N_PICKERS);
  tcase_add_loop_test (
      tests, test_ties_come_in_raster_order_on_every_run, 0, N_PICKERS);
  tcase_add_loop_test (
      tests, test_a_frame_that_is_all_white_or_all_black, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_fewer_pixels_than_picks, 0, N_PICKERS);
  tcase_add_loop_test (
      tests, test_min_distance_is_exactly_the_greedy_choice, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_a_pick_may_cover_whole_tiles, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_a_frame_of_thousands_of_tiles, 0, 2);
  tcase_add_loop_test (tests, test_the_value_range_is_inclusive, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_the_region_limits_the_search, 0, N_PICKERS);
}
