/* The caps that the elements take, and what they mean to the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuformat.h"

#include <math.h>

static GpuFormat
describe_video (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *finfo = info->finfo;
  gint offset[GST_VIDEO_MAX_COMPONENTS], scale[GST_VIDEO_MAX_COMPONENTS];
  GpuFormat format = {
    .model = GST_VIDEO_INFO_IS_RGB (info) ? GPU_MODEL_RGB : GPU_MODEL_GRAY,
    .depth = (int) finfo->depth[0],
    .big_endian = finfo->depth[0] > 8 && !GST_VIDEO_FORMAT_INFO_IS_LE (finfo),
    .n_planes = (int) finfo->n_planes,
    .n_components = MIN ((int) finfo->n_components, 3),
    .red_weight = 0.299,
    .blue_weight = 0.114,
  };

  /* GStreamer 1.22 gives the V of P010 an offset of 1 byte, in place of 2. */
  guint sample_size = format.depth > 8 ? 2 : 1;

  for (int i = 0; i < format.n_components; i++)
    format.components[i] = (GpuComponent){
      .plane = (int) finfo->plane[i],
      .pitch = finfo->pixel_stride[i],
      .shift = (int) (8 * GST_ROUND_UP_N (finfo->poffset[i], sample_size) +
          finfo->shift[i]),
      .x_subsampling = (int) finfo->w_sub[i],
      .y_subsampling = (int) finfo->h_sub[i],
    };

  gst_video_color_range_offsets (info->colorimetry.range, finfo, offset, scale);
  format.black = offset[0];
  format.white = offset[0] + scale[0];
  if (GST_VIDEO_INFO_IS_YUV (info)) {
    format.model = GPU_MODEL_YUV;
    format.chroma_range = scale[1];
    gst_video_color_matrix_get_Kr_Kb (
        info->colorimetry.matrix, &format.red_weight, &format.blue_weight);
  }
  return format;
}

static gboolean
get_optional_int (const GstStructure *fields, const gchar *name, gint *value)
{
  return !gst_structure_has_field (fields, name) ||
      gst_structure_get_int (fields, name, value);
}

static gboolean
parse_matrix (GstGpuFormat *format, const GstStructure *fields, GError **error)
{
  const gchar *type = gst_structure_get_string (fields, "format");
  gint size = 4, offset = 0;

  if (!type || !gst_structure_get_int (fields, "width", &format->width) ||
      !gst_structure_get_int (fields, "height", &format->height) ||
      !get_optional_int (fields, "record-size", &size) ||
      !get_optional_int (fields, "value-offset", &offset) ||
      size > GPU_MAX_RECORD_SIZE || offset < 0 || offset >= size ||
      size % 4 != 0 || offset % 4 != 0) {
    g_autofree gchar *text = gst_structure_to_string (fields);

    g_set_error (error, GPU_ERROR, GPU_ERROR_BAD_FRAME,
        "A matrix needs a format, a width and a height. Its record-size (at most %d) and "
        "value-offset (less than that) must be ints and multiples of 4. The caps are: %s",
        GPU_MAX_RECORD_SIZE, text);
    return FALSE;
  }

  format->samples = (GpuFormat){
    .model = GPU_MODEL_MATRIX,
    .value_type =
        g_str_equal (type, "S32LE") ? GPU_VALUE_SIGNED : GPU_VALUE_UNSIGNED,
    .depth = 32,
    .n_planes = 1,
    .n_components = 1,
    .components = { { .pitch = size, .shift = 8 * offset } },
  };
  if (g_str_equal (type, "F32LE"))
    format->samples.value_type = GPU_VALUE_FLOAT;
  return TRUE;
}

gboolean
gst_gpu_format_from_caps (
    GstGpuFormat *format, const GstCaps *caps, GError **error)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  *format = (GstGpuFormat){ 0 };
  if (!gst_structure_has_name (fields, "video/x-raw"))
    return parse_matrix (format, fields, error);

  if (!gst_video_info_from_caps (&format->video, caps)) {
    g_autofree gchar *text = gst_caps_to_string (caps);

    g_set_error (error, GPU_ERROR, GPU_ERROR_BAD_FRAME,
        "These caps do not describe a video frame: %s", text);
    return FALSE;
  }
  format->samples = describe_video (&format->video);
  format->width = GST_VIDEO_INFO_WIDTH (&format->video);
  format->height = GST_VIDEO_INFO_FIELD_HEIGHT (&format->video);
  return TRUE;
}

gdouble
gst_gpu_format_get_value_scale (const GstGpuFormat *format, guint value_depth)
{
  if (value_depth == 0 || gst_gpu_format_is_matrix (format))
    return 1;
  return ldexp (1, format->samples.depth - (int) MAX (value_depth, 8));
}
