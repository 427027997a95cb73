/* Where picks go when an element scales, crops or turns their frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "operations/minpick/gpuminpick.h"

#include <gst/video/video.h>

/* The matrix takes what is in from to what is in to, each measured from its
 * rectangle's corner. */
typedef struct {
  GstVideoRectangle from;
  GstVideoRectangle to;
  gdouble matrix[3][3];
  /* Of the new frame. */
  gint width;
  gint height;
} GstGpuMinPickMove;

/* Takes the arguments of a meta's transform function. Returns FALSE if they
 * describe no move that is known. */
gboolean gst_gpu_min_pick_move_init (
    GstGpuMinPickMove *move, GQuark type, gconstpointer data);

/* Returns FALSE if the pick is not in the new frame. */
gboolean gst_gpu_min_pick_move_apply (
    const GstGpuMinPickMove *move, GpuPick *pick);
