/* The arithmetic of gpusobel, which all its variants share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "border.cl"
#include "shade.cl"
#include "strength.cl"

#define RADIUS (MASK / 2)

/* A line has had one pass of the separable mask, a sum both. */
#if IN_DEPTH == 8
#define LINE short
#else
#define LINE int
#endif
#if IN_DEPTH == 8 && MASK <= 5
#define SUM short
#define SUM_MAX SHRT_MAX
#define PRODUCT int
#else
#define SUM int
#define SUM_MAX INT_MAX
#define PRODUCT long
#endif
typedef VECTOR (LINE) line_n;
typedef VECTOR (SUM) sum_n;

#if MASK == 3
#define SMOOTH(type, t) \
  (OPERATOR == GPU_OPERATOR_SCHARR \
          ? (type) 3 * (t[0] + t[2]) + (type) 10 * t[1] \
          : t[0] + t[2] + \
              (type) (OPERATOR == GPU_OPERATOR_SOBEL ? 2 : 1) * t[1])
#define DERIVE(type, t) (t[2] - t[0])
#elif MASK == 5
#define SMOOTH(type, t) \
  (t[0] + t[4] + (type) 4 * (t[1] + t[3]) + (type) 6 * t[2])
#define DERIVE(type, t) (t[4] - t[0] + (type) 2 * (t[3] - t[1]))
#else
#define SMOOTH(type, t) \
  (t[0] + t[6] + (type) 6 * (t[1] + t[5]) + (type) 15 * (t[2] + t[4]) + \
      (type) 20 * t[3])
#define DERIVE(type, t) \
  (t[6] - t[0] + (type) 4 * (t[5] - t[1]) + (type) 5 * (t[4] - t[2]))
#endif

/* Where a work-item's gradients go. */
typedef struct {
  Frames frames;
  GpuShading shading;
  float_n largest;
  float_n total;
  float_n lost; /* to the rounding of total, as in Kahan's summation */
} Sink;

#define SOBEL_ARGUMENTS \
  global const uchar *source, GpuView from, global uchar *target, GpuView to, \
      GpuShading shading, global const GpuTally *tally, int border
#define OPEN_SINK() \
  open_sink ((Frames){ source, from, target, to }, shading, tally)

INLINE Sink
open_sink (Frames frames, GpuShading shading, global const GpuTally *tally)
{
  if (shading.normalize)
    shading.scale =
        tally->largest > 0 ? (shading.on - shading.off) / tally->largest : 0;
  return (Sink){ frames, shading, (float_n) 0, (float_n) 0, (float_n) 0 };
}

INLINE strength_n
strength_of (sum_n gx, sum_n gy)
{
  if (NORM == GPU_NORM_L1)
    return CONVERT (STRENGTH, SIZE_OF (gx) + SIZE_OF (gy));

  strength_n x = CONVERT (STRENGTH, gx);
  strength_n y = CONVERT (STRENGTH, gy);
  return x * x + y * y;
}

INLINE float_n
size_of (sum_n gx, sum_n gy)
{
  if (NORM == GPU_NORM_L1)
    return CONVERT (float, SIZE_OF (gx) + SIZE_OF (gy));

  float_n x = CONVERT (float, gx);
  float_n y = CONVERT (float, gy);
  return sqrt (x * x + y * y);
}

/* atan2 (gy, gx) in turns, 0 to 1, within 2e-6. A runtime's own atan2 is slow
 * and may differ between vector widths. */
INLINE float_n
direction_of (sum_n gx, sum_n gy)
{
  float_n x = CONVERT (float, gx), across = SIZE_OF (x);
  float_n y = CONVERT (float, gy), down = SIZE_OF (y);
  float_n longer = GREATER (across, down);
  float_n t = LESSER (across, down) / GREATER (longer, (float_n) 1);
  float_n s = t * t;
  float_n turn = t *
      (0.159133666f +
          s *
              (-0.0525695871f +
                  s *
                      (0.0286730145f +
                          s * (-0.013552697f + s * 0.0033174203f))));

  turn = down > across ? 0.25f - turn : turn;
  turn = x < 0 ? 0.5f - turn : turn;
  return y < 0 ? 1 - turn : turn;
}

/* Tangents of 22.5 and 67.5 degrees in 15 bits, as OpenCV's Canny has them. */
INLINE sum_n
sector_of (sum_n gx, sum_n gy)
{
  sum_n across = SIZE_OF (gx), down = SIZE_OF (gy);
  sum_n slope = CONVERT (SUM, CONVERT (PRODUCT, across) * 27146 >> 16);
  sum_n sector =
      (gx ^ gy) < (sum_n) 0 ? (sum_n) SECTOR_RISING : (sum_n) SECTOR_FALLING;

  sector = down - across - across > slope ? (sum_n) SECTOR_VERTICAL : sector;
  return down <= slope ? (sum_n) SECTOR_HORIZONTAL : sector;
}

/* origin + steps, rounded and kept between black and white. */
INLINE ushort_n
level_at (float origin, float_n steps, GpuShading shading)
{
  float_n black = LESSER (shading.off, shading.on);
  float_n white = GREATER (shading.off, shading.on);
  float_n level = steps + (origin + 0.5f);

  level = GREATER (level, black);
  return CONVERT (ushort, CONVERT (int, LESSER (level, white)));
}

/* Whether the L1 norm of the sums is itself the level, with no need of floats.
 */
INLINE bool
is_textbook (GpuShading shading)
{
  return NORM == GPU_NORM_L1 && MASK == 3 && shading.scale == 1;
}

