/* The file that gpuminpick's location names. docs/gpuminpick.md has its format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "operations/minpick/gpuminpick.h"

#include <gst/gst.h>

/* For one thread at a time. Errors are GST_RESOURCE_ERRORs that name the file.
 */
typedef struct _GstGpuMinPickCsv GstGpuMinPickCsv;

/* Empties or creates the file, and writes the header. */
GstGpuMinPickCsv *gst_gpu_min_pick_csv_open (const gchar *path, GError **error);

/* Writes all of the next frame's rows or, after a failure, none. time may be
 * GST_CLOCK_TIME_NONE. Once it has failed, it fails without setting error. */
gboolean gst_gpu_min_pick_csv_write (GstGpuMinPickCsv *csv, GstClockTime time,
    const GpuPicks *picks, GError **error);
/* The next write tries again. */
void gst_gpu_min_pick_csv_forget_failure (GstGpuMinPickCsv *csv);

/* Frees csv in any case. */
gboolean gst_gpu_min_pick_csv_close (GstGpuMinPickCsv *csv, GError **error);
