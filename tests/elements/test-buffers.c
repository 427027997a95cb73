/* Buffers as they really come: any layout and memory, crops, fields, gaps and
 * metas. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

static const gchar *const formats[] = { "I420", "P010_10LE", "YUY2", "RGB" };

GST_START_TEST (test_any_layout_in_any_memory)
{
  static const Layout layouts[] = {
    { 0 },
    { .row_padding = 64, .plane_padding = 4096 },
    { .row_padding = 1, .plane_padding = 3 },
    { .row_padding = 2, .separate_planes = TRUE },
    { .plane_padding = 7, .separate_planes = TRUE, .reversed_planes = TRUE },
    { .reversed_planes = TRUE },
    { .bottom_up = TRUE },
    { .row_padding = 5, .bottom_up = TRUE, .separate_planes = TRUE },
  };
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint format = 0; format < COUNT (formats); format++) {
    g_autoptr (Picture) in =
        picture_new (formats[format], 71, 19, PATTERN_SCENE);

    /* The caps stay the same, so each buffer's own layout is all there is to go
     * by. */
    for (gint i = 0; i < COUNT (layouts) * N_STORAGES; i++) {
      Layout layout = layouts[i % COUNT (layouts)];

      layout.storage = i / COUNT (layouts);
      check_picture (rig, in, &layout);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_no_read_past_the_frame)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  if (rig_is (rig, "gpusobel"))
    rig_set (rig, "mask-size=7");
  for (gint i = 0; i < 2 * 70; i++) {
    gint width = 1 + i % 70;
    g_autoptr (Picture) in =
        picture_new (i < 70 ? "GRAY8" : "RGB", width, 1 + i % 9, PATTERN_NOISE);

    check_picture (rig, in, &(Layout){ .storage = STORAGE_GUARD_BEFORE });
    check_picture (rig, in, &(Layout){ .storage = STORAGE_GUARD_AFTER });
  }
}
GST_END_TEST;

GST_START_TEST (test_memories_that_split_a_plane)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (Picture) in = picture_new ("I420", 71, 19, PATTERN_SCENE);
  g_autoptr (GstBuffer) whole = picture_to_buffer (in, NULL);
  GstBuffer *split = gst_buffer_new ();

  for (gsize start = 0; start < in->info.size; start += 501) {
    g_autofree gpointer bytes = NULL;
    gsize size;

    gst_buffer_extract_dup (whole, start, 501, &bytes, &size);
    split = gst_buffer_append (
        split, buffer_new_stored (STORAGE_HEAP, bytes, size));
  }
  gst_buffer_unref (check_buffer (rig, in, split));
}
GST_END_TEST;

GST_START_TEST (test_downstream_without_video_meta_gets_the_default_layout)
{
  g_autoptr (Rig) rig = rig_new (elements[MIN (__i__, 1)], NULL);

  /* The third run would forward its input if it could. */
  if (__i__ == N_FILTERS)
    rig_set (rig, "iterations=0");
  for (gint format = 0; format < COUNT (formats); format++) {
    g_autoptr (Picture) in =
        picture_new (formats[format], 71, 19, PATTERN_SCENE);
    Layout layout = { .row_padding = 10, .plane_padding = 6 };
    g_autoptr (GstBuffer) output =
        check_buffer (rig, in, picture_to_buffer (in, &layout));
    g_autoptr (GstBuffer) bare =
        gst_buffer_copy_region (output, GST_BUFFER_COPY_MEMORY, 0, -1);
    g_autoptr (Picture) by_meta = rig_read (rig, output);
    g_autoptr (Picture) by_default = rig_read (rig, bare);

    fail_unless (
        picture_equal (by_meta, by_default), "%s", rig->situation->str);
  }
}
GST_END_TEST;

static GstBuffer *
cropped_buffer_new (const Picture *picture, const GstVideoRectangle *box)
{
  GstBuffer *buffer =
      picture_to_buffer (picture, &(Layout){ .storage = STORAGE_GUARD_AFTER });
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = box->x;
  crop->y = box->y;
  crop->width = box->w;
  crop->height = box->h;
  return buffer;
}

