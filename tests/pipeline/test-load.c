/* Many threads, many starts, many frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#define _DEFAULT_SOURCE
#include "player.h"

#include <gst/app/app.h>
#include <pthread.h>
#include <unistd.h>

#define SOURCE \
  "videotestsrc num-buffers=%d pattern=ball ! video/x-raw,format=NV12,width=96,height=64"
#define QUEUED_CHAIN "gpuanisodiff ! queue ! gpusobel ! gpuminpick"
#define NAMED_CHAIN \
  "gpuanisodiff name=gpuanisodiff ! queue max-size-buffers=1 ! " \
  "gpusobel name=gpusobel ! gpuminpick name=gpuminpick"
#define N_THREADS 16

static gpointer
record_when_all_are_ready (gpointer barrier)
{
  g_autoptr (Player) player =
      player_new (SOURCE " ! " QUEUED_CHAIN " ! " RECORDER " name=sink", 10);

  pthread_barrier_wait (barrier);
  player_run_to_end (player);
  return player_take_pictures (player, "sink");
}

/* These are the process's first OpenCL calls, so the driver starts up in the
 * race too. */
GST_START_TEST (test_pipelines_start_at_once)
{
  GThread *threads[N_THREADS];
  GPtrArray *outputs[N_THREADS];
  pthread_barrier_t barrier;

  use_memory_model (__i__);
  pthread_barrier_init (&barrier, NULL, N_THREADS);
  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new (NULL, record_when_all_are_ready, &barrier);
  for (guint i = 0; i < N_THREADS; i++)
    outputs[i] = g_thread_join (threads[i]);
  pthread_barrier_destroy (&barrier);

  g_autoptr (GPtrArray) input = record (SOURCE, 10);
  g_autoptr (GPtrArray) expected = filter_each (CHAIN, input);
  for (guint i = 0; i < N_THREADS; i++) {
    assert_same_pictures (outputs[i], expected);
    g_ptr_array_unref (outputs[i]);
  }
}
GST_END_TEST

static gssize
resident_bytes (void)
{
  g_autofree gchar *pages = NULL;

  fail_unless (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  return g_ascii_strtoll (strchr (pages, ' '), NULL, 10) *
      sysconf (_SC_PAGESIZE);
}

/* Stands in front of the chain and event functions of our elements. */
static struct {
  GstPadChainFunction chain;
  GstPadEventFunction event;
  gint stopping;
  gint n_own_failures;
} watch;

/* Once a stop has begun, GStreamer's base class may fail to negotiate, and a
 * failure may come back from downstream. Any other is the element's own. */
static GstFlowReturn
watched_chain (GstPad *pad, GstObject *element, GstBuffer *buffer)
{
  GstFlowReturn flow = watch.chain (pad, element, buffer);
  gboolean is_from_others = flow == GST_FLOW_NOT_NEGOTIATED ||
      flow ==
          gst_pad_get_last_flow_return (GST_ELEMENT (element)->srcpads->data);

  if (flow != GST_FLOW_OK &&
      !(g_atomic_int_get (&watch.stopping) &&
          (flow == GST_FLOW_FLUSHING || is_from_others)))
    g_atomic_int_inc (&watch.n_own_failures);
  return flow;
}

static gboolean
watched_event (GstPad *pad, GstObject *element, GstEvent *event)
{
  gboolean taken = watch.event (pad, element, event);

  if (!taken && !g_atomic_int_get (&watch.stopping))
    g_atomic_int_inc (&watch.n_own_failures);
  return taken;
}

static void
watch_element (GstElement *element)
{
  GstPad *pad = element->sinkpads->data;

  watch.chain = GST_PAD_CHAINFUNC (pad);
  watch.event = GST_PAD_EVENTFUNC (pad);
  gst_pad_set_chain_function (pad, watched_chain);
  gst_pad_set_event_function (pad, watched_event);
}

/* A source whose first events meet a stopping pipeline may post a flow error,
 * with GStreamer's own filters too. The watch shows that it is none of ours. */
static void
assert_no_errors (Player *player, gboolean excuse_source)
{
  fail_unless_equals_int (g_atomic_int_get (&watch.n_own_failures), 0);
  for (;;) {
    g_autoptr (GstMessage) message =
        gst_bus_pop_filtered (GST_ELEMENT_BUS (player), GST_MESSAGE_ERROR);
    g_autoptr (GError) error = NULL;
    g_autofree gchar *debug = NULL;

    if (!message)
      return;
    gst_message_parse_error (message, &error, &debug);
    gboolean is_source_flow_error =
        GST_OBJECT_FLAG_IS_SET (message->src, GST_ELEMENT_FLAG_SOURCE) &&
        g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED);
    fail_unless (excuse_source && is_source_flow_error, "%s: %s (%s)",
        GST_MESSAGE_SRC_NAME (message), error->message, debug);
  }
}

