/* Parameter specs that several elements share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuproperties.h"
#include "compute/gpuframe.h"

void
gst_gpu_set_live_defaults (GObject *object)
{
  guint n_specs;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &n_specs);

  for (guint i = 0; i < n_specs; i++)
    if (specs[i]->flags & GST_PARAM_CONTROLLABLE)
      g_object_set_property (
          object, specs[i]->name, g_param_spec_get_default_value (specs[i]));
}

/* Only class_init functions call this, and GType runs one of them at a time. */
static GType
get_enum_type (const gchar *name, const GEnumValue *values)
{
  GType type = g_type_from_name (name);

  if (!type) {
    type = g_enum_register_static (name, values);
    gst_type_mark_as_plugin_api (type, 0);
  }
  return type;
}

GParamSpec *
gst_gpu_param_spec_enum (const gchar *name, const gchar *nick,
    const gchar *blurb, const gchar *type_name, const GEnumValue *values,
    gint default_value)
{
  return g_param_spec_enum (name, nick, blurb,
      get_enum_type (type_name, values), default_value, GST_GPU_PARAM_LIVE);
}

GParamSpec *
gst_gpu_param_spec_pixels (
    const gchar *name, const gchar *nick, const gchar *blurb)
{
  return g_param_spec_uint (
      name, nick, blurb, 0, G_MAXUINT, 0, GST_GPU_PARAM_LIVE);
}

GParamSpec *
gst_gpu_param_spec_variant (gboolean with_image)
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

  return g_param_spec_enum ("kernel-variant", "Kernel variant",
      "How the kernels lay out their work; each runs on any capable device",
      type, GPU_VARIANT_AUTO,
      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY);
}

GParamSpec *
gst_gpu_param_spec_post_messages (const gchar *blurb, gboolean default_value)
{
  return g_param_spec_boolean ("post-messages", "Post messages", blurb,
      default_value, GST_GPU_PARAM_LIVE);
}

GParamSpec *
gst_gpu_param_spec_border (void)
{
  static const GEnumValue values[] = {
    { GPU_BORDER_CLAMP, "Repeat the edge: aa|abc", "clamp" },
    { GPU_BORDER_MIRROR, "Reflect about the edge: cb|abc", "mirror" },
    { GPU_BORDER_ZERO, "Zeros: 00|abc", "zero" },
    { 0 },
  };

  return gst_gpu_param_spec_enum ("border", "Border",
      "What lies outside the picture", "GstGpuBorder", values,
      GPU_BORDER_CLAMP);
}
