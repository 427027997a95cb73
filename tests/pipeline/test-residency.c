/* Frames stay on the device: proved by counting OpenCL calls, with each kind
 * of memory. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#define WIDTH 320
#define HEIGHT 240
#define FRAMES 40
#define SOURCE \
  "videotestsrc num-buffers=%d ! video/x-raw,format=NV12,width=320,height=240"
#define SHORT_QUEUE "queue max-size-buffers=1"

static const gchar *const chains[] = {
  CHAIN,
  "gpuanisodiff ! queue ! gpusobel ! gpuminpick",
  "gpuanisodiff auto-kappa=true ! gpusobel normalize=true ! gpuminpick min-distance=32 draw=true",
  "gpusobel output=canny ! gpuanisodiff iterations=0 ! gpuminpick roi-size=8",
};

/* Nothing here maps the outputs. */
static void
stream (Rig *rig, const Picture *picture, guint n_frames)
{
  for (guint i = 0; i < n_frames; i++) {
    fail_unless_equals_int (
        rig_push (rig, picture->caps, picture_to_buffer (picture, NULL)),
        GST_FLOW_OK);
    gst_buffer_unref (gst_harness_pull (rig->harness));
  }
}

static void
assert_one_upload_a_frame (const ClProbeCounts *counts, gint model)
{
  gsize frame_size = WIDTH * HEIGHT * 3 / 2;

  fail_unless_equals_int (counts->uploads, model == DISCRETE ? FRAMES : 0);
  fail_unless_equals_int (counts->downloads, 0);
  /* Neither does a frame travel in small pieces. */
  fail_unless (counts->bytes_up < (counts->uploads + 1) * frame_size);
  fail_unless (counts->bytes_down < FRAMES * frame_size / 50);
}

GST_START_TEST (test_foreign_frames)
{
  gint model = __i__ % N_MEMORY_MODELS;

  require_memory_model (model);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (chains[__i__ / N_MEMORY_MODELS], NULL);

  stream (rig, picture, 3);
  ClProbeCounts counts = cl_probe_take_counts ();
  fail_unless (counts.builds > 0 && counts.allocations > 0);
  fail_unless (model != DISCRETE || counts.pinned > 0,
      "the staging memory is not pinned");

  stream (rig, picture, FRAMES);
  counts = cl_probe_take_counts ();
  assert_one_upload_a_frame (&counts, model);
  fail_unless_equals_int (counts.builds + counts.kernels, 0);
  fail_unless_equals_int (counts.allocations, 0);
  /* A copy by the host would need a map of its destination. */
  fail_unless_equals_int (counts.maps, 0);
  fail_unless_equals_int (counts.wraps, model == DISCRETE ? 0 : FRAMES);
  /* Only draw makes a copy. */
  fail_unless (counts.copies <=
      (strstr (chains[__i__ / N_MEMORY_MODELS], "draw") ? FRAMES : 0));
}
GST_END_TEST

GST_START_TEST (test_a_card_writes_results_to_pinned_memory)
{
  require_memory_model (DISCRETE);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);

  /* The first start also allocates for the kernels' rehearsal. */
  for (gint start = 0; start < 2; start++) {
    g_autoptr (Rig) rig = rig_new ("gpuminpick", NULL);

    cl_probe_take_counts ();
    stream (rig, picture, 3);
  }
  /* The other is for the frames. */
  fail_unless_equals_int (cl_probe_take_counts ().pinned, 2);
}
GST_END_TEST

static void
assert_frames_come_from_our_pool (const gchar *pipeline, gint model)
{
  require_memory_model (model);
  g_autoptr (Player) player = player_new (pipeline, FRAMES);

  /* The first run also allocates for the kernels' rehearsal. */
  player_run_to_end (player);
  player_set_state (player, GST_STATE_NULL);
  cl_probe_take_counts ();

  player_run_to_end (player);
  ClProbeCounts counts = cl_probe_take_counts ();
  assert_one_upload_a_frame (&counts, model);
  fail_unless_equals_int (counts.wraps + counts.copies, 0);
  fail_unless (
      counts.allocations < FRAMES / 2, "%u allocations", counts.allocations);
}

