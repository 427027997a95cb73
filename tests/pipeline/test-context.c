/* Which device an element takes, and whose cl_context. Runs on PoCL, which can
 * offer two devices. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#include <CL/cl.h>

#define CONTEXT_TYPE "gst.gpufilters.opencl"
#define SOURCE \
  "videotestsrc num-buffers=3 pattern=ball ! video/x-raw,format=NV12,width=96,height=64"

static cl_device_id devices[2];
static gchar names[2][256];
/* Of the second name, in capitals. */
static gchar name_part[256];

static void
find_devices (void)
{
  cl_platform_id platform;
  cl_uint n_devices = 0;

  use_pocl ();
  /* Its other kind, basic, can deadlock when two threads use it. */
  g_setenv ("POCL_DEVICES", "pthread pthread", TRUE);
  cl_probe_name_last_device ("Second device");
  fail_if (clGetPlatformIDs (1, &platform, NULL), "PoCL is not installed");
  fail_if (
      clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, 2, devices, &n_devices));
  fail_unless_equals_int (n_devices, 2);
  for (guint i = 0; i < 2; i++)
    fail_if (clGetDeviceInfo (
        devices[i], CL_DEVICE_NAME, sizeof names[i], names[i], NULL));
  fail_if (g_str_equal (names[0], names[1]));
  for (guint i = 1; names[1][i]; i++)
    name_part[i - 1] = g_ascii_toupper (names[1][i]);
}

static void
assert_device (GstElement *element, const gchar *expected)
{
  g_autofree gchar *name = NULL;

  g_object_get (element, "device-name", &name, NULL);
  fail_unless_equals_string (name, expected);
}

/* Runs @player, which is SOURCE and CHAIN. Returns the number of cl_contexts
 * made so far. */
static guint
run_and_check (Player *player)
{
  player_run_to_end (player);

  guint n_contexts = cl_probe_take_counts ().contexts;
  g_autoptr (GPtrArray) actual = player_take_pictures (player, "sink");
  g_autoptr (GPtrArray) input = record (SOURCE);
  g_autoptr (GPtrArray) expected = filter_each (CHAIN, input);

  assert_same_pictures (actual, expected);
  return n_contexts;
}

static Player *
chain_new (const gchar *first_device, const gchar *second_device)
{
  return player_new (SOURCE
      " ! gpuanisodiff name=first device=\"%s\" "
      "! gpusobel name=second device=\"%s\" ! gpuminpick ! " RECORDER
      " name=sink",
      first_device, second_device);
}

static const struct {
  const gchar *value;
  ClProbeDisguise disguise;
  guint device;
} forms[] = {
  { "auto", 0, 0 },
  { "cpu", 0, 0 },
  { "0", 0, 0 },
  { "1", 0, 1 },
  { names[0], 0, 0 },
  { name_part, 0, 1 },
  { "auto", CL_PROBE_GPU, 1 },
  { "gpu", CL_PROBE_GPU, 1 },
  { "cpu", CL_PROBE_GPU, 0 },
};

static void
count (guint *counter)
{
  (*counter)++;
}

GST_START_TEST (test_device_forms)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("gpusobel", NULL);
  guint notices = 0;

  cl_probe_disguise (forms[__i__].disguise);
  g_object_set (element, "device", forms[__i__].value, NULL);
  assert_device (element, NULL);
  g_signal_connect_swapped (
      element, "notify::device-name", G_CALLBACK (count), &notices);
  fail_unless (gst_element_set_state (element, GST_STATE_PAUSED));
  fail_unless_equals_int (notices, 1);
  assert_device (element, names[forms[__i__].device]);
  gst_element_set_state (element, GST_STATE_NULL);
  assert_device (element, NULL);
}
GST_END_TEST

