/* An OpenCL layer for tests: counts calls and objects, injects faults,
 * disguises the device. SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * The ICD loader puts it in front of the driver when OPENCL_LAYERS names the
 * library. A test links the same library to control it. Every function is
 * thread-safe. */
#pragma once

#include <glib.h>

/* CL_PROBE_DEVICE gives some of these to any program, as a list:
 * "discrete,small,embedded,other-driver". */
typedef enum {
  /* Does not share memory with the host. */
  CL_PROBE_DISCRETE = 1 << 0,
  /* Work-groups of 64, 16 KiB of local memory, buffers of 128 MiB, no images
   * and no doubles. Work past these limits is refused. */
  CL_PROBE_SMALL = 1 << 1,
  /* Shares memory with the host, but only through maps. */
  CL_PROBE_SHARED = 1 << 2,
  /* The last device of a platform is a GPU. */
  CL_PROBE_GPU = 1 << 3,
  /* Every build fails, with CL_PROBE_BUILD_LOG in its log. */
  CL_PROBE_BROKEN_COMPILER = 1 << 4,
  /* The driver is not PoCL by name. */
  CL_PROBE_OTHER_DRIVER = 1 << 5,
  /* An embedded profile: no 64-bit integers, 4 KiB of local memory, and kernels
   * that allow work-groups of 12 where the device allows 64. */
  CL_PROBE_EMBEDDED = 1 << 6,
  /* Only by name. */
  CL_PROBE_INTEL = 1 << 7,
  CL_PROBE_MALI = 1 << 8,
  CL_PROBE_RUSTICL = 1 << 9,
  /* Cannot make a buffer over the caller's memory. */
  CL_PROBE_REFUSES_WRAPS = 1 << 10,
  /* These stand in for faults, since the clock decides whether the plugin asks
   * for a marker and its callback. */
  CL_PROBE_REFUSES_MARKERS = 1 << 11,
  CL_PROBE_REFUSES_CALLBACKS = 1 << 12,
  /* A program that is made from a binary does not build. */
  CL_PROBE_REFUSES_BINARIES = 1 << 13,
  /* The driver's version is 6. Without this it is 0, whichever is installed. */
  CL_PROBE_VERSION_6 = 1 << 14,
} ClProbeDisguise;

#define CL_PROBE_BUILD_LOG "the compiler is out of order"

/* Replaces the disguise. Each has a driver version of its own, so elements that
 * start afterwards open the device anew. */
void cl_probe_disguise (ClProbeDisguise disguise);
/* Changes only the driver's version. */
void cl_probe_update_driver (void);
/* Gives a platform's last device this static name, under any disguise. */
void cl_probe_name_last_device (const gchar *name);

/* Builds whose options contain the static string do not end until it is
 * replaced. NULL holds none. */
void cl_probe_hold_builds (const gchar *options);
guint cl_probe_count_held_builds (void);

/* Kernels that are launched while this is on do not start until it is off. */
void cl_probe_hold_kernels (gboolean hold);
/* The uploads that began and ended since kernels have been held. */
guint cl_probe_count_overtaking_uploads (void);

typedef struct {
  guint contexts;
  guint builds;
  guint binaries;
  guint kernels;
  guint launches;
  guint markers;
  /* Calls in which the host waits for the device. */
  guint stalls;
  /* Those on an event that had not ended. */
  guint waits_on_running;
  /* Buffers and images with storage of their own, or in shared virtual memory;
   * those of them that are pinned. */
  guint allocations;
  guint pinned;
  /* Attempts at a handle over the caller's memory. */
  guint wraps;
  guint maps;
  /* Transfers and device copies of CL_PROBE_BULK_BYTES or more, and the bytes
   * of all. */
  guint uploads;
  guint downloads;
  guint copies;
  gsize bytes_up;
  gsize bytes_down;
} ClProbeCounts;

/* Tells a picture from a list of picks or a statistic. */
#define CL_PROBE_BULK_BYTES 16384

/* Returns the counts since the last call. */
ClProbeCounts cl_probe_take_counts (void);

/* The storage of the buffers and images that are alive. */
gsize cl_probe_live_bytes (void);

/* Names the call that made each object that is alive; empty if there is none.
 * Leaves out what the plugin keeps for a restart: one context for each device,
 * with its programs and its two queues for transfers. */
gchar *cl_probe_list_live_objects (void);

typedef enum {
  CL_PROBE_FAULT_NONE,
  /* One call returns an error. */
  CL_PROBE_FAULT_CALL,
  /* One command is accepted, does nothing, and ends with an error status. */
  CL_PROBE_FAULT_COMMAND,
  /* One call and all after it return an error. */
  CL_PROBE_FAULT_LOST_DEVICE,
} ClProbeFault;

/* Lets @skip calls (or commands) pass, then strikes. Retains and releases never
 * fail. */
void cl_probe_arm (ClProbeFault fault, guint skip);

/* Ends the fault. Returns the name of the call that it struck, or NULL if it
 * never did. */
const gchar *cl_probe_disarm (void);
