/* Where a frame lies in its buffer, checked against the buffer's size.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpulayout.h"

static gboolean G_GNUC_PRINTF (2, 3)
    refuse (GError **error, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (
      error, g_error_new_valist (GPU_ERROR, GPU_ERROR_BAD_FRAME, format, args));
  va_end (args);
  return FALSE;
}

static gboolean
place_matrix (GstGpuLayout *layout, gsize buffer_size, GError **error)
{
  GpuFrame *frame = &layout->frame;
  gint record_size = frame->format->components[0].pitch;
  guint64 size = (guint64) frame->width * frame->height * record_size;

  if (buffer_size != size)
    return refuse (error,
        "The buffer has %" G_GSIZE_FORMAT
        " bytes, but a matrix of %d x %d records of %d bytes has %" G_GUINT64_FORMAT
        ". Send one matrix a buffer; for filesrc, set blocksize.",
        buffer_size, frame->width, frame->height, record_size, size);

  frame->planes[0].stride = frame->width * record_size;
  layout->spans[0].size = buffer_size;
  return TRUE;
}

static gboolean
check_meta (
    const GstVideoMeta *meta, const GstGpuFormat *format, GError **error)
{
  const GstVideoFormatInfo *finfo = format->video.finfo;
  const GstVideoFormatInfo *claimed = gst_video_format_get_info (meta->format);

  if (meta->format != finfo->format || meta->n_planes < finfo->n_planes ||
      meta->width < (guint) format->width ||
      meta->height < (guint) format->height)
    return refuse (error,
        "The buffer's video meta (%s, %u x %u, %u planes) does not hold the frame of its caps (%s, %d x %d).",
        claimed->name, meta->width, meta->height, meta->n_planes, finfo->name,
        format->width, format->height);
  return TRUE;
}

/* A picture may be larger than its caps, as from a decoder or videocrop. The
 * frame is then the window of the caps' size where the crop meta begins. */
static gboolean
place_window (GstGpuLayout *layout, const GstVideoCropMeta *crop, guint width,
    guint height, guint origin[2], GError **error)
{
  const GpuFrame *frame = &layout->frame;
  const GpuFormat *format = frame->format;

  layout->is_window =
      width > (guint) frame->width || height > (guint) frame->height;
  if (!crop || crop->width == 0 || crop->height == 0)
    return TRUE;
  if ((guint64) crop->x + crop->width > width ||
      (guint64) crop->y + crop->height > height)
    return refuse (error,
        "The buffer's crop meta (%u x %u at %u, %u) reaches past its picture of %u x %u.",
        crop->width, crop->height, crop->x, crop->y, width, height);

  origin[0] = MIN (crop->x, width - frame->width);
  origin[1] = MIN (crop->y, height - frame->height);
  /* Packed YUV cannot begin between two pixels that share their chroma. */
  if (format->model == GPU_MODEL_YUV && format->n_planes == 1)
    origin[0] &= ~1U;

  layout->crop.x = (int) MIN (crop->x - origin[0], (guint) frame->width - 1);
  layout->crop.y = (int) (crop->y - origin[1]);
  layout->crop.width =
      (int) MIN (crop->width, (guint) (frame->width - layout->crop.x));
  layout->crop.height =
      (int) MIN (crop->height, (guint) (frame->height - layout->crop.y));
  return TRUE;
}

