/* How time and memory grow with the frame, the iterations and the stream.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sections.h"

#include <unistd.h>

#define ROUNDS 3
#define ROUND_SECONDS 0.03
#define N_SIZES 3
#define SIZE_HEADINGS "640x480 | 1920x1080 | 7680x4320 |\n|---|--:|--:|--:|\n"

static const gint sizes[N_SIZES][2] = { { 640, 480 }, { 1920, 1080 },
  { 7680, 4320 } };

static const struct {
  const gchar *elements, *format;
} features[] = {
  { "gpusobel", "GRAY8" },
  { "gpusobel", "v210" },
  { "gpusobel components=all", "NV12" },
  { "gpusobel normalize=true normalize-clip=0.01", "GRAY8" },
  { "gpusobel output=canny", "GRAY8" },
  { "gpusobel output=canny sigma=1.4 auto-threshold=true", "GRAY8" },
  { "gpusobel output=corners", "GRAY8" },
  { "gpuanisodiff", "GRAY8" },
  { "gpuanisodiff auto-kappa=true min-value=40", "GRAY8" },
  { "gpuanisodiff temporal=16", "GRAY8" },
  { "gpuminpick", "GRAY8" },
  { "gpuminpick min-distance=32", "GRAY8" },
  { "gpuminpick peak-radius=8 center-radius=8", "GRAY8" },
};

static gdouble
time_frame (const gchar *elements, const gchar *format, const gint size[2])
{
  g_autoptr (Trial) trial = trial_new_for_scene (
      elements, format, size[0], size[1], TRIAL_END_TO_END);
  guint frames = 1 + (guint) (ROUND_SECONDS / trial_time (trial, 1));
  gdouble times[ROUNDS];

  for (gint i = 0; i < ROUNDS; i++)
    times[i] = trial_time (trial, frames);
  return quantile (times, ROUNDS, 0.5);
}

void
report_scaling (void)
{
  g_print ("\n| Time, ns a pixel | " SIZE_HEADINGS);
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++) {
    g_print ("| %s, %s |", features[i].elements, features[i].format);
    for (gint j = 0; j < N_SIZES; j++)
      g_print (" %.3f |",
          1e9 *
              time_frame (features[i].elements, features[i].format, sizes[j]) /
              sizes[j][0] / sizes[j][1]);
    g_print ("\n");
  }

  g_print (
      "\n| Time, ms an iteration | 5 iterations | 50 iterations |\n|---|--:|--:|\n");
  g_print ("| gpuanisodiff, 1080p GRAY8 | %.3f | %.3f |\n",
      1e3 * time_frame ("gpuanisodiff iterations=5", "GRAY8", sizes[1]) / 5,
      1e3 * time_frame ("gpuanisodiff iterations=50", "GRAY8", sizes[1]) / 50);
}

static gdouble
get_resident_bytes (void)
{
  g_autofree gchar *pages = NULL;

  g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL);
  return g_ascii_strtod (strchr (pages, ' '), NULL) *
      (gdouble) sysconf (_SC_PAGESIZE);
}

/* In bytes a pixel, over what the same elements take for a tiny frame, and
 * without the input. */
gdouble
measure_memory (gchar **arguments)
{
  const gchar *elements = arguments[0], *format = arguments[1];
  gint width = (gint) g_ascii_strtoll (arguments[2], NULL, 10);
  gint height = (gint) g_ascii_strtoll (arguments[3], NULL, 10);
  guint frames = g_ascii_strtoull (arguments[4], NULL, 10);
  G_GNUC_UNUSED g_autoptr (Trial) tiny =
      trial_new_for_scene (elements, format, 64, 64, TRIAL_END_TO_END);
  gdouble before = get_resident_bytes ();
  g_autoptr (Trial) trial =
      trial_new_for_scene (elements, format, width, height, TRIAL_END_TO_END);

  /* In batches, or the queue of inputs would count. */
  for (guint done = 0; done < frames; done += 10)
    trial_time (trial, 9);
  return MAX (get_resident_bytes () - before -
                 (gdouble) trial_get_frame_size (trial),
             0) /
      width / height;
}

static gdouble
ask_for_memory (
    const gchar *elements, const gchar *format, const gint size[2], gint frames)
{
  /* Or malloc would keep what is freed, and hide it. */
  g_auto (GStrv) environment = g_environ_setenv (
      g_get_environ (), "MALLOC_MMAP_THRESHOLD_", "131072", TRUE);
  g_autofree gchar *command =
      g_strdup_printf ("--measure-memory,%s,%s,%d,%d,%d", elements, format,
          size[0], size[1], frames);
  g_auto (GStrv) arguments = g_strsplit (command, ",", 0);

  return ask_new_process (environment, (const gchar *const *) arguments);
}

void
report_memory (void)
{
  static const struct {
    const gchar *elements;
    gint frames;
  } streams[] = { { "gpusobel", 1000 }, { "gpuminpick", 1000 },
    { "gpuanisodiff iterations=50", 20 }, { "gpuanisodiff iterations=200", 10 },
    { "gpuanisodiff temporal=4", 100 }, { "gpuanisodiff temporal=64", 100 } };

  g_print ("\n| Host memory, bytes a pixel | " SIZE_HEADINGS);
  for (gsize i = 0; i < G_N_ELEMENTS (features); i++) {
    g_print ("| %s, %s |", features[i].elements, features[i].format);
    for (gint j = 0; j < N_SIZES; j++)
      g_print (" %.1f |",
          ask_for_memory (
              features[i].elements, features[i].format, sizes[j], 0));
    g_print ("\n");
  }

  g_print (
      "\n| Host memory on 1080p GRAY8, bytes a pixel | At the start | At the end |\n|---|--:|--:|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (streams); i++)
    g_print ("| %s, %d frames | %.1f | %.1f |\n", streams[i].elements,
        streams[i].frames,
        ask_for_memory (streams[i].elements, "GRAY8", sizes[1], 0),
        ask_for_memory (
            streams[i].elements, "GRAY8", sizes[1], streams[i].frames));
}