GST_START_TEST (test_upstream_fills_our_pool)
{
  assert_frames_come_from_our_pool (SOURCE
      " ! gpuanisodiff ! " SHORT_QUEUE " ! gpusobel ! gpuminpick ! fakesink",
      __i__);
}
GST_END_TEST

/* A tee offers no pool, and its buffers are not writable. */
GST_START_TEST (test_tee_keeps_frames_on_the_device)
{
  assert_frames_come_from_our_pool (SOURCE
      " ! gpusobel ! tee name=t "
      "t. ! " SHORT_QUEUE " ! gpuminpick ! fakesink "
      "t. ! " SHORT_QUEUE " ! gpuanisodiff ! fakesink",
      __i__);
}
GST_END_TEST

GST_START_TEST (test_one_download_when_mapped)
{
  require_memory_model (__i__);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);
  g_autoptr (GstBuffer) output =
      rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));

  fail_unless (
      gst_memory_is_type (gst_buffer_peek_memory (output, 0), "OpenCLMemory"));
  fail_unless_equals_int (cl_probe_take_counts ().downloads, 0);

  /* Each read maps once a plane. */
  g_autoptr (Picture) first = rig_read (rig, output);
  g_autoptr (Picture) second = rig_read (rig, output);
  fail_unless_equals_int (cl_probe_take_counts ().downloads, __i__ == DISCRETE);
  assert_same_picture (second, first);

  /* Reading left the device's copy valid. */
  gst_buffer_unref (
      rig_process (rig, picture->caps, g_steal_pointer (&output)));
  fail_unless_equals_int (cl_probe_take_counts ().uploads, 0);
}
GST_END_TEST

/* As a source does that uses our pool. */
static void
fill_and_push (Rig *rig, GstBuffer *frame)
{
  gst_buffer_memset (frame, 0, 100, G_MAXSIZE);
  fail_unless_equals_int (
      gst_harness_push (rig->harness, gst_buffer_copy (frame)), GST_FLOW_OK);
}

static void
pull_and_read (Rig *rig)
{
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->harness);

  picture_free (rig_read (rig, output));
}

GST_START_TEST (test_the_next_upload_does_not_wait_for_the_kernels)
{
  use_memory_model (DISCRETE);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("queue ! " CHAIN, NULL);
  gint64 deadline;

  stream (rig, picture, 1);
  g_autoptr (GstBuffer) first =
      gst_harness_create_buffer (rig->harness, picture->info.size);
  g_autoptr (GstBuffer) second =
      gst_harness_create_buffer (rig->harness, picture->info.size);
  /* A buffer is uploaded early once kernels have asked for it. */
  for (gint i = 0; i < 2; i++) {
    fill_and_push (rig, i ? second : first);
    pull_and_read (rig);
  }
  /* Returns once the elements have let go of both. */
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  gst_pad_peer_query (rig->harness->srcpad, drain);

  cl_probe_take_counts ();
  cl_probe_hold_kernels (TRUE);
  fill_and_push (rig, first);
  wait_for_a_launch ();
  fill_and_push (rig, second);
  deadline = g_get_monotonic_time () + 20 * G_TIME_SPAN_SECOND;
  while (cl_probe_count_overtaking_uploads () < 2 &&
      g_get_monotonic_time () < deadline)
    g_usleep (1000);
  guint n_uploads = cl_probe_count_overtaking_uploads ();
  guint n_outputs = gst_harness_buffers_in_queue (rig->harness);
  cl_probe_hold_kernels (FALSE);

  fail_unless_equals_int (n_uploads, 2);
  fail_unless_equals_int (n_outputs, 0);
  pull_and_read (rig);
  pull_and_read (rig);
}
GST_END_TEST

