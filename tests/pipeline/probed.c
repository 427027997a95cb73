/* Tests that run with the OpenCL layer in place.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "probed.h"

#include <glib/gstdio.h>

const gchar *const element_names[N_ELEMENTS] = { "gpuanisodiff", "gpusobel",
  "gpuminpick" };

ClProbeDisguise
get_disguise_for (gint model)
{
  static const ClProbeDisguise disguises[N_MEMORY_MODELS] = {
    [SHARED] = CL_PROBE_SHARED,
    [DISCRETE] = CL_PROBE_DISCRETE,
  };

  return disguises[model];
}

void
use_memory_model (gint model)
{
  cl_probe_disguise (get_disguise_for (model));
}

void
use_pocl (void)
{
  g_setenv ("OCL_ICD_VENDORS", "pocl.icd", TRUE);
}

void
require_memory_model (gint model)
{
  if (model == COHERENT)
    use_pocl ();
  use_memory_model (model);
}

/* A thread has no name of its own until it has run, so any that is ready to run
 * counts too, but for this one. */
static gboolean
has_background_threads (void)
{
  g_autoptr (GDir) threads = g_dir_open ("/proc/self/task", 0, NULL);
  gint running = 0;

  for (const gchar *id; (id = g_dir_read_name (threads));) {
    g_autofree gchar *path = g_strdup_printf ("/proc/self/task/%s/stat", id);
    g_autofree gchar *status = NULL;

    if (!g_file_get_contents (path, &status, NULL, NULL))
      continue;
    if (strstr (status, "(gpufilters)"))
      return TRUE;
    running += strstr (status, ") R ") != NULL;
  }
  return running > 1;
}

void
wait_for_background_work (void)
{
  while (has_background_threads ())
    g_usleep (500);
}

void
assert_no_live_objects (const gchar *situation)
{
  wait_for_background_work ();
  g_autofree gchar *objects = cl_probe_list_live_objects ();

  /* The driver says on a thread of its own when this memory can be freed. */
  for (gint i = 0; i < 2000 && strstr (objects, "clSVMAlloc"); i++) {
    g_usleep (1000);
    g_free (objects);
    objects = cl_probe_list_live_objects ();
  }
  fail_if (
      *objects, "%s: leaked OpenCL objects from:%.500s", situation, objects);
}

static void
tear_down (void)
{
  assert_no_live_objects ("after the test");
}

TCase *
probed_case_new (Suite *suite)
{
  TCase *tests = tcase_create ("general");

  if (!g_getenv ("OPENCL_LAYERS"))
    g_error (
        "OPENCL_LAYERS must name libclprobe.so, as it does under meson test");
  tcase_add_checked_fixture (tests, NULL, tear_down);
  suite_add_tcase (suite, tests);
  return tests;
}

Picture *
filter_stepwise (const gchar *chain, const Picture *picture)
{
  g_auto (GStrv) elements = g_strsplit (chain, "!", 2);
  g_autoptr (Rig) rig = rig_new (elements[0], NULL);
  g_autoptr (Picture) output = rig_filter (rig, picture);

  return elements[1] ? filter_stepwise (elements[1], output)
                     : g_steal_pointer (&output);
}

void
push_segment (
    Rig *rig, GstClockTime start, GstClockTime stream, GstClockTime running)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = segment.position = start;
  segment.time = stream;
  segment.base = running;
  fail_unless (
      gst_harness_push_event (rig->harness, gst_event_new_segment (&segment)));
}

void
wait_for_a_launch (void)
{
  while (cl_probe_take_counts ().launches == 0)
    g_usleep (1000);
}

static gchar *cache_folder;

void
make_cache_folder (void)
{
  cache_folder = g_dir_make_tmp ("gpufilters-cache-XXXXXX", NULL);
  g_setenv ("GST_GPUFILTERS_CACHE_DIR", cache_folder, TRUE);
}

GPtrArray *
list_cache_files (void)
{
  g_autoptr (GDir) files = g_dir_open (cache_folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const gchar *name; (name = g_dir_read_name (files));)
    g_ptr_array_add (paths, g_build_filename (cache_folder, name, NULL));
  return paths;
}

void
remove_cache_folder (void)
{
  g_autoptr (GPtrArray) paths = list_cache_files ();

  for (guint i = 0; i < paths->len; i++)
    g_remove (paths->pdata[i]);
  g_rmdir (cache_folder);
  g_free (cache_folder);
}