static void
check_crop (GstBuffer *buffer, GstVideoRectangle box)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);

  fail_unless (crop && (gint) crop->x == box.x && (gint) crop->y == box.y &&
      (gint) crop->width == box.w && (gint) crop->height == box.h);
}

GST_START_TEST (test_a_crop_of_a_frame_larger_than_the_caps)
{
  const GstVideoRectangle box = { 10, 6, 71, 19 };
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint format = 0; format < COUNT (formats); format++) {
    g_autoptr (Picture) whole =
        picture_new (formats[format], 90, 30, PATTERN_SCENE);
    g_autoptr (Picture) window =
        picture_new (formats[format], box.w, box.h, PATTERN_BLACK);
    const GstVideoFormatInfo *info = whole->info.finfo;

    for (gint c = 0; c < window->n_components; c++)
      plane_copy (window->components[c],
          plane_window (whole->components[c], box.x >> info->w_sub[c],
              box.y >> info->h_sub[c], window->components[c].width,
              window->components[c].height));

    if (rig_is (rig, "gpuminpick")) {
      g_autoptr (GstBuffer) output =
          rig_process (rig, window->caps, cropped_buffer_new (whole, &box));
      g_autoptr (Picture) luma = reference_luma (window);

      check_picks (rig, luma->components[0], output);
      check_crop (output, box);
    } else {
      g_autoptr (GstBuffer) output =
          check_buffer (rig, window, cropped_buffer_new (whole, &box));

      check_crop (output, (GstVideoRectangle){ 0, 0, box.w, box.h });
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_the_inputs_memory_is_let_go)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (Picture) in = picture_new ("I420", 71, 19, PATTERN_SCENE);
  GstBuffer *buffer = picture_to_buffer (in, NULL);
  g_autoptr (GstMemory) memory = gst_buffer_get_memory (buffer, 0);

  gst_buffer_unref (rig_process (rig, in->caps, buffer));
  ASSERT_MINI_OBJECT_REFCOUNT (memory, "the memory", 1);
}
GST_END_TEST;

GST_START_TEST (test_a_crop_within_the_caps)
{
  const GstVideoRectangle box = { 11, 5, 40, 9 };
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (Picture) in = picture_new ("I420", 71, 19, PATTERN_SCENE);

  /* The reference takes as a region what gpuminpick must take from the meta. */
  gst_structure_set (rig->settings, "region-x", G_TYPE_STRING, "11", "region-y",
      G_TYPE_STRING, "5", "region-width", G_TYPE_STRING, "40", "region-height",
      G_TYPE_STRING, "9", NULL);
  g_autoptr (GstBuffer) output =
      check_buffer (rig, in, cropped_buffer_new (in, &box));

  check_crop (output, box);
}
GST_END_TEST;

GST_START_TEST (test_a_picks_windows_end_at_the_crop)
{
  const GstVideoRectangle box = { 8, 0, 24, 16 };
  g_autoptr (Rig) rig = rig_new (
      "gpuminpick", "order=largest count=1 peak-radius=2 center-radius=2");
  g_autoptr (Picture) in = picture_new ("GRAY8", 32, 16, PATTERN_BLACK);

  AT (in->components[0], 7, 8) = 200;
  AT (in->components[0], 8, 8) = 150;
  g_autoptr (GstBuffer) output =
      rig_process (rig, in->caps, cropped_buffer_new (in, &box));

  fail_unless (pick_field (meta_fields (output), "value", 0) == 150);
  fail_unless (pick_field (meta_fields (output), "center-x", 0) == 8);
}
GST_END_TEST;

GST_START_TEST (test_gradients_are_measured_beyond_the_crop)
{
  const GstVideoRectangle box = { 8, 0, 24, 16 };
  g_autoptr (Rig) rig = rig_new ("gpusobel", "post-messages=true");
  g_autoptr (Picture) in = picture_new ("GRAY8", 32, 16, PATTERN_BLACK);

  plane_fill (plane_window (in->components[0], 0, 0, 4, 16), 100);
  gst_buffer_unref (rig_process (rig, in->caps, cropped_buffer_new (in, &box)));
  g_autoptr (GstStructure) message = rig_pop_element_message (rig);
  fail_unless (message_double (message, "max-gradient") == 100);
}
GST_END_TEST;

