/* Which of GStreamer's video formats the elements take, and their layouts.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuvideoformat.h"

/* GStreamer's tables of offsets say nothing of formats such as v210, and are
 * wrong for some others. Its pack functions are what defines a format, so the
 * layout is found by packing single bits and looking where they land. */

#define MAX_IN_CELL 3
/* Enough to tell how many samples a cell has. */
#define PROBED_SAMPLES (2 * MAX_IN_CELL + 1)
#define PROBED_PIXELS 48
#define ROW_BYTES (PROBED_PIXELS * 8)

gboolean
gst_gpu_video_format_is_supported (const GstVideoFormatInfo *info)
{
  gboolean is_complex = (info->flags & GST_VIDEO_FORMAT_FLAG_COMPLEX) != 0;

  /* A row of UYVP can end within a sample's byte, and in GRAY10_LE32 samples
   * of one component share bytes. */
  return info->pack_func && info->depth[0] >= 8 && info->depth[0] <= 16 &&
      info->format != GST_VIDEO_FORMAT_UYVP &&
      info->format != GST_VIDEO_FORMAT_GRAY10_LE32 &&
      !GST_VIDEO_FORMAT_INFO_HAS_PALETTE (info) &&
      !GST_VIDEO_FORMAT_INFO_IS_TILED (info) &&
      !(is_complex && info->n_planes > 1);
}

/* Where one bit of one sample lies in its row, counting each byte's bits from
 * its lowest. */
static int
find_bit (const GstVideoFormatInfo *info, int component, int sample, int bit)
{
  int channel = 4 * (sample << info->w_sub[component]) + (component + 1) % 4;
  int wide = (int) gst_video_format_get_info (info->unpack_format)->bits;
  guint value = 1U << (wide - (int) info->depth[component] + bit);
  const gint strides[GST_VIDEO_MAX_PLANES] = { 0 };
  gpointer rows[GST_VIDEO_MAX_PLANES];
  _Alignas(32) guint8 packed[GST_VIDEO_MAX_PLANES][ROW_BYTES] = { { 0 } };
  _Alignas(32) union {
    guint8 narrow[4 * PROBED_PIXELS];
    guint16 wide[4 * PROBED_PIXELS];
  } pixels = { .wide = { 0 } };

  if (wide == 8)
    pixels.narrow[channel] = value;
  else
    pixels.wide[channel] = value;
  for (int i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    rows[i] = packed[i];
  info->pack_func (info, GST_VIDEO_PACK_FLAG_NONE, &pixels, 0, rows, strides,
      GST_VIDEO_CHROMA_SITE_UNKNOWN, 0, PROBED_PIXELS);

  for (int byte = 0; byte < ROW_BYTES; byte++)
    if (packed[info->plane[component]][byte])
      return 8 * byte +
          g_bit_nth_lsf (packed[info->plane[component]][byte], -1);
  g_return_val_if_reached (0);
}

/* The sample's lowest bit, once the two bytes that it lies in are in the host's
 * order. */
static int
find_shift (const GstVideoFormatInfo *info, int component, int sample,
    gboolean big_endian)
{
  int top = (int) info->depth[component] - 1;

  return find_bit (info, component, sample, top) - top + (big_endian ? 8 : 0);
}

static gboolean
repeats_after (const int *shifts, int count)
{
  for (int i = count; i < PROBED_SAMPLES; i++)
    if (shifts[i] - shifts[i - count] != shifts[count] - shifts[0])
      return FALSE;
  return (shifts[count] - shifts[0]) % 8 == 0;
}

static GpuComponent
describe_component (
    const GstVideoFormatInfo *info, int index, gboolean big_endian)
{
  int shifts[PROBED_SAMPLES], in_cell = 1;

  for (int i = 0; i < PROBED_SAMPLES; i++)
    shifts[i] = find_shift (info, index, i, big_endian);
  while (in_cell < MAX_IN_CELL && !repeats_after (shifts, in_cell))
    in_cell++;

  return (GpuComponent){
    .plane = (int) info->plane[index],
    .pitch = (shifts[in_cell] - shifts[0]) / 8,
    .shift = shifts[0],
    .x_subsampling = (int) info->w_sub[index],
    .y_subsampling = (int) info->h_sub[index],
    .n_more = in_cell - 1,
    .more_shifts = { shifts[1], shifts[2] },
  };
}

void
gst_gpu_video_format_describe (
    const GstVideoFormatInfo *info, GpuFormat *format)
{
  int depth = (int) info->depth[0];

  *format = (GpuFormat){
    .model =
        GST_VIDEO_FORMAT_INFO_IS_RGB (info) ? GPU_MODEL_RGB : GPU_MODEL_GRAY,
    .depth = depth,
    .big_endian = find_bit (info, 0, 0, depth - 1) < find_bit (info, 0, 0, 0),
    .n_planes = (int) info->n_planes,
    .n_components = MIN ((int) info->n_components, 3),
    .alpha_depth = info->n_components > 3 ? (int) info->depth[3] : 0,
  };
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (info))
    format->model = GPU_MODEL_YUV;
  for (int i = 0; i < gpu_format_count_with_alpha (format); i++)
    format->components[i] = describe_component (info, i, format->big_endian);
}
