/* What lies beyond an element's pads.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuneighbours.h"
#include "gstgpufilter.h"

gboolean
gst_gpu_pad_is_live (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean live = FALSE;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_latency (query, &live, NULL, NULL);
  return live;
}

static gboolean
follows_mixer (GstPad *sinkpad, G_GNUC_UNUSED gpointer unused)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);
  g_autoptr (GstObject) parent = peer ? gst_pad_get_parent (peer) : NULL;

  if (!parent || GST_IS_GPU_FILTER (parent))
    return FALSE;
  return GST_IS_VIDEO_AGGREGATOR (parent) ||
      gst_pad_forward (peer, follows_mixer, NULL);
}

gboolean
gst_gpu_pad_follows_mixer (GstPad *sinkpad)
{
  return follows_mixer (sinkpad, NULL);
}

GstElement *
gst_gpu_pad_get_next_element (GstPad *srcpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);

  while (peer && GST_IS_PROXY_PAD (peer)) {
    g_autoptr (GstPad) proxy = peer;
    g_autoptr (GstPad) across =
        GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (proxy)));

    peer = across ? gst_pad_get_peer (across) : NULL;
  }
  return peer ? gst_pad_get_parent_element (peer) : NULL;
}
