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

static const gchar *
get_format_name (const GstGpuFormat *format)
{
  return gst_gpu_format_is_bayer (format) ? "Bayer" : format->video.finfo->name;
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
check_meta (const GstVideoMeta *meta, const GstGpuFormat *format, int height,
    GError **error)
{
  const GstVideoFormatInfo *finfo = format->video.finfo;
  const GstVideoFormatInfo *claimed = gst_video_format_get_info (meta->format);
  /* GStreamer has no video format for Bayer. */
  gboolean is_other_format =
      meta->format != finfo->format && !gst_gpu_format_is_bayer (format);

  if (is_other_format || meta->n_planes < finfo->n_planes ||
      meta->width < (guint) format->width || meta->height < (guint) height)
    return refuse (error,
        "The buffer's video meta (%s, %u x %u, %u planes) does not hold the frame of its caps (%s, %d x %d).",
        claimed->name, meta->width, meta->height, meta->n_planes,
        get_format_name (format), format->width, format->height);
  return TRUE;
}

/* A picture may be larger than its caps, as from a decoder or videocrop. The
 * frame is then the window of the caps' size where the crop meta begins. */
static gboolean
place_window (GstGpuLayout *layout, const GstVideoCropMeta *crop, guint width,
    guint height, GError **error)
{
  GpuFrame *frame = &layout->frame;
  guint *origin = layout->origin;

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
  /* A frame cannot begin among pixels that share a cell or a mosaic. */
  origin[0] -= origin[0] % gpu_format_count_block_pixels (frame->format);
  if (frame->format->model == GPU_MODEL_BAYER)
    origin[1] &= ~1U;
  /* place_frame () would not notice that it belongs to the next plane. */
  if (origin[1] > 0 && origin[1] + frame->height + 2 > height)
    frame->extra_chroma_row = FALSE;

  layout->crop.x = (int) MIN (crop->x - origin[0], (guint) frame->width - 1);
  layout->crop.y = (int) (crop->y - origin[1]);
  layout->crop.width =
      (int) MIN (crop->width, (guint) (frame->width - layout->crop.x));
  layout->crop.height =
      (int) MIN (crop->height, (guint) (frame->height - layout->crop.y));
  return TRUE;
}

gint64
gst_gpu_layout_get_window_offset (
    const GstGpuLayout *layout, int plane, gint stride)
{
  const GpuComponent *component = layout->frame.format->components;

  while (component->plane != plane)
    component++;
  return (gint64) (layout->origin[1] >> component->y_subsampling) * stride +
      (gint64) (layout->origin[0] >> component->x_subsampling) /
      (component->n_more + 1) * component->pitch;
}

/* bytes is the plane's size, or that of one of its fields. */
static gboolean
place_plane (GstGpuLayout *layout, int plane, GpuView bytes, gsize offset,
    gint stride, gsize buffer_size, GError **error)
{
  gint64 last_row = (gint64) (bytes.height - 1) * stride;
  gint64 size = ABS (last_row) + bytes.width, start;

  if (bytes.height > 1 && ABS ((gint64) stride) < bytes.width)
    return refuse (error,
        "The video meta gives plane %d a stride of %d bytes, but a row has %d.",
        plane, stride, bytes.width);

  start = (gint64) MIN (offset, buffer_size) + MIN (last_row, 0) +
      gst_gpu_layout_get_window_offset (layout, plane, stride);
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
    gsize buffer_size, GError **error)
{
  for (int i = 0; i < layout->frame.format->n_planes; i++)
    if (!place_plane (layout, i, gpu_frame_get_plane (&layout->frame, i).view,
            offsets[i], strides[i], buffer_size, error))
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
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS;
}

static void
begin_layout (
    GstGpuLayout *layout, const GstGpuFormat *format, GstBuffer *buffer)
{
  gboolean interlaced = is_interlaced (&format->video, buffer);

  *layout = (GstGpuLayout){
    .frame = { .format = &format->samples,
        .width = format->width,
        .height = format->height,
        .interlaced = interlaced,
        .extra_chroma_row = interlaced && format->height % 4 == 2 &&
            format->samples.components[1].y_subsampling == 1 },
    .crop = { 0, 0, format->width, format->height },
    .is_bottom_field = gst_gpu_format_is_alternate (format) &&
        GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (buffer),
  };
}

static gboolean
place_frame (GstGpuLayout *layout, const GstVideoInfo *info,
    const gsize offsets[], const gint strides[], gsize size, GError **error)
{
  layout->is_default = !layout->is_window && size >= info->size;
  for (int i = 0; i < layout->frame.format->n_planes; i++)
    layout->is_default &=
        offsets[i] == info->offset[i] && strides[i] == info->stride[i];

  /* Most of GStreamer's layouts have the extra row; a capture card's may not.
   */
  if (layout->frame.extra_chroma_row &&
      place_planes (layout, offsets, strides, size, NULL) &&
      !planes_overlap (layout))
    return TRUE;
  layout->frame.extra_chroma_row = FALSE;
  return place_planes (layout, offsets, strides, size, error);
}

static gpointer
find_default_map (G_GNUC_UNUSED gpointer data)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();

  return gst_buffer_add_video_meta (
      buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 1, 1)
      ->map;
}