GST_START_TEST (test_motion_between_fields_makes_no_edges_and_no_blur)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);
  g_autoptr (Picture) in =
      picture_new ("GRAY8,interlace-mode=interleaved", 40, 21, PATTERN_BLACK);

  plane_fill (plane_field (in->components[0], 1, 2), 20);
  g_autoptr (Picture) out = check_and_read (rig, in);

  if (rig_is (rig, "gpusobel"))
    check_flat (rig, out->components[0], 0);
  else
    fail_unless (picture_equal (in, out));
}
GST_END_TEST;

GST_START_TEST (test_mixed_content_goes_by_each_buffers_flag)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__);

  for (gint height = 1; height <= 70; height += height < 12 ? 1 : 29) {
    for (gint frame = 0; frame < 4; frame++) {
      g_autoptr (Picture) in =
          picture_new ("I420,interlace-mode=mixed", 35, height, PATTERN_SCENE);

      if (frame % 2 == 0)
        picture_make_progressive (in);
      check_picture (rig, in,
          frame < 2 ? NULL : &(Layout){ .storage = STORAGE_GUARD_AFTER });
    }
  }
}
GST_END_TEST;

/* As 720x486 comes from a capture card: its last line has no chroma of its own.
 */
GST_START_TEST (test_interlaced_chroma_that_is_a_row_short)
{
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__ + N_SOBEL_VARIANTS);
  g_autoptr (Picture) in =
      picture_new ("I420,interlace-mode=interleaved", 35, 6, PATTERN_WHITE);
  g_autoptr (Picture) tight = picture_new ("I420", 35, 6, PATTERN_WHITE);
  g_autoptr (GstBuffer) output = rig_process (rig, in->caps,
      picture_to_buffer (tight, &(Layout){ .storage = STORAGE_GUARD_AFTER }));
  g_autoptr (Picture) out = rig_read (rig, output);

  fail_unless (picture_equal (in, out));
}
GST_END_TEST;

/* What lies after a plane is no row of a window that ends with it. */
GST_START_TEST (test_interlaced_chroma_ends_with_the_picture)
{
  const GstVideoRectangle box = { 0, 6, 36, 6 };
  g_autoptr (Rig) rig = rig_new ("gpusobel", "components=all");
  g_autoptr (Picture) whole =
      picture_new ("I420,interlace-mode=interleaved", 36, 12, PATTERN_BLACK);
  g_autoptr (Picture) window = picture_new (
      "I420,interlace-mode=interleaved", box.w, box.h, PATTERN_BLACK);

  for (gint c = 0; c < 3; c++) {
    plane_fill (whole->components[c], 60 * (c + 1));
    plane_fill (window->components[c], 60 * (c + 1));
  }
  gst_buffer_unref (check_buffer (rig, window,
      gst_buffer_append (
          cropped_buffer_new (whole, &box), picture_to_buffer (whole, NULL))));
}
GST_END_TEST;

GST_START_TEST (test_gap_buffers)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (Picture) in = picture_new ("GRAY8", 71, 19, PATTERN_SCENE);
  GstBuffer *empty = gst_buffer_new (), *full = picture_to_buffer (in, NULL);

  GST_BUFFER_FLAG_SET (full, GST_BUFFER_FLAG_GAP);
  g_autoptr (GstBuffer) processed = check_buffer (rig, in, full);
  fail_unless (GST_BUFFER_FLAG_IS_SET (processed, GST_BUFFER_FLAG_GAP));

  rig_set (rig, "post-messages=true");
  GST_BUFFER_FLAG_SET (empty, GST_BUFFER_FLAG_GAP);
  GST_BUFFER_PTS (empty) = GST_SECOND;
  g_autoptr (GstBuffer) passed = rig_process (rig, in->caps, empty);
  fail_unless (GST_BUFFER_FLAG_IS_SET (passed, GST_BUFFER_FLAG_GAP));
  fail_unless (gst_buffer_get_size (passed) == 0 &&
      GST_BUFFER_PTS (passed) == GST_SECOND);
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT));
}
GST_END_TEST;

