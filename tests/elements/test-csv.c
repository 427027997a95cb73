/* The file that gpuminpick's location names.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>

#define HEADER "frame,time,rank,x,y,value,center-x,center-y\n"

static gchar *folder, *path;

static void
make_folder (void)
{
  folder = g_dir_make_tmp (NULL, NULL);
  path = g_build_filename (folder, "picks.csv", NULL);
}

static void
remove_folder (void)
{
  g_remove (path);
  g_rmdir (folder);
  g_free (path);
  g_free (folder);
}

static gchar *
read_file (void)
{
  gchar *text;

  fail_unless (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static void
check_file (const gchar *expected)
{
  g_autofree gchar *text = read_file ();

  fail_unless_equals_string (text, expected);
}

/* Its brightest pixels are (2, 1) and (3, 1), which weigh 3 to 1. */
static GstFlowReturn
push_spot (Rig *rig, GstClockTime time)
{
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 6, 4, PATTERN_BLACK);
  GstBuffer *buffer;

  AT (in->components[0], 2, 1) = 600;
  AT (in->components[0], 3, 1) = 400;
  buffer = picture_to_buffer (in, NULL);
  GST_BUFFER_PTS (buffer) = time;
  return rig_push (rig, in->caps, buffer);
}

GST_START_TEST (test_the_file_byte_for_byte)
{
  GstSegment segment;

  fail_unless (g_file_set_contents (path, HEADER "an older run\n", -1, NULL));
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "order=largest count=2 location=%s", path);
  check_file (HEADER);

  push_spot (rig, GST_CLOCK_TIME_NONE);
  check_file (HEADER "0,,0,2,1,600,,\n0,,1,3,1,400,,\n");

  rig_set (rig, "min-value=601");
  push_spot (rig, GST_SECOND);

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 2 * GST_SECOND;
  segment.time = 3600 * GST_SECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  rig_set (rig, "min-value=0 count=1 center-radius=2 value-depth=12");
  push_spot (rig, 2 * GST_SECOND + 33333333);
  check_file (HEADER "0,,0,2,1,600,,\n0,,1,3,1,400,,\n"
                     "2,3600.033333333,0,2,1,37.5,2.25,1\n");
}
GST_END_TEST;

/* A seek into raw video sends them, and a sink shows the one that the segment
 * begins in. */
GST_START_TEST (test_frames_outside_the_segment_have_their_time)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "order=largest count=1 location=%s", path);
  GstSegment segment;

  push_spot (rig, 0);
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 5 * GST_SECOND;
  segment.stop = 6 * GST_SECOND;
  segment.time = 2 * GST_SECOND;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
  push_spot (rig, 2 * GST_SECOND);
  push_spot (rig, 3 * GST_SECOND);
  push_spot (rig, 4990 * GST_MSECOND);
  push_spot (rig, 7 * GST_SECOND);
  check_file (HEADER "0,0.000000000,0,2,1,600,,\n"
                     "1,,0,2,1,600,,\n"
                     "2,0.000000000,0,2,1,600,,\n"
                     "3,1.990000000,0,2,1,600,,\n"
                     "4,4.000000000,0,2,1,600,,\n");
}
GST_END_TEST;

GST_START_TEST (test_numbers_read_back_exactly)
{
  static const gchar *const columns[] = { "x", "y", "value", "center-x",
    "center-y" };
  gdouble samples[] = { 0.1F, -1e-45F, G_MAXFLOAT, 1 / 3.0F, 7, 16777216,
    -INFINITY, 2.5F, 1e-7F, INFINITY, -0.7F, 1e10F };
  g_autoptr (Rig) rig = rig_new (
      "gpuminpick", "center-radius=1 post-messages=false location=%s", path);
  MatrixLayout layout = { .format = "F32LE", .record_size = 4 };
  g_autoptr (GstCaps) caps = matrix_caps_new (&layout, 6, 2);
  gfloat matrix[COUNT (samples)];

  for (gint i = 0; i < COUNT (samples); i++)
    matrix[i] = (gfloat) samples[i];
  g_autoptr (GstBuffer) output =
      rig_process (rig, caps, gst_buffer_new_memdup (matrix, sizeof matrix));
  g_autofree gchar *text = read_file ();
  g_auto (GStrv) rows = g_strsplit (text, "\n", -1);

  fail_unless_equals_int (g_strv_length (rows), COUNT (samples) + 2);
  for (gint rank = 0; rank < COUNT (samples); rank++) {
    g_auto (GStrv) fields = g_strsplit (rows[rank + 1], ",", -1);

    for (gint i = 0; i < COUNT (columns); i++)
      fail_unless (g_ascii_strtod (fields[3 + i], NULL) ==
              pick_field (meta_fields (output), columns[i], rank),
          "%s of %s", columns[i], rows[rank + 1]);
  }
  /* No digit more than that takes. */
  fail_unless (strstr (text, ",-1.401298464324817e-45,"), "%s", text);
}
GST_END_TEST;

GST_START_TEST (test_a_restart_begins_a_new_file)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "order=largest count=1 location=%s", path);

  push_spot (rig, 0);
  push_spot (rig, 1);
  gst_element_set_state (rig->harness->element, GST_STATE_READY);
  check_file (HEADER "0,0.000000000,0,2,1,600,,\n1,0.000000001,0,2,1,600,,\n");
  gst_element_set_state (rig->harness->element, GST_STATE_PLAYING);
  push_spot (rig, 2);
  check_file (HEADER "0,0.000000002,0,2,1,600,,\n");
}
GST_END_TEST;