gboolean
gst_gpu_meta_has_own_map (const GstVideoMeta *meta)
{
  static GOnce default_map = G_ONCE_INIT;

  return meta->map != g_once (&default_map, find_default_map, NULL);
}

static gboolean
check_field (GstGpuLayout copy, const GstVideoMeta *meta, int field, gsize size,
    GError **error)
{
  for (int i = 0; i < copy.frame.format->n_planes; i++) {
    GpuView bytes = gpu_frame_get_field (
        &copy.frame, gpu_frame_get_plane (&copy.frame, i), field)
                        .view;

    if (bytes.height > 0 && !gst_gpu_meta_has_own_map (meta) &&
        !place_plane (
            &copy, i, bytes, meta->offset[i], meta->stride[i], size, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
place_fields (GstGpuLayout *layout, const GstGpuFormat *format,
    GstVideoMeta *top, GstVideoMeta *bottom, gsize size, GError **error)
{
  gboolean interleaved = !gst_gpu_meta_has_own_map (top);
  gint strides[GPU_MAX_PLANES] = { 0 };

  if (!check_meta (top, format, (format->height + 1) / 2, error) ||
      !check_meta (bottom, format, format->height / 2, error))
    return FALSE;

  layout->has_field_metas = TRUE;
  for (int i = 0; i < format->samples.n_planes; i++) {
    strides[i] = top->stride[i] / 2;
    interleaved &= top->stride[i] == 2 * strides[i] &&
        bottom->stride[i] == top->stride[i] &&
        bottom->offset[i] == top->offset[i] + strides[i];
  }
  if (interleaved)
    return place_frame (
        layout, &format->video, top->offset, strides, size, error);
  layout->metas[0] = top;
  layout->metas[1] = bottom;
  return check_field (*layout, top, 0, size, error) &&
      check_field (*layout, bottom, 1, size, error);
}

/* The meta of a single field may give the height of its frame. */
static guint
get_picture_height (const GstGpuFormat *format, const GstVideoMeta *meta)
{
  if (gst_gpu_format_is_alternate (format) &&
      meta->height >= (guint) format->video.height)
    return (meta->height + 1) / 2;
  return meta->height;
}

gboolean
gst_gpu_layout_init (GstGpuLayout *layout, const GstGpuFormat *format,
    GstBuffer *buffer, GError **error)
{
  const GstVideoInfo *info = &format->video;
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstVideoMeta *second = gst_buffer_get_video_meta_id (buffer, 1);
  gsize size = gst_buffer_get_size (buffer);

  begin_layout (layout, format, buffer);
  if (gst_gpu_format_is_matrix (format))
    return place_matrix (layout, size, error);

  if (!meta && size < info->size)
    return refuse (error,
        "The buffer has %" G_GSIZE_FORMAT
        " bytes, but a %d x %d frame of %s needs %" G_GSIZE_FORMAT
        ". Correct the caps, or describe the rows with a video meta or rawvideoparse.",
        size, format->width, format->height, get_format_name (format),
        info->size);
  if (!meta)
    return place_window (layout, crop, format->width, format->height, error) &&
        place_frame (layout, info, info->offset, info->stride, size, error);

  if (second && second != meta &&
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS)
    return place_window (layout, crop, format->width, format->height, error) &&
        place_fields (layout, format, meta, second, size, error);

  if (!check_meta (meta, format, format->height, error) ||
      !place_window (
          layout, crop, meta->width, get_picture_height (format, meta), error))
    return FALSE;
  if (!gst_gpu_meta_has_own_map (meta))
    return place_frame (layout, info, meta->offset, meta->stride, size, error);
  layout->metas[0] = meta;
  layout->frame.extra_chroma_row = FALSE;
  return TRUE;
}

/* The output's rows are interleaved, whether one meta describes them or two.
 * The pool's own meta is the first, and remembers its last use. */
static void
describe_fields (GstBuffer *buffer, const GstVideoInfo *info, int n_metas)
{
  for (int id = 0; id < n_metas; id++) {
    GstVideoMeta *meta = gst_buffer_get_video_meta_id (buffer, id);

    if (!meta) {
      meta = gst_buffer_add_video_meta (buffer, GST_VIDEO_FRAME_FLAG_INTERLACED,
          GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
      meta->id = id;
    }
    meta->height = (info->height + n_metas - 1 - id) / n_metas;
    for (guint i = 0; i < meta->n_planes; i++) {
      meta->offset[i] = info->offset[i] + (gsize) id * info->stride[i];
      meta->stride[i] = n_metas * info->stride[i];
    }
  }
}

gboolean
gst_gpu_layout_init_output (GstGpuLayout *layout, const GstGpuFormat *format,
    GstBuffer *buffer, const GstGpuLayout *input, GError **error)
{
  const GstVideoInfo *info = &format->video;
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);

  /* The output holds only the window. */
  if (crop && input->is_window) {
    crop->x = input->crop.x;
    crop->y = input->crop.y;
    crop->width = input->crop.width;
    crop->height = input->crop.height;
  }
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_FIELDS)
    describe_fields (buffer, info, input->has_field_metas ? 2 : 1);

  begin_layout (layout, format, buffer);
  /* Downstream may name a mode where the input's caps name none. */
  layout->frame.interlaced = input->frame.interlaced;
  return place_frame (layout, info, info->offset, info->stride,
      gst_buffer_get_size (buffer), error);
}
