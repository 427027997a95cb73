/* What cameras and capture cards do: few buffers, lost frames, separate fields.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <gst/base/gstpushsrc.h>

#define WIDTH 70
#define HEIGHT 22
#define STRIDE 128
#define N_OWN_BUFFERS 4
#define FRAMES 30

/* As v4l2src: it has few buffers, and copies a frame when they run low, unless
 * downstream's answer has a pool and so says how many it holds. Its rows are
 * padded, and lie where only the map function of its video meta finds them. */
typedef struct {
  GstPushSrc parent;
  Picture *picture;
  guint8 rows[HEIGHT][STRIDE];
  gboolean copies_when_low;
  gint n_out;
} Camera;

typedef GstPushSrcClass CameraClass;
G_DEFINE_TYPE (Camera, camera, GST_TYPE_PUSH_SRC)

static gint n_mapped;

static gboolean
map_rows (GstVideoMeta *meta, G_GNUC_UNUSED guint plane,
    G_GNUC_UNUSED GstMapInfo *info, gpointer *data, gint *stride,
    G_GNUC_UNUSED GstMapFlags flags)
{
  Camera *self = gst_mini_object_get_qdata (
      GST_MINI_OBJECT (gst_buffer_peek_memory (meta->buffer, 0)),
      g_quark_from_string ("camera"));

  *data = self->rows;
  *stride = STRIDE;
  g_atomic_int_inc (&n_mapped);
  return TRUE;
}

static gboolean
unmap_rows (G_GNUC_UNUSED GstVideoMeta *meta, G_GNUC_UNUSED guint plane,
    G_GNUC_UNUSED GstMapInfo *info)
{
  g_atomic_int_add (&n_mapped, -1);
  return TRUE;
}

static void
give_back (gpointer self)
{
  g_atomic_int_add (&((Camera *) self)->n_out, -1);
}

static GstFlowReturn
camera_create (GstPushSrc *source, GstBuffer **frame)
{
  Camera *self = (Camera *) source;
  gint n_out = g_atomic_int_get (&self->n_out);

  if (self->copies_when_low && n_out >= N_OWN_BUFFERS - 1) {
    *frame = picture_to_buffer (self->picture, NULL);
    return GST_FLOW_OK;
  }
  fail_unless (n_out < N_OWN_BUFFERS, "the camera is starved");

  g_atomic_int_inc (&self->n_out);
  *frame = gst_buffer_new_allocate (NULL, sizeof self->rows, NULL);
  gst_buffer_memset (*frame, 0, 0xee, sizeof self->rows);
  gst_mini_object_set_qdata (
      GST_MINI_OBJECT (gst_buffer_peek_memory (*frame, 0)),
      g_quark_from_string ("camera"), self, give_back);

  GstVideoMeta *meta = gst_buffer_add_video_meta (
      *frame, 0, GST_VIDEO_FORMAT_GRAY8, WIDTH, HEIGHT);
  meta->map = map_rows;
  meta->unmap = unmap_rows;
  return GST_FLOW_OK;
}

static gboolean
camera_decide_allocation (GstBaseSrc *source, GstQuery *query)
{
  ((Camera *) source)->copies_when_low =
      gst_query_get_n_allocation_pools (query) == 0;
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return TRUE;
}

static void
camera_class_init (CameraClass *klass)
{
  static GstStaticPadTemplate pad =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
          GST_STATIC_CAPS (
              "video/x-raw,format=GRAY8,width=70,height=22,framerate=30/1"));

  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &pad);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Camera", "Source", "A camera", "Tests");
  GST_BASE_SRC_CLASS (klass)->decide_allocation = camera_decide_allocation;
  klass->create = camera_create;
}

static void
camera_init (G_GNUC_UNUSED Camera *self)
{
}

static const gchar *const behind_the_camera[] = { "gpuminpick",
  "gpuanisodiff iterations=0", "gpuanisodiff", "gpusobel",
  "gpuminpick draw=true" };

/* The sink holds every frame until the end. */
GST_START_TEST (test_a_camera_with_four_buffers_and_a_map_of_its_own)
{
  const gchar *element = behind_the_camera[__i__ / N_MEMORY_MODELS];
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", WIDTH, HEIGHT, PATTERN_SCENE);

  use_memory_model (__i__ % N_MEMORY_MODELS);
  gst_element_register (NULL, "camera", GST_RANK_NONE, camera_get_type ());
  g_autoptr (Picture) expected = filter_stepwise (element, picture);
  g_autoptr (Player) player = player_new (
      "camera name=camera num-buffers=%d ! %s ! " RECORDER " name=sink", FRAMES,
      element);
  Camera *camera = (Camera *) player_get (player, "camera");

  camera->picture = picture;
  FOR_EACH_SAMPLE (picture->components[0], x, y)
    camera->rows[y][x] = (guint8) AT (picture->components[0], x, y);
  player_run_to_end (player);

  g_autoptr (GPtrArray) frames = player_take_pictures (player, "sink");
  fail_unless_equals_int (frames->len, FRAMES);
  fail_unless_equals_int (g_atomic_int_get (&n_mapped), 0);
  for (guint i = 0; i < frames->len; i++)
    assert_same_picture (frames->pdata[i], expected);
}
GST_END_TEST

