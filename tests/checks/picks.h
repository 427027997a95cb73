/* Checks what gpuminpick reports, for pictures and for matrices of records.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "check.h"

/* Checks the frame's message, and the meta of @output, against the reference on
 * @values. */
void check_picks (Rig *rig, Plane values, GstBuffer *output);
/* Those of the meta that @buffer gives by name. */
const GstStructure *meta_fields (GstBuffer *buffer);
/* One item of the array @name, of either type. */
gdouble pick_field (const GstStructure *fields, const gchar *name, guint rank);
/* The array of Pick in the meta of @buffer. */
GArray *picks_from_meta (GstBuffer *buffer);
/* Runs @picture, checks it, and returns the array of Pick. */
GArray *check_and_pick (Rig *rig, const Picture *picture);

#define N_MATRIX_FORMATS 3
extern const gchar *const matrix_formats[N_MATRIX_FORMATS];

typedef struct {
  const gchar *format;
  gint record_size, value_offset;
  Storage storage;
} MatrixLayout;

GstCaps *matrix_caps_new (const MatrixLayout *layout, gint width, gint height);
/* Runs @values, which the format must hold exactly, in records with a random
 * payload. */
void check_matrix (Rig *rig, const MatrixLayout *layout, Plane values);
/* The same for random bit patterns, with the format's extreme values among
 * them. */
void check_random_matrix (
    Rig *rig, const MatrixLayout *layout, gint width, gint height);
