/* Fails every OpenCL call and command of a run in turn.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "player.h"

#define FRAMES 2
/* No padding, so that every byte of a frame is part of the picture. */
#define SOURCE \
  "videotestsrc num-buffers=2 pattern=zone-plate kx2=200 ky2=200 kt=40 ! " \
  " video/x-raw,format=GRAY8,width=48,height=48"

#define MATRIX \
  "capssetter join=false replace=true caps=\"application/x-gpu-matrix,format=U32LE,width=12," \
  "height=24,record-size=8\""

typedef struct {
  const gchar *elements;
  ClProbeFault fault;
  /* Whether each run has to open the device and build. */
  gboolean cold;
} Sweep;

#define CALL CL_PROBE_FAULT_CALL
#define COMMAND CL_PROBE_FAULT_COMMAND
#define LOST_DEVICE CL_PROBE_FAULT_LOST_DEVICE

/* clang-format off */
static const Sweep on_both_models[] = {
  { "gpusobel", CALL, FALSE },
  { "gpusobel", COMMAND, FALSE },
  { "gpusobel", LOST_DEVICE, FALSE },
  { NO_POOL " ! gpusobel", CALL, FALSE },
  { NO_POOL " ! gpusobel", COMMAND, FALSE },
  { CHAIN, COMMAND, FALSE },
};

/* The memory model makes no difference to what these add. */
static const Sweep on_shared[] = {
  { "gpusobel", CALL, TRUE },
  { "gpusobel output=canny", CALL, FALSE },
  { "gpusobel output=canny", COMMAND, FALSE },
  { "gpusobel kernel-variant=image normalize=true post-messages=true", CALL, FALSE },
  { "gpusobel kernel-variant=image normalize=true post-messages=true", COMMAND, FALSE },
  { "gpuanisodiff auto-kappa=true post-messages=true", CALL, FALSE },
  { "gpuanisodiff auto-kappa=true post-messages=true", COMMAND, FALSE },
};
static const Sweep on_discrete[] = {
  { "gpusobel", COMMAND, TRUE },
  { CHAIN, LOST_DEVICE, FALSE },
  { NO_POOL " ! gpuminpick min-distance=6 draw=true", CALL, FALSE },
  { NO_POOL " ! gpuminpick min-distance=6 draw=true", COMMAND, FALSE },
  { MATRIX " ! gpuminpick", CALL, FALSE },
  { MATRIX " ! gpuminpick", COMMAND, FALSE },
};
/* It differs from shared memory only in how frames are allocated and mapped. */
static const Sweep on_coherent[] = {
  { "gpusobel", CALL, FALSE },
  { "gpusobel", COMMAND, FALSE },
};
/* clang-format on */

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

static void
strike_each_call (const Sweep *sweep, gint model)
{
  g_autoptr (GPtrArray) results = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);
  guint n_errors = 0, skip = 0;

  /* Each error costs a new context. This driver's programs are stored at once,
   * and load faster than PoCL's own cache gives them. */
  cl_probe_disguise (CL_PROBE_OTHER_DRIVER | get_disguise_for (model));
  Player *player = noting_player_new (sweep->elements, expected);
  player_run_to_end (player);
  player_free (player);
  fail_unless (expected->len >= FRAMES);

  for (;; skip++) {
    player = noting_player_new (sweep->elements, results);
    if (sweep->cold)
      cl_probe_update_driver ();
    cl_probe_arm (sweep->fault, skip);
    g_autofree gchar *error = player_try (player);
    wait_for_background_work ();
    const gchar *call = cl_probe_disarm ();
    g_autofree gchar *situation =
        g_strdup_printf ("%s, memory model %d, fault %d in call %u, %s",
            sweep->elements, model, sweep->fault, skip, call ? call : "none");

    GST_INFO ("%s: %s", situation, GST_STR_NULL (error));
    check_results (results, expected, error, situation);
    fail_if (error && !call, "%s: %s", situation, error);
    n_errors += error != NULL;
    if (error)
      assert_mentions (error, "CL_");

    g_autofree gchar *restart_error = player_try (player);
    fail_if (restart_error, "%s: no restart: %s", situation, restart_error);
    check_results (results, expected, NULL, situation);
    player_free (player);
    assert_no_live_objects (situation);
    if (!call)
      break;
  }

  /* Each frame has calls and commands that it cannot do without. */
  fail_unless (skip >= FRAMES && n_errors >= FRAMES,
      "%s: %u faults fired, and %u gave errors", sweep->elements, skip,
      n_errors);
}

static const Sweep *
get_sweep (const Sweep *own, gsize index)
{
  return index < G_N_ELEMENTS (on_both_models)
      ? &on_both_models[index]
      : &own[index - G_N_ELEMENTS (on_both_models)];
}

GST_START_TEST (test_shared)
{
  strike_each_call (get_sweep (on_shared, __i__), SHARED);
}
GST_END_TEST

GST_START_TEST (test_coherent)
{
  strike_each_call (&on_coherent[__i__], COHERENT);
}
GST_END_TEST

GST_START_TEST (test_discrete)
{
  strike_each_call (get_sweep (on_discrete, __i__), DISCRETE);
}
GST_END_TEST

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tests = probed_case_new (suite);

  tcase_add_checked_fixture (tests, make_cache_folder, remove_cache_folder);

  tcase_add_loop_test (tests, test_shared, 0,
      G_N_ELEMENTS (on_both_models) + G_N_ELEMENTS (on_shared));
  tcase_add_loop_test (tests, test_discrete, 0,
      G_N_ELEMENTS (on_both_models) + G_N_ELEMENTS (on_discrete));
  tcase_add_loop_test (tests, test_coherent, 0, G_N_ELEMENTS (on_coherent));
  return suite;
}

GST_CHECK_MAIN (faults)