static GstBuffer *
lost_frame_new (gsize size)
{
  GstBuffer *frame =
      size > 0 ? gst_buffer_new_allocate (NULL, size, NULL) : gst_buffer_new ();

  GST_BUFFER_FLAG_SET (frame, size > 0 ? GST_BUFFER_FLAG_CORRUPTED : 0);
  return frame;
}

GST_START_TEST (test_lost_frames_are_dropped_with_one_warning_a_run)
{
  g_autoptr (Picture) picture =
      picture_new ("GRAY8", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (element_names[__i__], "post-messages=false");
  g_autoptr (Picture) expected = rig_filter (rig, picture);

  for (guint run = 0; run < 2; run++) {
    for (gsize i = 0; i < 3; i++)
      fail_unless_equals_int (
          rig_push (rig, picture->caps, lost_frame_new ((i + run) % 2 * 100)),
          GST_FLOW_OK);
    fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
    g_autofree gchar *warning = rig_pop_complaint (rig, GST_MESSAGE_WARNING);
    assert_mentions (warning, "empty");

    /* A corrupted frame that is whole is filtered like any other. */
    GstBuffer *whole = picture_to_buffer (picture, NULL);
    GST_BUFFER_FLAG_SET (whole, GST_BUFFER_FLAG_CORRUPTED);
    g_autoptr (GstBuffer) output = rig_process (rig, picture->caps, whole);
    g_autoptr (Picture) actual = rig_read (rig, output);
    assert_same_picture (actual, expected);
  }

  for (guint start = 0; start < 2; start++) {
    rig_restart (rig);
    rig_push (rig, picture->caps, lost_frame_new (0));
    g_free (rig_pop_complaint (rig, GST_MESSAGE_WARNING));
  }
}
GST_END_TEST

static GstPadProbeReturn
hold_seven (G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *info,
    G_GNUC_UNUSED gpointer data)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool (query, NULL, 0, 7, 0);
  return GST_PAD_PROBE_HANDLED;
}

/* With iterations=0, which may be set at any time, its own buffers go on. */
GST_START_TEST (test_a_camera_hears_how_many_frames_downstream_holds)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", NULL);
  g_autoptr (GstQuery) query = gst_query_new_allocation (in->caps, TRUE);
  guint least = 0;

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      hold_seven, NULL, NULL);
  picture_free (rig_filter (rig, in));
  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &least, NULL);
  fail_unless_equals_int (least, 7);
}
GST_END_TEST

static Picture *
field_new (const Picture *frame, gint field)
{
  Picture *picture = picture_new (GST_VIDEO_INFO_NAME (&frame->info),
      frame->info.width, frame->info.height / 2, PATTERN_BLACK);

  for (gint c = 0; c < picture->n_components; c++)
    plane_copy (
        picture->components[c], plane_field (frame->components[c], field, 2));
  return picture;
}

static void
assert_is_field (GstVideoFrame *mapped, const Picture *frame, gint field)
{
  for (gint c = 0; c < frame->n_components; c++) {
    Plane plane = plane_field (frame->components[c], field, 2);
    const guint8 *rows = GST_VIDEO_FRAME_COMP_DATA (mapped, c);

    FOR_EACH_SAMPLE (plane, x, y)
      if (rows[y * GST_VIDEO_FRAME_COMP_STRIDE (mapped, c) + x] !=
          AT (plane, x, y))
        ck_abort_msg (
            "field %d, component %d is wrong at (%d, %d)", field, c, x, y);
  }
  gst_video_frame_unmap (mapped);
}

static const gchar *const on_fields[] = { "gpusobel", "gpuanisodiff",
  "gpuanisodiff ! gpusobel", "gpuminpick draw=true" };

GST_START_TEST (test_fields_that_have_a_meta_each)
{
  g_autoptr (Picture) in = picture_new (
      "I420,interlace-mode=interleaved", WIDTH, HEIGHT, PATTERN_SCENE);
  g_autoptr (Picture) expected = filter_stepwise (on_fields[__i__], in);
  g_autoptr (GstCaps) caps = gst_caps_copy (in->caps);
  g_autoptr (Rig) rig = rig_new (on_fields[__i__], NULL);
  GstBuffer *input = gst_buffer_new ();
  GstVideoInfo info;

  gst_caps_set_simple (caps, "interlace-mode", G_TYPE_STRING, "fields", NULL);
  for (gint field = 0; field < 2; field++) {
    g_autoptr (Picture) half = field_new (in, field);

    info = half->info;
    for (gint i = 0; i < 3; i++)
      half->info.offset[i] += gst_buffer_get_size (input);
    gst_buffer_add_video_meta_full (input, GST_VIDEO_FRAME_FLAG_INTERLACED,
        GST_VIDEO_FORMAT_I420, WIDTH, HEIGHT / 2, 3, half->info.offset,
        half->info.stride)
        ->id = field;
    half->info = info;
    input = gst_buffer_append (input, picture_to_buffer (half, NULL));
  }

  /* A lost frame may still have its metas. */
  GstBuffer *lost = gst_buffer_copy (input);
  gst_buffer_resize (lost, 0, (gssize) gst_buffer_get_size (lost) * 3 / 4);
  GST_BUFFER_FLAG_SET (lost, GST_BUFFER_FLAG_CORRUPTED);
  fail_unless_equals_int (rig_push (rig, caps, lost), GST_FLOW_OK);
  g_autofree gchar *warning = rig_pop_complaint (rig, GST_MESSAGE_WARNING);
  assert_mentions (warning, "too short");

  GstBuffer *output = rig_process (rig, caps, input);
  for (gint field = 0; field < 2; field++) {
    GstVideoFrame mapped;

    fail_unless (
        gst_video_frame_map_id (&mapped, &info, output, field, GST_MAP_READ));
    assert_is_field (&mapped, expected, field);
  }
  gst_buffer_unref (output);

  /* With no such metas the rows alternate, as GStreamer's own elements assume.
   */
  output = rig_process (rig, caps, picture_to_buffer (in, NULL));
  g_autoptr (Picture) actual = picture_from_buffer (in->caps, output);
  assert_same_picture (actual, expected);
  gst_buffer_unref (output);
}
GST_END_TEST

