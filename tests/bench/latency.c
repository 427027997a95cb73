/* How long a live stream's frames take, and how long its builds hold it up.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "live.h"
#include "sections.h"

#define ROUNDS 5

static void
report_stream (const gchar *name, const gchar *elements, gint rate)
{
  LiveResult live = live_run ((LiveChain){ elements, rate });

  g_print ("| %s, 1080p%d | %u | %.1f | %.1f |\n", name, rate, live.dropped,
      1e3 * live.median_latency, 1e3 * live.p99_latency);
}

void
report_live (void)
{
  g_print (
      "\n| Live NV12 | Frames dropped, of %d | Latency, median, ms | 99th percentile, ms |\n|---|--:|--:|--:|\n",
      LIVE_FRAMES);
  report_stream ("The default chain", CHAIN, 60);
  report_stream ("Denoiser, Canny with auto-threshold and 12 picks",
      "gpuanisodiff auto-kappa=true temporal=16 ! gpusobel output=canny auto-threshold=true ! gpuminpick",
      30);
}

/* Runs a job with empty caches, and then as often again with what that left in
 * them as @results has room for. */
static void
ask_with_new_caches (
    const gchar *job, const gchar *argument, gdouble *results, guint count)
{
  static const gchar *const variables[] = { "XDG_CACHE_HOME", "POCL_CACHE_DIR",
    "CUDA_CACHE_PATH" };
  g_autofree gchar *cache = g_dir_make_tmp ("gpufilters-cache-XXXXXX", NULL);
  g_auto (GStrv) environment =
      g_environ_unsetenv (g_get_environ (), "GST_GPUFILTERS_CACHE_DIR");

  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    environment = g_environ_setenv (environment, variables[i], cache, TRUE);
  for (guint i = 0; i < count; i++)
    results[i] =
        ask_new_process (environment, (const gchar *[]){ job, argument, NULL });
  g_spawn_sync (NULL, (gchar *[]){ "rm", "-r", cache, NULL }, NULL,
      G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
}

void
report_small_frames (void)
{
  static const gchar *const formats[] = { "GRAY8", "NV12" };

  g_print ("\n| The default chain on 64 x 64 | ms |\n|---|--:|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Trial) trial =
        trial_new_for_scene (CHAIN, formats[i], 64, 64, TRIAL_END_TO_END);

    g_print ("| %s | %.4f |\n", formats[i], 1e3 * trial_time (trial, 5000));
  }
}

static void
report_delay (const gchar *name, gdouble seconds)
{
  g_print ("| %s | %.0f |\n", name, 1e3 * seconds);
}

void
report_builds (void)
{
  static const gchar *const delays[] = { "0.3", "0.7", "1.1", "1.5" };
  gdouble starts[1 + ROUNDS], restarts[ROUNDS], gaps[2], longest_stop = 0;

  ask_with_new_caches ("--first-frame", NULL, starts, G_N_ELEMENTS (starts));
  ask_with_new_caches ("--change-mode", NULL, gaps, G_N_ELEMENTS (gaps));
  for (gsize i = 0; i < G_N_ELEMENTS (delays); i++) {
    gdouble stop;

    ask_with_new_caches ("--stop", delays[i], &stop, 1);
    longest_stop = MAX (longest_stop, stop);
  }
  live_time_first_frame ();
  for (gsize i = 0; i < G_N_ELEMENTS (restarts); i++)
    restarts[i] = live_time_first_frame ();

  g_print ("\n| Builds, for the default chain | ms |\n|---|--:|\n");
  report_delay ("First frame, empty caches", starts[0]);
  report_delay (
      "First frame, in a later process", quantile (starts + 1, ROUNDS, 0.5));
  report_delay ("First frame, at a second start in one process",
      quantile (restarts, ROUNDS, 0.5));
  report_delay ("The longest of 4 stops during builds", longest_stop);
  report_delay (
      "Longest gap between live frames at a new mode, empty caches", gaps[0]);
  report_delay ("The same in a later process", gaps[1]);
}
