/* value-depth: the same numbers do the same to video of any depth.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

/* Each pair of settings is the same on 10-bit video. */
static const struct {
  const gchar *element, *own, *other;
  gdouble factor; /* of the other's reported values */
} cases[] = {
  { "gpuanisodiff", "kappa=60", "value-depth=8 kappa=15", 0.25 },
  { "gpuanisodiff", "kappa=60", "value-depth=1 kappa=15", 0.25 },
  { "gpuanisodiff", "auto-kappa=true", "value-depth=16 auto-kappa=true", 64 },
  { "gpusobel", "threshold=80 canny-low=50 canny-high=150",
      "value-depth=8 threshold=20", 0.25 },
  { "gpusobel", "output=canny threshold=4 canny-low=50 canny-high=150",
      "value-depth=8 output=canny threshold=1", 0.25 },
  { "gpuminpick", "min-value=400 max-value=404 count=99",
      "value-depth=8 min-value=100 max-value=101 count=99", 0.25 },
};

static const gchar *const reported_values[] = { "kappa", "max-gradient",
  "mean-gradient", "rms-gradient", "threshold", "canny-low", "canny-high",
  "value", NULL };

static void
check_scaled (
    const gchar *field, const GValue *own, const GValue *other, gdouble factor)
{
  if (!GST_VALUE_HOLDS_ARRAY (own)) {
    fail_unless (g_value_get_double (own) > 0 &&
            g_value_get_double (own) * factor == g_value_get_double (other),
        "%s is not scaled", field);
    return;
  }
  fail_unless (gst_value_array_get_size (own) > 0 &&
      gst_value_array_get_size (own) == gst_value_array_get_size (other));
  for (guint i = 0; i < gst_value_array_get_size (own); i++)
    check_scaled (field, gst_value_array_get_value (own, i),
        gst_value_array_get_value (other, i), factor);
}

GST_START_TEST (test_values_are_set_and_reported_in_the_chosen_depth)
{
  g_autoptr (Picture) in = picture_new ("P010_10LE", 161, 121, PATTERN_SCENE);
  g_autoptr (Rig) own =
      rig_new (cases[__i__].element, "post-messages=true %s", cases[__i__].own);
  g_autoptr (Rig) other = rig_new (
      cases[__i__].element, "post-messages=true %s", cases[__i__].other);
  g_autoptr (Picture) expected = rig_filter (own, in);
  g_autoptr (Picture) actual = rig_filter (other, in);
  g_autoptr (GstStructure) own_fields = rig_pop_element_message (own);
  g_autoptr (GstStructure) other_fields = rig_pop_element_message (other);
  gint n_checked = 0;

  fail_unless (picture_equal (actual, expected));
  for (const gchar *const *field = reported_values; *field; field++) {
    if (gst_structure_has_field (own_fields, *field)) {
      check_scaled (*field, gst_structure_get_value (own_fields, *field),
          gst_structure_get_value (other_fields, *field), cases[__i__].factor);
      n_checked++;
    }
  }
  fail_unless (n_checked > 0);
}
GST_END_TEST;

GST_START_TEST (test_the_outputs_depth_does_not_count)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 33, 9, PATTERN_SCENE);
  gdouble largest[2];

  for (gint i = 0; i < 2; i++) {
    g_autoptr (Rig) rig =
        rig_new ("gpusobel", "post-messages=true value-depth=%d", 8 * i);

    rig_ask_for (rig, "video/x-raw,format=GRAY16_LE");
    picture_free (rig_filter (rig, in));
    g_autoptr (GstStructure) message = rig_pop_element_message (rig);
    largest[i] = message_double (message, "max-gradient");
  }
  fail_unless (largest[0] > 0 && largest[1] == largest[0]);
}
GST_END_TEST;

GST_START_TEST (test_a_matrix_is_not_scaled)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick", "value-depth=8");

  check_random_matrix (
      rig, &(MatrixLayout){ .format = "S32LE", .record_size = 4 }, 40, 30);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_values_are_set_and_reported_in_the_chosen_depth, 0, COUNT (cases));
  tcase_add_test (tests, test_the_outputs_depth_does_not_count);
  tcase_add_test (tests, test_a_matrix_is_not_scaled);
}