/* Its video meta may give the frame's height, which makes no larger picture. */
GST_START_TEST (test_a_single_field_is_no_window)
{
  g_autoptr (Picture) in = picture_new ("GRAY8", 96, 32, PATTERN_SCENE);
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=GRAY8,width=96,height=64,framerate=30/1,interlace-mode=alternate");
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", "iterations=0");
  g_autoptr (GstBuffer) field = picture_to_buffer (in, &(Layout){ 0 });

  gst_buffer_get_video_meta (field)->height = 64;
  GST_BUFFER_FLAG_SET (field, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  g_autoptr (GstBuffer) output =
      rig_process (rig, caps, gst_buffer_ref (field));

  fail_unless (output == field);
}
GST_END_TEST

GST_START_TEST (test_single_fields_in_colour_give_grey_edges)
{
  g_autoptr (Picture) in = picture_new ("NV12", 96, 32, PATTERN_SCENE);
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=NV12,width=96,height=64,framerate=30/1,interlace-mode=alternate");
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  GstBuffer *field = picture_to_buffer (in, NULL);

  rig_ask_for (rig, "video/x-raw(format:Interlaced),format=GRAY8");
  GST_BUFFER_FLAG_SET (field, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  g_autoptr (GstBuffer) output = rig_process (rig, caps, field);
  fail_unless_equals_int (gst_buffer_get_size (output), 96 * 32);
}
GST_END_TEST

GST_START_TEST (test_fields_that_have_a_buffer_each)
{
  g_autoptr (Picture) in =
      picture_new ("I420,interlace-mode=interleaved", WIDTH, 24, PATTERN_SCENE);
  g_autoptr (GstCaps) caps = gst_caps_copy (in->caps);
  g_autoptr (Rig) rig = rig_new (on_fields[__i__], NULL);

  gst_caps_set_simple (
      caps, "interlace-mode", G_TYPE_STRING, "alternate", NULL);
  gst_caps_set_features_simple (
      caps, gst_caps_features_from_string (GST_CAPS_FEATURE_FORMAT_INTERLACED));
  for (gint i = 0; i < 4; i++) {
    g_autoptr (Picture) half = field_new (in, i % 2);
    g_autoptr (Picture) expected = filter_stepwise (on_fields[__i__], half);
    GstBuffer *input =
        picture_to_buffer (half, i < 2 ? NULL : &(Layout){ .row_padding = 3 });
    guint flag = i % 2 ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
                       : GST_VIDEO_BUFFER_FLAG_TOP_FIELD;

    GST_BUFFER_FLAG_SET (input, flag);
    g_autoptr (GstBuffer) output = rig_process (rig, caps, input);
    g_autoptr (Picture) actual = picture_from_buffer (half->caps, output);
    assert_same_picture (actual, expected);
    fail_unless_equals_int (
        GST_BUFFER_FLAGS (output) & GST_VIDEO_BUFFER_FLAG_TOP_FIELD, flag);
  }
}
GST_END_TEST

static Suite *
cameras_suite (void)
{
  Suite *suite = suite_create ("cameras");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (tests,
      test_a_camera_with_four_buffers_and_a_map_of_its_own, 0,
      G_N_ELEMENTS (behind_the_camera) * N_MEMORY_MODELS);
  tcase_add_loop_test (tests,
      test_lost_frames_are_dropped_with_one_warning_a_run, 0, N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_fields_that_have_a_meta_each, 0, G_N_ELEMENTS (on_fields));
  tcase_add_loop_test (
      tests, test_fields_that_have_a_buffer_each, 0, G_N_ELEMENTS (on_fields));
  tcase_add_test (tests, test_a_single_field_is_no_window);
  tcase_add_test (tests, test_a_camera_hears_how_many_frames_downstream_holds);
  tcase_add_test (tests, test_single_fields_in_colour_give_grey_edges);
  return suite;
}

GST_CHECK_MAIN (cameras)
