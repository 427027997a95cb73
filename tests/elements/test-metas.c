/* gpuminpick's metas on their way downstream, on whichever GStreamer this is.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

#include <math.h>

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define HAS_MATRIX GST_CHECK_VERSION (1, 28, 0)
#define SPOTS \
  "order=largest peak-radius=20 center-radius=20 count=2 min-value=20"

/* Two smooth spots, which a filter may scale without moving their centres. */
static GstBuffer *
push_spots (Rig *rig)
{
  g_autoptr (Picture) in =
      picture_new ("GRAY8,pixel-aspect-ratio=1/1", 100, 60, PATTERN_BLACK);

  FOR_EACH_SAMPLE (in->components[0], x, y)
    AT (in->components[0], x, y) =
        round (240 * exp (-pow (hypot (x - 20.25, y - 15.25), 2) / 32) +
            120 * exp (-pow (hypot (x - 70, y - 41), 2) / 32));
  return rig_process (rig, in->caps, picture_to_buffer (in, NULL));
}

static GstBuffer *
run_spots (const gchar *chain)
{
  g_autoptr (Rig) rig = rig_new (chain, NULL);

  return push_spots (rig);
}

static const GstStructure *
find_meta (GstBuffer *buffer, const gchar *element)
{
  GType api = gst_meta_get_info ("GstGpuMinPickMeta")->api;
  const GstStructure *found = NULL;
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (buffer, &state, api))) {
    const GstStructure *fields =
        gst_custom_meta_get_structure ((GstCustomMeta *) meta);

    if (g_str_equal (gst_structure_get_string (fields, "element"), element)) {
      fail_if (found, "two metas of %s", element);
      found = fields;
    }
  }
  return found;
}

static guint
get_uint (const GstStructure *fields, const gchar *name)
{
  guint number;

  fail_unless (gst_structure_get_uint (fields, name, &number));
  return number;
}

GST_START_TEST (test_each_picker_has_a_meta_and_the_last_comes_first)
{
  static const gchar *const tails[] = { "identity", "gpusobel",
    "videoconvert ! capsfilter caps=video/x-raw,format=BGRx",
    "videoscale ! capsfilter caps=video/x-raw,width=200,height=120" };
  g_autofree gchar *chain = g_strdup_printf (
      "gpuminpick name=a count=1 ! gpuminpick name=b count=2 draw=true ! "
      "gpuminpick name=c count=3 ! %s",
      tails[__i__]);
  g_autoptr (GstBuffer) output = run_spots (chain);
  g_autoptr (GstBuffer) copy = gst_buffer_copy (output);

  fail_unless_equals_int (get_uint (find_meta (output, "a"), "count"), 1);
  fail_unless_equals_int (get_uint (find_meta (output, "b"), "count"), 2);
  fail_unless_equals_int (get_uint (find_meta (output, "c"), "count"), 3);
  fail_unless (meta_fields (output) == find_meta (output, "c"));
  fail_unless (meta_fields (copy) == find_meta (copy, "c"));
}
GST_END_TEST;

GST_START_TEST (test_a_scaled_field_keeps_the_height_of_a_field)
{
  g_autoptr (Rig) rig = rig_new (
      "gpuminpick name=a count=1 order=largest ! videoscale ! "
      "capsfilter caps=video/x-raw(format:Interlaced),width=128,height=96",
      NULL);
  g_autoptr (Picture) in = picture_new ("GRAY8", 64, 24, PATTERN_BLACK);
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=GRAY8,width=64,height=48,framerate=30/1,interlace-mode=alternate");
  GstBuffer *field;

  AT (in->components[0], 9, 20) = 99;
  field = picture_to_buffer (in, NULL);
  GST_BUFFER_FLAG_SET (field, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  g_autoptr (GstBuffer) output = rig_process (rig, caps, field);
  const GstStructure *meta = find_meta (output, "a");

  fail_unless_equals_int (get_uint (meta, "height"), 48);
  fail_unless_equals_int (g_value_get_uint (gst_value_array_get_value (
                              gst_structure_get_value (meta, "y"), 0)),
      40);
}
GST_END_TEST;

GST_START_TEST (test_a_place_that_scales_to_a_whole_number_gets_it)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick order=largest count=1 ! videoscale ! "
               "capsfilter caps=video/x-raw,width=58,height=60",
          NULL);
  g_autoptr (Picture) in = picture_new ("GRAY8", 100, 60, PATTERN_BLACK);

  AT (in->components[0], 50, 30) = 9;
  g_autoptr (GstBuffer) output =
      rig_process (rig, in->caps, picture_to_buffer (in, NULL));
  fail_unless (pick_field (meta_fields (output), "x", 0) == 29);
}
GST_END_TEST;

