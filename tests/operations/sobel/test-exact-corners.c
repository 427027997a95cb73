/* The corner measure of 8-bit samples, which a CPU computes in integers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

static Rig *
finder_new (const gchar *border)
{
  Rig *rig = rig_new (
      "gpusobel", "kernel-variant=vector output=corners border=%s", border);

  rig_ask_for (rig, "video/x-raw,format=GRAY16_LE");
  return rig;
}

GST_START_TEST (test_every_window_and_size)
{
  g_autoptr (Rig) rig = finder_new (borders[__i__]);

  check_every_size (rig, "GRAY8", PATTERN_NOISE);
  for (gint window = 3; window <= 15; window += 2) {
    rig_set (rig, "corner-window=%d", window);
    check_every_pattern (rig, "GRAY8", 45, 37);
    check_pattern (rig, "GRAY8", 3, 2, PATTERN_NOISE);
    check_pattern (
        rig, "GRAY8,interlace-mode=interleaved", 32, 9, PATTERN_NOISE);
  }
  rig_set (rig, "threshold=20 invert=true");
  check_every_pattern (rig, "GRAY8", 45, 37);
}
GST_END_TEST;

GST_START_TEST (test_the_strongest_slanted_stripes_have_no_corner)
{
  g_autoptr (Rig) rig = finder_new ("clamp");
  g_autoptr (Picture) in = picture_new ("GRAY8", 60, 50, PATTERN_BLACK);

  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) = (x + y) % 6 < 3 ? 255 : 2;
  rig_set (rig, "corner-window=15");
  g_autoptr (Picture) out = check_and_read (rig, in);

  check_flat (rig, plane_window (out->components[0], 8, 8, 44, 34), 0);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_window_and_size, 0, N_BORDERS);
  tcase_add_test (tests, test_the_strongest_slanted_stripes_have_no_corner);
}
