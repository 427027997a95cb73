/* Times the elements' kernels by the device's own clock. The program exports
 * two calls of OpenCL, so the plugin's come by here.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#define _GNU_SOURCE
#include "stopwatch.h"
#include "yardsticks.h"

#include <dlfcn.h>

#define ROUNDS 7
#define ROUND_SECONDS 0.05
#define REAL(call) ((__typeof__ (&(call))) dlsym (RTLD_NEXT, #call))

static cl_command_queue_properties added_properties;
/* The streaming thread's during a round, and NULL between rounds. */
static GPtrArray *launches;
static GPtrArray *kernels;
static gsize most_groups;

void
stopwatch_enable (void)
{
  added_properties = CL_QUEUE_PROFILING_ENABLE;
}

cl_command_queue
clCreateCommandQueue (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *errcode_ret)
{
  return REAL (clCreateCommandQueue) (
      context, device, properties | added_properties, errcode_ret);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue command_queue, cl_kernel kernel,
    cl_uint work_dim, const size_t *global_work_offset,
    const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event)
{
  static __typeof__ (&clEnqueueNDRangeKernel) real;
  gsize groups = 1;

  if (g_once_init_enter (&real))
    g_once_init_leave (&real, REAL (clEnqueueNDRangeKernel));

  cl_int status = real (command_queue, kernel, work_dim, global_work_offset,
      global_work_size, local_work_size, num_events_in_wait_list,
      event_wait_list, event);
  if (status != CL_SUCCESS || !launches)
    return status;

  clRetainEvent (*event);
  g_ptr_array_add (launches, *event);
  if (kernels)
    g_ptr_array_add (kernels, kernel);
  for (cl_uint i = 0; i < work_dim; i++)
    groups *= global_work_size[i] / local_work_size[i];
  most_groups = MAX (most_groups, groups);
  return status;
}

static void
release_event (gpointer event)
{
  clReleaseEvent (event);
}

/* Both times are of the same frames, so one is a true part of the other. */
static Lap
time_round (Trial *trial, guint intervals)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (release_event);
  gdouble start = now (), in_kernels = 0;

  most_groups = 0;
  launches = events;
  trial_time (trial, intervals);
  launches = NULL;

  gdouble in_all = now () - start;
  for (guint i = 0; i < events->len; i++)
    in_kernels += get_device_seconds (events->pdata[i], events->pdata[i]);
  return (Lap){ in_all / (intervals + 1), in_kernels / (intervals + 1),
    most_groups };
}

Lap
stopwatch_time (Trial *trial)
{
  guint intervals = 1 + (guint) (ROUND_SECONDS / trial_time (trial, 1));
  gdouble in_all[ROUNDS], in_kernels[ROUNDS];

  for (gint i = 0; i < ROUNDS; i++) {
    Lap lap = time_round (trial, intervals);

    in_all[i] = lap.in_all;
    in_kernels[i] = lap.in_kernels;
  }
  return (Lap){ quantile (in_all, ROUNDS, 0.5),
    quantile (in_kernels, ROUNDS, 0.5), most_groups };
}

static gchar *
get_kernel_name (cl_kernel kernel)
{
  gchar name[64] = "";

  clGetKernelInfo (kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  return g_strdup (name);
}

gchar *
stopwatch_list_kernels (Trial *trial)
{
  const guint frames = 16;
  g_autoptr (GPtrArray) events = g_ptr_array_new_with_free_func (release_event);
  g_autoptr (GPtrArray) launched = g_ptr_array_new ();
  GString *list = g_string_new (NULL);

  launches = events;
  kernels = launched;
  trial_time (trial, frames - 1);
  launches = kernels = NULL;

  for (guint i = 0, first; i < launched->len; i++) {
    gpointer kernel = launched->pdata[i];
    gdouble seconds = 0;

    if (g_ptr_array_find (launched, kernel, &first) && first < i)
      continue;
    for (guint j = i; j < launched->len; j++)
      if (launched->pdata[j] == kernel)
        seconds += get_device_seconds (events->pdata[j], events->pdata[j]);

    g_autofree gchar *name = get_kernel_name (kernel);
    g_string_append_printf (
        list, "%s%s %.1f", i ? ", " : "", name, 1e6 * seconds / frames);
  }
  return g_string_free (list, FALSE);
}
