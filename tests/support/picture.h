/* Video frames as plain numbers, whatever their format, and patterns to fill
 * them with. SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/video/video.h>

/* A view of samples; it owns nothing. */
typedef struct {
  gint width, height, stride;
  gdouble *samples;
} Plane;

#define AT(plane, x, y) ((plane).samples[(gssize) (y) * (plane).stride + (x)])
#define FOR_EACH_SAMPLE(plane, x, y) \
  for (gint y = 0; (y) < (plane).height; (y)++) \
    for (gint x = 0; (x) < (plane).width; (x)++)

typedef struct {
  GstCaps *caps;
  GstVideoInfo info;
  /* 2 for interlaced caps. Set it to 1 for a progressive frame of a mixed
   * stream. */
  gint n_fields;
  /* The unused byte of RGBx counts as a fourth component, like alpha. */
  gint n_components;
  Plane components[GST_VIDEO_MAX_COMPONENTS];
} Picture;

typedef enum {
  PATTERN_NOISE, /* every value equally likely */
  PATTERN_SCENE, /* shaded blocks under mild noise */
  PATTERN_EXTREMES, /* 0 or the largest value, at random */
  PATTERN_PLATEAUS, /* four levels in patches, so full of ties */
  PATTERN_CHECKER,
  PATTERN_RAMP,
  PATTERN_BLACK,
  PATTERN_WHITE,
  N_PATTERNS
} Pattern;

/* The common formats, which kernels read in place. */
#define N_VIDEO_FORMATS 25
extern const gchar *const video_formats[N_VIDEO_FORMATS];

/* @format may go on with more caps fields: "NV12,interlace-mode=mixed".
 * The same arguments give the same samples. */
Picture *picture_new (
    const gchar *format, gint width, gint height, Pattern pattern);
Picture *picture_new_for_caps (GstCaps *caps, Pattern pattern);
/* For a frame of a mixed stream. */
void picture_make_progressive (Picture *picture);
void picture_free (Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Picture, picture_free)

gboolean picture_is_common (const Picture *picture);
gint picture_depth (const Picture *picture);
/* The largest value that a sample can hold. */
gdouble picture_peak (const Picture *picture);
gboolean picture_equal (const Picture *a, const Picture *b);

/* A grey picture of zeros, as room for working values of any range. */
Picture *picture_new_scratch (gint width, gint height);

Plane plane_field (Plane plane, gint field, gint n_fields);
Plane plane_window (Plane plane, gint x, gint y, gint width, gint height);
void plane_fill (Plane plane, gdouble value);
/* Fills all of @to from the top left of @from. */
void plane_copy (Plane to, Plane from);