GST_START_TEST (test_no_match_lists_the_devices)
{
  static const gchar *const values[] = { "gpu", "2", "18446744073709551617",
    "abacus", "%s%n" };
  g_autoptr (Player) player = chain_new ("auto", "auto");

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++) {
    g_object_set (player_get (player, "second"), "device", values[i], NULL);
    g_autofree gchar *error = player_try (player);

    assert_mentions (error, values[i]);
    assert_mentions (error, names[0]);
    assert_mentions (error, names[1]);
  }
  g_object_set (player_get (player, "second"), "device", NULL, NULL);
  run_and_check (player);
}
GST_END_TEST

GST_START_TEST (test_one_context_a_device)
{
  G_GNUC_UNUSED g_autoptr (Rig) other_pipeline = rig_new ("gpuminpick", NULL);
  g_autoptr (Player) player = chain_new ("0", names[0]);

  fail_unless_equals_int (run_and_check (player), 1);
}
GST_END_TEST

GST_START_TEST (test_two_devices_in_a_chain)
{
  use_memory_model (__i__);
  g_autoptr (Player) player = chain_new ("1", "0");

  fail_unless_equals_int (run_and_check (player), 2);
  assert_device (player_get (player, "first"), names[1]);
  assert_device (player_get (player, "second"), names[0]);
}
GST_END_TEST

static cl_context
get_cl_context (const GstContext *context)
{
  gpointer handle = NULL;

  fail_unless (gst_context_has_context_type (context, CONTEXT_TYPE));
  fail_unless (gst_structure_get (gst_context_get_structure (context),
      "context", G_TYPE_POINTER, &handle, NULL));
  return handle;
}

GST_START_TEST (test_context_is_announced_and_answers_queries)
{
  g_autoptr (Player) player = chain_new ("auto", "auto");
  g_autoptr (GstQuery) query = gst_query_new_context (CONTEXT_TYPE);
  g_autoptr (GstContext) announced = NULL;
  GstContext *answered = NULL;
  cl_device_id device = NULL;

  player_set_state (player, GST_STATE_PAUSED);
  g_autoptr (GstMessage) message =
      player_wait_for (player, GST_MESSAGE_HAVE_CONTEXT);
  gst_message_parse_have_context (message, &announced);
  fail_unless (gst_element_query (player_get (player, "sink"), query));
  gst_query_parse_context (query, &answered);

  fail_unless (get_cl_context (announced) == get_cl_context (answered));
  fail_if (clGetContextInfo (get_cl_context (answered), CL_CONTEXT_DEVICES,
      sizeof device, &device, NULL));
  fail_unless (device == devices[0]);
}
GST_END_TEST

static GstContext *
context_new (cl_context handle, cl_device_id device)
{
  GstContext *context = gst_context_new (CONTEXT_TYPE, TRUE);
  GstStructure *fields = gst_context_writable_structure (context);

  gst_structure_set (fields, "context", G_TYPE_POINTER, handle, NULL);
  if (device)
    gst_structure_set (fields, "device", G_TYPE_POINTER, device, NULL);
  return context;
}

static GstBusSyncReply
supply_context (
    G_GNUC_UNUSED GstBus *bus, GstMessage *message, gpointer context)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_NEED_CONTEXT)
    gst_element_set_context (GST_ELEMENT (GST_MESSAGE_SRC (message)), context);
  return GST_BUS_PASS;
}

/* The application's context is on the second device, which `auto` would not
 * take by itself. */
static const struct {
  gboolean on_request, spans_both_devices;
  const gchar *property;
  guint device, n_contexts;
} applications[] = {
  { FALSE, FALSE, "auto", 1, 1 },
  { TRUE, FALSE, "auto", 1, 1 },
  { FALSE, TRUE, names[1], 1, 1 },
  { FALSE, FALSE, names[0], 0, 2 },
};

GST_START_TEST (test_application_context)
{
  gboolean both = applications[__i__].spans_both_devices;
  cl_context handle =
      clCreateContext (NULL, 1 + both, &devices[!both], NULL, NULL, NULL);
  g_autoptr (GstContext) context =
      context_new (handle, both ? devices[1] : NULL);
  Player *player = chain_new ("auto", applications[__i__].property);

  if (applications[__i__].on_request)
    gst_bus_set_sync_handler (
        GST_ELEMENT_BUS (player), supply_context, context, NULL);
  else
    gst_element_set_context (player, context);

  fail_unless_equals_int (
      run_and_check (player), applications[__i__].n_contexts);
  assert_device (player_get (player, "first"), names[1]);
  assert_device (
      player_get (player, "second"), names[applications[__i__].device]);
  player_free (player);
  fail_if (clReleaseContext (handle));
}
GST_END_TEST

