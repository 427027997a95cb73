/* How results reach the application: messages, gpuminpick's metas and its
 * marks. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

static const Pick spots[] = { { 40, 30, 0 }, { 1, 2, 0 }, { 99, 59, 0 } };

/* Flat at @level, but for the spots, which differ enough to be picked in their
 * order. */
static Picture *
spotted_new (const gchar *format, Pattern level)
{
  Picture *picture = picture_new (format, 100, 60, level);
  gint sign = level == PATTERN_WHITE ? -1 : 1;

  for (gint c = 0; c < (GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1); c++)
    for (gint i = 0; i < COUNT (spots); i++)
      AT (picture->components[c], spots[i].x, spots[i].y) +=
          sign * (COUNT (spots) - i);
  return picture;
}

GST_START_TEST (test_messages_carry_the_frames_times)
{
  static const struct {
    const gchar *field;
    GstClockTime time;
  } times[] = { { "timestamp", 5000 }, { "stream-time", 4020 },
    { "running-time", 4300 }, { "duration", 40 } };
  g_autoptr (Rig) rig = rig_new (elements[__i__], "post-messages=true");
  g_autoptr (Picture) in = picture_new ("GRAY8", 33, 9, PATTERN_SCENE);
  GstBuffer *buffer = picture_to_buffer (in, NULL);
  GstSegment segment;

  gst_harness_set_src_caps (rig->harness, gst_caps_ref (in->caps));
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 1000;
  segment.time = 20;
  segment.base = 300;
  fail_unless (
      gst_harness_push_event (rig->harness, gst_event_new_segment (&segment)));
  GST_BUFFER_PTS (buffer) = 5000;
  GST_BUFFER_DURATION (buffer) = 40;
  gst_buffer_unref (rig_process (rig, in->caps, buffer));

  g_autoptr (GstStructure) message = check_message (rig, 33, 9);
  for (gint i = 0; i < COUNT (times); i++) {
    GstClockTime time;

    fail_unless (gst_structure_get_clock_time (message, times[i].field, &time));
    fail_unless_equals_uint64 (time, times[i].time);
  }
}
GST_END_TEST;

GST_START_TEST (test_no_message_unless_asked_for)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);

  if (rig_is (rig, "gpuminpick"))
    rig_set (rig, "post-messages=false");
  check_pattern (rig, "GRAY8", 33, 9, PATTERN_SCENE);
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ELEMENT));
}
GST_END_TEST;

GST_START_TEST (test_measuring_outside_the_frame_is_one_warning)
{
  static const gchar *const settings[] = { "normalize=true region-x=33",
    "auto-threshold=true region-y=9", "post-messages=true region-x=33" };
  g_autoptr (Rig) rig = rig_new ("gpusobel", "%s", settings[__i__]);
  g_autoptr (Picture) large = picture_new ("GRAY8", 34, 10, PATTERN_SCENE);
  g_autoptr (Picture) small = picture_new ("GRAY8", 33, 9, PATTERN_SCENE);

  for (gint run = 0; run < 2; run++) {
    picture_free (rig_filter (rig, large));
    fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING));
    picture_free (rig_filter (rig, small));
    picture_free (rig_filter (rig, small));

    g_autofree gchar *warning = rig_pop_complaint (rig, GST_MESSAGE_WARNING);
    fail_unless (strstr (warning, "33 x 9"), "%s", warning);
  }

  rig_restart (rig);
  picture_free (rig_filter (rig, small));
  g_free (rig_pop_complaint (rig, GST_MESSAGE_WARNING));

  rig_set (rig, "normalize=false auto-threshold=false post-messages=false");
  rig_restart (rig);
  picture_free (rig_filter (rig, small));
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_WARNING));
}
GST_END_TEST;

GST_START_TEST (test_the_picked_frame_goes_on_uncopied)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick", "roi-size=8");
  g_autoptr (Picture) in = picture_new ("GRAY8", 33, 9, PATTERN_SCENE);
  g_autoptr (GstBuffer) input = picture_to_buffer (in, NULL);
  g_autoptr (GstBuffer) output = check_buffer (rig, in, gst_buffer_ref (input));

  fail_unless (
      gst_buffer_peek_memory (output, 0) == gst_buffer_peek_memory (input, 0));
  fail_if (gst_buffer_get_custom_meta (input, "GstGpuMinPickMeta"),
      "a shared buffer was changed");
}
GST_END_TEST;

