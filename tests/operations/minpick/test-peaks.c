/* Peaks and centres, on pictures and on matrices.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"
#include "reference/pick.h"

#include <math.h>

/* Most tests of this file run on each variant in each order. */
#define N_PICKERS (2 * N_VARIANTS)

static Rig *
picker_new (gint index)
{
  return rig_new ("gpuminpick", "kernel-variant=%s order=%s",
      variants[index % N_VARIANTS],
      index < N_VARIANTS ? "largest" : "smallest");
}

static void
check_places (Rig *rig, const Picture *in, const gchar *expected)
{
  g_autoptr (GArray) picks = check_and_pick (rig, in);
  g_autoptr (GString) places = g_string_new (NULL);

  for (guint i = 0; i < picks->len; i++)
    g_string_append_printf (places, "%s%d,%d", i ? " " : "",
        g_array_index (picks, Pick, i).x, g_array_index (picks, Pick, i).y);
  fail_unless_equals_string (places->str, expected);
}

static void
add_blob (Plane plane, Center center, gdouble sigma, gdouble height)
{
  FOR_EACH_SAMPLE (plane, x, y)
    AT (plane, x, y) += round (height *
        exp (-pow (hypot (x - center.x, y - center.y) / sigma, 2) / 2));
}

/* Wide enough for a vector of the largest blocks and their neighbours. */
static void
check_hard_patterns (Rig *rig)
{
  check_pattern (rig, "GRAY16_LE", 301, 37, PATTERN_NOISE);
  check_pattern (rig, "GRAY16_LE", 301, 37, PATTERN_PLATEAUS);
  check_pattern (rig, "GRAY16_LE", 301, 37, PATTERN_RAMP);
}

GST_START_TEST (test_every_radius)
{
  static const gint radii[] = { 1, 2, 4, 8, 15, 16, 17, 33, 64, 256 };
  g_autoptr (Rig) rig = picker_new (__i__);

  for (gint i = 0; i < COUNT (radii); i++) {
    rig_set (rig, "count=%d peak-radius=%d center-radius=%d",
        radii[i] < 15 ? 100 : 30, radii[i], MIN (radii[i], 64));
    check_hard_patterns (rig);
    check_pattern (rig, "GRAY16_LE", 37, 331, PATTERN_NOISE);
  }
}
GST_END_TEST;

GST_START_TEST (test_every_size)
{
  g_autoptr (Rig) rig = picker_new (__i__);

  rig_set (rig, "count=8 peak-radius=2 center-radius=3");
  check_every_size (rig, "GRAY16_LE", PATTERN_NOISE);
}
GST_END_TEST;

GST_START_TEST (test_with_a_distance_a_range_and_a_region)
{
  static const gchar *const steps[] = { "min-distance=5", "min-distance=23",
    "min-value=9000 max-value=50000", "region-x=17 region-y=9",
    "region-width=100 region-height=20", "min-distance=0 peak-radius=18",
    "region-x=300 region-y=36" };
  g_autoptr (Rig) rig = picker_new (__i__);

  rig_set (rig, "count=60 peak-radius=3 center-radius=11");
  for (gint i = 0; i < COUNT (steps); i++) {
    rig_set (rig, "%s", steps[i]);
    check_hard_patterns (rig);
  }
  rig_set (rig, "peak-radius=0 region-x=17 region-y=9");
  check_hard_patterns (rig);
}
GST_END_TEST;

GST_START_TEST (test_a_faint_blob_is_found_beside_a_broad_one)
{
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 200, 80, PATTERN_BLACK);

  add_blob (in->components[0], (Center){ 50, 40 }, 20, 60000);
  add_blob (in->components[0], (Center){ 170, 30 }, 3, 9000);
  rig_set (rig, "count=2 min-distance=10 min-value=1");
  check_places (rig, in, "50,40 50,30");
  rig_set (rig, "count=12 peak-radius=10");
  check_places (rig, in, "50,40 170,30");
  /* The region's best value is then on the broad blob's slope. */
  rig_set (rig, "region-x=55");
  check_places (rig, in, "170,30");
}
GST_END_TEST;

