/* What caps mean to the kernels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuformat.h"
#include "gstgpuvideoformat.h"

#include <math.h>

static GpuFormat
describe_video (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *finfo = info->finfo;
  gint offset[GST_VIDEO_MAX_COMPONENTS], scale[GST_VIDEO_MAX_COMPONENTS];
  GpuFormat format;

  gst_gpu_video_format_describe (finfo, &format);
  format.red_weight = 0.299;
  format.blue_weight = 0.114;
  gst_video_color_range_offsets (info->colorimetry.range, finfo, offset, scale);
  format.black = offset[0];
  format.white = offset[0] + scale[0];
  if (GST_VIDEO_INFO_IS_YUV (info)) {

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

/* A format is an order, then for deep samples their bits and "le" or "be". The
 * order matters to nothing here. Rows are padded as bayer2rgb expects. */
static gboolean
parse_bayer (GstGpuFormat *format, const GstStructure *fields)
{
  const gchar *name = gst_structure_get_string (fields, "format");
  GstVideoInfo *info = &format->video;
  gint depth, bytes;

  if (!name || strlen (name) < 4 ||
      !gst_structure_get_int (fields, "width", &format->width) ||
      !gst_structure_get_int (fields, "height", &format->height))
    return FALSE;
  depth = name[4] ? (gint) g_ascii_strtoll (name + 4, NULL, 10) : 8;
  bytes = depth > 8 ? 2 : 1;

  if (!gst_video_info_set_format (info,
          bytes == 2 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8,
          format->width, format->height))
    return FALSE;
  info->stride[0] = GST_ROUND_UP_4 (format->width) * bytes;
  info->size = (gsize) info->stride[0] * format->height;

  format->samples = describe_video (info);
  format->samples.model = GPU_MODEL_BAYER;
  format->samples.depth = depth;
  format->samples.white = (1 << depth) - 1;
  format->samples.big_endian = g_str_has_suffix (name, "be");
  return TRUE;
}

gboolean
gst_gpu_format_from_caps (
    GstGpuFormat *format, const GstCaps *caps, GError **error)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  *format = (GstGpuFormat){ 0 };
  if (gst_structure_has_name (fields, "application/x-gpu-matrix"))
    return parse_matrix (format, fields, error);
  if (gst_structure_has_name (fields, "video/x-bayer") &&
      parse_bayer (format, fields))
    return TRUE;

  if (!gst_video_info_from_caps (&format->video, caps) ||
      !gst_gpu_video_format_is_supported (format->video.finfo)) {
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
