/* A scene that can be filmed from anywhere, and noise to put on it.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "support/picture.h"

/* What a camera does from one frame to the next. */
typedef struct {
  gdouble x, y; /* pixels */
  gdouble degrees;
  gdouble zoom; /* 0.01 is 1% */
} Camera;

/* The samples are not rounded, and lie from 32 to 224 of 255. Each component of
 * each @scene has a pattern of its own. */
void scene_film (Picture *picture, gint scene, Camera camera, gdouble time);

gdouble random_normal (GRand *rand);
/* Gaussian noise under the blur (1 4 6 4 1) x (1 4 6 4 1), of this sigma. */
void scene_add_grain (Plane plane, gdouble sigma, GRand *rand);
/* With Gaussian noise, rounded and clipped. */
Picture *picture_new_noisy (const Picture *clean, gdouble sigma, GRand *rand);

/* The root mean square of the differences. */
gdouble plane_error (Plane a, Plane b);
gdouble plane_mean (Plane plane);
