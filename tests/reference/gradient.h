/* What the parts of gpusobel's reference share.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "reference.h"

/* Of one frame or field, times the mask's sum. With no blur they are whole
 * numbers, which doubles hold exactly. */
typedef struct {
  Plane x, y;
  /* How far rounding may move the vector, and its size. The first is the larger
   * where another component's gradient is about as large. */
  Plane error, size_error;
  gdouble sum;
  gboolean l1;
  Picture *storage;
} Gradient;

/* All zeros. */
Gradient gradient_new (const Settings *settings, gint width, gint height);

Gradient gradient_field (Gradient gradient, gint field, gint n_fields);

/* The L1 norm or the square of the L2 norm, both exact for whole numbers; 0
 * outside the picture. */
gdouble gradient_strength (Gradient gradient, gint x, gint y, Bound bound);

gdouble gradient_strength_of_size (Gradient gradient, gdouble size);

gdouble gradient_size (Gradient gradient, gint x, gint y, Bound bound);

/* Fills @gradient, which comes in as zeros, for one field. */
void gradient_measure (const Settings *settings, const Picture *in, Plane luma,
    gint field, Gradient gradient);

/* Sets the edges in @e, which comes in as zeros, to 1. */
void reference_canny (
    const Settings *settings, Gradient gradient, Bound bound, Plane e);
