/* Properties that are fields of a plain struct, which a frame can copy whole.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuqueue.h"

#include <gst/gst.h>

/* Each element's settings begin with these. */
typedef struct {
  GpuVariant variant;
  gboolean post_messages;
} GstGpuSettings;

/* Room for any element's settings. */
typedef union {
  GstGpuSettings common;
  gdouble room[16];
} GstGpuSettingsStore;

/* For a property that can change on every frame. */
#define GST_GPU_PARAM_LIVE \
  (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS | \
      GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE)

/* Installs a boolean, uint, enum or double property for the field at offset. */
void gst_gpu_settings_install (
    GObjectClass *klass, gsize offset, GParamSpec *spec);

/* An enum property with GST_GPU_PARAM_LIVE. Registers its type from values,
 * which must be static. */
GParamSpec *gst_gpu_param_spec_enum (const gchar *name, const gchar *nick,
    const gchar *blurb, const gchar *type_name, const GEnumValue *values,
    gint default_value);

/* The properties that several elements have. */
void gst_gpu_settings_install_variant (
    GObjectClass *klass, gboolean with_image);
void gst_gpu_settings_install_post_messages (
    GObjectClass *klass, const gchar *blurb, gboolean default_value);
void gst_gpu_settings_install_border (GObjectClass *klass, gsize offset);

/* For set_property and get_property. */
void gst_gpu_settings_set (
    GstGpuSettingsStore *settings, guint id, const GValue *value);
void gst_gpu_settings_get (
    const GstGpuSettingsStore *settings, guint id, GValue *value);
