/* Parameter specs that several elements share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

/* For a property that can change on every frame. It starts at its default. */
#define GST_GPU_PARAM_LIVE \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING | \
      GST_PARAM_CONTROLLABLE)

/* Sets each such property to its default. G_PARAM_CONSTRUCT would leave one at
 * 0 when a launch line gives it a value out of range. */
void gst_gpu_set_live_defaults (GObject *object);

/* An enum property with GST_GPU_PARAM_LIVE. Registers its type from values,
 * which must be static. Only for class_init functions, as are the others. */
GParamSpec *gst_gpu_param_spec_enum (const gchar *name, const gchar *nick,
    const gchar *blurb, const gchar *type_name, const GEnumValue *values,
    gint default_value);

/* Any number of pixels, 0 by default. */
GParamSpec *gst_gpu_param_spec_pixels (
    const gchar *name, const gchar *nick, const gchar *blurb);

GParamSpec *gst_gpu_param_spec_border (void);
GParamSpec *gst_gpu_param_spec_variant (gboolean with_image);
GParamSpec *gst_gpu_param_spec_post_messages (
    const gchar *blurb, gboolean default_value);
