/* Films a scene under noise, and takes it through the temporal average.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "checks/check.h"
#include "scene.h"

#define WIDTH 160
#define HEIGHT 120
#define SIGMA 10.0
#define FRAMES 14

static const Camera still = { 0 };
static const Camera slow_pan = { .x = 1.3, .y = -0.6 };

typedef struct {
  Rig *rig;
  GRand *rand;
  Picture *clean, *noisy, *out;
} Shoot;

/* With no iterations, unless @settings say otherwise. */
Shoot shoot_start (gint variant, const gchar *settings, const gchar *format,
    gint width, gint height);
void shoot_clear (Shoot *shoot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Shoot, shoot_clear)

void add_noise (Shoot *shoot, gdouble sigma);
void filter (Shoot *shoot);
/* Filters the clean picture as it is, under new noise each time. */
void hold (Shoot *shoot, gint frames, gdouble sigma);
void film (Shoot *shoot, Camera camera, gint frames, gdouble sigma);
void check_error (
    const Shoot *shoot, Plane out, Plane clean, gdouble least, gdouble most);
void check_errors (const Shoot *shoot, gdouble least, gdouble most);
/* The last output is what diffusion alone makes of the last input. */
void check_no_past (const Shoot *shoot);
