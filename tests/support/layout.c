/* Pictures into and out of buffers, laid out in all the ways that real sources
 * do. SPDX-License-Identifier: LGPL-2.1-or-later */
#define _DEFAULT_SOURCE
#include "layout.h"

#include <glib/gstdio.h>
#include <gst/allocators/allocators.h>
#include <gst/check/gstcheck.h>
#include <sys/mman.h>
#include <unistd.h>

#define PADDING_BYTE 0xa5

typedef struct {
  guint8 *start;
  gsize size;
} Pages;

static void
pages_free (gpointer data)
{
  g_autofree Pages *pages = data;

  munmap (pages->start, pages->size);
}

static GstMemory *
memory_new_guarded (gboolean after, gconstpointer data, gsize size)
{
  gsize page = sysconf (_SC_PAGESIZE);
  gsize readable = GST_ROUND_UP_N (size, page);
  /* Wide guards also catch a read that is whole rows away. */
  gsize guard = 64 * page;
  Pages *pages = g_new (Pages, 1);

  pages->size = readable + 2 * guard;
  pages->start =
      mmap (NULL, pages->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  fail_if (pages->start == MAP_FAILED);

  guint8 *first = pages->start + guard + (after ? readable - size : 0);
  fail_if (mprotect (pages->start + guard, readable, PROT_READ | PROT_WRITE));
  memcpy (first, data, size);
  fail_if (mprotect (pages->start + guard, readable, PROT_READ));
  return gst_memory_new_wrapped (
      GST_MEMORY_FLAG_READONLY, first, size, 0, size, pages, pages_free);
}

static GstMemory *
memory_new_fd (gconstpointer data, gsize size)
{
  g_autoptr (GstAllocator) allocator = gst_fd_allocator_new ();
  g_autofree gchar *path = NULL;
  gint fd = g_file_open_tmp (NULL, &path, NULL);

  fail_unless (fd >= 0 && write (fd, data, size) == (gssize) size);
  g_unlink (path);
  return gst_fd_allocator_alloc (allocator, fd, size, GST_FD_MEMORY_FLAG_NONE);
}

static GstMemory *
memory_new (Storage storage, gconstpointer data, gsize size)
{
  if (storage == STORAGE_FD)
    return memory_new_fd (data, size);
  if (storage != STORAGE_HEAP)
    return memory_new_guarded (storage == STORAGE_GUARD_AFTER, data, size);

  gpointer copy = g_memdup2 (data, size);
  return gst_memory_new_wrapped (0, copy, size, 0, size, copy, g_free);
}

GstBuffer *
buffer_new_stored (Storage storage, gconstpointer data, gsize size)
{
  GstBuffer *buffer = gst_buffer_new ();

  gst_buffer_append_memory (buffer, memory_new (storage, data, size));
  return buffer;
}

/* GStreamer's tables do not describe all such formats, so their rows go through
 * its own pack and unpack functions. */
static gboolean
goes_by_rows (const Picture *picture)
{
  return GST_VIDEO_INFO_N_PLANES (&picture->info) == 1 &&
      !picture_is_common (picture);
}

static void
move_rows (
    const Picture *picture, const GstVideoFrame *frame, gboolean into_frame)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  guint bits = gst_video_format_get_info (format->unpack_format)->bits;
  /* Some of those functions go on to the end of a group of pixels. */
  gint width = picture->info.width, room = GST_ROUND_UP_64 (width) + 64;
  g_autofree guint16 *wide = g_new0 (guint16, (gsize) 4 * room);
  g_autofree guint8 *row = g_malloc0 ((gsize) 8 * room);
  guint8 *narrow = (guint8 *) wide;
  gpointer rows[GST_VIDEO_MAX_PLANES] = { row };
  const gint strides[GST_VIDEO_MAX_PLANES] = { 0 };

  for (gint y = 0; y < picture->info.height; y++) {
    guint8 *stored =
        (guint8 *) frame->data[0] + (gssize) y * frame->info.stride[0];

    if (!into_frame) {
      memcpy (row, stored, picture->info.stride[0]);
      format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, wide,
          rows, strides, 0, 0, GST_ROUND_UP_N (width + 12, 4) / 12 * 12);
    }
    for (gint c = 0; c < picture->n_components; c++) {
      for (gint x = 0; x < picture->components[c].width; x++) {
        gint at = 4 * (x << format->w_sub[c]) + (c + 1) % 4;
        gdouble *sample = &AT (picture->components[c], x, y);

        if (!into_frame)
          *sample =
              bits == 8 ? narrow[at] : wide[at] >> (bits - format->depth[c]);
        else if (bits == 8)
          narrow[at] = (guint8) *sample;
        else
          wide[at] = (guint) *sample << (bits - format->depth[c]);
      }
    }
    if (into_frame) {
      format->pack_func (format, 0, wide, 0, rows, strides, 0, 0,
          GST_ROUND_UP_N (width + 12, 4) / 12 * 12);
      memcpy (stored, row, picture->info.stride[0]);
    }
  }
}

