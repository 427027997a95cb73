/* The part of the benchmark that needs no peer: floors, scaling, memory, live
 * video.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "formats.h"
#include "live.h"
#include "yardsticks.h"

#include <unistd.h>

#define ROUNDS 7
#define ROUND_SECONDS 0.05
#define DIFFUSION "gpuanisodiff kappa=30 iterations=15"
/* For a pixel and an iteration: 4 fluxes of 4 operations, and 10 to apply them.
 */
#define DIFFUSION_OPERATIONS 26

typedef struct {
  const gchar *elements;
  gint width;
  gint height;
  TrialRoute route;
} Case;

static const gchar *const elements[] = { "gpusobel", DIFFUSION, "gpuminpick" };

static Trial *
case_start (Case spec)
{

  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw,format=GRAY8,width=%d,height=%d", spec.width, spec.height);

  return trial_new (spec.elements, caps, scene_new (spec.width, spec.height),
      (gsize) spec.width * spec.height, g_free, spec.route);
}

/* Leaves each case's median over alternating rounds in @seconds. */
static void
time_pair (Case first, Case second, gdouble seconds[2])
{
  Trial *trials[2] = { case_start (first), case_start (second) };
  gdouble times[2][ROUNDS];

  for (gint round = 0; round < ROUNDS; round++)
    for (gint i = 0; i < 2; i++)
      times[i][round] = trial_time (
          trials[i], 1 + (guint) (ROUND_SECONDS / trial_time (trials[i], 1)));
  for (gint i = 0; i < 2; i++) {
    seconds[i] = quantile (times[i], ROUNDS, 0.5);
    trial_free (trials[i]);
  }
}

static void
report_floor (const gchar *work, gint width, gint height,
    const gchar *floor_name, gdouble floor)
{
  gdouble seconds[2];

  time_pair ((Case){ work, width, height, TRIAL_END_TO_END },
      (Case){ work, width, height, TRIAL_RESIDENT }, seconds);
  g_print ("| %s | %dx%d | %.3f | %.3f | %.3f | %s | %.3f | %.1fx |\n", work,
      width, height, 1e3 * seconds[0], 1e3 * seconds[1],
      1e3 * MAX (seconds[0] - seconds[1], 0), floor_name, 1e3 * floor,
      seconds[1] / floor);
}

static void
report_floors (Yardsticks *yardsticks)
{
  static const gint sizes[][2] = { { 1920, 1080 }, { 7680, 4320 } };

  g_print (
      "\n| Work on GRAY8 | Size | In all, ms | Kernels | Transfers | Floor | ms | Kernels / floor |\n"
      "|---|---|--:|--:|--:|---|--:|--:|\n");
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

static void
report_gpu_yardsticks (Yardsticks *yardsticks)
{
  g_autofree guint8 *scene = scene_new (1920, 1080);
  gdouble plain =
      yardsticks_time_plain_diffusion (yardsticks, scene, 1920, 1080, 15);
  gdouble seconds[2];

  /* The queues let transfers overlap the kernels. */
  time_pair ((Case){ DIFFUSION, 1920, 1080, TRIAL_RESIDENT },
      (Case){ "gpuanisodiff ! queue ! gpusobel ! gpuminpick ! queue", 1920,
          1080, TRIAL_END_TO_END },
      seconds);
  g_print ("\nThe diffusion kernels are %.1fx as fast as the plain one.\n",
      plain / seconds[0]);
  g_print (
      "The chain runs at %.0f%% of the rate of a pinned upload and download.\n",
      100 * yardsticks_time_round_trip (yardsticks, (gsize) 1920 * 1080) /
          seconds[1]);
}

static void
report_scaling (void)
{
  gdouble seconds[2];

  g_print (
      "\n| Scaling on GRAY8 | Small end | Large end | Ratio (at most 1.5) |\n|---|--:|--:|--:|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    time_pair ((Case){ elements[i], 640, 480, TRIAL_END_TO_END },
        (Case){ elements[i], 7680, 4320, TRIAL_END_TO_END }, seconds);
    seconds[0] /= 640 * 480;
    seconds[1] /= 7680 * 4320;
    g_print ("| %s, ns a pixel, 640x480 to 7680x4320 | %.3f | %.3f | %.2f |\n",
        elements[i], 1e9 * seconds[0], 1e9 * seconds[1],
        seconds[1] / seconds[0]);
  }

  time_pair (
      (Case){ "gpuanisodiff iterations=5", 1920, 1080, TRIAL_END_TO_END },
      (Case){ "gpuanisodiff iterations=50", 1920, 1080, TRIAL_END_TO_END },
      seconds);
  g_print (
      "| gpuanisodiff, ms an iteration at 1080p, 5 to 50 | %.3f | %.3f | %.2f |\n",
      1e3 * seconds[0] / 5, 1e3 * seconds[1] / 50,
      seconds[1] / 10 / seconds[0]);
}

static gdouble
get_resident_bytes (void)
{
  g_autofree gchar *pages = NULL;

  g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL);
  return g_ascii_strtod (strchr (pages, ' '), NULL) *
      (gdouble) sysconf (_SC_PAGESIZE);
}

/* In frames, over what the same elements take for a tiny one, and without the
 * input. */
