/* The part of the benchmark that needs no peer. Arguments name its sections.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "live.h"
#include "sections.h"
#include "yardsticks.h"

static void
report_device (void)
{
  g_autoptr (Yardsticks) yardsticks = yardsticks_new ();

  g_print ("Device: %s\n", yardsticks_describe_device (yardsticks));
}

static const struct {
  const gchar *option;
  void (*run) (void);
  gboolean by_default;
} sections[] = {
  { "--device", report_device, TRUE },
  { "--scaling", report_scaling, TRUE },
  { "--format-summary", report_format_summary, TRUE },
  { "--memory", report_memory, TRUE },
  { "--live", report_live, TRUE },
  { "--small-frames", report_small_frames, TRUE },
  { "--builds", report_builds, TRUE },
  /* These leave the stopwatch on, so they come last. */
  { "--floors", report_floors, TRUE },
  { "--rates", report_rates, FALSE },
  { "--modes", report_modes, FALSE },
  { "--sweep", report_sweep, FALSE },
  { "--formats", report_formats, FALSE },
  { "--write-scene", write_scene, FALSE },
};

gdouble
ask_new_process (gchar **environment, const gchar *const *arguments)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GError) error = NULL;
  g_autofree gchar *output = NULL;
  gint status;

  g_strv_builder_add (builder, "/proc/self/exe");
  for (const gchar *const *next = arguments; *next; next++)
    g_strv_builder_add (builder, *next);

  g_auto (GStrv) command = g_strv_builder_end (builder);
  if (!g_spawn_sync (NULL, command, environment, 0, NULL, NULL, &output, NULL,
          &status, &error) ||
      !g_spawn_check_wait_status (status, &error))
    g_error ("%s: %s", arguments[0], error->message);
  return g_ascii_strtod (output, NULL);
}

/* Returns whether the arguments are those of ask_new_process (). */
static gboolean
answer_parent (int argc, char **argv)
{
  if (argc == 2 && g_str_equal (argv[1], "--first-frame"))
    g_print ("%g\n", live_time_first_frame ());
  else if (argc == 2 && g_str_equal (argv[1], "--change-mode"))
    g_print ("%g\n", live_change_mode ().longest_gap);
  else if (argc == 3 && g_str_equal (argv[1], "--stop"))
    g_print ("%g\n", live_time_stop (g_ascii_strtod (argv[2], NULL)));
  else if (argc == 7 && g_str_equal (argv[1], "--measure-memory"))
    g_print ("%g\n", measure_memory (argv + 2));
  else
    return FALSE;
  return TRUE;
}

static gboolean
run_section (const gchar *option)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++) {
    if (g_str_equal (option, sections[i].option)) {
      sections[i].run ();
      return TRUE;
    }
  }

  g_printerr ("There is no section %s. Choose from:", option);
  for (gsize i = 0; i < G_N_ELEMENTS (sections); i++)
    g_printerr (" %s", sections[i].option);
  g_printerr (", or --mode ELEMENTS FORMAT\n");
  return FALSE;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  if (answer_parent (argc, argv))
    return 0;
  for (gsize i = 0; argc == 1 && i < G_N_ELEMENTS (sections); i++)
    if (sections[i].by_default)
      sections[i].run ();
  for (int i = 1; i < argc; i++) {
    if (g_str_equal (argv[i], "--mode") && i + 2 < argc) {
      report_mode (argv + i + 1);
      i += 2;
    } else if (!run_section (argv[i])) {
      return 2;
    }
  }
  return 0;
}