GST_START_TEST (test_an_empty_location_is_none)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick location=\"\"", NULL);

  fail_unless_equals_int (push_spot (rig, 0), GST_FLOW_OK);
}
GST_END_TEST;

static void
check_start_fails (const gchar *location, const gchar *device, const gchar *why)
{
  g_autoptr (GstBus) bus = gst_bus_new ();
  g_autoptr (GstElement) picker = gst_element_factory_make_full (
      "gpuminpick", "location", location, "device", device, NULL);

  gst_element_set_bus (picker, bus);
  fail_unless_equals_int (gst_element_set_state (picker, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  gst_element_set_state (picker, GST_STATE_NULL);

  g_autofree gchar *error = rig_pop_complaint (
      &(Rig){ .bus = bus, .situation = &(GString){ .str = (gchar *) why } },
      GST_MESSAGE_ERROR);
  fail_unless (strstr (error, why), "%s", error);
}

GST_START_TEST (test_a_file_that_cannot_be_begun_is_one_error)
{
  g_autofree gchar *missing = g_build_filename (folder, "no", "a.csv", NULL);
  g_autofree gchar *why =
      g_strdup_printf ("\"%s\": %s", missing, g_strerror (ENOENT));

  check_start_fails (missing, "auto", why);
  check_start_fails (folder, "auto", folder);
  check_start_fails ("/dev/full", "auto", "\"/dev/full\": No space");
}
GST_END_TEST;

GST_START_TEST (test_a_start_that_fails_leaves_the_old_file)
{
  fail_unless (g_file_set_contents (path, "an older run\n", -1, NULL));
  check_start_fails (path, "no such device", "no such device");
  check_file ("an older run\n");
}
GST_END_TEST;

static void
count_message (gint *count)
{
  ++*count;
}

GST_START_TEST (test_a_full_disk_is_one_error_and_leaves_whole_frames)
{
  const gchar *first_frame = HEADER "0,,0,2,1,600,,\n0,,1,3,1,400,,\n";
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "order=largest count=2 location=%s", path);
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 6, 4, PATTERN_BLACK);
  struct rlimit usual;
  GstFlowReturn flows[2];
  gint reported_frames = 0;

  gst_bus_enable_sync_message_emission (rig->bus);
  g_signal_connect_swapped (rig->bus, "sync-message::element",
      G_CALLBACK (count_message), &reported_frames);

  /* The disk is full in the middle of the second frame's second row. No check
   * may run meanwhile, because each writes to a file of its own. */
  GstBuffer *buffers[] = { picture_to_buffer (in, NULL),
    picture_to_buffer (in, NULL) };
  fail_unless_equals_int (push_spot (rig, GST_CLOCK_TIME_NONE), GST_FLOW_OK);
  getrlimit (RLIMIT_FSIZE, &usual);
  signal (SIGXFSZ, SIG_IGN);
  setrlimit (RLIMIT_FSIZE,
      &(struct rlimit){ strlen (first_frame) + 20, usual.rlim_max });
  flows[0] = gst_pad_push (rig->harness->srcpad, buffers[0]);
  setrlimit (RLIMIT_FSIZE, &usual);
  flows[1] = gst_pad_push (rig->harness->srcpad, buffers[1]);

  fail_unless (flows[0] == GST_FLOW_ERROR && flows[1] == GST_FLOW_ERROR);
  g_autofree gchar *error = rig_pop_complaint (rig, GST_MESSAGE_ERROR);
  fail_unless (strstr (error, path), "%s", error);
  check_file (first_frame);
  fail_unless_equals_int (reported_frames, 1);

  /* A seek tries again. */
  rig_flush (rig);
  fail_unless_equals_int (push_spot (rig, GST_CLOCK_TIME_NONE), GST_FLOW_OK);
  gst_element_set_state (rig->harness->element, GST_STATE_READY);
  fail_if (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ERROR));
  check_file (HEADER
      "0,,0,2,1,600,,\n0,,1,3,1,400,,\n3,,0,2,1,600,,\n3,,1,3,1,400,,\n");
}
GST_END_TEST;

GST_START_TEST (test_a_file_in_use_is_refused_and_left_alone)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "order=largest count=1 location=%s", path);

  fail_unless_equals_int (push_spot (rig, GST_CLOCK_TIME_NONE), GST_FLOW_OK);
  check_start_fails (path, "auto", "is being written");
  check_file (HEADER "0,,0,2,1,600,,\n");
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_checked_fixture (tests, make_folder, remove_folder);
  tcase_add_test (tests, test_the_file_byte_for_byte);
  tcase_add_test (tests, test_frames_outside_the_segment_have_their_time);
  tcase_add_test (tests, test_numbers_read_back_exactly);
  tcase_add_test (tests, test_a_restart_begins_a_new_file);
  tcase_add_test (tests, test_a_file_that_cannot_be_begun_is_one_error);
  tcase_add_test (tests, test_a_start_that_fails_leaves_the_old_file);
  tcase_add_test (tests, test_a_full_disk_is_one_error_and_leaves_whole_frames);
  tcase_add_test (tests, test_a_file_in_use_is_refused_and_left_alone);
  tcase_add_test (tests, test_an_empty_location_is_none);
}
