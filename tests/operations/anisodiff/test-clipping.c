/* The temporal average of noise that a camera has clipped at black or white.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shoot.h"

#include <math.h>

#define BAR_ROWS 24

/* In levels of 8 bits. */
typedef struct {
  gdouble level, sigma;
  gdouble black, white; /* where the camera clips */
} Wall;

static gdouble
get_unit (const Shoot *shoot)
{
  return (picture_peak (shoot->clean) + 1) / 256;
}

static void
add_clipped_noise (Shoot *shoot, Wall wall)
{
  gdouble unit = get_unit (shoot);

  plane_fill (shoot->clean->components[0], unit * wall.level);
  add_noise (shoot, unit * wall.sigma);

  Plane luma = shoot->noisy->components[0];
  FOR_EACH_SAMPLE (luma, x, y)
    AT (luma, x, y) =
        CLAMP (AT (luma, x, y), unit * wall.black, unit * wall.white);
}

GST_START_TEST (test_a_wall_keeps_its_level)
{
  static const struct {
    const gchar *format;
    Wall wall;
    gdouble tolerance;
    gdouble least_bias; /* of the input, or 0 if it is not checked */
  } cases[] = {
    { "GRAY8", { 5, 20, 0, 255 }, 2, 5 },
    { "GRAY8", { 250, 20, 0, 255 }, 2, 5 },
    { "GRAY8", { 19, 10, 16, 235 }, 1, 2 },
    { "GRAY8", { 232, 10, 16, 235 }, 1, 2 },
    { "GRAY16_LE", { 19, 10, 16, 235 }, 1.3, 2 },
    /* These pass the studio's levels. */
    { "GRAY8", { 19, 5, 0, 255 }, 0.3, 0 },
    { "GRAY8", { 232, 5, 0, 255 }, 0.3, 0 },
    { "GRAY8", { 24, 25, 0, 255 }, 1, 0 },
  };

  for (gsize i = 0; i < COUNT (cases); i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__, "auto-kappa=true", cases[i].format, WIDTH, HEIGHT);

    for (gint frame = 0; frame < 2 * FRAMES; frame++) {
      add_clipped_noise (&shoot, cases[i].wall);
      filter (&shoot);
    }

    gdouble bias = plane_mean (shoot.noisy->components[0]) / get_unit (&shoot) -
        cases[i].wall.level;
    fail_unless (cases[i].least_bias == 0 || fabs (bias) > cases[i].least_bias,
        "clipping moved wall %" G_GSIZE_FORMAT " by only %g", i, bias);

    gdouble level = plane_mean (shoot.out->components[0]) / get_unit (&shoot);
    fail_unless (fabs (level - cases[i].wall.level) < cases[i].tolerance,
        "wall %" G_GSIZE_FORMAT " is at %g, not %g", i, level,
        cases[i].wall.level);
  }
}
GST_END_TEST;

/* The noise falls halfway, and with it the shift of clipped samples. */
GST_START_TEST (test_a_clean_bar_keeps_its_level)
{
  static const struct {
    gdouble wall, bar, tolerance;
  } cases[] = { { 19, 16, 0 }, { 232, 235, 0 }, { 19, 9, 2 }, { 232, 245, 2 } };

  for (gsize i = 0; i < COUNT (cases); i++) {
    g_auto (Shoot) shoot =
        shoot_start (__i__, "auto-kappa=true", "GRAY8", WIDTH, HEIGHT);

    for (gint frame = 0; frame < 2 * FRAMES; frame++) {
      add_clipped_noise (
          &shoot, (Wall){ cases[i].wall, frame < FRAMES ? 12 : 6, 16, 235 });
      plane_fill (
          plane_window (shoot.noisy->components[0], 0, 0, WIDTH, BAR_ROWS),
          cases[i].bar);
      filter (&shoot);

      Plane bar = plane_window (shoot.out->components[0], 0, 0, WIDTH, 8);
      FOR_EACH_SAMPLE (bar, x, y)
        fail_unless (fabs (AT (bar, x, y) - cases[i].bar) <= cases[i].tolerance,
            "a bar of %g is %g in frame %d", cases[i].bar, AT (bar, x, y),
            frame);
    }
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_a_wall_keeps_its_level, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_a_clean_bar_keeps_its_level, 0, N_VARIANTS);
}
