/* What the layer's parts offer to its wrappers of the OpenCL calls.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "clprobe.h"

#include <CL/cl_layer.h>

#pragma GCC visibility push(hidden)

extern cl_icd_dispatch driver;

/* ledger.c. A NULL @object is ignored. */
extern ClProbeCounts counts;
#define COUNT(field, amount) \
  __atomic_fetch_add (&counts.field, amount, __ATOMIC_RELAXED)

void ledger_add (
    gpointer object, const gchar *call, gsize bytes, gpointer parent);
gboolean ledger_has (gpointer object);
void ledger_change_refs (gpointer object, gint change);
void ledger_mark_failed (cl_event event);
gboolean ledger_any_failed (cl_uint n_events, const cl_event *events);

/* faults.c. Each question is one step towards the armed fault. */
gboolean call_fails (const gchar *call);
gboolean command_fails (const gchar *call);
void wait_for_the_compiler (const gchar *options);

/* gate.c */
void gate_before_launch (cl_command_queue queue);
void gate_watch_upload (cl_event event);

/* oclgrind.c. None does anything on another driver. */
void oclgrind_enter_thread (void);
GMutexLocker *oclgrind_lock_compiler (void);
cl_mem oclgrind_keep_buffer (cl_mem mem);

/* disguise.c */
gboolean looks (ClProbeDisguise disguise);
void disguise_from_environment (void);
void disguise_device_info (
    cl_device_id device, cl_device_info name, gsize size, gpointer value);
void disguise_platform_info (cl_platform_info name, gsize size, gpointer value);
void disguise_kernel_info (cl_kernel_work_group_info name, gpointer value);
/* Goes in front of every program's source. */
const gchar *disguise_preamble (void);
cl_int disguise_check_buffer (gsize size, gboolean wraps);
cl_int disguise_check_image (const cl_image_format *format);
cl_int disguise_check_launch (cl_command_queue queue, cl_kernel kernel,
    cl_uint dimensions, const gsize *local);

#pragma GCC visibility pop