GST_START_TEST (test_a_locked_meta_stays)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick name=b", NULL);
  GstBuffer *input = run_spots ("gpuminpick name=a");
  g_autoptr (Picture) like = picture_new ("GRAY8", 100, 60, PATTERN_BLACK);

  GST_META_FLAG_SET (gst_buffer_get_custom_meta (input, "GstGpuMinPickMeta"),
      GST_META_FLAG_LOCKED);
  g_autoptr (GstBuffer) output = rig_process (rig, like->caps, input);
  fail_unless (find_meta (output, "a") && find_meta (output, "b"));
}
GST_END_TEST;

typedef enum {
  FOLLOWS, /* where a picker behind the element finds the spots */
  ASTRAY, /* the element announces less than it does */
  DROPPED,
} Fate;

/* From the table in docs/gpuminpick.md. videoscale's default method can be half
 * a pixel off, and videoflip 1.22.0 ignores its older property, method. */
static const struct {
  const gchar *elements;
  Fate without_matrix, with_matrix;
} fates[] = {
  { "videoconvert ! video/x-raw,format=BGRx ! videoconvert ! "
    "video/x-raw,format=GRAY8",
      FOLLOWS, FOLLOWS },
  { "videoscale method=lanczos ! video/x-raw,width=250,height=90", FOLLOWS,
      FOLLOWS },
  { "videoscale method=lanczos ! video/x-raw,width=50,height=30", FOLLOWS,
      FOLLOWS },
  { "videoscale ! video/x-raw,width=100,height=100,pixel-aspect-ratio=1/1",
      ASTRAY, FOLLOWS },
  { "videoflip video-direction=90r", DROPPED, FOLLOWS },
  { "videoflip video-direction=90l", DROPPED, FOLLOWS },
  { "videoflip video-direction=180", DROPPED, FOLLOWS },
  { "videoflip video-direction=horiz", DROPPED, FOLLOWS },
  { "videoflip video-direction=vert", DROPPED, FOLLOWS },
  { "videoflip video-direction=ul-lr", DROPPED, FOLLOWS },
  { "videoflip video-direction=ur-ll", DROPPED, FOLLOWS },
  { "videocrop left=6 top=2 right=8", DROPPED, FOLLOWS },
  { "videocrop left=50", DROPPED, FOLLOWS },
  { "videobox left=-10 top=2 right=50", DROPPED, FOLLOWS },
};

static void
check_same_places (const GstStructure *moved, const GstStructure *found)
{
  static const struct {
    const gchar *name;
    gdouble tolerance;
  } fields[] = { { "x", 2 }, { "y", 2 }, { "center-x", 0.1 },
    { "center-y", 0.1 } };
  guint count = get_uint (found, "count");

  fail_unless (count > 0);
  fail_unless_equals_int (get_uint (moved, "count"), count);
  fail_unless_equals_int (get_uint (moved, "width"), get_uint (found, "width"));
  fail_unless_equals_int (
      get_uint (moved, "height"), get_uint (found, "height"));
  for (guint rank = 0; rank < count; rank++) {
    for (gint i = 0; i < COUNT (fields); i++) {
      gdouble got = pick_field (moved, fields[i].name, rank);
      gdouble wanted = pick_field (found, fields[i].name, rank);

      fail_unless (fabs (got - wanted) <= fields[i].tolerance,
          "%s of pick %u is %g, not %g", fields[i].name, rank, got, wanted);
    }
  }
}

GST_START_TEST (test_what_stock_elements_do_to_the_meta)
{
  Fate fate =
      HAS_MATRIX ? fates[__i__].with_matrix : fates[__i__].without_matrix;
  g_autofree gchar *chain = g_strdup_printf (
      "gpuminpick name=before " SPOTS " ! %s ! gpuminpick name=after " SPOTS,
      fates[__i__].elements);
  g_autoptr (GstBuffer) output = run_spots (chain);
  const GstStructure *before = find_meta (output, "before");
  const GstStructure *after = find_meta (output, "after");

  fail_unless ((before == NULL) == (fate == DROPPED), "%s", chain);
  if (fate == FOLLOWS)
    check_same_places (before, after);
  if (fate == ASTRAY)
    fail_unless (
        fabs (pick_field (before, "y", 0) - pick_field (after, "y", 0)) > 5);
  /* Where no pixel is blended, the pick is on the very same one. */
  if (fate == FOLLOWS && !strstr (chain, "videoscale"))
    fail_unless (pick_field (before, "x", 0) == pick_field (after, "x", 0) &&
        pick_field (before, "y", 0) == pick_field (after, "y", 0));
}
GST_END_TEST;

/* videocrop then works in place, and tells no meta. */
GST_START_TEST (test_a_crop_by_meta_leaves_the_picks_unmoved)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick name=a " SPOTS " ! videocrop left=16", NULL);

  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  g_autoptr (GstBuffer) output = push_spots (rig);

  fail_unless_equals_int (get_uint (find_meta (output, "a"), "width"), 100);
  fail_unless (pick_field (find_meta (output, "a"), "x", 0) == 20);
}
GST_END_TEST;

