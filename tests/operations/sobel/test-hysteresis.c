/* Canny's hysteresis, on pictures that a flood cannot finish.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "layer/clprobe.h"

/* A faint band that winds from the top left to the middle, where it returns its
 * end. */
static Pick
draw_spiral (Plane plane)
{
  const gint band = 6;
  gint x = band, y = band, dx = 1, dy = 0;

  for (gint leg = 0;; leg++) {
    gint length = plane.width - 3 * band - MAX (leg - 1, 0) / 2 * 2 * band;
    gint turned = -dy;

    if (length < 2 * band)
      return (Pick){ .x = x, .y = y };
    for (gint i = 0; i < length; i++, x += dx, y += dy)
      plane_fill (plane_window (plane, x, y, band, band), 20);
    dy = dx;
    dx = turned;
  }
}

/* The start fades in from strong, too gently to break the band's outline. */
static void
seed_spiral (Plane plane)
{
  for (gint x = 6; x < 46; x++)
    plane_fill (plane_window (plane, x, 6, 1, 6), 66 - x);
}

GST_START_TEST (test_canny_links_a_weak_spiral_to_its_end)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s output=canny", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY8", 600, 600, PATTERN_BLACK);
  Pick end = draw_spiral (in->components[0]);
  g_autoptr (Picture) unseeded = check_and_read (rig, in);
  gint n_edges = 0;

  check_flat (rig, unseeded->components[0], 0);

  seed_spiral (in->components[0]);
  g_autoptr (Picture) out = check_and_read (rig, in);
  Plane around_end =
      plane_window (out->components[0], end.x - 2, end.y - 2, 10, 10);

  FOR_EACH_SAMPLE (around_end, x, y)
    n_edges += AT (around_end, x, y) == 255;
  fail_unless (
      ABS (end.x - 300) < 20 && ABS (end.y - 300) < 20 && n_edges >= 10);
}
GST_END_TEST;

GST_START_TEST (
    test_a_spiral_takes_no_more_launches_or_waits_than_a_blank_frame)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s output=canny", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY8", 600, 600, PATTERN_BLACK);

  picture_free (rig_filter (rig, in));
  cl_probe_take_counts ();
  picture_free (rig_filter (rig, in));
  ClProbeCounts blank = cl_probe_take_counts ();

  draw_spiral (in->components[0]);
  seed_spiral (in->components[0]);
  picture_free (rig_filter (rig, in));
  ClProbeCounts spiral = cl_probe_take_counts ();

  fail_unless_equals_int (blank.launches, 7);
  fail_unless_equals_int (spiral.launches, 7);

  /* The driver's own waits are those of any other output. */
  rig_set (rig, "output=magnitude");
  picture_free (rig_filter (rig, in));
  cl_probe_take_counts ();
  picture_free (rig_filter (rig, in));
  fail_unless_equals_int (spiral.stalls, cl_probe_take_counts ().stalls);
}
GST_END_TEST;

/* Noise has ridges that fork and touch in every way. With few seeds, most of
 * them are linked only from far away, and some not at all. */
GST_START_TEST (test_a_maze_with_few_seeds)
{
  static const gint lows[] = { 0, 40, 70 }, highs[] = { 170, 215, 235 };
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s output=canny", variants[__i__]);

  for (gint i = 0; i < COUNT (lows) * COUNT (highs); i++) {
    rig_set (rig, "canny-low=%d canny-high=%d", lows[i % COUNT (lows)],
        highs[i / COUNT (lows)]);
    check_pattern (rig, "GRAY8", 256 + 11 * i, 400, PATTERN_NOISE);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_canny_links_a_weak_spiral_to_its_end, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_spiral_takes_no_more_launches_or_waits_than_a_blank_frame, 0,
      N_VARIANTS);
  tcase_add_loop_test (tests, test_a_maze_with_few_seeds, 0, N_VARIANTS);
}
