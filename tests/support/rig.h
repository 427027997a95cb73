/* Something to send frames through, with a bus of its own: elements in a
 * GstHarness or, in tests/operations, an operation by itself.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "layout.h"
#include "settings.h"

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

typedef struct Backend Backend;

typedef struct {
  Backend *backend;
  GstHarness *harness; /* NULL for an operation */
  GstBus *bus;
  Settings *settings;
  /* The settings, caps and layout of the last push, for failure messages.
   * GST_DEBUG=check:4 logs each, which tells what a crash was about. */
  GString *situation;
} Rig;

/* Starts the gst-launch @description, after rig_set() with @settings unless
 * that is NULL. */
Rig *rig_new (const gchar *description, const gchar *settings, ...)
    G_GNUC_PRINTF (2, 3);
void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* Sets properties of a single element, from "name=value name=value". */
void rig_set (Rig *rig, const gchar *settings, ...) G_GNUC_PRINTF (2, 3);

/* Makes downstream take only @caps. */
void rig_ask_for (Rig *rig, const gchar *caps);

/* As a flushing seek to the start does. Only for elements. */
void rig_flush (Rig *rig);
/* Stops the elements, and starts them again. */
void rig_restart (Rig *rig);

/* Sends @caps if they are new, and then @buffer, which it takes. */
GstFlowReturn rig_push (Rig *rig, GstCaps *caps, GstBuffer *buffer);
/* The same, but the test fails unless exactly one buffer comes out at once. */
GstBuffer *rig_process (Rig *rig, GstCaps *caps, GstBuffer *buffer);
/* Reads @buffer, which came out of @rig. */
Picture *rig_read (Rig *rig, GstBuffer *buffer);
Picture *rig_filter (Rig *rig, const Picture *picture);

/* The test fails unless the bus holds exactly one such message. Others are
 * dropped. */
GstStructure *rig_pop_element_message (Rig *rig);
/* The text and the debug detail of an error or a warning. */
gchar *rig_pop_complaint (Rig *rig, GstMessageType type);