static gboolean
place_plane (GstGpuLayout *layout, int plane, gsize offset, gint stride,
    const guint origin[2], gsize buffer_size, GError **error)
{
  const GpuComponent *component = layout->frame.format->components;
  GpuView bytes = gpu_frame_get_plane (&layout->frame, plane).view;
  gint64 last_row = (gint64) (bytes.height - 1) * stride;
  gint64 size = ABS (last_row) + bytes.width, start;

  if (bytes.height > 1 && ABS ((gint64) stride) < bytes.width)
    return refuse (error,
        "The video meta gives plane %d a stride of %d bytes, but a row has %d.",
        plane, stride, bytes.width);

  while (component->plane != plane)
    component++;
  start = (gint64) MIN (offset, buffer_size) + MIN (last_row, 0) +
      (gint64) (origin[1] >> component->y_subsampling) * stride +
      (gint64) (origin[0] >> component->x_subsampling) * component->pitch;
  if (offset > buffer_size || start < 0 || start > (gint64) buffer_size - size)
    return refuse (error,
        "The buffer has %" G_GSIZE_FORMAT
        " bytes, too few for its video meta: plane %d has %d rows of %d bytes, "
        "at offset %" G_GSIZE_FORMAT " and stride %d.",
        buffer_size, plane, bytes.height, bytes.width, offset, stride);

  layout->spans[plane] = (GstGpuSpan){ start, size };
  layout->frame.planes[plane] = (GpuPlane){ NULL, -MIN (last_row, 0), stride };
  return TRUE;
}

static gboolean
place_planes (GstGpuLayout *layout, const gsize offsets[], const gint strides[],
    const guint origin[2], gsize buffer_size, GError **error)
{
  for (int i = 0; i < layout->frame.format->n_planes; i++)
    if (!place_plane (
            layout, i, offsets[i], strides[i], origin, buffer_size, error))
      return FALSE;
  return TRUE;
}

static gboolean
planes_overlap (const GstGpuLayout *layout)
{
  const GstGpuSpan *spans = layout->spans;

  for (int i = 0; i < layout->frame.format->n_planes; i++)
    for (int j = 0; j < i; j++)
      if (spans[i].start < spans[j].start + spans[j].size &&
          spans[j].start < spans[i].start + spans[i].size)
        return TRUE;
  return FALSE;
}

static gboolean
is_interlaced (const GstVideoInfo *info, GstBuffer *buffer)
{
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    return GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
}

gboolean
gst_gpu_layout_init (GstGpuLayout *layout, const GstGpuFormat *format,
    GstBuffer *buffer, GError **error)
{
  const GstVideoInfo *info = &format->video;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const gsize *offsets = meta ? meta->offset : info->offset;
  const gint *strides = meta ? meta->stride : info->stride;
  gsize size = gst_buffer_get_size (buffer);
  guint origin[2] = { 0, 0 };

  *layout = (GstGpuLayout){
    .frame = { .format = &format->samples,
        .width = format->width,
        .height = format->height },
    .crop = { 0, 0, format->width, format->height },
  };
  if (gst_gpu_format_is_matrix (format))
    return place_matrix (layout, size, error);

  if (!meta && size < info->size)
    return refuse (error,
        "The buffer has %" G_GSIZE_FORMAT
        " bytes, but a %d x %d frame of %s needs %" G_GSIZE_FORMAT
        ". Correct the caps, or describe the rows with a video meta or rawvideoparse.",
        size, format->width, format->height, info->finfo->name, info->size);
  if ((meta && !check_meta (meta, format, error)) ||
      !place_window (layout, gst_buffer_get_video_crop_meta (buffer),
          meta ? meta->width : (guint) format->width,
          meta ? meta->height : (guint) format->height, origin, error))
    return FALSE;

  layout->frame.interlaced = is_interlaced (info, buffer);
  layout->is_default = !layout->is_window && size >= info->size;
  for (int i = 0; i < format->samples.n_planes; i++)
    layout->is_default &=
        offsets[i] == info->offset[i] && strides[i] == info->stride[i];

  /* Most of GStreamer's layouts have the extra row; a capture card's may not.
   */
  layout->frame.extra_chroma_row = layout->frame.interlaced &&
      format->height % 4 == 2 && format->samples.components[1].y_subsampling;
  if (layout->frame.extra_chroma_row &&
      place_planes (layout, offsets, strides, origin, size, NULL) &&
      !planes_overlap (layout))
    return TRUE;
  layout->frame.extra_chroma_row = FALSE;
  return place_planes (layout, offsets, strides, origin, size, error);
}
