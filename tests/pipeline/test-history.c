/* What gpuanisodiff's temporal average asks of the device, by counting OpenCL
 * calls. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "probed.h"

#define WIDTH 640
#define HEIGHT 360
#define FRAMES 10

static ClProbeCounts
stream (Rig *rig, const Picture *picture)
{
  cl_probe_take_counts ();
  for (gint i = 0; i < FRAMES; i++)
    gst_buffer_unref (
        rig_process (rig, picture->caps, picture_to_buffer (picture, NULL)));
  return cl_probe_take_counts ();
}

GST_START_TEST (test_the_past_takes_a_fixed_room_and_stays_on_the_device)
{
  use_memory_model (SHARED);
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", "auto-kappa=true");

  stream (rig, picture);
  ClProbeCounts without = stream (rig, picture);
  gsize before = cl_probe_live_bytes ();

  rig_set (rig, "temporal=1");
  stream (rig, picture);
  wait_for_background_work ();
  gsize during = cl_probe_live_bytes ();
  gdouble per_sample = (gdouble) (during - before) / (WIDTH * HEIGHT);
  fail_unless (
      per_sample > 4 && per_sample <= 16, "%g bytes a sample", per_sample);

  rig_set (rig, "temporal=64");
  ClProbeCounts with = stream (rig, picture);
  fail_unless_equals_uint64 (cl_probe_live_bytes (), during);
  fail_unless_equals_int (with.builds + with.kernels + with.allocations, 0);
  fail_unless_equals_int (with.bytes_down + with.maps, 0);
  fail_unless_equals_int (with.stalls, without.stalls);

  rig_set (rig, "temporal=0");
  stream (rig, picture);
  fail_unless (cl_probe_live_bytes () < before + WIDTH * HEIGHT / 10,
      "the room was not given back");
}
GST_END_TEST;

static Suite *
history_suite (void)
{
  Suite *suite = suite_create ("history");

  tcase_add_test (probed_case_new (suite),
      test_the_past_takes_a_fixed_room_and_stays_on_the_device);
  return suite;
}

GST_CHECK_MAIN (history)
