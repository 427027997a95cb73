/* The parts of the benchmark. Each prints Markdown tables, whose labels are
 * fixed and whose cells are plain numbers.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "trial.h"

#define UHD_WIDTH 3840
#define UHD_HEIGHT 2160

/* hardware.c */
void report_floors (void);
void report_rates (void);
void report_sweep (void);
/* The picture of the rates, for peers in other programs. */
void write_scene (void);

/* modes.c */
void report_modes (void);
/* One row of those, from the arguments: elements and format. */
void report_mode (gchar **arguments);

/* growth.c */
void report_scaling (void);
void report_memory (void);
/* From the arguments: elements, format, width, height and frames. */
gdouble measure_memory (gchar **arguments);

/* formats.c */
void report_formats (void);
void report_format_summary (void);

/* latency.c */
void report_live (void);
void report_small_frames (void);
void report_builds (void);

/* main.c. Runs this program again, for a figure that needs a process of its
 * own. @arguments ends with NULL. */
gdouble ask_new_process (gchar **environment, const gchar *const *arguments);