GST_START_TEST (test_the_chain_is_one_upload_and_one_download_a_frame)
{
  use_memory_model (DISCRETE);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);

  for (gint i = 0; i < 3; i++) {
    picture_free (rig_filter (rig, picture));
    ClProbeCounts counts = cl_probe_take_counts ();

    fail_unless_equals_int (counts.uploads, 1);
    fail_unless_equals_int (counts.downloads, 1);
  }
}
GST_END_TEST

GST_START_TEST (test_only_a_cpu_writes_and_reads_frames_without_maps)
{
  use_pocl ();
  cl_probe_disguise (__i__ ? CL_PROBE_GPU : 0);
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", "kernel-variant=vector");

  stream (rig, picture, 1);
  g_autoptr (GstBuffer) frame =
      gst_harness_create_buffer (rig->harness, picture->info.size);
  fill_and_push (rig, frame);
  pull_and_read (rig);
  fail_unless_equals_int (cl_probe_take_counts ().maps > 0, __i__);
}
GST_END_TEST

GST_START_TEST (test_same_bytes_on_both_paths)
{
  static const Layout layouts[] = {
    { .row_padding = 5, .plane_padding = 3 },
    { .separate_planes = TRUE, .storage = STORAGE_GUARD_AFTER },
    { .bottom_up = TRUE, .reversed_planes = TRUE, .storage = STORAGE_FD },
  };
  g_autoptr (Picture) picture = picture_new ("NV12", 131, 67, PATTERN_SCENE);

  use_memory_model (SHARED);
  g_autoptr (Picture) expected = filter_stepwise (CHAIN, picture);

  use_memory_model (__i__);
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++) {
    g_autoptr (GstBuffer) output = rig_process (
        rig, picture->caps, picture_to_buffer (picture, &layouts[i]));
    g_autoptr (Picture) actual = rig_read (rig, output);

    fail_unless (picture_equal (actual, expected), "%s", rig->situation->str);
  }
}
GST_END_TEST

/* Several cores copy it, in parts that begin and end at odd addresses. */
GST_START_TEST (test_a_large_frame_is_staged_whole)
{
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", 2001, 1203, PATTERN_NOISE);

  use_memory_model (DISCRETE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff delta-t=1e-9", NULL);
  g_autoptr (GstBuffer) output = rig_process (rig, picture->caps,
      picture_to_buffer (picture,
          &(Layout){ .plane_padding = 3, .storage = STORAGE_GUARD_AFTER }));
  g_autoptr (Picture) actual = rig_read (rig, output);

  fail_unless_equals_int (cl_probe_take_counts ().uploads, 1);
  fail_unless (picture_equal (actual, picture));
}
GST_END_TEST

/* What elements between two of ours may do with a device frame. Each takes
 * @frame. */

static GstBuffer *
write_a_part (GstBuffer *frame)
{
  fail_unless_equals_int (gst_buffer_memset (frame, 1000, 0xff, 700), 700);
  return frame;
}

static GstBuffer *
write_a_copy (GstBuffer *frame)
{
  g_autoptr (GstBuffer) original = frame;

  return write_a_part (gst_buffer_copy (original));
}

static GstBuffer *
copy_deeply (GstBuffer *frame)
{
  g_autoptr (GstBuffer) original = frame;

  return gst_buffer_copy_deep (original);
}

/* Shares two parts of the memory, and joins them the other way round. */
static GstBuffer *
swap_parts (GstBuffer *frame)
{
  g_autoptr (GstBuffer) original = frame;
  gsize size = gst_buffer_get_size (original);

  return gst_buffer_append (
      gst_buffer_copy_region (original, GST_BUFFER_COPY_MEMORY, size / 3, -1),
      gst_buffer_copy_region (original, GST_BUFFER_COPY_MEMORY, 0, size / 3));
}

/* Luma and chroma as two shares of the memory, the second at an offset. */
static GstBuffer *
split_planes (GstBuffer *frame)
{
  return swap_parts (swap_parts (swap_parts (frame)));
}

GST_START_TEST (test_host_changes_reach_the_device)
{
  static GstBuffer *(*const changes[]) (GstBuffer *) = { write_a_part,
    write_a_copy, copy_deeply, swap_parts, split_planes };

  use_memory_model (__i__);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", NULL);
  g_autoptr (Picture) once = rig_filter (rig, picture);

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    GstBuffer *on_device =
        rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));
    g_autoptr (GstBuffer) actual =
        rig_process (rig, picture->caps, changes[i](on_device));
    g_autoptr (GstBuffer) expected = rig_process (
        rig, picture->caps, changes[i](picture_to_buffer (once, NULL)));
    g_autoptr (Picture) actual_picture = rig_read (rig, actual);
    g_autoptr (Picture) expected_picture = rig_read (rig, expected);

    fail_unless (picture_equal (actual_picture, expected_picture),
        "change %zu was lost", i);
  }
}
GST_END_TEST

