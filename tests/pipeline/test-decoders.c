/* Files that FFmpeg makes go through decodebin with no converter.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <glib/gstdio.h>

static const struct {
  const gchar *encoder, *pixels, *suffix;
  gint depth, n_components;
} files[] = {
  { "prores_ks", "yuv422p10le", "mov", 10, 3 },
  { "ffv1", "yuv444p12le", "mkv", 12, 3 },
  { "v210", "yuv422p10le", "mov", 10, 3 },
  { "ffv1", "yuva420p", "mkv", 8, 4 },
  { "ffv1", "gbrp10le", "mkv", 10, 3 },
  { "png", "rgba64be", "png", 16, 4 },
};

GST_START_TEST (test_a_file_keeps_its_depth_and_alpha)
{
  const gchar *chain = "gpuanisodiff ! gpusobel overlay=true ! gpuminpick";
  g_autofree gchar *folder = g_dir_make_tmp ("gpufilters-XXXXXX", NULL);
  g_autofree gchar *path =
      g_strdup_printf ("%s/clip.%s", folder, files[__i__].suffix);
  g_autofree gchar *encode = g_strdup_printf (
      "ffmpeg -v error -nostdin -f lavfi -i testsrc2=size=202x118 "
      "-frames:v 1 -c:v %s -pix_fmt %s '%s'",
      files[__i__].encoder, files[__i__].pixels, path);
  gint status;

  fail_unless (g_spawn_command_line_sync (encode, NULL, NULL, &status, NULL) &&
          status == 0,
      "failed: %s", encode);
  g_autoptr (Player) player =
      player_new ("filesrc location=\"%s\" ! decodebin ! tee name=tee "
                  "tee. ! queue ! " RECORDER " name=decoded "
                  "tee. ! queue ! %s ! " RECORDER " name=filtered",
          path, chain);
  player_run_to_end (player);
  g_remove (path);
  g_rmdir (folder);

  g_autoptr (GPtrArray) decoded = player_take_pictures (player, "decoded");
  g_autoptr (GPtrArray) actual = player_take_pictures (player, "filtered");
  g_autoptr (GPtrArray) expected = filter_each (chain, decoded);
  const Picture *out = actual->pdata[0];

  assert_same_pictures (actual, expected);
  fail_unless_equals_int (picture_depth (out), files[__i__].depth);
  fail_unless_equals_int (out->n_components, files[__i__].n_components);
}
GST_END_TEST;

static Suite *
decoders_suite (void)
{
  Suite *suite = suite_create ("decoders");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (
      tests, test_a_file_keeps_its_depth_and_alpha, 0, G_N_ELEMENTS (files));
  return suite;
}

GST_CHECK_MAIN (decoders)
