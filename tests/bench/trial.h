/* Times elements inside a pipeline. compare.py calls this too, through ctypes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/gst.h>

typedef enum {
  /* From ordinary system memory to a mapped output. */
  TRIAL_END_TO_END,
  /* The same from the pool that the elements offer, as a decoder would take
   * it. Each frame is mapped for writing, but keeps its pixels. */
  TRIAL_POOLED,
  /* The input is on the device and the output stays there. */
  TRIAL_RESIDENT,
} TrialRoute;

typedef struct Trial Trial;

/* Starts "appsrc ! @elements ! fakesink" and warms it up on the @frame,
 * which must last until the trial is freed or @free_frame is called. Any
 * failure ends the program with its message. */
Trial *trial_new (const gchar *elements, const gchar *caps, gpointer frame,
    gsize size, GDestroyNotify free_frame, TrialRoute route);
/* On a frame of raw video whose bytes are scene_new ()'s. */
Trial *trial_new_for_scene (const gchar *elements, const gchar *format,
    gint width, gint height, TrialRoute route);
void trial_free (Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Trial, trial_free)

/* The median of the seconds from one output to the next. */
gdouble trial_time (Trial *trial, guint frames);

gsize trial_get_frame_size (Trial *trial);

/* The "context" and "device" of the elements' GstContext. */
gpointer trial_get_opencl (Trial *trial, const gchar *field);

/* Parses a pipeline, with the same end on failure. */
GstElement *launch (const gchar *description, ...) G_GNUC_PRINTF (1, 2);
/* GRAY8 waves and squares with noise, so that the C benchmark needs no files.
 */
guint8 *scene_new (gint width, gint height);
/* The same, moved by a pixel a frame, and with other noise. */
guint8 *scene_new_later (gint width, gint height, gint frame);
void map_and_unmap (GstBuffer *buffer);
/* Sorts the values. */
gdouble quantile (gdouble *values, guint count, gdouble part);
gdouble now (void);