/* As when a sink on another branch of a tee is showing the frame. */
GST_START_TEST (test_mapped_frame_is_filtered)
{
  use_memory_model (__i__);
  g_autoptr (Picture) picture =
      picture_new ("NV12", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Picture) expected =
      filter_stepwise ("gpuanisodiff ! gpuanisodiff", picture);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", NULL);
  g_autoptr (GstBuffer) frame =
      rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));
  GstMapInfo map;

  fail_unless (gst_buffer_map (frame, &map, GST_MAP_READ));
  g_autofree guint8 *before = g_memdup2 (map.data, map.size);
  g_autoptr (GstBuffer) output =
      rig_process (rig, picture->caps, gst_buffer_ref (frame));
  g_autoptr (Picture) actual = rig_read (rig, output);

  assert_same_picture (actual, expected);
  fail_if (memcmp (before, map.data, map.size));
  gst_buffer_unmap (frame, &map);
}
GST_END_TEST

GST_START_TEST (test_memory_shrinks_when_the_frames_do)
{
  static const gint widths[] = { 96, 2048, 96 };
  gsize bytes[G_N_ELEMENTS (widths)];

  use_memory_model (__i__);
  g_autoptr (Rig) rig = rig_new (
      "gpuanisodiff iterations=33 ! gpusobel output=canny ! gpuminpick", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (widths); i++) {
    g_autoptr (Picture) picture =
        picture_new ("NV12", widths[i], 256, PATTERN_RAMP);

    stream (rig, picture, 2);
    bytes[i] = cl_probe_live_bytes ();
  }
  fail_unless (bytes[1] > 5 * bytes[0]);
  fail_unless_equals_uint64 (bytes[2], bytes[0]);
}
GST_END_TEST

static Suite *
residency_suite (void)
{
  Suite *suite = suite_create ("residency");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (
      tests, test_foreign_frames, 0, G_N_ELEMENTS (chains) * N_MEMORY_MODELS);
  tcase_add_test (tests, test_a_card_writes_results_to_pinned_memory);
  tcase_add_loop_test (tests, test_upstream_fills_our_pool, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (
      tests, test_tee_keeps_frames_on_the_device, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (
      tests, test_one_download_when_mapped, 0, N_MEMORY_MODELS);
  tcase_add_test (tests, test_the_next_upload_does_not_wait_for_the_kernels);
  tcase_add_test (tests, test_the_chain_is_one_upload_and_one_download_a_frame);
  tcase_add_loop_test (
      tests, test_only_a_cpu_writes_and_reads_frames_without_maps, 0, 2);
  tcase_add_loop_test (
      tests, test_same_bytes_on_both_paths, 0, N_MEMORY_MODELS);
  tcase_add_test (tests, test_a_large_frame_is_staged_whole);
  tcase_add_loop_test (
      tests, test_host_changes_reach_the_device, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (
      tests, test_mapped_frame_is_filtered, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (
      tests, test_memory_shrinks_when_the_frames_do, 0, N_MEMORY_MODELS);
  return suite;
}

GST_CHECK_MAIN (residency)