GST_START_TEST (test_start_and_stop)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Player) player =
      player_new (SOURCE " ! " NAMED_CHAIN " ! fakesink", -1);

  for (guint i = 0; i < N_ELEMENTS; i++)
    watch_element (player_get (player, element_names[i]));

  for (guint cycle = 0; cycle < 500; cycle++) {
    /* Every other stop comes wherever the first frame has got to, which now and
     * then is a build. */
    gboolean at_once = cycle % 2 == 0;
    gboolean cold = cycle % 26 == 0;

    if (cold)
      cl_probe_update_driver ();
    g_atomic_int_set (&watch.stopping, FALSE);
    if (at_once) {
      fail_unless (gst_element_set_state (player, GST_STATE_PLAYING));
      if (cycle % 4 == 0)
        g_usleep (g_rand_int_range (rand, 0, cold ? 100000 : 2000));
    } else {
      player_set_state (player, GST_STATE_PLAYING);
    }
    g_atomic_int_set (&watch.stopping, TRUE);
    player_set_state (player, GST_STATE_READY);
    assert_no_errors (player, at_once);
    player_set_state (player, GST_STATE_NULL);
  }
}
GST_END_TEST

typedef struct {
  GObject *element;
  const gchar *property, *values[2];
  gint stop;
} Toggler;

static gpointer
toggle (gpointer data)
{
  Toggler *toggler = data;

  for (guint i = 0; !g_atomic_int_get (&toggler->stop); i++) {
    gst_util_set_object_arg (
        toggler->element, toggler->property, toggler->values[i % 2]);
    g_usleep (20);
  }
  return NULL;
}

static const struct {
  const gchar *element, *property, *values[2];
} toggles[] = {
  { "gpuanisodiff iterations=9", "kappa", { "5", "50" } },
  { "gpuanisodiff", "iterations", { "0", "7" } },
  { "gpusobel", "gain", { "1", "3" } },
  { "gpusobel", "output", { "magnitude", "canny" } },
  { "gpuminpick draw=true", "count", { "1", "200" } },
  { "gpuminpick", "draw", { "false", "true" } },
};

GST_START_TEST (test_a_frame_sees_one_value)
{
  g_autoptr (Picture) picture = picture_new ("NV12", 96, 64, PATTERN_SCENE);
  g_autoptr (Rig) rig = rig_new (toggles[__i__].element, NULL);
  Toggler toggler = { G_OBJECT (rig->harness->element), toggles[__i__].property,
    { 0 }, FALSE };
  Picture *expected[2];
  guint seen[2] = { 0 };

  for (guint i = 0; i < 2; i++) {
    toggler.values[i] = toggles[__i__].values[i];
    rig_set (rig, "%s=%s", toggler.property, toggler.values[i]);
    expected[i] = rig_filter (rig, picture);
  }

  GThread *thread = g_thread_new (NULL, toggle, &toggler);
  while (MIN (seen[0], seen[1]) < 100) {
    g_autoptr (Picture) actual = rig_filter (rig, picture);
    guint which = picture_equal (actual, expected[1]);

    assert_same_picture (actual, expected[which]);
    seen[which]++;
  }
  g_atomic_int_set (&toggler.stop, TRUE);
  g_thread_join (thread);
  picture_free (expected[0]);
  picture_free (expected[1]);
}
GST_END_TEST

/* Reads every property, and gives each numeric one a new legal value. */
static void
stir_numbers (GObject *element, GRand *rand)
{
  g_autofree GParamSpec **specs = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (element), &(guint){ 0 });

  for (GParamSpec **spec = specs; *spec; spec++) {
    g_auto (GValue) value = G_VALUE_INIT;

    g_object_get_property (element, (*spec)->name, &value);
    if (G_VALUE_HOLDS_DOUBLE (&value))
      g_value_set_double (&value, g_rand_double_range (rand, 1, 300));
    else if (G_VALUE_HOLDS_UINT (&value))
      g_value_set_uint (&value, g_rand_int_range (rand, 1, 40));
    g_param_value_validate (*spec, &value);
    if ((*spec)->flags & GST_PARAM_MUTABLE_PLAYING)
      g_object_set_property (element, (*spec)->name, &value);
  }
}

/* Each set of choices costs builds, so there are two: the defaults, and the
 * value next to each. Returns how many enums it set. */