GST_START_TEST (test_the_meta_survives_conversion_and_follows_scaling)
{
  static const struct {
    const gchar *element, *caps;
    gint width, height;
  } steps[] = { { "videoconvert", "format=BGRx", 100, 60 },
    { "videoscale", "width=250,height=20", 250, 20 } };
  g_autofree gchar *chain = g_strdup_printf (
      "gpuminpick count=3 ! %s ! capsfilter caps=video/x-raw,%s",
      steps[__i__].element, steps[__i__].caps);
  g_autoptr (Rig) rig = rig_new (chain, NULL);
  g_autoptr (Picture) in = spotted_new ("GRAY8", PATTERN_WHITE);
  g_autoptr (GstBuffer) output =
      rig_process (rig, in->caps, picture_to_buffer (in, NULL));
  g_autoptr (GArray) picks = picks_from_meta (output);

  fail_unless_equals_int (picks->len, COUNT (spots));
  for (gint i = 0; i < COUNT (spots); i++) {
    Pick pick = g_array_index (picks, Pick, i);

    fail_unless_equals_int (pick.x, spots[i].x * steps[__i__].width / 100);
    fail_unless_equals_int (pick.y, spots[i].y * steps[__i__].height / 60);
    fail_unless (pick.value == 252 + i);
  }
}
GST_END_TEST;

GST_START_TEST (test_regions_of_interest_surround_the_picks_within_the_frame)
{
  static const guint boxes[][4] = { { 36, 26, 9, 9 }, { 0, 0, 6, 7 },
    { 95, 55, 5, 5 } };
  g_autoptr (Rig) rig = rig_new ("gpuminpick", "count=3");
  g_autoptr (Picture) in = spotted_new ("GRAY8", PATTERN_WHITE);

  for (gint size = 0; size <= 9; size += 9) {
    rig_set (rig, "roi-size=%d", size);
    g_autoptr (GstBuffer) output =
        check_buffer (rig, in, picture_to_buffer (in, NULL));
    gint n_regions = size > 0 ? COUNT (spots) : 0;

    fail_unless_equals_int (gst_buffer_get_n_meta (output,
                                GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
        n_regions);
    for (gint i = 0; i < n_regions; i++) {
      GstVideoRegionOfInterestMeta *roi =
          gst_buffer_get_video_region_of_interest_meta_id (output, i);

      fail_unless (roi && roi->roi_type == g_quark_from_string ("gpuminpick"));
      fail_unless (memcmp ((guint[]){ roi->x, roi->y, roi->w, roi->h },
                       boxes[i], sizeof boxes[i]) == 0,
          "region %d is %ux%u at (%u, %u)", i, roi->w, roi->h, roi->x, roi->y);
    }
  }
}
GST_END_TEST;

/* The index of the spot whose mark may reach (@x, @y), or -1. */
static gint
spot_near (gint x, gint y)
{
  for (gint i = 0; i < COUNT (spots); i++)
    if (ABS (x - spots[i].x) <= 10 && ABS (y - spots[i].y) <= 10)
      return i;
  return -1;
}

static void
check_marks (Rig *rig, const Picture *in, const Picture *out)
{
  g_autoptr (Picture) before = reference_luma (in);
  g_autoptr (Picture) after = reference_luma (out);
  gint contrasting[COUNT (spots)] = { 0 };

  FOR_EACH_SAMPLE (before->components[0], x, y) {
    gdouble change =
        AT (after->components[0], x, y) - AT (before->components[0], x, y);

    if (spot_near (x, y) >= 0 && ABS (change) > 0.8 * picture_peak (in))
      contrasting[spot_near (x, y)]++;
  }
  for (gint i = 0; i < COUNT (spots); i++)
    fail_unless (contrasting[i] >= 8, "%s: pick %d is not marked",
        rig->situation->str, i);

  for (gint c = 0; c < in->n_components; c++) {
    Plane plane = in->components[c];

    FOR_EACH_SAMPLE (plane, x, y)
      if (AT (plane, x, y) != AT (out->components[c], x, y) &&
          (c == 3 ||
              spot_near (x * 100 / plane.width, y * 60 / plane.height) < 0))
        ck_abort_msg ("%s: component %d changed at (%d, %d)",
            rig->situation->str, c, x, y);
  }
}

GST_START_TEST (test_marks_show_on_dark_and_light_and_change_nothing_else)
{
  static const gchar *const unpacked[] = { "v210", "GBRA", "A420_10BE" };
  const gchar *format = __i__ < 0 ? unpacked[-1 - __i__] : video_formats[__i__];
  g_autoptr (Rig) rig = rig_new ("gpuminpick", "count=3 draw=true");

  for (gint light = 0; light <= 1; light++) {
    g_autoptr (Picture) in =
        spotted_new (format, light ? PATTERN_WHITE : PATTERN_BLACK);
    Layout layout = { .row_padding = 6, .storage = STORAGE_GUARD_AFTER };

    rig_set (rig, "order=%s", light ? "smallest" : "largest");
    g_autoptr (GstBuffer) output =
        check_buffer (rig, in, picture_to_buffer (in, &layout));
    g_autoptr (Picture) out = rig_read (rig, output);

    check_marks (rig, in, out);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_mark_and_an_even_box_lie_around_a_pick_in_a_region)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick",
      "order=largest count=1 draw=true roi-size=8 region-x=20 region-y=10");
  g_autoptr (Picture) in = spotted_new ("GRAY8", PATTERN_BLACK);
  g_autoptr (GstBuffer) output =
      rig_process (rig, in->caps, picture_to_buffer (in, NULL));
  g_autoptr (Picture) out = rig_read (rig, output);

  fail_unless (AT (out->components[0], 45, 30) == 255 &&
      AT (out->components[0], 40, 25) == 255);
  fail_unless_equals_int (
      gst_buffer_get_video_region_of_interest_meta (output)->x, 36);
}
GST_END_TEST;

