/* Fails every OpenCL call and command of a run in turn.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#define FRAMES 2
/* No padding, so that every byte of a frame is part of the picture. */
#define SOURCE \
  "videotestsrc num-buffers=2 pattern=zone-plate kx2=200 ky2=200 kt=40 ! " \
  " video/x-raw,format=GRAY8,width=48,height=48"

#define ONE(fault) (1 << CL_PROBE_FAULT_##fault)
#define CALLS_AND_COMMANDS (ONE (CALL) | ONE (COMMAND))
#define ALL (CALLS_AND_COMMANDS | ONE (LOST_DEVICE))

/* Each fault costs a build, so what a memory model does not change runs on one.
 */
static const struct {
  const gchar *elements;
  guint faults[N_MEMORY_MODELS];
} scenarios[] = {
  { "gpusobel", { ALL, ALL } },
  { NO_POOL " ! gpusobel", { CALLS_AND_COMMANDS, CALLS_AND_COMMANDS } },
  { CHAIN, { ONE (COMMAND), ONE (COMMAND) | ONE (LOST_DEVICE) } },
  { "gpusobel output=canny", { CALLS_AND_COMMANDS, 0 } },
  { "gpusobel kernel-variant=image normalize=true post-messages=true",
      { CALLS_AND_COMMANDS, 0 } },
  { "gpuanisodiff auto-kappa=true post-messages=true",
      { CALLS_AND_COMMANDS, 0 } },
  { NO_POOL " ! gpuminpick min-distance=6 draw=true",
      { 0, CALLS_AND_COMMANDS } },
  { "capssetter join=false replace=true caps=\"application/x-gpu-matrix,format=U32LE,width=12,"
    "height=24,record-size=8\" ! gpuminpick",
      { CALLS_AND_COMMANDS, 0 } },
};

static guint
count_live_objects (void)
{
  g_autofree gchar *list = cl_probe_list_live_objects ();
  g_auto (GStrv) objects = g_strsplit (list, " ", -1);

  return g_strv_length (objects);
}

/* What a run gave out is a list of strings: a checksum a frame, and each
 * message. */

static void
note_frame (G_GNUC_UNUSED GstElement *sink, GstBuffer *frame,
    G_GNUC_UNUSED GstPad *pad, GPtrArray *results)
{
  GstMapInfo map;

  if (gst_buffer_map (frame, &map, GST_MAP_READ)) {
    g_autofree gchar *sum =
        g_compute_checksum_for_data (G_CHECKSUM_MD5, map.data, map.size);

    g_ptr_array_add (results,
        g_strdup_printf (
            "frame %" G_GUINT64_FORMAT " %s", GST_BUFFER_OFFSET (frame), sum));
    gst_buffer_unmap (frame, &map);
  }
}

static void
note_message (
    G_GNUC_UNUSED GstBus *bus, GstMessage *message, GPtrArray *results)
{
  g_ptr_array_add (
      results, gst_structure_to_string (gst_message_get_structure (message)));
}

static Player *
noting_player_new (const gchar *elements, GPtrArray *results)
{
  Player *player = player_new (
      SOURCE " ! %s ! fakesink name=sink signal-handoffs=true", elements);

  g_signal_connect (
      player_get (player, "sink"), "handoff", G_CALLBACK (note_frame), results);
  gst_bus_enable_sync_message_emission (GST_ELEMENT_BUS (player));
  g_signal_connect (GST_ELEMENT_BUS (player), "sync-message::element",
      G_CALLBACK (note_message), results);
  return player;
}

/* Empties @results. After an error some may be missing, but none may be wrong.
 */
static void
check_results (GPtrArray *results, GPtrArray *expected, const gchar *error,
    const gchar *situation)
{
  for (guint i = 0; i < results->len; i++)
    fail_unless (g_ptr_array_find_with_equal_func (
                     expected, results->pdata[i], g_str_equal, NULL),
        "%s: a wrong result came out: %.300s", situation,
        (gchar *) results->pdata[i]);
  fail_unless (error || results->len == expected->len, "%s: results were lost",
      situation);
  g_ptr_array_set_size (results, 0);
}

/* With keep_open, another element keeps the programs built between the runs. */
static void
strike_each_call (
    const gchar *elements, gint model, ClProbeFault fault, gboolean keep_open)
{
  use_memory_model (model);
  g_autoptr (Rig) keeper = keep_open ? rig_new ("gpusobel", NULL) : NULL;
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);
  Player *player = noting_player_new (elements, expected);
  guint n_errors = 0;

  player_run_to_end (player);
  player_free (player);
  fail_unless (expected->len >= FRAMES);
  guint n_objects = count_live_objects ();

  for (guint skip = 0;; skip++) {
    player = noting_player_new (elements, results);
    cl_probe_arm (fault, skip);
    g_autofree gchar *error = player_try (player);
    const gchar *call = cl_probe_disarm ();
    g_autofree gchar *situation =
        g_strdup_printf ("%s, memory model %d, fault %d in call %u, %s",
            elements, model, fault, skip, call ? call : "none");

    GST_INFO ("%s: %s", situation, GST_STR_NULL (error));
    check_results (results, expected, error, situation);
    n_errors += error != NULL;
    if (error)
      assert_mentions (error, "CL_");

    /* An error may have retired the keeper's device. */
    if (keeper && error) {
      Rig *old = g_steal_pointer (&keeper);

      keeper = rig_new ("gpusobel", NULL);
      rig_free (old);
    }

    g_autofree gchar *restart_error = player_try (player);
    fail_if (restart_error, "%s: no restart: %s", situation, restart_error);
    check_results (results, expected, NULL, situation);
    player_free (player);
    fail_unless (count_live_objects () == n_objects,
        "%s: leaked OpenCL objects", situation);
    if (!call)
      break;
  }
  fail_unless (n_errors >= FRAMES);
}

static void
run_scenario (gint index, gint model)
{
  for (gint fault = CL_PROBE_FAULT_CALL; fault <= CL_PROBE_FAULT_LOST_DEVICE;
       fault++)
    if (scenarios[index].faults[model] & 1 << fault)
      strike_each_call (scenarios[index].elements, model, fault, index > 0);
}

GST_START_TEST (test_shared)
{
  run_scenario (__i__, SHARED);
}
GST_END_TEST

GST_START_TEST (test_discrete)
{
  run_scenario (__i__, DISCRETE);
}
GST_END_TEST

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (tests, test_shared, 0, G_N_ELEMENTS (scenarios));
  tcase_add_loop_test (tests, test_discrete, 0, G_N_ELEMENTS (scenarios));
  return suite;
}

GST_CHECK_MAIN (faults)
