/* What gpusobel computes in floats: sigma, components=all and corners.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

#include <math.h>

typedef struct {
  const gchar *format, *settings;
} Mode;

static const Mode modes[] = {
  { "GRAY8", "sigma=0.2 gain=3 post-messages=true" },
  { "GRAY16_LE", "sigma=8 border=mirror normalize=true" },
  { "GRAY8", "sigma=2.5 border=zero threshold=6" },
  { "GRAY8", "sigma=1.4 output=canny canny-low=4 canny-high=12" },
  { "GRAY8", "output=corners gain=4 post-messages=true" },
  { "GRAY8", "output=corners corner-window=4 threshold=10 invert=true" },
  { "GRAY16_LE",
      "output=corners corner-window=15 sigma=1 border=mirror normalize=true" },
  { "GRAY16_LE", "output=corners corner-window=3 border=zero overlay=true" },
  { "NV12,interlace-mode=interleaved",
      "components=all sigma=0.8 output=direction mask-size=5 norm=l1" },
};

GST_START_TEST (test_every_mode_gives_the_same_bytes_on_every_variant)
{
  g_autoptr (Rig) vector = rig_new_for_kernel (0);
  g_autoptr (Rig) tiled = rig_new_for_kernel (1);
  g_autoptr (Rig) image = rig_new_for_kernel (2);
  Rig *rigs[] = { vector, tiled, image };

  for (gint i = 0; i < COUNT (rigs); i++)
    rig_set (rigs[i], "%s", modes[__i__].settings);
  check_rigs_agree (rigs, COUNT (rigs), modes[__i__].format, 83, 42);
}
GST_END_TEST;

GST_START_TEST (test_blurred_corners_at_every_size)
{
  g_autoptr (Rig) rig = rig_new ("gpusobel",
      "kernel-variant=%s output=corners corner-window=3 sigma=0.7 border=%s",
      variants[__i__], borders[1 + __i__]);

  check_every_size (rig, "GRAY16_LE", PATTERN_NOISE);
}
GST_END_TEST;

static const Mode filters[] = {
  { "GRAY8", "gain=6" },
  { "GRAY16_LE", "output=corners corner-window=3 gain=8" },
  { "BGRA", "output=corners corner-window=7 mask-size=5 gain=8" },
};

/* The tiled variant keeps up to 8 pixels of reach in local memory. 337 columns
 * leave one for the last tile, whether its margins are 4 or 8. */
GST_START_TEST (test_no_reach_shows_a_seam)
{
  const gchar *format = filters[__i__].format;

  for (gint radius = 0; radius <= 8; radius++) {
    g_autoptr (Picture) in =
        picture_new (format, 337, 109 + radius % 2, PATTERN_NOISE);
    g_autoptr (Picture) first = NULL;

    for (gint i = 0; i < N_VARIANTS; i++) {
      g_autoptr (Rig) rig =
          rig_new ("gpusobel", "kernel-variant=%s %s sigma=%.2f border=%s",
              variants[i], filters[__i__].settings, radius * 0.33,
              borders[(radius + __i__) % N_BORDERS]);
      g_autoptr (Picture) out = check_and_read (rig, in);

      if (!first)
        first = g_steal_pointer (&out);
      else
        fail_unless (picture_equal (first, out), "%s", rig->situation->str);
    }
  }
}
GST_END_TEST;

/* Rounded in between, the blur of this dot would be black. */
GST_START_TEST (test_the_blur_is_not_rounded)
{
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", "kernel-variant=%s sigma=2 gain=5000", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY8", 31, 31, PATTERN_BLACK);

  AT (in->components[0], 15, 15) = 1;
  g_autoptr (Picture) out = check_and_read (rig, in);

  /* The blur's radius is 6, and the mask's 1. */
  fail_unless (AT (out->components[0], 17, 15) > 100);
  fail_unless (AT (out->components[0], 22, 15) > 0);
  fail_unless (AT (out->components[0], 23, 15) == 0);
}
GST_END_TEST;

GST_START_TEST (test_a_narrow_band_of_large_values_keeps_its_precision)
{
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", "kernel-variant=%s sigma=5 normalize=true", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 90, 70, PATTERN_SCENE);

  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) =
        60000 + floor (AT (in->components[0], x, y) / 1000);
  check_picture (rig, in, NULL);
}
GST_END_TEST;

GST_START_TEST (test_all_components_see_red_beside_green)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);
  g_autoptr (Picture) in = picture_new ("RGB", 40, 6, PATTERN_BLACK);

  plane_fill (plane_window (in->components[0], 0, 0, 20, 6), 255);
  plane_fill (plane_window (in->components[1], 20, 0, 20, 6), 130);
  for (gint all = 0; all <= 1; all++) {
    rig_set (rig, "components=%s", all ? "all" : "luma");
    g_autoptr (Picture) out = check_and_read (rig, in);

    check_flat (rig, plane_window (out->components[1], 19, 0, 2, 6), 255 * all);
  }
  check_every_pattern (rig, "RGB", 37, 9);
}
GST_END_TEST;

GST_START_TEST (test_corners_are_no_edges)
{
  g_autoptr (Rig) rig = rig_new (
      "gpusobel", "kernel-variant=%s output=corners gain=8", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 60, 60, PATTERN_BLACK);

  /* A slanted edge, on which the determinant cancels, and a dim square. */
  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) =
        round (32000 + 32000 * tanh ((x + y - 80) / 2.0));
  plane_fill (plane_window (in->components[0], 10, 10, 16, 16), 4000);
  g_autoptr (Picture) out = check_and_read (rig, in);

  check_flat (rig, plane_window (out->components[0], 30, 30, 20, 20), 0);
  check_flat (rig, plane_window (out->components[0], 14, 6, 8, 8), 0);
  fail_unless (AT (out->components[0], 11, 11) > 8000);

  /* A slope has one direction too, and here no two products round alike. */
  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) = 613 * x + 487 * y;
  g_autoptr (Picture) flat = check_and_read (rig, in);

  check_flat (rig, plane_window (flat->components[0], 3, 3, 54, 54), 0);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_every_mode_gives_the_same_bytes_on_every_variant, 0, COUNT (modes));
  tcase_add_loop_test (
      tests, test_blurred_corners_at_every_size, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_no_reach_shows_a_seam, 0, COUNT (filters));
  tcase_add_loop_test (tests, test_the_blur_is_not_rounded, 0, N_VARIANTS);
  tcase_add_loop_test (tests,
      test_a_narrow_band_of_large_values_keeps_its_precision, 0, N_VARIANTS);
  tcase_add_loop_test (
      tests, test_all_components_see_red_beside_green, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_corners_are_no_edges, 0, N_VARIANTS);
}
