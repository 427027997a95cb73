/* What gpusobel makes of the gradient: outputs, threshold, normalize, overlay,
 * the message. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"

#include <math.h>

/* Each row runs on every variant. */
static const struct {
  const gchar *format, *settings;
} modes[] = {
  { "GRAY8", "post-messages=true" },
  { "GRAY8", "output=x gain=2.5" },
  { "GRAY16_LE",
      "output=y mask-size=5 border=mirror normalize=true invert=true" },
  { "GRAY8", "output=direction" },
  { "P010_10LE",
      "output=direction threshold=90 gain=3 norm=l1 operator=scharr invert=true" },
  { "GRAY16_LE",
      "threshold=9000 gain=0.1 mask-size=7 border=zero post-messages=true" },
  { "GRAY8", "output=canny" },
  { "GRAY16_LE",
      "output=canny norm=l1 mask-size=7 canny-low=2000 canny-high=9000 invert=true" },
  { "NV12,interlace-mode=interleaved",
      "output=canny overlay=true overlay-color=0xc0ff2080" },
  { "YUY2",
      "overlay=true normalize=true gain=9 norm=l1 operator=prewitt post-messages=true" },
  { "ARGB", "overlay=true overlay-color=0x801040f0 output=x threshold=20" },
};

GST_START_TEST (test_every_mode_gives_the_same_bytes_on_every_variant)
{
  g_autoptr (Rig) vector = rig_new_for_kernel (0);
  g_autoptr (Rig) tiled = rig_new_for_kernel (1);
  g_autoptr (Rig) image = rig_new_for_kernel (2);
  /* The first comes twice: a second run must not differ either. */
  Rig *rigs[] = { vector, tiled, image, vector };

  for (gint i = 0; i < N_SOBEL_VARIANTS; i++)
    rig_set (rigs[i], "%s", modes[__i__].settings);
  check_rigs_agree (rigs, COUNT (rigs), modes[__i__].format, 163, 71);
}
GST_END_TEST;

GST_START_TEST (test_x_grows_to_the_right_and_y_downward)
{
  static const struct {
    gint dx, dy;
    gdouble x, y, direction;
  } slopes[] = {
    /* A slope of 1000 has a gradient of 2000, which moves the middle grey by
       half as much. */
    { 1, 0, 33767.5, 32767.5, 0 },
    { 0, 1, 32767.5, 33767.5, 65535 * 0.25 },
    { -1, 0, 31767.5, 32767.5, 65535 * 0.5 },
    { 1, -1, 33767.5, 31767.5, 65535 * 0.875 },
  };
  static const gchar *const outputs[] = { "x", "y", "direction" };
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 5, 5, PATTERN_BLACK);

  for (gint i = 0; i < COUNT (slopes); i++) {
    gdouble expected[] = { slopes[i].x, slopes[i].y, slopes[i].direction };

    FOR_EACH_SAMPLE (in->components[0], x, y)
      AT (in->components[0], x, y) =
          30000 + 1000 * (slopes[i].dx * x + slopes[i].dy * y);
    for (gint output = 0; output < COUNT (outputs); output++) {
      rig_set (rig, "output=%s", outputs[output]);
      g_autoptr (Picture) out = check_and_read (rig, in);

      fail_unless (
          fabs (AT (out->components[0], 2, 2) - expected[output]) <= 1);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_a_gradient_equal_to_the_threshold_reaches_it)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 20, 20, PATTERN_BLACK);

  /* The gradient is (6, 8). */
  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) = 3 * x + 4 * y;
  for (gint above = 0; above <= 1; above++) {
    rig_set (rig, "gain=0.01 threshold=%s", above ? "10.0000001" : "10");
    g_autoptr (Picture) out = check_and_read (rig, in);

    check_flat (
        rig, plane_window (out->components[0], 1, 1, 18, 18), above ? 0 : 255);
  }
}
GST_END_TEST;

GST_START_TEST (test_normalize_gives_a_thermal_frame_full_contrast)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s normalize=true", variants[__i__]);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 320, 240, PATTERN_BLACK);

  /* Each frame is scaled by its own largest gradient, not by that of the one
   * before. */
  for (gint span = 250; span >= 0; span -= 125) {
    plane_fill (in->components[0], 29000);
    plane_fill (
        plane_window (in->components[0], 300, 0, 20, 240), 29000 + span);
    g_autoptr (Picture) out = check_and_read (rig, in);

    check_flat (rig, plane_window (out->components[0], 0, 0, 299, 240), 0);
    check_flat (rig, plane_window (out->components[0], 299, 0, 2, 240),
        span > 0 ? 65535 : 0);
  }
}
GST_END_TEST;

GST_START_TEST (test_normalize_and_the_message_at_every_size)
{
  g_autoptr (Rig) rig = rig_new ("gpusobel",
      "kernel-variant=%s normalize=true post-messages=true", variants[__i__]);

  check_every_size (rig, "GRAY16_LE", PATTERN_SCENE);
}
GST_END_TEST;

GST_START_TEST (test_canny_at_every_size)
{
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=%s output=canny", variants[__i__]);

  check_every_size (rig, "GRAY8", PATTERN_SCENE);
  rig_set (rig, "canny-low=60 canny-high=5");
  check_every_pattern (rig, "GRAY8", 141, 67);
  rig_set (rig, "canny-low=0 canny-high=0");
  check_every_pattern (rig, "GRAY8", 141, 67);
}
GST_END_TEST;

GST_START_TEST (test_overlay_converts_the_colour)
{
  static const struct {
    const gchar *format;
    gdouble red[3];
  } cases[] = {
    { "Y444,colorimetry=bt601", { 81, 90, 240 } },
    { "Y444,colorimetry=bt709", { 63, 102, 240 } },
    { "Y444,colorimetry=1:4:0:0", { 76, 85, 255 } },
    { "BGR", { 255, 0, 0 } },
    { "GRAY8", { 76 } },
  };
  /* A flat frame has no edges, so inverted it is all colour. */
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "overlay=true overlay-color=0xffff0000 invert=true");

  for (gint i = 0; i < COUNT (cases); i++) {
    g_autoptr (Picture) in = picture_new (cases[i].format, 9, 7, PATTERN_WHITE);
    g_autoptr (Picture) out = check_and_read (rig, in);

    for (gint c = 0; c < out->n_components; c++)
      check_flat (rig, out->components[c], cases[i].red[c]);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_every_mode_gives_the_same_bytes_on_every_variant, 0, COUNT (modes));
  tcase_add_test (tests, test_x_grows_to_the_right_and_y_downward);
  tcase_add_loop_test (tests, test_a_gradient_equal_to_the_threshold_reaches_it,
      0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests,
      test_normalize_gives_a_thermal_frame_full_contrast, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (
      tests, test_normalize_and_the_message_at_every_size, 0, N_SOBEL_VARIANTS);
  tcase_add_loop_test (tests, test_canny_at_every_size, 0, N_SOBEL_VARIANTS);
  tcase_add_test (tests, test_overlay_converts_the_colour);
}
