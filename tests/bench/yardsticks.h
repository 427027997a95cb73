/* Times the kernels of yardsticks.cl and bare transfers, on the elements'
 * device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "trial.h"

#include <CL/cl.h>

typedef struct Yardsticks Yardsticks;

Yardsticks *yardsticks_new (void);
void yardsticks_free (Yardsticks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Yardsticks, yardsticks_free)

const gchar *yardsticks_get_device_name (const Yardsticks *self);
/* With its driver and its limits. */
const gchar *yardsticks_describe_device (const Yardsticks *self);

/* From the start of one command to the end of another, by the device's clock.
 */
gdouble get_device_seconds (cl_event first, cl_event last);

/* Each gives a median, in seconds. @kernel is "copy" or "read". */
gdouble yardsticks_time_pass (
    Yardsticks *self, const gchar *kernel, gsize size);
gdouble yardsticks_time_arithmetic (Yardsticks *self, gdouble operations);
/* An upload and then a download, through pinned memory. */
gdouble yardsticks_time_round_trip (Yardsticks *self, gsize size);
/* The launches alone, on a GRAY8 @picture that is already in floats on the
 * device. */
gdouble yardsticks_time_plain_diffusion (Yardsticks *self,
    const guint8 *picture, gint width, gint height, gint iterations);