GST_START_TEST (test_marks_have_no_colour)
{
  gint n_fields = __i__ + 1;
  g_autoptr (Rig) rig = rig_new ("gpuminpick", "count=3 draw=true");
  g_autoptr (Picture) in =
      spotted_new (n_fields == 2 ? "I420,interlace-mode=interleaved" : "I420",
          PATTERN_WHITE);
  g_autoptr (Picture) out = rig_filter (rig, in);
  gint n_marked = 0;

  for (gint field = 0; field < n_fields; field++) {
    Plane luma = plane_field (out->components[0], field, n_fields);
    Plane blue = plane_field (out->components[1], field, n_fields);

    FOR_EACH_SAMPLE (luma, x, y) {
      if (AT (luma, x, y) < 250) {
        fail_unless (AT (blue, x / 2, y / 2) == 128, "at (%d, %d)", x, y);
        n_marked++;
      }
    }
  }
  fail_unless (n_marked > 100);
}
GST_END_TEST;

GST_START_TEST (test_draw_and_regions_of_interest_leave_a_matrix_alone)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "draw=true roi-size=8 region-x=3 region-height=9");

  check_random_matrix (
      rig, &(MatrixLayout){ .format = "S32LE", .record_size = 4 }, 40, 30);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_test (
      tests, test_draw_and_regions_of_interest_leave_a_matrix_alone);
  tcase_add_loop_test (
      tests, test_messages_carry_the_frames_times, 0, N_ELEMENTS);
  tcase_add_loop_test (tests, test_no_message_unless_asked_for, 0, N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_measuring_outside_the_frame_is_one_warning, 0, 3);
  tcase_add_test (tests, test_the_picked_frame_goes_on_uncopied);
  tcase_add_loop_test (
      tests, test_the_meta_survives_conversion_and_follows_scaling, 0, 2);
  tcase_add_test (
      tests, test_regions_of_interest_surround_the_picks_within_the_frame);
  tcase_add_loop_test (tests,
      test_marks_show_on_dark_and_light_and_change_nothing_else, -3,
      N_VIDEO_FORMATS);
  tcase_add_loop_test (tests, test_marks_have_no_colour, 0, 2);
  tcase_add_test (
      tests, test_a_mark_and_an_even_box_lie_around_a_pick_in_a_region);
}