INLINE ushort_n
level_of (sum_n gx, sum_n gy, GpuShading shading)
{
  if (OUTPUT == GPU_OUTPUT_DIRECTION || shading.threshold) {
    short_n reached =
        CONVERT (short, strength_of (gx, gy) >= (strength_n) shading.threshold);

    if (OUTPUT != GPU_OUTPUT_DIRECTION)
      return on_or_off (reached, shading);

    float_n steps = direction_of (gx, gy) * (float) (shading.on - shading.off);
    return reached ? level_at (shading.off, steps, shading)
                   : (ushort_n) shading.off;
  }

  if (OUTPUT == GPU_OUTPUT_MAGNITUDE && is_textbook (shading)) {
    sum_n size = SIZE_OF (gx) + SIZE_OF (gy);
    sum_n room = (SUM) LESSER (shading.on - shading.off, SUM_MAX);

    return CONVERT (ushort, LESSER (size, room)) + (ushort) shading.off;
  }
  if (OUTPUT == GPU_OUTPUT_MAGNITUDE) {
    /* A size is never negative, so one limit does for level_at ()'s two. */
    float_n limit = fabs ((shading.on - shading.off) / shading.scale);
    float_n size = size_of (gx, gy);

    size = LESSER (size, limit);
    return CONVERT (
        ushort, CONVERT (int, size *shading.scale + (shading.off + 0.5f)));
  }

  float_n component = CONVERT (float, OUTPUT == GPU_OUTPUT_X ? gx : gy);
  return level_at (0.5f * (shading.off + shading.on),
      component * (0.5f * shading.scale), shading);
}

INLINE void
add_to_tally (Sink *sink, int x, sum_n gx, sum_n gy)
{
  int_n inside = LANE_INDEX (int) < sink->frames.from.width - x;
  float_n size = inside ? size_of (gx, gy) : (float_n) 0;
  float_n addend = size - sink->lost;
  float_n total = sink->total + addend;

  sink->lost = (total - sink->total) - addend;
  sink->total = total;
  sink->largest = GREATER (size, sink->largest);
}

INLINE void
store_in_map (Frames frames, int x, int y, sum_n gx, sum_n gy)
{
  int width = frames.from.width;
  global strength *row = MAP_ROW ((global strength *) frames.target, width, y);

  *(global strength_n *) (row + x) = strength_of (gx, gy) << SECTOR_BITS |
      CONVERT (STRENGTH, sector_of (gx, gy));
  if (x == 0)
    row[-1] = 0;
  if (x + LANES >= width)
    for (int i = width; i <= map_stride (width) - GPU_CANNY_WORD; i++)
      row[i] = 0;
}

/* Takes the gradient at (x, y) and the lanes to its right, from the MASK lines
 * around it. Its component along the first pass comes from the derived lines,
 * and the other from the smoothed ones. They are pointers because OpenCL C 2
 * makes array parameters private, and callers pass generic addresses. */
INLINE void
emit (Sink *sink, int x, int y, const sum_n *smoothed, const sum_n *derived,
    bool first_pass_was_vertical)
{
  sum_n along = SMOOTH (SUM, derived);
  sum_n other = DERIVE (SUM, smoothed);
  sum_n gx = first_pass_was_vertical ? other : along;
  sum_n gy = first_pass_was_vertical ? along : other;

  if (OUTPUT == GPU_OUTPUT_TALLY)
    add_to_tally (sink, x, gx, gy);
  else if (OUTPUT == GPU_OUTPUT_CANNY)
    store_in_map (sink->frames, x, y, gx, gy);
  else
    store_grey (sink->frames, x, y, level_of (gx, gy, sink->shading));
}

DEFINE_FOLD (add_lanes, float, ADD)
DEFINE_FOLD (largest_lane, float, GREATER)

/* Every work-item of the group must call this. */
INLINE GpuTally
merge_in_group (GpuTally own, local GpuTally *tallies)
{
  int item = get_local_id (1) * get_local_size (0) + get_local_id (0);

  tallies[item] = own;
  for (int reach = GROUP / 2; reach > 0; reach /= 2) {
    barrier (CLK_LOCAL_MEM_FENCE);
    if (item < reach) {
      own.largest = GREATER (own.largest, tallies[item + reach].largest);
      own.total += tallies[item + reach].total;
      tallies[item] = own;
    }
  }
  return own;
}

/* Leaves one tally for each work-group in the target. */
INLINE void
close_sink (const Sink *sink, local GpuTally *tallies)
{
  if (OUTPUT != GPU_OUTPUT_TALLY)
    return;

  GpuTally own = { largest_lane (sink->largest), add_lanes (sink->total) };
  global GpuTally *out =
      (global GpuTally *) ROW (sink->frames.target, sink->frames.to, 0);

  own = merge_in_group (own, tallies);
  if (get_local_id (0) == 0 && get_local_id (1) == 0)
    out[get_group_id (1) * get_num_groups (0) + get_group_id (0)] = own;
}

kernel
GROUP_OF (GROUP, 1) void merge_tallies (
    global const GpuTally *parts, int count, global GpuTally *whole)
{
  local GpuTally tallies[GROUP];
  GpuTally own = { 0, 0 };

  for (int i = get_local_id (0); i < count; i += GROUP) {
    own.largest = GREATER (own.largest, parts[i].largest);
    own.total += parts[i].total;
  }
  own = merge_in_group (own, tallies);
  if (get_local_id (0) == 0)
    *whole = own;
}
