/* The elements beside what the device can do at best.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sections.h"
#include "stopwatch.h"
#include "yardsticks.h"

#include <stdio.h>

#define DIFFUSION "gpuanisodiff kappa=30 iterations=15"
/* For a pixel and an iteration: 4 fluxes of 4 operations, and 10 to apply them.
 */
#define DIFFUSION_OPERATIONS 26
#define UHD_PIXELS ((gsize) UHD_WIDTH * UHD_HEIGHT)
#define CHAIN_FRAMES 64
#define CHAIN_SECONDS 0.3
#define BEYOND_CACHES ((gsize) 256 << 20)

static Lap
time_grey (const gchar *elements, gint width, gint height, TrialRoute route)
{
  g_autoptr (Trial) trial =
      trial_new_for_scene (elements, "GRAY8", width, height, route);

  return stopwatch_time (trial);
}

static Lap
time_on_device (const gchar *elements)
{
  return time_grey (elements, UHD_WIDTH, UHD_HEIGHT, TRIAL_RESIDENT);
}

static void
report_floor (const gchar *work, gint width, gint height,
    const gchar *floor_name, gdouble floor)
{
  Lap lap = time_grey (work, width, height, TRIAL_END_TO_END);

  g_print ("| %s | %dx%d | %s | %.3f | %.3f | %.3f | %.3f | %.1f |\n", work,
      width, height, floor_name, 1e3 * lap.in_all, 1e3 * lap.in_kernels,
      1e3 * (lap.in_all - lap.in_kernels), 1e3 * floor, lap.in_kernels / floor);
}

void
report_floors (void)
{
  static const gint sizes[][2] = { { 1920, 1080 }, { 7680, 4320 } };
  g_autoptr (Yardsticks) yardsticks = yardsticks_new ();

  stopwatch_enable ();
  g_print (
      "\n| Work on GRAY8 | Size | Floor | In all, ms | Kernels, ms | The rest, ms | Floor, ms | Kernels / floor |\n"
      "|---|---|---|--:|--:|--:|--:|--:|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    gint width = sizes[i][0], height = sizes[i][1];
    gsize pixels = (gsize) width * height;
    gdouble copy = yardsticks_time_pass (yardsticks, "copy", pixels);

    report_floor ("gpusobel norm=l1 gain=4", width, height, "a copy", copy);
    report_floor ("gpusobel", width, height, "a copy", copy);
    report_floor ("gpuminpick", width, height, "a read",
        yardsticks_time_pass (yardsticks, "read", pixels));
    report_floor (DIFFUSION, width, height, "peak arithmetic",
        yardsticks_time_arithmetic (
            yardsticks, 15.0 * DIFFUSION_OPERATIONS * (gdouble) pixels));
  }
}

/* Of the bytes that the work must read and write. */
static void
report_rate (const gchar *work, gdouble seconds, gsize bytes)
{
  g_print ("| %s | %.4f | %.1f |\n", work, 1e3 * seconds,
      1e-9 * (gdouble) bytes / seconds);
}

/* The queues let transfers overlap the kernels. Frames then come in bursts, so
 * this is their mean. */
static gdouble
time_chain (TrialRoute route)
{
  g_autoptr (Trial) chain = trial_new_for_scene (
      "gpuanisodiff ! queue ! gpusobel ! gpuminpick ! queue", "GRAY8",
      UHD_WIDTH, UHD_HEIGHT, route);
  gdouble start;
  guint frames = 0;

  trial_time (chain, CHAIN_FRAMES / 4);
  for (start = now (); now () - start < CHAIN_SECONDS; frames += CHAIN_FRAMES)
    trial_time (chain, CHAIN_FRAMES - 1);
  return (now () - start) / frames;
}

void
report_rates (void)
{
  static const struct {
    const gchar *elements;
    gint frames_moved;
  } rows[] = { { "gpusobel", 2 }, { "gpusobel output=canny", 2 },
    { "gpuminpick", 1 }, { DIFFUSION, 2 } };
  g_autoptr (Yardsticks) yardsticks = yardsticks_new ();
  g_autofree guint8 *scene = scene_new (UHD_WIDTH, UHD_HEIGHT);

  stopwatch_enable ();
  g_print (
      "\n| Kernels on 4K GRAY8 that is on the device | ms | GB/s |\n|---|--:|--:|\n");
  report_rate ("A copy of 256 MiB",
      yardsticks_time_pass (yardsticks, "copy", BEYOND_CACHES),
      2 * BEYOND_CACHES);
  report_rate ("A copy", yardsticks_time_pass (yardsticks, "copy", UHD_PIXELS),
      2 * UHD_PIXELS);
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    report_rate (rows[i].elements, time_on_device (rows[i].elements).in_kernels,
        rows[i].frames_moved * UHD_PIXELS);
  report_rate ("The same by a plain kernel",
      yardsticks_time_plain_diffusion (
          yardsticks, scene, UHD_WIDTH, UHD_HEIGHT, 15),
      2 * UHD_PIXELS);

  g_print (
      "\n| 4K GRAY8 from system memory and back | ms | GB/s |\n|---|--:|--:|\n");
  report_rate ("A pinned upload and download",
      yardsticks_time_round_trip (yardsticks, UHD_PIXELS), 2 * UHD_PIXELS);
  report_rate ("The default chain, from the elements' pool",
      time_chain (TRIAL_POOLED), 2 * UHD_PIXELS);
  report_rate ("The default chain, from other memory",
      time_chain (TRIAL_END_TO_END), 2 * UHD_PIXELS);
}

void
write_scene (void)
{
  g_autofree guint8 *scene = scene_new (UHD_WIDTH, UHD_HEIGHT);

  fwrite (scene, 1, UHD_PIXELS, stdout);
}

/* A work-group's tile follows from its size and shape. */
void
report_sweep (void)
{
  static const gchar *const shapes[] = { "32x8", "16x16", "64x4", "32x4",
    "16x8", "32x2" };
  static const gchar *const elements[] = { "gpusobel", "gpuanisodiff",
    "gpuminpick" };

  stopwatch_enable ();
  g_print (
      "\n| Tiled kernels on 4K GRAY8 | Work-group | Pixels in its tile | ms |\n|---|---|--:|--:|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autofree gchar *tiled =
        g_strconcat (elements[i], " kernel-variant=tiled", NULL);

    for (gsize j = 0; j < G_N_ELEMENTS (shapes); j++) {
      g_setenv ("GST_GPUFILTERS_WORK_GROUP", shapes[j], TRUE);

      Lap lap = time_on_device (tiled);
      g_print ("| %s | %s | %zu | %.4f |\n", elements[i], shapes[j],
          UHD_PIXELS / lap.groups, 1e3 * lap.in_kernels);
    }
  }
  g_unsetenv ("GST_GPUFILTERS_WORK_GROUP");
}
