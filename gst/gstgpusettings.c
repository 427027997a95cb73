/* Properties that are fields of a plain struct, which a frame can copy whole.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpusettings.h"

/* A property's id is its field's offset, plus one because 0 is no id. */
#define FIELD(type, settings, id) G_STRUCT_MEMBER (type, settings, (id) -1)

void
gst_gpu_settings_install (GObjectClass *klass, gsize offset, GParamSpec *spec)
{
  g_assert (offset < sizeof (GstGpuSettingsStore));
  g_object_class_install_property (klass, offset + 1, spec);
}

void
gst_gpu_settings_set (
    GstGpuSettingsStore *settings, guint id, const GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value))
    FIELD (gdouble, settings, id) = g_value_get_double (value);
  else if (G_VALUE_HOLDS_UINT (value))
    FIELD (guint, settings, id) = g_value_get_uint (value);
  else if (G_VALUE_HOLDS_ENUM (value))
    FIELD (gint, settings, id) = g_value_get_enum (value);
  else
    FIELD (gboolean, settings, id) = g_value_get_boolean (value);
}

void
gst_gpu_settings_get (
    const GstGpuSettingsStore *settings, guint id, GValue *value)
{
  if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, FIELD (gdouble, settings, id));
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, FIELD (guint, settings, id));
  else if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, FIELD (gint, settings, id));
  else
    g_value_set_boolean (value, FIELD (gboolean, settings, id));
}

/* Only class_init functions call this, and GType runs one of them at a time. */
static GType
get_enum_type (const gchar *name, const GEnumValue *values)
{
  GType type = g_type_from_name (name);

  return type ? type : g_enum_register_static (name, values);
}

GParamSpec *
gst_gpu_param_spec_enum (const gchar *name, const gchar *nick,
    const gchar *blurb, const gchar *type_name, const GEnumValue *values,
    gint default_value)
{
  return g_param_spec_enum (name, nick, blurb,
      get_enum_type (type_name, values), default_value, GST_GPU_PARAM_LIVE);
}

void
gst_gpu_settings_install_variant (GObjectClass *klass, gboolean with_image)
{
  static const GEnumValue values[] = {
    { GPU_VARIANT_IMAGE, "An image object and a sampler", "image" },
    { GPU_VARIANT_AUTO, "The one that suits the device", "auto" },
    { GPU_VARIANT_VECTOR, "Row strips, for CPUs", "vector" },
    { GPU_VARIANT_TILED, "Local-memory tiles, for GPUs", "tiled" },
    { 0 },
  };
  GType type = with_image ? get_enum_type ("GstGpuImageKernelVariant", values)
                          : get_enum_type ("GstGpuKernelVariant", values + 1);

  gst_gpu_settings_install (klass, offsetof (GstGpuSettings, variant),
      g_param_spec_enum ("kernel-variant", "Kernel variant",
          "How the kernels lay out their work; each runs on any capable device",
          type, GPU_VARIANT_AUTO,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));
}

void
gst_gpu_settings_install_post_messages (
    GObjectClass *klass, const gchar *blurb, gboolean default_value)
{
  gst_gpu_settings_install (klass, offsetof (GstGpuSettings, post_messages),
      g_param_spec_boolean ("post-messages", "Post messages", blurb,
          default_value, GST_GPU_PARAM_LIVE));
}

void
gst_gpu_settings_install_border (GObjectClass *klass, gsize offset)
{
  static const GEnumValue values[] = {
    { GPU_BORDER_CLAMP, "Repeat the edge: aa|abc", "clamp" },
    { GPU_BORDER_MIRROR, "Reflect about the edge: cb|abc", "mirror" },
    { GPU_BORDER_ZERO, "Zeros: 00|abc", "zero" },
    { 0 },
  };

  gst_gpu_settings_install (klass, offset,
      gst_gpu_param_spec_enum ("border", "Border",
          "What lies outside the picture", "GstGpuBorder", values,
          GPU_BORDER_CLAMP));
}
