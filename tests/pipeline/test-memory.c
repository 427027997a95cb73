/* Device memory behaves as any GstMemory does.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "probed.h"

static GstBuffer *
run (Rig *rig, const Picture *picture)
{
  return rig_process (rig, picture->caps, picture_to_buffer (picture, NULL));
}

/* An output of 33 x 9, whose rows are padded to 36 bytes. */
static GstBuffer *
device_buffer_new (void)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 33, 9, PATTERN_NOISE);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  return run (rig, in);
}

GST_START_TEST (test_the_padding_of_rows_is_zero)
{
  use_memory_model (__i__);
  g_autoptr (GstBuffer) buffer = device_buffer_new ();

  fail_if (gst_buffer_memcmp (buffer, 33, "\0\0\0", 3));
}
GST_END_TEST

GST_START_TEST (test_a_part_is_copied)
{
  use_memory_model (__i__);
  g_autoptr (GstBuffer) buffer = device_buffer_new ();
  g_autoptr (GstBuffer) part = gst_buffer_copy_region (
      buffer, GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP, 50, 100);
  guint8 expected[100];

  gst_buffer_extract (buffer, 50, expected, sizeof expected);
  fail_if (gst_buffer_memcmp (part, 0, expected, sizeof expected));
}
GST_END_TEST

GST_START_TEST (test_freed_memory_serves_only_what_it_suits)
{
  g_autoptr (GstBuffer) buffer = device_buffer_new ();
  GstAllocator *allocator = gst_buffer_peek_memory (buffer, 0)->allocator;
  GstBuffer *dirty = gst_buffer_new_allocate (allocator, 116, NULL);
  GstMapInfo map;

  gst_buffer_memset (dirty, 0, 255, 116);
  gst_buffer_unref (dirty);
  g_autoptr (GstMemory) padded = gst_allocator_alloc (allocator, 100,
      &(GstAllocationParams){
          .flags = GST_MEMORY_FLAG_ZERO_PADDED, .padding = 16 });
  fail_unless (gst_memory_map (padded, &map, GST_MAP_READ));
  fail_unless_equals_int (map.data[100], 0);
  gst_memory_unmap (padded, &map);

  gst_memory_unref (gst_allocator_alloc (allocator, 100, NULL));
  cl_probe_take_counts ();
  gst_memory_unref (gst_allocator_alloc (allocator, 1 << 20, NULL));
  fail_unless_equals_int (cl_probe_take_counts ().allocations, 1);
}
GST_END_TEST

/* As 1.22's compositor does, with each allocator that it is offered. */
GST_START_TEST (test_an_allocator_that_upstream_keeps_holds_no_frames)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 33, 9, PATTERN_NOISE);
  g_autoptr (Rig) rig = rig_new (element_names[__i__], NULL);
  g_autoptr (GPtrArray) kept =
      g_ptr_array_new_with_free_func (gst_object_unref);
  const gsize frame = 1 << 20;

  gst_buffer_unref (run (rig, in));
  for (gint i = 0; i < 5; i++) {
    g_autoptr (GstQuery) query = gst_query_new_allocation (in->caps, FALSE);
    GstAllocator *allocator;

    fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
    gst_memory_unref (gst_allocator_alloc (allocator, frame, NULL));
    g_ptr_array_add (kept, allocator);
  }
  ck_assert_uint_lt (cl_probe_live_bytes (), 2 * frame);

  GstMemory *late = gst_allocator_alloc (kept->pdata[0], frame, NULL);
  gst_memory_unref (gst_allocator_alloc (kept->pdata[0], frame, NULL));
  g_clear_pointer (&rig, rig_free);
  gst_memory_unref (late);
  wait_for_background_work ();
  ck_assert_uint_lt (cl_probe_live_bytes (), frame);
}
GST_END_TEST;

static GstPadProbeReturn
ask_for_a_prefix (G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info,
    G_GNUC_UNUSED gpointer data)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_param (
      query, NULL, &(GstAllocationParams){ .prefix = 3 });
  return GST_PAD_PROBE_HANDLED;
}

GST_START_TEST (test_downstream_may_ask_for_a_prefix)
{
  use_memory_model (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 64, 32, PATTERN_SCENE);
  g_autoptr (Picture) expected = filter_stepwise ("gpusobel", in);
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      ask_for_a_prefix, NULL, NULL);
  g_autoptr (Picture) actual = rig_filter (rig, in);
  assert_same_picture (actual, expected);
}
GST_END_TEST

/* As an overlay does, before the buffer returns to its pool. */
GST_START_TEST (test_what_the_host_wrote_does_not_reach_the_next_frame)
{
  use_memory_model (__i__);
  g_autoptr (Picture) in = picture_new ("GRAY8", 64, 32, PATTERN_SCENE);
  g_autoptr (Picture) expected =
      filter_stepwise ("gpuanisodiff ! gpusobel", in);
  g_autoptr (Rig) first = rig_new ("gpuanisodiff", NULL);
  g_autoptr (Rig) second = rig_new ("gpusobel", NULL);
  GstBuffer *drawn_on = run (first, in);

  gst_buffer_memset (drawn_on, 0, 7, G_MAXSIZE);
  gst_buffer_unref (drawn_on);

  g_autoptr (GstBuffer) output =
      rig_process (second, in->caps, run (first, in));
  g_autoptr (Picture) actual = rig_read (second, output);
  assert_same_picture (actual, expected);
}
GST_END_TEST

static Suite *
memory_suite (void)
{
  Suite *suite = suite_create ("memory");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (
      tests, test_the_padding_of_rows_is_zero, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (tests, test_a_part_is_copied, 0, N_MEMORY_MODELS);
  tcase_add_test (tests, test_freed_memory_serves_only_what_it_suits);
  tcase_add_loop_test (tests,
      test_an_allocator_that_upstream_keeps_holds_no_frames, 0, N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_downstream_may_ask_for_a_prefix, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (tests,
      test_what_the_host_wrote_does_not_reach_the_next_frame, 0,
      N_MEMORY_MODELS);
  return suite;
}

GST_CHECK_MAIN (memory)