static gdouble
measure_memory (const gchar *work, guint frames)
{
  G_GNUC_UNUSED g_autoptr (Trial) tiny =
      case_start ((Case){ work, 64, 64, TRIAL_END_TO_END });
  gdouble before = get_resident_bytes ();
  g_autoptr (Trial) trial =
      case_start ((Case){ work, 1920, 1080, TRIAL_END_TO_END });

  /* In batches, or the queue of inputs would count. */
  for (guint done = 0; done < frames; done += 10)
    trial_time (trial, MIN (frames, 10));
  return MAX ((get_resident_bytes () - before) / (1920 * 1080) - 1, 0);
}

/* Runs this program again, for a figure that needs a process of its own. */
static gdouble
ask_new_process (gchar **environment, const gchar *job, const gchar *work,
    const gchar *frames)
{
  const gchar *command[] = { "/proc/self/exe", job, work, frames, NULL };
  g_autoptr (GError) error = NULL;
  g_autofree gchar *output = NULL;
  gint status;

  if (!g_spawn_sync (NULL, (gchar **) command, environment, 0, NULL, NULL,
          &output, NULL, &status, &error) ||
      !g_spawn_check_wait_status (status, &error))
    g_error ("%s: %s", job, error->message);
  return g_ascii_strtod (output, NULL);
}

static void
report_memory (void)
{
  static const struct {
    const gchar *work, *few, *many;
  } rows[] = {
    { "gpusobel", "10", "1000" },
    { "gpuminpick", "10", "1000" },
    { "gpuanisodiff iterations=5", "10", "300" },
    { "gpuanisodiff iterations=50", "2", "20" },
    { "gpuanisodiff iterations=500", "1", "3" },
  };
  /* Or malloc would keep what is freed, and hide it. */
  g_auto (GStrv) environment = g_environ_setenv (
      g_get_environ (), "MALLOC_MMAP_THRESHOLD_", "131072", TRUE);

  g_print (
      "\n| Host memory, in 1080p GRAY8 frames | Short stream | Long stream |\n|---|--:|--:|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    g_print ("| %s, %s and %s frames | %.1f | %.1f |\n", rows[i].work,
        rows[i].few, rows[i].many,
        ask_new_process (environment, "--memory", rows[i].work, rows[i].few),
        ask_new_process (environment, "--memory", rows[i].work, rows[i].many));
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
    results[i] = ask_new_process (environment, job, argument, NULL);
  g_spawn_sync (NULL, (gchar *[]){ "rm", "-r", cache, NULL }, NULL,
      G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
}

static void
report_live (void)
{
  LiveResult live = live_run ();

  g_print (
      "\n| The default chain on live 1080p60 NV12 | Measured | Target |\n|---|--:|--:|\n");
  g_print ("| Frames dropped, of %d | %u | 0 |\n", LIVE_FRAMES, live.dropped);
  g_print ("| Latency, median | %.1f ms | |\n", 1e3 * live.median_latency);
  g_print ("| Latency, 99th percentile | %.1f ms | 16.7 ms |\n",
      1e3 * live.p99_latency);
}

static void
report_builds (void)
{
  static const gchar *const delays[] = { "0.3", "0.9", "1.3", "1.7" };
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

  g_print (
      "\n| Builds, for the same chain | Measured | Target |\n|---|--:|--:|\n");
  g_print ("| First frame, empty caches | %.0f ms | |\n", 1e3 * starts[0]);
  g_print ("| First frame, in a later process | %.0f ms | 300 ms |\n",
      1e3 * quantile (starts + 1, ROUNDS, 0.5));
  g_print (
      "| First frame, at a second start in one process | %.0f ms | 30 ms |\n",
      1e3 * quantile (restarts, ROUNDS, 0.5));
  g_print ("| The longest of %zu stops during builds | %.0f ms | 100 ms |\n",
      G_N_ELEMENTS (delays), 1e3 * longest_stop);
  g_print (
      "| Longest gap between frames at a new mode, empty caches | %.0f ms | |\n",
      1e3 * gaps[0]);
  g_print (
      "| The same in a later process | %.0f ms | 33 ms |\n", 1e3 * gaps[1]);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  if (argc == 2 && g_str_equal (argv[1], "--first-frame")) {
    g_print ("%g\n", live_time_first_frame ());
  } else if (argc == 2 && g_str_equal (argv[1], "--change-mode")) {
    g_print ("%g\n", live_change_mode ().longest_gap);
  } else if (argc == 3 && g_str_equal (argv[1], "--stop")) {
    g_print ("%g\n", live_time_stop (g_ascii_strtod (argv[2], NULL)));
  } else if (argc == 4 && g_str_equal (argv[1], "--memory")) {
    g_print (
        "%g\n", measure_memory (argv[2], g_ascii_strtoull (argv[3], NULL, 10)));
  } else if (argc == 2 && g_str_equal (argv[1], "--builds")) {
    report_builds ();
  } else if (argc == 2 && g_str_equal (argv[1], "--formats")) {
    formats_report (TRUE);
  } else {
    g_autoptr (Yardsticks) yardsticks = yardsticks_new ();

    g_print ("Device: %s\n", yardsticks_get_device_name (yardsticks));
    report_floors (yardsticks);
    if (!yardsticks_shares_memory (yardsticks))
      report_gpu_yardsticks (yardsticks);
    report_scaling ();
    formats_report (FALSE);
    report_memory ();
    report_live ();
    report_builds ();
  }
  return 0;
}
