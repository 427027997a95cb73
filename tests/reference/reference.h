/* What the elements should compute, in plain double precision. Shares no code
 * with them. SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "support/picture.h"
#include "support/settings.h"

typedef struct {
  gdouble black, white;
} Levels;

typedef struct {
  gdouble max, mean, rms;
} GradientStatistics;

/* Where gpusobel works in floats, rounding may tip a comparison or be magnified
 * by a gain. The right results then lie between two bounds. */
typedef enum {
  BOUND_LOWER = -1,
  BOUND_NONE,
  BOUND_UPPER,
} Bound;

typedef struct {
  gint x, y;
  gdouble value;
} Pick;

Levels reference_levels (const Picture *picture);
/* A scratch picture of the luma of @picture. */
Picture *reference_luma (const Picture *picture);
/* The sample at (@x, @y), which may lie outside @plane, by the border setting.
 */
gdouble reference_sample (const gchar *border, Plane plane, gint x, gint y);

/* The filters fill @out, which has the output's caps, and do not round. */
GradientStatistics reference_sobel (
    const Settings *settings, const Picture *in, Bound bound, Picture *out);
void reference_diffusion (
    const Settings *settings, const Picture *in, Picture *out);

/* Whether the bounds can differ. */
gboolean reference_sobel_has_bounds (const Settings *settings);

/* An array of Pick, best first. */
GArray *reference_pick (const Settings *settings, Plane values);