static guint
stir_choices (GObject *element, gboolean to_defaults)
{
  g_autofree GParamSpec **specs = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (element), &(guint){ 0 });
  guint n_enums = 0;

  for (GParamSpec **spec = specs; *spec; spec++) {
    if (!((*spec)->flags & GST_PARAM_MUTABLE_PLAYING) ||
        g_str_equal ((*spec)->name, "post-messages"))
      continue;
    if (G_IS_PARAM_SPEC_BOOLEAN (*spec))
      g_object_set (element, (*spec)->name,
          G_PARAM_SPEC_BOOLEAN (*spec)->default_value ^ !to_defaults, NULL);
    if (G_IS_PARAM_SPEC_ENUM (*spec)) {
      GEnumClass *choices = G_PARAM_SPEC_ENUM (*spec)->enum_class;
      gsize usual =
          g_enum_get_value (choices, G_PARAM_SPEC_ENUM (*spec)->default_value) -
          choices->values;

      g_object_set (element, (*spec)->name,
          choices->values[(usual + !to_defaults) % choices->n_values].value,
          NULL);
      n_enums++;
    }
  }
  return n_enums;
}

/* On the element's own thread, so that no frame gets half of a set. */
static GstPadProbeReturn
stir_choices_before_frame (GstPad *pad, GstPadProbeInfo *info, gpointer n_enums)
{
  g_atomic_int_add ((gint *) n_enums,
      (gint) stir_choices (G_OBJECT (GST_PAD_PARENT (pad)),
          GST_BUFFER_OFFSET (info->data) % 2 == 0));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_all_properties_change_on_every_frame)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Player) player = player_new (
      "videotestsrc num-buffers=300 pattern=ball is-live=%d ! video/x-raw,format=NV12,width=96,height=64,framerate=300/1 ! " NAMED_CHAIN
      " ! fakesink",
      __i__);
  guint n_frames = 0;
  gint n_enums = 0;

  for (guint i = 0; i < N_ELEMENTS; i++)
    gst_pad_add_probe (player_get (player, element_names[i])->sinkpads->data,
        GST_PAD_PROBE_TYPE_BUFFER, stir_choices_before_frame, &n_enums, NULL);
  for (guint i = 0; i < N_ELEMENTS; i++)
    stir_numbers (G_OBJECT (player_get (player, element_names[i])), rand);

  gst_element_set_state (player, GST_STATE_PLAYING);
  for (;; n_frames++) {
    g_autoptr (GstMessage) message =
        player_wait_for (player, GST_MESSAGE_ELEMENT | GST_MESSAGE_EOS);

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
      break;
    for (guint i = 0; i < N_ELEMENTS; i++)
      stir_numbers (G_OBJECT (player_get (player, element_names[i])), rand);
  }
  fail_unless_equals_int (n_frames, 300);
  fail_unless (g_atomic_int_get (&n_enums) >= 10 * 300);
}
GST_END_TEST

GST_START_TEST (test_size_changes_every_ten_frames)
{
  use_memory_model (__i__);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);
  gsize bytes_at_largest = 0;

  for (guint change = 0; change < 40; change++) {
    g_autoptr (Picture) picture =
        picture_new ("NV12", change ? g_rand_int_range (rand, 1, 200) : 200,
            change ? g_rand_int_range (rand, 1, 120) : 120, PATTERN_SCENE);
    g_autoptr (Picture) expected = filter_stepwise (CHAIN, picture);

    for (guint frame = 0; frame < 10; frame++) {
      g_autoptr (Picture) actual = rig_filter (rig, picture);

      fail_unless (picture_equal (actual, expected), "%s", rig->situation->str);
    }

    guint builds = cl_probe_take_counts ().builds;
    if (change == 0)
      bytes_at_largest = cl_probe_live_bytes ();
    fail_unless (
        change == 0 || builds == 0, "%s: a new build", rig->situation->str);
    fail_unless (
        cl_probe_live_bytes () <= bytes_at_largest, "old frames pile up");
  }
}
GST_END_TEST

GST_START_TEST (test_buffer_outlives_its_pipeline)
{
  require_memory_model (__i__);
  g_autoptr (GPtrArray) expected = record (SOURCE " ! " CHAIN, 1);
  Player *player =
      player_new (SOURCE " ! " CHAIN " ! " RECORDER " name=sink", 1);

  player_run_to_end (player);
  g_autoptr (GstSample) sample =
      gst_app_sink_pull_sample (GST_APP_SINK (player_get (player, "sink")));
  GstBuffer *frame = gst_sample_get_buffer (sample);
  player_free (player);

  /* A map that fails now has no element to report it, and does no lasting harm.
   * That of coherent memory needs no device. */
  GstMapInfo map;
  cl_probe_arm (CL_PROBE_FAULT_LOST_DEVICE, 0);
  gboolean mapped = gst_buffer_map (frame, &map, GST_MAP_READ);
  cl_probe_disarm ();
  fail_unless_equals_int (mapped, __i__ == COHERENT);
  if (mapped)
    gst_buffer_unmap (frame, &map);

  g_autoptr (Picture) actual =
      picture_from_buffer (gst_sample_get_caps (sample), frame);
  assert_same_picture (actual, expected->pdata[0]);
}
GST_END_TEST

