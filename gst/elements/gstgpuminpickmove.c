/* Where picks go when an element scales, crops or turns their frame.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuminpickmove.h"

#include <math.h>

/* More than a double's rounding, and less than any ratio of sizes leaves. */
#define ROUNDING_SLACK 1e-7

static void
init_scale (GstGpuMinPickMove *move, GstVideoRectangle from,
    GstVideoRectangle to, const GstVideoInfo *out)
{
  *move = (GstGpuMinPickMove){ .from = from,
    .to = to,
    .matrix = { { (gdouble) to.w / from.w, 0, 0 },
        { 0, (gdouble) to.h / from.h, 0 }, { 0, 0, 1 } },
    .width = out->width,
    .height = GST_VIDEO_INFO_FIELD_HEIGHT (out) };
}

static GstVideoRectangle
get_whole_frame (const GstVideoInfo *info)
{
  return (GstVideoRectangle){ 0, 0, info->width,
    GST_VIDEO_INFO_FIELD_HEIGHT (info) };
}

gboolean
gst_gpu_min_pick_move_init (
    GstGpuMinPickMove *move, GQuark type, gconstpointer data)
{
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoMetaTransform *scale = data;

    init_scale (move, get_whole_frame (scale->in_info),
        get_whole_frame (scale->out_info), scale->out_info);
    return TRUE;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX (type)) {
    const GstVideoMetaTransformMatrix *given = data;

    /* A float that stands for the rectangles' ratio gives way to the double. */
    init_scale (
        move, given->in_rectangle, given->out_rectangle, given->out_info);
    for (gint row = 0; row < 3; row++)
      for (gint i = 0; i < 3; i++)
        if (given->matrix[row][i] != (gfloat) move->matrix[row][i])
          move->matrix[row][i] = given->matrix[row][i];
    return TRUE;
  }
#endif
  return FALSE;
}

/* Along one axis of the new frame: 0 for x, 1 for y. */
static gdouble
project (const GstGpuMinPickMove *move, gint axis, gdouble x, gdouble y)
{
  const gdouble *row = move->matrix[axis], *divisor = move->matrix[2];

  x -= move->from.x;
  y -= move->from.y;
  return (axis == 0 ? move->to.x : move->to.y) +
      (row[0] * x + row[1] * y + row[2]) /
      (divisor[0] * x + divisor[1] * y + divisor[2]);
}

/* The matrix's one factor for an axis that is only scaled, flipped or swapped
 * with the other. 0 for any other axis. */
static gdouble
get_stretch (const GstGpuMinPickMove *move, gint axis)
{
  const gdouble *row = move->matrix[axis], *divisor = move->matrix[2];

  if (divisor[0] != 0 || divisor[1] != 0 || (row[0] != 0 && row[1] != 0))
    return 0;
  return (row[0] + row[1]) / divisor[2];
}

/* GStreamer's matrices take a pixel to the first of those that it becomes.
 * Its middle lies halfway to the last. */
static gdouble
move_center (const GstGpuMinPickMove *move, gint axis, const GpuPick *pick)
{
  gdouble stretch = get_stretch (move, axis);
  gdouble to_last = stretch == 0 ? 0 : stretch - copysign (1, stretch);

  return project (move, axis, pick->center_x, pick->center_y) + to_last / 2;
}

static gdouble
move_pixel (const GstGpuMinPickMove *move, gint axis, const GpuPick *pick)
{
  gdouble stretch = get_stretch (move, axis);
  gdouble place = project (move, axis, pick->x, pick->y);

  if (stretch == 0)
    return round (place);
  return stretch > 0 ? floor (place + ROUNDING_SLACK)
                     : ceil (place - ROUNDING_SLACK);
}

static gboolean
is_inside (GstVideoRectangle box, gdouble x, gdouble y)
{
  return x >= box.x && x - box.x < box.w && y >= box.y && y - box.y < box.h;
}

gboolean
gst_gpu_min_pick_move_apply (const GstGpuMinPickMove *move, GpuPick *pick)
{
  gdouble x = move_pixel (move, 0, pick), y = move_pixel (move, 1, pick);

  if (!is_inside (move->from, pick->x, pick->y) ||
      !is_inside (move->to, x, y) ||
      !is_inside ((GstVideoRectangle){ 0, 0, move->width, move->height }, x, y))
    return FALSE;

  *pick = (GpuPick){ (guint) x, (guint) y, pick->value,
    move_center (move, 0, pick), move_center (move, 1, pick) };
  return TRUE;
}