GST_START_TEST (test_the_window_ends_at_the_radius_and_ignores_holes)
{
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 90, 70, PATTERN_BLACK);

  /* The third hides the second from any search that only asks its block. */
  AT (in->components[0], 5, 5) = 100;
  AT (in->components[0], 45, 45) = 200;
  AT (in->components[0], 47, 47) = 300;
  rig_set (rig, "min-value=1 peak-radius=39");
  check_places (rig, in, "47,47 5,5");
  rig_set (rig, "peak-radius=40");
  check_places (rig, in, "47,47");
  rig_set (rig, "max-value=199");
  check_places (rig, in, "5,5");
}
GST_END_TEST;

GST_START_TEST (test_a_centre_worked_out_by_hand)
{
  /* Halfway is 60, so the weights are 40 at the pick, 20 and 10. */
  gdouble samples[] = { 20, 60, 0, 30, 100, 80, 20, 70, 20 };
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 3, 3, PATTERN_BLACK);

  plane_copy (in->components[0], (Plane){ 3, 3, 3, samples });
  rig_set (rig, "count=1 center-radius=1 min-value=1");
  check_places (rig, in, "1,1");

  Center center =
      reference_center (rig->settings, in->components[0], (Pick){ 1, 1, 100 });
  fail_unless_equals_float (center.x, 1 + 20.0 / 70);
  fail_unless_equals_float (center.y, 1 + 10.0 / 70);
}
GST_END_TEST;

GST_START_TEST (test_matrices)
{
  static const MatrixLayout layouts[] = { { "F32LE", 4, 0,
                                              STORAGE_GUARD_AFTER },
    { "S32LE", 20, 8, STORAGE_GUARD_AFTER },
    { "U32LE", 20, 16, STORAGE_GUARD_BEFORE } };
  static const gint radii[] = { 1, 5, 16, 40 };
  g_autoptr (Rig) rig = picker_new (__i__);

  for (gint i = 0; i < COUNT (layouts) * COUNT (radii); i++) {
    gint radius = radii[i % COUNT (radii)];

    rig_set (rig, "count=40 peak-radius=%d center-radius=%d", radius, radius);
    check_random_matrix (rig, &layouts[i / COUNT (radii)], 131, 47);
    check_random_matrix (rig, &layouts[i / COUNT (radii)], 3, 5);
  }
}
GST_END_TEST;

GST_START_TEST (test_centres_of_values_that_floats_handle_badly)
{
  static const struct {
    const gchar *format;
    gdouble base, step;
  } scales[] = { { "F32LE", 0, 0x1p-149 }, { "F32LE", -0x1.ep127, 0x1.ep125 },
    { "F32LE", 0x1p23, 1 }, { "U32LE", G_MAXUINT32 - 8, 1 },
    { "U32LE", 0, G_MAXUINT32 >> 3 }, { "S32LE", G_MININT32, 1 } };
  static const gint levels[] = { 1, 3, 0, 2, 8, 7, 5, 6, 4 };
  g_autoptr (Rig) rig = picker_new (__i__);
  gdouble samples[COUNT (levels)];

  rig_set (rig, "peak-radius=1 center-radius=2");
  for (gint i = 0; i < COUNT (scales); i++) {
    for (gint j = 0; j < COUNT (levels); j++)
      samples[j] = scales[i].base + scales[i].step * levels[j];
    check_matrix (rig,
        &(MatrixLayout){ .format = scales[i].format,
            .record_size = scales[i].format[0] == 'F' ? 4 : 20 },
        (Plane){ 3, 3, 3, samples });
  }
}
GST_END_TEST;

GST_START_TEST (test_centres_beside_infinity_and_nan)
{
  gdouble samples[] = { 1, 2, INFINITY, NAN, 3, INFINITY, -1, 5, 9 };
  g_autoptr (Rig) rig = picker_new (__i__);

  rig_set (rig, "center-radius=1");
  check_matrix (rig, &(MatrixLayout){ .format = "F32LE", .record_size = 4 },
      (Plane){ 3, 3, 3, samples });
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_radius, 0, N_PICKERS);
  tcase_add_loop_test (tests, test_every_size, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_with_a_distance_a_range_and_a_region, 0, N_PICKERS);
  tcase_add_loop_test (
      tests, test_a_faint_blob_is_found_beside_a_broad_one, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_window_ends_at_the_radius_and_ignores_holes, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_a_centre_worked_out_by_hand, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_matrices, 0, N_PICKERS);
  tcase_add_loop_test (
      tests, test_centres_of_values_that_floats_handle_badly, 0, N_PICKERS);
  tcase_add_loop_test (
      tests, test_centres_beside_infinity_and_nan, 0, N_PICKERS);
}