GST_START_TEST (test_a_neighbour_passes_the_applications_context_on)
{
  cl_context handle = clCreateContext (NULL, 1, &devices[1], NULL, NULL, NULL);
  g_autoptr (GstContext) context = context_new (handle, NULL);
  Player *player = chain_new ("auto", "auto");

  gst_element_set_context (player_get (player, "second"), context);
  run_and_check (player);
  assert_device (player_get (player, "first"), names[1]);
  player_free (player);
  fail_if (clReleaseContext (handle));
}
GST_END_TEST

GST_START_TEST (test_a_context_without_a_handle_is_an_error)
{
  g_autoptr (GstContext) context = gst_context_new (CONTEXT_TYPE, TRUE);
  g_autoptr (Player) player = chain_new ("auto", "auto");

  gst_element_set_context (player, context);
  g_autofree gchar *error = player_try (player);
  assert_mentions (error, "cl_context");
}
GST_END_TEST

GST_START_TEST (test_a_query_for_another_context_gets_no_answer)
{
  g_autoptr (Rig) rig = rig_new ("gpusobel", NULL);
  g_autoptr (GstQuery) query = gst_query_new_context ("gst.gl.GLDisplay");

  fail_if (gst_pad_peer_query (rig->harness->srcpad, query));
}
GST_END_TEST

GST_START_TEST (test_a_context_that_has_failed_is_not_used_again)
{
  g_autoptr (Player) player = chain_new ("auto", "auto");

  run_and_check (player);
  player_set_state (player, GST_STATE_NULL);
  cl_probe_arm (CL_PROBE_FAULT_COMMAND, 0);
  g_autofree gchar *error = player_try (player);
  fail_unless (cl_probe_disarm () && error);

  cl_probe_take_counts ();
  fail_unless_equals_int (run_and_check (player), 1);
}
GST_END_TEST

/* The pipeline remembers the context that the first run announced, though that
 * has gone. */
GST_START_TEST (test_device_changes_between_runs)
{
  g_autoptr (Player) player = chain_new ("1", "1");

  run_and_check (player);
  player_set_state (player, __i__ ? GST_STATE_READY : GST_STATE_NULL);
  g_object_set (player_get (player, "first"), "device", "0", NULL);
  run_and_check (player);
  assert_device (player_get (player, "first"), names[0]);
  assert_device (player_get (player, "second"), names[1]);
}
GST_END_TEST

static Suite *
context_suite (void)
{
  Suite *suite = suite_create ("context");
  TCase *tests = probed_case_new (suite);

  tcase_add_checked_fixture (tests, find_devices, NULL);
  tcase_add_loop_test (tests, test_device_forms, 0, G_N_ELEMENTS (forms));
  tcase_add_test (tests, test_no_match_lists_the_devices);
  tcase_add_test (tests, test_one_context_a_device);
  tcase_add_loop_test (tests, test_two_devices_in_a_chain, 0, N_MEMORY_MODELS);
  tcase_add_test (tests, test_context_is_announced_and_answers_queries);
  tcase_add_loop_test (
      tests, test_application_context, 0, G_N_ELEMENTS (applications));
  tcase_add_loop_test (tests, test_device_changes_between_runs, 0, 2);
  tcase_add_test (tests, test_a_neighbour_passes_the_applications_context_on);
  tcase_add_test (tests, test_a_context_without_a_handle_is_an_error);
  tcase_add_test (tests, test_a_query_for_another_context_gets_no_answer);
  tcase_add_test (tests, test_a_context_that_has_failed_is_not_used_again);
  return suite;
}

GST_CHECK_MAIN (context)