static guint8 *
sample_address (const GstVideoFrame *frame, gint c, gint x, gint y)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const guint *offsets = format->poffset;
  gboolean is_spare = c == 3 && format->n_planes == 1;
  /* The byte of four that R, G and B leave. */
  guint offset =
      is_spare ? 6 - offsets[0] - offsets[1] - offsets[2] : offsets[c];
  guint plane = format->plane[c];

  /* GStreamer 1.22's table gives the V of P010 and its kin an offset of 1. */
  if (format->bits > 8)
    offset = GST_ROUND_UP_2 (offset);
  return (guint8 *) frame->data[plane] +
      (gssize) y * frame->info.stride[plane] +
      (gssize) x * format->pixel_stride[is_spare ? 0 : c] + offset;
}

static void
write_samples (
    const Picture *picture, const GstVideoFrame *frame, gboolean stray_bits)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  guint stray =
      stray_bits ? ~((guint) picture_peak (picture) << format->shift[0]) : 0;

  if (goes_by_rows (picture)) {
    move_rows (picture, frame, TRUE);
    return;
  }

  for (gint c = 0; c < picture->n_components; c++) {
    FOR_EACH_SAMPLE (picture->components[c], x, y) {
      guint8 *address = sample_address (frame, c, x, y);
      guint value =
          (guint) AT (picture->components[c], x, y) << format->shift[0] | stray;

      guint low = format->bits > 8 && !GST_VIDEO_FORMAT_INFO_IS_LE (format);

      address[low] = value;
      if (format->bits > 8)
        address[!low] = value >> 8;
    }
  }
}

Picture *
picture_from_buffer (GstCaps *caps, GstBuffer *buffer)
{
  Picture *picture = picture_new_for_caps (caps, PATTERN_BLACK);
  const GstVideoFormatInfo *format = picture->info.finfo;
  guint mask = (guint) picture_peak (picture);
  GstVideoFrame frame;

  if (picture->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
      !GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED))
    picture_make_progressive (picture);
  fail_unless (
      gst_video_frame_map (&frame, &picture->info, buffer, GST_MAP_READ));
  if (goes_by_rows (picture))
    move_rows (picture, &frame, FALSE);
  for (gint c = 0; c < picture->n_components && !goes_by_rows (picture); c++) {
    FOR_EACH_SAMPLE (picture->components[c], x, y) {
      const guint8 *address = sample_address (&frame, c, x, y);
      guint value = *address;

      if (format->bits > 8)
        value = GST_VIDEO_FORMAT_INFO_IS_LE (format)
            ? address[1] << 8 | address[0]
            : address[0] << 8 | address[1];
      AT (picture->components[c], x, y) = value >> format->shift[0] & mask;
    }
  }
  gst_video_frame_unmap (&frame);
  return picture;
}

/* Sets the offsets, strides and size of @info. The i-th plane in memory ends at
 * @ends[i]. */
static void
lay_out (const Picture *picture, const Layout *layout, GstVideoInfo *info,
    gsize *ends)
{
  guint n_planes = GST_VIDEO_INFO_N_PLANES (info);

  info->size = 0;
  for (guint i = 0; i < n_planes; i++) {
    guint plane = layout->reversed_planes ? n_planes - 1 - i : i;
    gint stride = 0;
    gsize rows = 0;

    for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
      if (GST_VIDEO_INFO_COMP_PLANE (info, c) == plane) {
        stride = MAX (stride,
            GST_VIDEO_INFO_COMP_WIDTH (info, c) *
                GST_VIDEO_INFO_COMP_PSTRIDE (info, c));
        rows = picture->components[c].height;
      }
    }
    if (goes_by_rows (picture))
      stride = picture->info.stride[0];
    stride += layout->row_padding;
    info->size += layout->plane_padding;
    info->offset[plane] =
        info->size + (layout->bottom_up ? (rows - 1) * stride : 0);
    info->stride[plane] = layout->bottom_up ? -stride : stride;
    info->size += rows * stride;
    ends[i] = info->size;
  }
}

GstBuffer *
picture_to_buffer (const Picture *picture, const Layout *layout)
{
  GstBuffer *buffer = gst_buffer_new ();
  GstVideoFrame frame = { .info = picture->info };
  GstVideoInfo *info = &frame.info;
  guint n_planes = GST_VIDEO_INFO_N_PLANES (info);
  gsize bounds[GST_VIDEO_MAX_PLANES + 1] = { 0 };
  Layout options = { 0 };

  if (layout) {
    options = *layout;
    lay_out (picture, layout, info, bounds + 1);
    gst_buffer_add_video_meta_full (buffer,
        picture->n_fields == 2 ? GST_VIDEO_FRAME_FLAG_INTERLACED
                               : GST_VIDEO_FRAME_FLAG_NONE,
        GST_VIDEO_INFO_FORMAT (info), info->width, info->height, n_planes,
        info->offset, info->stride);
  }
  if (picture->n_fields == 2)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);

  g_autofree guint8 *bytes =
      memset (g_malloc (info->size), PADDING_BYTE, info->size);
  for (guint plane = 0; plane < n_planes; plane++)
    frame.data[plane] = bytes + info->offset[plane];
  write_samples (picture, &frame, options.stray_bits);

  guint n_memories = options.separate_planes ? n_planes : 1;
  bounds[n_memories] = info->size;
  for (guint i = 0; i < n_memories; i++)
    gst_buffer_append_memory (buffer,
        memory_new (
            options.storage, bytes + bounds[i], bounds[i + 1] - bounds[i]));
  return buffer;
}
