/* The default chain on live 1080p60 NV12.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "trial.h"

#define CHAIN "gpuanisodiff ! gpusobel ! gpuminpick"
#define LIVE_FRAMES 600

/* Seconds from a frame's timestamp to its mapped output. */
typedef struct {
  guint dropped;
  gdouble median_latency;
  gdouble p99_latency;
} LiveResult;

LiveResult live_run (void);

/* Seconds from a pipeline's creation to its first mapped output. Only the first
 * call in a process includes loading the plugin and the driver. */
gdouble live_time_first_frame (void);
