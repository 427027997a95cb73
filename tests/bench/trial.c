/* Times elements inside a pipeline.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "trial.h"

#include <gst/app/app.h>
#include <gst/video/video.h>
#include <math.h>
#include <stdlib.h>

#define WARM_UP_FRAMES 3
#define POOLED_FRAMES 4

struct Trial {
  GstElement *pipeline;
  GstElement *source;
  GstBuffer *frame;
  GstBufferPool *pool;

  TrialRoute route;
  guint pushed;

  /* The streaming thread's, until it says that it is done. */
  gdouble *arrivals;
  guint arrived;
  guint expected;
  GAsyncQueue *done;
};

gdouble
now (void)
{
  return (gdouble) gst_util_get_timestamp () / GST_SECOND;
}

guint8 *
scene_new_later (gint width, gint height, gint frame)
{
  g_autofree gfloat *wave = g_new0 (gfloat, (gsize) width + height + frame);
  g_autofree guint8 *stripes = g_malloc (width);
  guint8 *scene = g_malloc ((gsize) width * height);
  guint32 noise = 1 + frame;

  for (gint i = 0; i < width + height + frame; i++)
    wave[i] = 100 + 70 * sinf ((gfloat) i / 37);
  for (gint x = 0; x < width; x++)
    stripes[x] = (x + frame) / 122 % 2;
  for (gint y = 0; y < height; y++) {
    for (gint x = 0; x < width; x++) {
      noise = noise * 1664525 + 1013904223;
      scene[y * width + x] = (guint8) wave[x + frame + y * 5 / 8] +
          60 * (stripes[x] ^ y / 94 % 2) + (noise >> 28);
    }
  }
  return scene;
}

guint8 *
scene_new (gint width, gint height)
{
  return scene_new_later (width, height, 0);
}

static int
compare (gconstpointer a, gconstpointer b)
{
  gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

gdouble
quantile (gdouble *values, guint count, gdouble part)
{
  qsort (values, count, sizeof *values, compare);
  return values[MIN ((guint) (part * count), count - 1)];
}

static void G_GNUC_NORETURN
give_up (const gchar *reason)
{
  g_printerr ("error: %s\n", reason);
  _Exit (EXIT_FAILURE);
}

static GstBusSyncReply
give_up_on_error (
    G_GNUC_UNUSED GstBus *bus, GstMessage *message, G_GNUC_UNUSED gpointer data)
{
  GError *error;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    give_up (error->message);
  }
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return GST_BUS_PASS;
  gst_message_unref (message);
  return GST_BUS_DROP;
}

GstElement *
launch (const gchar *description, ...)
{
  GError *error = NULL;
  va_list args;

  gst_init (NULL, NULL);
  va_start (args, description);
  g_autofree gchar *text = g_strdup_vprintf (description, args);
  va_end (args);

  GstElement *pipeline = gst_parse_launch (text, &error);
  if (error)
    give_up (error->message);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (pipeline), give_up_on_error, NULL, NULL);
  return gst_object_ref_sink (pipeline);
}

void
map_and_unmap (GstBuffer *buffer)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    give_up ("an output cannot be mapped");
  gst_buffer_unmap (buffer, &map);
}

static void
note_arrival (G_GNUC_UNUSED GstElement *sink, GstBuffer *buffer,
    G_GNUC_UNUSED GstPad *pad, Trial *trial)
{
  if (trial->route != TRIAL_RESIDENT)
    map_and_unmap (buffer);
  trial->arrivals[trial->arrived++] = now ();
  if (trial->arrived == trial->expected)
    g_async_queue_push (trial->done, trial);
}

static GstBuffer *
get_next_frame (Trial *trial)
{
  GstBuffer *buffer;
  GstMapInfo map;

  if (!trial->pool)
    return gst_buffer_copy (trial->frame);
  if (gst_buffer_pool_acquire_buffer (trial->pool, &buffer, NULL) !=
          GST_FLOW_OK ||
      !gst_buffer_map (buffer, &map, GST_MAP_WRITE))
    give_up ("the elements' pool gives no buffer to write");
  gst_buffer_unmap (buffer, &map);
  return buffer;
}

gdouble
trial_time (Trial *trial, guint frames)
{
  g_autofree gdouble *times = g_new (gdouble, frames + 1);

  trial->arrivals = times;
  trial->arrived = 0;
  trial->expected = frames + 1;
  for (guint i = 0; i <= frames; i++) {
    GstBuffer *buffer = get_next_frame (trial);

    GST_BUFFER_PTS (buffer) = trial->pushed++ * GST_SECOND / 30;
    gst_app_src_push_buffer (GST_APP_SRC (trial->source), buffer);
  }
  g_async_queue_pop (trial->done);

  for (guint i = 0; i < frames; i++)
    times[i] = times[i + 1] - times[i];
  return quantile (times, frames, 0.5);
}

