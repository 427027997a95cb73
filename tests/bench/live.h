/* Chains on live 1080p NV12.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "trial.h"

#define CHAIN "gpuanisodiff ! gpusobel name=edges ! gpuminpick"
#define LIVE_FRAMES 600

typedef struct {
  const gchar *elements;
  gint rate; /* frames a second */
} LiveChain;

/* Seconds from a frame's timestamp to its mapped output. */
typedef struct {
  guint dropped;
  gdouble median_latency;
  gdouble p99_latency;
  gdouble longest_gap; /* between two outputs */
} LiveResult;

LiveResult live_run (LiveChain chain);

/* The others are of the default chain at 60 frames a second. */

/* A shorter stream, early in which gpusobel gets another mask. */
LiveResult live_change_mode (void);

/* Seconds that a stop takes, this many seconds after the start. */
gdouble live_time_stop (gdouble delay);

/* Seconds from a pipeline's creation to its first mapped output. Only the first
 * call in a process includes loading the plugin and the driver. */
gdouble live_time_first_frame (void);