#if HAS_MATRIX
GST_START_TEST (test_a_perspective_and_a_place_partly_off_the_frame)
{
  g_autoptr (GstBuffer) source = run_spots ("gpuminpick " SPOTS);
  g_autoptr (GstBuffer) target = gst_buffer_new ();
  GstMeta *meta =
      (GstMeta *) gst_buffer_get_custom_meta (source, "GstGpuMinPickMeta");
  GstVideoInfo in, out;
  GstVideoMetaTransformMatrix transform = { &in, { 0, 0, 100, 60 }, &out,
    { -40, 5, 200, 200 }, { { 1, 1, 0 }, { 0, 2, 3 }, { 0.0078125F, 0, 1 } } };
  gint x = 70, y = 41;

  gst_video_info_set_format (&in, GST_VIDEO_FORMAT_GRAY8, 100, 60);
  gst_video_info_set_format (&out, GST_VIDEO_FORMAT_GRAY8, 90, 80);
  fail_unless (meta->info->transform_func (target, meta, source,
      gst_video_meta_transform_matrix_get_quark (), &transform));
  gst_video_meta_transform_matrix_point (&transform, &x, &y);

  const GstStructure *fields = meta_fields (target);
  fail_unless_equals_int (get_uint (fields, "count"), 1);
  fail_unless (pick_field (fields, "value", 0) == 120);
  fail_unless (
      pick_field (fields, "x", 0) == x && pick_field (fields, "y", 0) == y);
  fail_unless (fabs (pick_field (fields, "center-x", 0) -
                   (111 / (1 + 70 / 128.0) - 40)) < 0.01);
}
GST_END_TEST;
#endif

#ifdef HAVE_GST_ANALYTICS
GST_START_TEST (test_the_boxes_of_all_pickers_are_detections)
{
  static const gint boxes[][4] = { { 0, 0, 45, 40 }, { 45, 16, 50, 44 },
    { 16, 11, 9, 9 } };
  g_autoptr (GstBuffer) output =
      run_spots ("gpuminpick roi-size=50 " SPOTS " ! gpuminpick ! "
                 "gpuminpick roi-size=9 order=largest count=1");
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (output);

  fail_unless (meta);
  fail_unless_equals_int (
      gst_analytics_relation_get_length (meta), COUNT (boxes));
  for (gint i = 0; i < COUNT (boxes); i++) {
    GstAnalyticsODMtd detection;
    gint box[4];
    gfloat confidence;

    fail_unless (gst_analytics_relation_meta_get_od_mtd (meta, i, &detection));
    gst_analytics_od_mtd_get_location (
        &detection, &box[0], &box[1], &box[2], &box[3], &confidence);
    fail_unless (memcmp (box, boxes[i], sizeof box) == 0 && confidence == 1,
        "detection %d is %dx%d at (%d, %d)", i, box[2], box[3], box[0], box[1]);
    fail_unless_equals_string (
        g_quark_to_string (gst_analytics_od_mtd_get_obj_type (&detection)),
        "gpuminpick");
  }
}
GST_END_TEST;
#endif

#if defined(HAVE_GST_ANALYTICS) && HAS_MATRIX
GST_START_TEST (test_the_stock_tracker_takes_the_picks)
{
  g_autoptr (GstBuffer) output =
      run_spots ("gpuminpick roi-size=9 " SPOTS " ! ioutracker");
  GstAnalyticsRelationMeta *meta =
      gst_buffer_get_analytics_relation_meta (output);
  gpointer state = NULL;
  GstAnalyticsMtd track;
  gint n_tracks = 0;

  while (gst_analytics_relation_meta_iterate (
      meta, &state, gst_analytics_tracking_mtd_get_mtd_type (), &track))
    n_tracks++;
  fail_unless_equals_int (n_tracks, 2);
}
GST_END_TEST;
#endif

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_each_picker_has_a_meta_and_the_last_comes_first, 0, 4);
  tcase_add_loop_test (
      tests, test_what_stock_elements_do_to_the_meta, 0, COUNT (fates));
  tcase_add_test (tests, test_a_scaled_field_keeps_the_height_of_a_field);
  tcase_add_test (tests, test_a_crop_by_meta_leaves_the_picks_unmoved);
#if HAS_MATRIX
  tcase_add_test (tests, test_a_perspective_and_a_place_partly_off_the_frame);
#endif
#ifdef HAVE_GST_ANALYTICS
  tcase_add_test (tests, test_the_boxes_of_all_pickers_are_detections);
#endif
#if defined(HAVE_GST_ANALYTICS) && HAS_MATRIX
  tcase_add_test (tests, test_the_stock_tracker_takes_the_picks);
#endif
  tcase_add_test (tests, test_a_place_that_scales_to_a_whole_number_gets_it);
  tcase_add_test (tests, test_a_locked_meta_stays);
}
