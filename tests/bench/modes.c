/* Where a frame's time goes, kernel by kernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sections.h"
#include "stopwatch.h"

static void
report_row (const gchar *elements, const gchar *format)
{
  stopwatch_enable ();

  g_autoptr (Trial) trial = trial_new_for_scene (
      elements, format, UHD_WIDTH, UHD_HEIGHT, TRIAL_RESIDENT);
  Lap lap = stopwatch_time (trial);
  g_autofree gchar *kernels = stopwatch_list_kernels (trial);

  g_print ("| %s, %s | %.4f | %.4f | %s |\n", elements, format,
      1e3 * lap.in_all, 1e3 * lap.in_kernels, kernels);
}

void
report_mode (gchar **arguments)
{
  report_row (arguments[0], arguments[1]);
}

void
report_modes (void)
{
  static const gchar *const rows[][2] = {
    { "gpusobel", "GRAY8" },
    { "gpusobel", "RGBA" },
    { "gpusobel mask-size=7", "GRAY8" },
    { "gpusobel output=corners", "GRAY8" },
    { "gpusobel output=canny", "GRAY8" },
    { "gpusobel output=canny sigma=1.4 auto-threshold=true", "GRAY8" },
    { "gpuanisodiff", "GRAY8" },
    { "gpuanisodiff auto-kappa=true temporal=16", "NV12" },
    { "gpuminpick", "GRAY8" },
    { "gpuminpick min-distance=32", "GRAY16_LE" },
    { "gpuminpick peak-radius=8 center-radius=8", "GRAY8" },
    { "gpuanisodiff ! gpusobel ! gpuminpick", "NV12" },
  };

  g_print (
      "\n| Work on a 4K frame that is on the device | In all, ms | Kernels, ms | Each kernel, microseconds |\n"
      "|---|--:|--:|---|\n");
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    report_row (rows[i][0], rows[i][1]);
}
