/* Chains on live 1080p NV12.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "live.h"

#include <gst/app/app.h>

#define DEFAULT_CHAIN ((LiveChain){ CHAIN, 60 })
/* The camera pans to and fro over this many. */
#define N_PICTURES 16

typedef struct {
  GstElement *pipeline;
  guint count;
  gdouble begin;
  gdouble first_arrival;
  gdouble last_arrival;
  gdouble longest_gap;
  gdouble latencies[LIVE_FRAMES];
} Watch;

static void
note_latency (
    G_GNUC_UNUSED GstElement *identity, GstBuffer *buffer, Watch *watch)
{
  map_and_unmap (buffer);
  if (watch->count == 0)
    watch->first_arrival = watch->last_arrival = now ();
  watch->longest_gap = MAX (watch->longest_gap, now () - watch->last_arrival);
  watch->last_arrival = now ();
  watch->latencies[watch->count++] =
      (gdouble) GST_CLOCK_DIFF (GST_BUFFER_PTS (buffer),
          gst_element_get_current_running_time (watch->pipeline)) /
      GST_SECOND;
}

/* Like a camera's, the frames cost nothing to make. The sink drops late ones
 * and has the filters drop them, as a video sink does. */
static void
start (Watch *watch, LiveChain chain, guint frames)
{
  g_autoptr (GstBufferList) pictures = gst_buffer_list_new ();

  for (gint i = 0; i < (gint) MIN (frames, N_PICTURES); i++)
    gst_buffer_list_add (pictures,
        gst_buffer_new_wrapped (
            scene_new_later (1920, 1620, i), (gsize) 1920 * 1620));

  watch->begin = now ();
  watch->pipeline = launch (
      "appsrc name=source is-live=true format=time max-bytes=0 min-latency=0 "
      "caps=video/x-raw,format=NV12,width=1920,height=1080,framerate=%d/1 ! clocksync ! %s "
      "! identity name=output ! queue ! fakesink name=sink sync=true qos=true max-lateness=5000000",
      chain.rate, chain.elements);

  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (watch->pipeline), "source");
  g_autoptr (GstElement) output =
      gst_bin_get_by_name (GST_BIN (watch->pipeline), "output");
  g_signal_connect (output, "handoff", G_CALLBACK (note_latency), watch);
  gst_element_set_state (watch->pipeline, GST_STATE_PLAYING);

  for (guint i = 0; i < frames; i++) {
    guint phase = i % (2 * N_PICTURES - 2);
    GstBuffer *buffer = gst_buffer_copy (gst_buffer_list_get (
        pictures, MIN (phase, 2 * N_PICTURES - 2 - phase)));

    GST_BUFFER_PTS (buffer) = i * GST_SECOND / chain.rate;
    GST_BUFFER_DURATION (buffer) = GST_SECOND / chain.rate;
    gst_app_src_push_buffer (GST_APP_SRC (source), buffer);
  }
  gst_app_src_end_of_stream (GST_APP_SRC (source));
}

/* Returns how many frames the sink showed. */
static guint
finish (Watch *watch)
{
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (watch->pipeline), "sink");
  g_autoptr (GstStructure) stats = NULL;
  guint64 rendered = 0;

  gst_message_unref (gst_bus_timed_pop (
      GST_ELEMENT_BUS (watch->pipeline), GST_CLOCK_TIME_NONE));
  g_object_get (sink, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "rendered", &rendered);
  return (guint) rendered;
}

static void
watch_clear (Watch *watch)
{
  gst_element_set_state (watch->pipeline, GST_STATE_NULL);
  gst_object_unref (watch->pipeline);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

static gdouble
time_first_frame (LiveChain chain)
{
  g_auto (Watch) watch = { 0 };

  start (&watch, chain, 1);
  finish (&watch);
  return watch.first_arrival - watch.begin;
}

static LiveResult
run (LiveChain chain, guint frames, const gchar *new_mask)
{
  g_auto (Watch) watch = { 0 };

  time_first_frame (chain);
  start (&watch, chain, frames);
  if (new_mask) {
    g_autoptr (GstElement) sobel =
        gst_bin_get_by_name (GST_BIN (watch.pipeline), "edges");

    g_usleep (G_USEC_PER_SEC / 2);
    gst_util_set_object_arg (G_OBJECT (sobel), "mask-size", new_mask);
  }

  guint rendered = finish (&watch);
  return (LiveResult){ frames - rendered,
    quantile (watch.latencies, watch.count, 0.5),
    quantile (watch.latencies, watch.count, 0.99), watch.longest_gap };
}

LiveResult
live_run (LiveChain chain)
{
  return run (chain, LIVE_FRAMES, NULL);
}

LiveResult
live_change_mode (void)
{
  return run (DEFAULT_CHAIN, LIVE_FRAMES / 4, "5");
}

gdouble
live_time_stop (gdouble delay)
{
  g_auto (Watch) watch = { 0 };

  start (&watch, DEFAULT_CHAIN, LIVE_FRAMES);
  g_usleep ((gulong) (delay * G_USEC_PER_SEC));

  gdouble begin = now ();
  gst_element_set_state (watch.pipeline, GST_STATE_NULL);
  return now () - begin;
}

gdouble
live_time_first_frame (void)
{
  return time_first_frame (DEFAULT_CHAIN);
}
