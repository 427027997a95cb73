/* Films a scene under noise, and takes it through the temporal average.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shoot.h"

#include <math.h>

Shoot
shoot_start (gint variant, const gchar *settings, const gchar *format,
    gint width, gint height)
{
  return (Shoot){
    .rig = rig_new ("gpuanisodiff",
        "kernel-variant=%s temporal=16 iterations=0 kappa=%g %s",
        variants[variant], SIGMA, settings),
    .rand = g_rand_new_with_seed (1),
    .clean = picture_new (format, width, height, PATTERN_BLACK),
  };
}

void
shoot_clear (Shoot *shoot)
{
  rig_free (shoot->rig);
  g_rand_free (shoot->rand);
  picture_free (shoot->clean);
  g_clear_pointer (&shoot->noisy, picture_free);
  g_clear_pointer (&shoot->out, picture_free);
}

void
add_noise (Shoot *shoot, gdouble sigma)
{
  g_clear_pointer (&shoot->noisy, picture_free);
  shoot->noisy = picture_new_noisy (shoot->clean, sigma, shoot->rand);
}

void
filter (Shoot *shoot)
{
  g_clear_pointer (&shoot->out, picture_free);
  shoot->out = rig_filter (shoot->rig, shoot->noisy);
}

void
hold (Shoot *shoot, gint frames, gdouble sigma)
{
  for (gint frame = 0; frame < frames; frame++) {
    add_noise (shoot, sigma);
    filter (shoot);
  }
}

void
film (Shoot *shoot, Camera camera, gint frames, gdouble sigma)
{
  for (gint frame = 0; frame < frames; frame++) {
    scene_film (shoot->clean, 0, camera, frame);
    hold (shoot, 1, sigma);
  }
}

void
check_error (
    const Shoot *shoot, Plane out, Plane clean, gdouble least, gdouble most)
{
  gdouble error = plane_error (out, clean);

  fail_unless (error >= least && error <= most,
      "%s: the error is %.2f, not %.2f to %.2f", shoot->rig->situation->str,
      error, least, most);
}

void
check_errors (const Shoot *shoot, gdouble least, gdouble most)
{
  for (gint c = 0; c < shoot->out->n_components; c++)
    check_error (shoot, shoot->out->components[c], shoot->clean->components[c],
        least, most);
}

void
check_no_past (const Shoot *shoot)
{
  g_autoptr (Picture) expected =
      picture_new_for_caps (shoot->noisy->caps, PATTERN_BLACK);

  reference_diffusion (shoot->rig->settings, shoot->noisy, expected);
  for (gint c = 0; c < expected->n_components; c++)
    check_within_one (shoot->rig, shoot->out->components[c],
        expected->components[c], "with no past");
}