static void
ask_elements (Trial *trial, GstQuery *query)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (trial->source, "src");

  if (!gst_pad_peer_query (pad, query))
    give_up ("the elements do not answer a query");
}

static GstQuery *
ask_for_memory (Trial *trial)
{
  g_autoptr (GstCaps) caps = gst_app_src_get_caps (GST_APP_SRC (trial->source));
  GstQuery *query = gst_query_new_allocation (caps, TRUE);

  ask_elements (trial, query);
  return query;
}

static void
move_frame_to_device (Trial *trial, gconstpointer frame, gsize size)
{
  g_autoptr (GstQuery) query = ask_for_memory (trial);
  g_autoptr (GstAllocator) allocator = NULL;

  gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  g_autoptr (GstBuffer) on_host G_GNUC_UNUSED = g_steal_pointer (&trial->frame);
  trial->frame = gst_buffer_new_allocate (allocator, size, NULL);
  if (!trial->frame)
    give_up ("the elements' allocator gives no buffer");
  gst_buffer_fill (trial->frame, 0, frame, size);
}

static void
fill_offered_pool (Trial *trial, gconstpointer frame, gsize size)
{
  g_autoptr (GstQuery) query = ask_for_memory (trial);
  g_autoptr (GstBufferList) filled = gst_buffer_list_new ();
  GstStructure *config;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  gst_query_parse_nth_allocation_pool (
      query, 0, &trial->pool, NULL, NULL, NULL);
  config = gst_buffer_pool_get_config (trial->pool);
  gst_buffer_pool_config_set_params (
      config, caps, size, POOLED_FRAMES, POOLED_FRAMES);
  gst_buffer_pool_set_config (trial->pool, config);
  gst_buffer_pool_set_active (trial->pool, TRUE);
  for (gint i = 0; i < POOLED_FRAMES; i++) {
    GstBuffer *buffer = get_next_frame (trial);

    gst_buffer_fill (buffer, 0, frame, size);
    gst_buffer_list_add (filled, buffer);
  }
}

Trial *
trial_new (const gchar *elements, const gchar *caps, gpointer frame, gsize size,
    GDestroyNotify free_frame, TrialRoute route)
{
  Trial *trial = g_new0 (Trial, 1);

  trial->pipeline = launch (
      "appsrc name=source format=time max-bytes=0 caps=\"%s\" ! %s ! "
      "fakesink name=sink sync=false signal-handoffs=true enable-last-sample=false",
      caps, elements);
  trial->source = gst_bin_get_by_name (GST_BIN (trial->pipeline), "source");
  trial->frame = gst_buffer_new_wrapped_full (
      GST_MEMORY_FLAG_READONLY, frame, size, 0, size, frame, free_frame);
  trial->route = route;
  trial->done = g_async_queue_new ();

  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (trial->pipeline), "sink");
  g_signal_connect (sink, "handoff", G_CALLBACK (note_arrival), trial);
  gst_element_set_state (trial->pipeline, GST_STATE_PLAYING);
  trial_time (trial, WARM_UP_FRAMES);
  if (route == TRIAL_RESIDENT)
    move_frame_to_device (trial, frame, size);
  if (route == TRIAL_POOLED)
    fill_offered_pool (trial, frame, size);
  return trial;
}

Trial *
trial_new_for_scene (const gchar *elements, const gchar *format, gint width,
    gint height, TrialRoute route)
{
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=30/1", format, width,
      height);
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, gst_video_format_from_string (format), width, height);
  return trial_new (elements, caps,
      scene_new (info.stride[0], (gint) (info.size / info.stride[0] + 1)),
      info.size, g_free, route);
}

gsize
trial_get_frame_size (Trial *trial)
{
  return gst_buffer_get_size (trial->frame);
}

void
trial_free (Trial *trial)
{
  gst_element_set_state (trial->pipeline, GST_STATE_NULL);
  gst_buffer_unref (trial->frame);
  if (trial->pool)
    gst_buffer_pool_set_active (trial->pool, FALSE);
  gst_clear_object (&trial->pool);

  gst_object_unref (trial->source);
  gst_object_unref (trial->pipeline);
  g_async_queue_unref (trial->done);
  g_free (trial);
}

gpointer
trial_get_opencl (Trial *trial, const gchar *field)
{
  g_autoptr (GstQuery) query = gst_query_new_context ("gst.gpufilters.opencl");
  gpointer handle = NULL;
  GstContext *context;

  ask_elements (trial, query);
  gst_query_parse_context (query, &context);
  gst_structure_get (gst_context_get_structure (context), field, G_TYPE_POINTER,
      &handle, NULL);
  return handle;
}
