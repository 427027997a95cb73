/* An OpenCL driver for a simulated NVIDIA card. Loaded ahead of libOpenCL, it
 * takes that library's place. SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "sass.h"

#include <CL/cl.h>

/* While skips is set, launches do nothing and leave no record. */
void simulator_skip_launches (gboolean skips);
/* The launches, transfers and stalls since the last call, a line of JSON each.
 * The text lasts until the next call. */
const char *simulator_take_records (void);

struct _cl_kernel {
  char *name;
  char *folder; /* from compilers.py */
  Launch launch;
};

void record (const char *format, ...) G_GNUC_PRINTF (1, 2);
void run_and_record (cl_kernel kernel);
