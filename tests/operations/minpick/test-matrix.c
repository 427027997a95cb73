/* gpuminpick on matrices of records.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

#include <math.h>

static Rig *
picker_new (gint variant)
{
  return rig_new ("gpuminpick", "kernel-variant=%s", variants[variant]);
}

GST_START_TEST (test_every_format_and_record_layout)
{
  static const gint records[][2] = { { 4, 0 }, { 8, 4 }, { 20, 8 },
    { 256, 252 } };
  static const gint sizes[][2] = { { 1, 1 }, { 3, 2 }, { 17, 5 }, { 257, 9 },
    { 2, 300 } };
  static const gchar *const searches[] = {
    "order=smallest count=1024 min-distance=0", "order=largest count=12",
    "count=40 min-distance=3"
  };
  gint format = __i__ / N_VARIANTS;
  g_autoptr (Rig) rig = picker_new (__i__ % N_VARIANTS);

  /* Bare values, and one of the other layouts. */
  for (gint record = 0; record <= 1 + format; record += 1 + format) {
    MatrixLayout layout = { matrix_formats[format], records[record][0],
      records[record][1], STORAGE_GUARD_AFTER };

    for (gint i = 0; i < COUNT (searches) * COUNT (sizes); i++) {
      rig_set (rig, "%s", searches[i / COUNT (sizes)]);
      check_random_matrix (rig, &layout, sizes[i % COUNT (sizes)][0],
          sizes[i % COUNT (sizes)][1]);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_the_value_range_is_exact_at_the_formats_limits)
{
  static const gchar *const bounds[] = { "-inf", "-1e39", "-2147483648",
    "-2147483647.5", "-1e-50", "-0", "1e-50", "0.1", "16777217", "2147483647",
    "4294967294.5", "4294967295", "1e39", "inf" };
  static gdouble values[N_MATRIX_FORMATS][8] = {
    { G_MININT32, G_MININT32 + 1, -1, 0, 16777216, 16777217, G_MAXINT32 - 1,
        G_MAXINT32 },
    { 0, 1, 16777216, 16777217, G_MAXINT32, 2147483648.0, G_MAXUINT32 - 1,
        G_MAXUINT32 },
    { -INFINITY, -G_MAXFLOAT, -0.0, 0, (gfloat) 0.1, 16777216, G_MAXFLOAT,
        INFINITY },
  };
  gint format = __i__ / N_VARIANTS;
  g_autoptr (Rig) rig = picker_new (__i__ % N_VARIANTS);
  MatrixLayout layout = { .format = matrix_formats[format], .record_size = 4 };

  for (gint i = 0; i < COUNT (bounds) * COUNT (bounds); i++) {
    rig_set (rig, "order=%s min-value=%s max-value=%s",
        i % 3 ? "smallest" : "largest", bounds[i % COUNT (bounds)],
        bounds[i / COUNT (bounds)]);
    check_matrix (rig, &layout, (Plane){ 4, 2, 4, values[format] });
  }
}
GST_END_TEST;

GST_START_TEST (test_nan_never_qualifies_infinities_do_and_zeros_tie)
{
  gdouble mixed[] = { NAN, 0.0, -0.0, INFINITY, -NAN, 0.0, -INFINITY, -0.0 };
  gdouble all_nan[] = { NAN, -NAN, NAN, NAN };
  g_autoptr (Rig) rig = picker_new (__i__);
  MatrixLayout layout = { .format = "F32LE", .record_size = 4 };

  for (gint largest = 0; largest <= 1; largest++) {
    rig_set (rig, "order=%s", largest ? "largest" : "smallest");
    check_matrix (rig, &layout, (Plane){ 4, 2, 4, mixed });
    check_matrix (rig, &layout, (Plane){ 2, 2, 2, all_nan });
  }
}
GST_END_TEST;

GST_START_TEST (test_the_12_lowest_of_4096_by_4096_records)
{
  g_autoptr (Rig) rig = picker_new (__i__);
  g_autoptr (Picture) matrix = picture_new_scratch (4096, 4096);
  Plane values = matrix->components[0];
  g_autoptr (GRand) rand = g_rand_new_with_seed (4096);

  FOR_EACH_SAMPLE (values, x, y)
    AT (values, x, y) = (gint32) g_rand_int (rand);
  AT (values, 4095, 4095) = G_MININT32;
  /* Only the reference gets this limit, which spares it a sort of 16 million
   * values. */
  gst_structure_set (
      rig->settings, "max-value", G_TYPE_STRING, "-2147000000", NULL);
  check_matrix (rig,
      &(MatrixLayout){
          .format = "S32LE", .record_size = 20, .value_offset = 16 },
      values);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_format_and_record_layout, 0,
      N_MATRIX_FORMATS * N_VARIANTS);
  tcase_add_loop_test (tests,
      test_the_value_range_is_exact_at_the_formats_limits, 0,
      N_MATRIX_FORMATS * N_VARIANTS);
  tcase_add_loop_test (tests,
      test_nan_never_qualifies_infinities_do_and_zeros_tie, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_the_12_lowest_of_4096_by_4096_records, 0, N_VARIANTS);
}
