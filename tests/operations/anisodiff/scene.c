/* A scene that can be filmed from anywhere, and noise to put on it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scene.h"

#include <math.h>

#define N_WAVES 12
#define GOLDEN_ANGLE 2.39996

/* Waves from 6 to 140 pixels long, in unrelated directions. */
static void
add_wave (Plane plane, gint wave, gint pattern, gdouble pixel_size,
    Camera camera, gdouble time, gdouble height)
{
  gdouble frequency = pow (0.75, wave);
  gdouble direction = GOLDEN_ANGLE * wave + pattern;
  gdouble turned = direction + camera.degrees * time * G_PI / 180;
  gdouble step = frequency * pixel_size * pow (1 + camera.zoom, -time);
  gdouble across = step * cos (turned), down = step * sin (turned);
  gdouble phase = wave * (wave + pattern) +
      frequency * time *
          (camera.x * cos (direction) + camera.y * sin (direction));

  FOR_EACH_SAMPLE (plane, x, y)
    AT (plane, x, y) += height *
        sin (phase + across * (x - plane.width / 2.0) +
            down * (y - plane.height / 2.0));
}

void
scene_film (Picture *picture, gint scene, Camera camera, gdouble time)
{
  gdouble level = (picture_peak (picture) + 1) / 256;

  for (gint c = 0; c < picture->n_components; c++) {
    Plane plane = picture->components[c];

    plane_fill (plane, 128 * level);
    for (gint wave = 0; wave < N_WAVES; wave++)
      add_wave (plane, wave, 4 * scene + c,
          round ((gdouble) picture->info.width / plane.width), camera, time,
          96 * level / N_WAVES);
  }
}

gdouble
random_normal (GRand *rand)
{
  gdouble radius = sqrt (-2 * log (1 - g_rand_double (rand)));

  return radius * cos (2 * G_PI * g_rand_double (rand));
}

void
scene_add_grain (Plane plane, gdouble sigma, GRand *rand)
{
  static const gdouble taps[] = { 1, 4, 6, 4, 1 }, sum_of_squares = 70;
  g_autoptr (Picture) white =
      picture_new ("GRAY8", plane.width + 4, plane.height + 4, PATTERN_BLACK);

  FOR_EACH_SAMPLE (white->components[0], x, y)
    AT (white->components[0], x, y) = sigma * random_normal (rand);
  FOR_EACH_SAMPLE (plane, x, y)
    for (gint i = 0; i < 25; i++)
      AT (plane, x, y) += taps[i % 5] * taps[i / 5] / sum_of_squares *
          AT (white->components[0], x + i % 5, y + i / 5);
}

Picture *
picture_new_noisy (const Picture *clean, gdouble sigma, GRand *rand)
{
  Picture *noisy = picture_new_for_caps (clean->caps, PATTERN_BLACK);
  gdouble peak = picture_peak (clean);

  if (clean->n_fields == 1)
    picture_make_progressive (noisy);
  for (gint c = 0; c < clean->n_components; c++) {
    FOR_EACH_SAMPLE (noisy->components[c], x, y) {
      gdouble sample = round (
          AT (clean->components[c], x, y) + sigma * random_normal (rand));

      AT (noisy->components[c], x, y) = CLAMP (sample, 0, peak);
    }
  }
  return noisy;
}

gdouble
plane_error (Plane a, Plane b)
{
  gdouble squares = 0;

  FOR_EACH_SAMPLE (a, x, y)
    squares += pow (AT (a, x, y) - AT (b, x, y), 2);
  return sqrt (squares / a.width / a.height);
}

gdouble
plane_mean (Plane plane)
{
  gdouble sum = 0;

  FOR_EACH_SAMPLE (plane, x, y)
    sum += AT (plane, x, y);
  return sum / plane.width / plane.height;
}
