/* Runs frames through an element, and fails the test unless it agrees with the
 * reference. SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "reference/reference.h"
#include "support/rig.h"

#define COUNT(array) ((gint) G_N_ELEMENTS (array))

/* Each test program defines this; main() is shared. */
void add_tests (TCase *tests);

/* gpusobel has all three; the other elements have the first two. */
#define N_VARIANTS 2
#define N_SOBEL_VARIANTS 3
extern const gchar *const variants[N_SOBEL_VARIANTS];

#define N_BORDERS 3
extern const gchar *const borders[N_BORDERS];

/* Every pair of element and kernel variant, the filters first. */
#define N_FILTER_KERNELS 5
#define N_KERNELS 7
Rig *rig_new_for_kernel (gint index);

#define N_FILTERS 2
#define N_ELEMENTS 3
extern const gchar *const elements[N_ELEMENTS];
gboolean rig_is (const Rig *rig, const gchar *element);

/* Takes @buffer, which holds @picture, and returns the output. */
GstBuffer *check_buffer (Rig *rig, const Picture *picture, GstBuffer *buffer);
/* Returns the output, for a closer look. */
Picture *check_and_read (Rig *rig, const Picture *picture);
void check_picture (Rig *rig, const Picture *picture, const Layout *layout);
void check_pattern (
    Rig *rig, const gchar *format, gint width, gint height, Pattern pattern);
void check_every_pattern (
    Rig *rig, const gchar *format, gint width, gint height);
/* Widths and heights from 1 to 16384, around every vector, tile, strip and
 * segment boundary. */
void check_every_size (Rig *rig, const gchar *format, Pattern pattern);

/* Checks every pattern, and some tiny frames, on each of @rigs. All of them
 * must give the same bytes. */
void check_rigs_agree (Rig *const *rigs, gint n_rigs, const gchar *format,
    gint width, gint height);

/* Fails unless every sample of @plane is @value. */
void check_flat (Rig *rig, Plane plane, gdouble value);
/* Fails unless the planes are within 1 of each other. @what names @expected. */
void check_within_one (
    Rig *rig, Plane actual, Plane expected, const gchar *what);
/* Runs one bright sample on black, and checks the 3x3 samples around it. */
void check_impulse (Rig *rig, gdouble height, const gdouble expected[9]);
/* Fails unless the output is not biased against the reference, as truncation
 * would leave it. */
void check_rounding (Rig *rig, const Picture *picture);

/* Pops the frame's one message and checks its name and size. */
GstStructure *check_message (Rig *rig, gint width, gint height);
gdouble message_double (const GstStructure *message, const gchar *field);
