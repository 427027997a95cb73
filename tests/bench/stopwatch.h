/* Times the elements' kernels by the device's own clock.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "trial.h"

/* For one frame. */
typedef struct {
  gdouble in_all; /* seconds by the host's clock */
  gdouble in_kernels; /* the part of those in which a kernel ran */
  gsize groups; /* the most work-groups in one launch */
} Lap;

/* Elements that start from now on can be timed. It costs each command a little.
 */
void stopwatch_enable (void);

/* The median of several rounds, for each figure. The trial's kernels must run
 * one after the other. */
Lap stopwatch_time (Trial *trial);

/* The kernels' names in the order of their first launches, each with its
 * microseconds a frame. */
gchar *stopwatch_list_kernels (Trial *trial);
