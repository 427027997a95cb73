/* What lies beyond an element's pads.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

gboolean gst_gpu_pad_is_live (GstPad *sinkpad);
/* Whether a compositor or its like is upstream, with none of ours between. */
gboolean gst_gpu_pad_follows_mixer (GstPad *sinkpad);
/* A new reference to the element that its buffers arrive at, through the
 * borders of bins; or NULL. */
GstElement *gst_gpu_pad_get_next_element (GstPad *srcpad);