GST_START_TEST (test_stop_interrupts_a_long_frame)
{
  g_autoptr (Player) player = player_new (
      "videotestsrc pattern=checkers-8 ! video/x-raw,format=NV12,width=3840,height=2160 "
      "! gpuanisodiff name=slow kernel-variant=%s ! fakesink",
      __i__ ? "tiled" : "vector");

  /* The kernels are built during this frame. */
  player_set_state (player, GST_STATE_PAUSED);
  g_object_set (player_get (player, "slow"), "iterations", 1000, NULL);
  cl_probe_take_counts ();
  player_set_state (player, GST_STATE_PLAYING);
  wait_for_a_launch ();

  /* The whole frame has at least 189 launches. */
  cl_probe_take_counts ();
  player_set_state (player, GST_STATE_READY);
  guint launches = cl_probe_take_counts ().launches;
  fail_unless (launches < 20, "the stop waited for %u launches", launches);
  fail_if (gst_bus_pop_filtered (GST_ELEMENT_BUS (player), GST_MESSAGE_ERROR));
}
GST_END_TEST

#define LONG_RUN 100000

typedef struct {
  guint64 n_frames, n_misplaced;
  gssize resident_early, resident_late;
} Tally;

static void
tally_frame (G_GNUC_UNUSED GstElement *sink, GstBuffer *frame,
    G_GNUC_UNUSED GstPad *pad, Tally *tally)
{
  tally->n_misplaced += GST_BUFFER_PTS (frame) != tally->n_frames * GST_MSECOND;
  tally->n_frames++;
  if (tally->n_frames == LONG_RUN / 10)
    tally->resident_early = resident_bytes ();
  if (tally->n_frames == LONG_RUN)
    tally->resident_late = resident_bytes ();
}

static GstBusSyncReply
drop_picks (
    G_GNUC_UNUSED GstBus *bus, GstMessage *message, G_GNUC_UNUSED gpointer data)
{
  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_ELEMENT)
    return GST_BUS_PASS;
  gst_message_unref (message);
  return GST_BUS_DROP;
}

GST_START_TEST (test_long_run)
{
  use_memory_model (__i__);
  g_autoptr (Player) player = player_new (
      "videotestsrc num-buffers=%d ! video/x-raw,format=GRAY8,width=32,height=16,framerate=1000/1 "
      "! " NO_POOL
      " ! gpuanisodiff iterations=1 ! queue max-size-buffers=4 ! gpusobel ! gpuminpick "
      "! fakesink name=sink signal-handoffs=true",
      LONG_RUN);
  Tally tally = { 0 };

  g_signal_connect (
      player_get (player, "sink"), "handoff", G_CALLBACK (tally_frame), &tally);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (player), drop_picks, NULL, NULL);
  player_run_to_end (player);

  fail_unless_equals_uint64 (tally.n_frames, LONG_RUN);
  fail_unless_equals_uint64 (tally.n_misplaced, 0);
  fail_unless (cl_probe_take_counts ().allocations < 50);
  /* The smallest block that malloc gives, lost once a frame, would come to 2.9
   * MB. */
  fail_unless (tally.resident_late - tally.resident_early < 1 << 20,
      "memory grew by %zd bytes", tally.resident_late - tally.resident_early);
}
GST_END_TEST

static Suite *
load_suite (void)
{
  Suite *suite = suite_create ("load");
  TCase *tests = probed_case_new (suite);

  tcase_add_loop_test (tests, test_pipelines_start_at_once, 0, N_MEMORY_MODELS);
  tcase_add_test (tests, test_start_and_stop);
  tcase_add_loop_test (
      tests, test_a_frame_sees_one_value, 0, G_N_ELEMENTS (toggles));
  tcase_add_loop_test (tests, test_all_properties_change_on_every_frame, 0, 2);
  tcase_add_loop_test (
      tests, test_size_changes_every_ten_frames, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (
      tests, test_buffer_outlives_its_pipeline, 0, N_MEMORY_MODELS);
  tcase_add_loop_test (tests, test_stop_interrupts_a_long_frame, 0, 2);
  tcase_add_loop_test (tests, test_long_run, 0, N_MEMORY_MODELS);
  return suite;
}

GST_CHECK_MAIN (load)