GST_START_TEST (test_times_flags_and_metas_are_kept_and_do_not_pile_up)
{
  const guint flags = GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_MARKER |
      GST_VIDEO_BUFFER_FLAG_TFF;
  g_autoptr (Rig) rig = rig_new (elements[MIN (__i__, N_ELEMENTS - 1)], NULL);
  g_autoptr (Picture) in = picture_new ("GRAY8", 71, 19, PATTERN_SCENE);

  /* The last run makes gpuminpick copy. */
  if (__i__ == N_ELEMENTS)
    rig_set (rig, "draw=true");
  for (guint frame = 1; frame <= 10; frame++) {
    GstBuffer *input = picture_to_buffer (in, NULL);

    GST_BUFFER_PTS (input) = GST_BUFFER_OFFSET (input) = frame;
    GST_BUFFER_DTS (input) = GST_BUFFER_DURATION (input) = 1;
    GST_BUFFER_FLAG_SET (input, frame % 2 ? flags : 0);
    gst_buffer_add_video_region_of_interest_meta (
        input, "face", frame, 2, 3, 4);
    gst_buffer_add_video_time_code_meta_full (
        input, 30, 1, NULL, 0, 1, 2, 3, frame, 0);

    g_autoptr (GstBuffer) output = check_buffer (rig, in, input);
    const GstVideoRegionOfInterestMeta *roi =
        gst_buffer_get_video_region_of_interest_meta (output);
    const GstVideoTimeCodeMeta *code =
        gst_buffer_get_video_time_code_meta (output);

    fail_unless (GST_BUFFER_PTS (output) == frame &&
        GST_BUFFER_OFFSET (output) == frame);
    fail_unless (
        GST_BUFFER_DTS (output) == 1 && GST_BUFFER_DURATION (output) == 1);
    fail_unless_equals_int (
        GST_BUFFER_FLAGS (output) & flags, frame % 2 ? flags : 0);
    fail_unless (roi && roi->x == frame && roi->h == 4 && code &&
        code->tc.frames == frame);
    fail_unless_equals_int (
        gst_buffer_get_n_meta (output, roi->meta.info->api), 1);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, test_interlaced_chroma_ends_with_the_picture);
  tcase_add_loop_test (tests, test_any_layout_in_any_memory, 0, N_KERNELS);
  tcase_add_loop_test (tests, test_no_read_past_the_frame, 0, N_KERNELS);
  tcase_add_loop_test (tests, test_memories_that_split_a_plane, 0, N_ELEMENTS);
  tcase_add_loop_test (tests,
      test_downstream_without_video_meta_gets_the_default_layout, 0,
      N_FILTERS + 1);
  tcase_add_loop_test (
      tests, test_a_crop_of_a_frame_larger_than_the_caps, 0, N_KERNELS);
  tcase_add_loop_test (tests, test_the_inputs_memory_is_let_go, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, test_a_crop_within_the_caps, 0, N_ELEMENTS);
  tcase_add_loop_test (tests,
      test_motion_between_fields_makes_no_edges_and_no_blur, 0,
      N_FILTER_KERNELS);
  tcase_add_loop_test (
      tests, test_mixed_content_goes_by_each_buffers_flag, 0, N_KERNELS);
  tcase_add_loop_test (
      tests, test_interlaced_chroma_that_is_a_row_short, 0, N_VARIANTS);
  tcase_add_loop_test (tests, test_gap_buffers, 0, N_ELEMENTS);
  tcase_add_loop_test (tests,
      test_times_flags_and_metas_are_kept_and_do_not_pile_up, 0,
      N_ELEMENTS + 1);
  tcase_add_test (tests, test_a_picks_windows_end_at_the_crop);
  tcase_add_test (tests, test_gradients_are_measured_beyond_the_crop);
}
