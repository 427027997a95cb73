/* The layer's entry points, and a wrapper for each OpenCL call that the plugin
 * makes. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "internal.h"

#include <string.h>

cl_icd_dispatch driver;
static cl_icd_dispatch layer;

/* Defines the wrapper of @call and enters it in the dispatch table. */
#define WRAPPER(type, call, ...) \
  static type CL_API_CALL wrap_##call (__VA_ARGS__); \
  __attribute__ ((constructor)) static void enter_##call (void) \
  { \
    layer.call = wrap_##call; \
  } \
  static type CL_API_CALL wrap_##call (__VA_ARGS__)

#define THIS_CALL (&__func__[strlen ("wrap_")])

/* Calls that only succeed or fail. */

#define PLAIN_WRAPPER(call, arguments, ...) \
  WRAPPER (cl_int, call, __VA_ARGS__) \
  { \
    return call_fails (#call) ? CL_OUT_OF_RESOURCES : driver.call arguments; \
  }

#define ANSWER gsize size, void *value, gsize *size_out

PLAIN_WRAPPER (clGetDeviceIDs, (platform, type, room, devices, n_devices),
    cl_platform_id platform, cl_device_type type, cl_uint room,
    cl_device_id *devices, cl_uint *n_devices)
PLAIN_WRAPPER (clGetContextInfo, (context, name, size, value, size_out),
    cl_context context, cl_context_info name, ANSWER)
PLAIN_WRAPPER (clGetProgramBuildInfo,
    (program, device, name, size, value, size_out), cl_program program,
    cl_device_id device, cl_program_build_info name, ANSWER)
PLAIN_WRAPPER (clGetProgramInfo, (program, name, size, value, size_out),
    cl_program program, cl_program_info name, ANSWER)
PLAIN_WRAPPER (clSetKernelArg, (kernel, position, size, value),
    cl_kernel kernel, cl_uint position, gsize size, const void *value)
PLAIN_WRAPPER (clSetMemObjectDestructorCallback, (mem, notify, data),
    cl_mem mem, void (CL_CALLBACK *notify) (cl_mem, void *), void *data)
PLAIN_WRAPPER (clFlush, (queue), cl_command_queue queue)

WRAPPER (cl_int, clFinish, cl_command_queue queue)
{
  /* A driver that gives up has stopped its commands too. */
  cl_int error = driver.clFinish (queue);

  COUNT (stalls, 1);
  return call_fails (THIS_CALL) ? CL_OUT_OF_RESOURCES : error;
}

WRAPPER (cl_int, clBuildProgram, cl_program program, cl_uint n_devices,
    const cl_device_id *devices, const gchar *options,
    void (CL_CALLBACK *notify) (cl_program, void *), void *data)
{
  g_autoptr (GString) strict = g_string_new (options);

  COUNT (builds, 1);
  if (call_fails (THIS_CALL))
    return CL_OUT_OF_HOST_MEMORY;
  wait_for_the_compiler (options);
  /* The plugin keeps its kernels' warnings from users, but not from tests. */
  g_string_replace (strict, " -w ", " -Werror ", 1);
  if (g_getenv ("CL_PROBE_BUILD_OPTIONS"))
    g_string_append_printf (strict, " %s", g_getenv ("CL_PROBE_BUILD_OPTIONS"));

  G_GNUC_UNUSED g_autoptr (GMutexLocker) turn = oclgrind_lock_compiler ();
  return driver.clBuildProgram (
      program, n_devices, devices, strict->str, notify, data);
}

/* Questions whose answers the layer changes. */

WRAPPER (cl_int, clGetPlatformInfo, cl_platform_id platform,
    cl_platform_info name, ANSWER)
{
  if (call_fails (THIS_CALL))
    return CL_OUT_OF_RESOURCES;

  cl_int error =
      driver.clGetPlatformInfo (platform, name, size, value, size_out);
  if (!error && value)
    disguise_platform_info (name, size, value);
  return error;
}

WRAPPER (
    cl_int, clGetDeviceInfo, cl_device_id device, cl_device_info name, ANSWER)
{
  if (call_fails (THIS_CALL))
    return CL_OUT_OF_RESOURCES;

  cl_int error = driver.clGetDeviceInfo (device, name, size, value, size_out);
  if (!error && value)
    disguise_device_info (device, name, size, value);
  return error;
}

WRAPPER (cl_int, clGetKernelWorkGroupInfo, cl_kernel kernel,
    cl_device_id device, cl_kernel_work_group_info name, ANSWER)
{
  if (call_fails (THIS_CALL))
    return CL_OUT_OF_RESOURCES;

  cl_int error = driver.clGetKernelWorkGroupInfo (
      kernel, device, name, size, value, size_out);
  if (!error && value)
    disguise_kernel_info (name, value);
  return error;
}

WRAPPER (cl_int, clGetEventInfo, cl_event event, cl_event_info name, ANSWER)
{
  if (call_fails (THIS_CALL))
    return CL_OUT_OF_RESOURCES;

  cl_int error = driver.clGetEventInfo (event, name, size, value, size_out);
  if (!error && value && name == CL_EVENT_COMMAND_EXECUTION_STATUS &&
      ledger_any_failed (1, &event))
    *(cl_int *) value = CL_OUT_OF_RESOURCES;
  return error;
}

WRAPPER (cl_int, clWaitForEvents, cl_uint n_events, const cl_event *events)
{
  cl_int status = CL_COMPLETE;

  driver.clGetEventInfo (events[0], CL_EVENT_COMMAND_EXECUTION_STATUS,
      sizeof status, &status, NULL);
  COUNT (waits_on_running, status > CL_COMPLETE);

  cl_int error = driver.clWaitForEvents (n_events, events);

  COUNT (stalls, 1);
  if (call_fails (THIS_CALL))
    return CL_OUT_OF_RESOURCES;
  return ledger_any_failed (n_events, events)
      ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
      : error;
}

/* Objects. */

#define REFERENCE_WRAPPERS(kind, type) \
  WRAPPER (cl_int, clRetain##kind, type object) \
  { \
    ledger_change_refs (object, 1); \
    return driver.clRetain##kind (object); \
  } \
  WRAPPER (cl_int, clRelease##kind, type object) \
  { \
    ledger_change_refs (object, -1); \
    return driver.clRelease##kind (object); \
  }

REFERENCE_WRAPPERS (Context, cl_context)
REFERENCE_WRAPPERS (CommandQueue, cl_command_queue)
REFERENCE_WRAPPERS (Program, cl_program)
REFERENCE_WRAPPERS (Kernel, cl_kernel)
REFERENCE_WRAPPERS (MemObject, cl_mem)
REFERENCE_WRAPPERS (Event, cl_event)

static gpointer
refuse (cl_int error, cl_int *error_out)
{
  if (error_out)
    *error_out = error;
  return NULL;
}

static gpointer
record (const gchar *call, gsize bytes, gpointer parent, gpointer object)
{
  ledger_add (object, call, bytes, parent);
  return object;
}

#define CREATE(call, bytes, parent, ...) \
  (call_fails (#call) \
          ? refuse (CL_OUT_OF_HOST_MEMORY, error) \
          : record (#call, bytes, parent, driver.call (__VA_ARGS__, error)))

WRAPPER (cl_context, clCreateContext, const cl_context_properties *properties,
    cl_uint n_devices, const cl_device_id *devices,
    void (CL_CALLBACK *notify) (const gchar *, const void *, gsize, void *),
    void *data, cl_int *error)
{
  COUNT (contexts, 1);
  return CREATE (clCreateContext, 0, devices[0], properties, n_devices, devices,
      notify, data);
}

WRAPPER (cl_command_queue, clCreateCommandQueue, cl_context context,
    cl_device_id device, cl_command_queue_properties properties, cl_int *error)
{
  return CREATE (clCreateCommandQueue, 0, context, context, device, properties);
}

WRAPPER (cl_program, clCreateProgramWithSource, cl_context context,
    cl_uint n_parts, const gchar **parts, const gsize *lengths, cl_int *error)
{
  g_autoptr (GString) source = g_string_new (disguise_preamble ());

  for (cl_uint i = 0; i < n_parts; i++)
    g_string_append_len (
        source, parts[i], lengths && lengths[i] ? (gssize) lengths[i] : -1);
  return CREATE (clCreateProgramWithSource, 0, context, context, 1,
      (const gchar **) &source->str, NULL);
}

WRAPPER (cl_program, clCreateProgramWithBinary, cl_context context,
    cl_uint n_devices, const cl_device_id *devices, const gsize *sizes,
    const guchar **binaries, cl_int *statuses, cl_int *error)
{
  COUNT (binaries, 1);
  if (looks (CL_PROBE_REFUSES_BINARIES))
    return CREATE (clCreateProgramWithSource, 0, context, context, 1,
        (const gchar *[]){ "#error stale" }, NULL);
  return CREATE (clCreateProgramWithBinary, 0, context, context, n_devices,
      devices, sizes, binaries, statuses);
}

/* A tiled kernel's variables belong in registers. */
static void
check_private_memory (cl_program program, cl_kernel kernel, const gchar *name)
{
  guint64 most =
      g_ascii_strtoull (g_getenv ("CL_PROBE_MOST_PRIVATE_BYTES"), NULL, 10);
  gchar options[1024] = "";
  cl_device_id device = NULL;
  cl_ulong bytes = G_MAXUINT64;

  driver.clGetProgramInfo (
      program, CL_PROGRAM_DEVICES, sizeof (cl_device_id), &device, NULL);
  driver.clGetProgramBuildInfo (
      program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options, NULL);
  driver.clGetKernelWorkGroupInfo (
      kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes, NULL);
  if (bytes > most && !strstr (options, "-DTILED=0"))
    g_error ("%s has %" G_GUINT64_FORMAT " bytes of private memory, with %s",
        name, bytes, options);
}

WRAPPER (cl_kernel, clCreateKernel, cl_program program, const gchar *name,
    cl_int *error)
{
  COUNT (kernels, 1);

  cl_kernel kernel = CREATE (clCreateKernel, 0, NULL, program, name);
  if (kernel && g_getenv ("CL_PROBE_MOST_PRIVATE_BYTES"))
    check_private_memory (program, kernel, name);
  return kernel;
}

WRAPPER (void *, clSVMAlloc, cl_context context, cl_svm_mem_flags flags,
    gsize size, cl_uint alignment)
{
  if (call_fails (THIS_CALL))
    return NULL;
  return record (
      THIS_CALL, 0, NULL, driver.clSVMAlloc (context, flags, size, alignment));
}

WRAPPER (void, clSVMFree, cl_context context, void *memory)
{
  ledger_change_refs (memory, -1);
  driver.clSVMFree (context, memory);
}

WRAPPER (cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags,
    gsize size, void *host, cl_int *error)
{
  gboolean wraps = flags & CL_MEM_USE_HOST_PTR && !ledger_has (host);
  cl_int refusal = disguise_check_buffer (size, wraps);

  COUNT (wraps, wraps);
  if (refusal)
    return refuse (refusal, error);
  COUNT (allocations, !wraps);
  COUNT (pinned, (flags & CL_MEM_ALLOC_HOST_PTR) != 0);
  return oclgrind_keep_buffer (CREATE (
      clCreateBuffer, wraps ? 0 : size, NULL, context, flags, size, host));
}

WRAPPER (cl_mem, clCreateImage, cl_context context, cl_mem_flags flags,
    const cl_image_format *format, const cl_image_desc *shape, void *host,
    cl_int *error)
{
  cl_int refusal = disguise_check_image (format);

  if (refusal)
    return refuse (refusal, error);
  COUNT (allocations, 1);
  /* At least a byte a pixel, which is enough to see growth. */
  return CREATE (clCreateImage, shape->image_width * shape->image_height, NULL,
      context, flags, format, shape, host);
}

/* Commands. */

#define EVENTS cl_uint n_waits, const cl_event *waits, cl_event *event

static cl_int
enqueued (const gchar *call, const cl_event *event, cl_int error)
{
  if (!error && event)
    ledger_add (*event, call, 0, NULL);
  return error;
}

/* The failure shows only where OpenCL promises it: in a blocking call, or on
 * the event. */
static cl_int
enqueue_failure (
    const gchar *call, cl_command_queue queue, cl_bool blocking, EVENTS)
{
  if (blocking) {
    driver.clFinish (queue);
    return CL_OUT_OF_RESOURCES;
  }

  cl_int error = enqueued (call, event,
      driver.clEnqueueMarkerWithWaitList (queue, n_waits, waits, event));
  if (!error && event)
    ledger_mark_failed (*event);
  return error;
}

static gboolean
doomed (const gchar *call, cl_uint n_waits, const cl_event *waits)
{
  return command_fails (call) || ledger_any_failed (n_waits, waits);
}

#define ENQUEUE(call, blocking, ...) \
  (call_fails (#call) ? CL_OUT_OF_RESOURCES \
          : doomed (#call, n_waits, waits) \
          ? enqueue_failure (#call, queue, blocking, n_waits, waits, event) \
          : enqueued (#call, event, \
                driver.call (queue, __VA_ARGS__, n_waits, waits, event)))

WRAPPER (cl_int, clEnqueueNDRangeKernel, cl_command_queue queue,
    cl_kernel kernel, cl_uint dimensions, const gsize *offset,
    const gsize *global, const gsize *local, EVENTS)
{
  cl_int refusal = disguise_check_launch (queue, kernel, dimensions, local);

  if (refusal)
    return refusal;
  gate_before_launch (queue);
  COUNT (launches, 1);
  return ENQUEUE (
      clEnqueueNDRangeKernel, FALSE, kernel, dimensions, offset, global, local);
}

WRAPPER (cl_int, clEnqueueMarkerWithWaitList, cl_command_queue queue, EVENTS)
{
  COUNT (markers, 1);
  if (looks (CL_PROBE_REFUSES_MARKERS))
    return CL_OUT_OF_RESOURCES;
  return enqueued (THIS_CALL, event,
      driver.clEnqueueMarkerWithWaitList (queue, n_waits, waits, event));
}

WRAPPER (cl_int, clSetEventCallback, cl_event event, cl_int status,
    void (CL_CALLBACK *notify) (cl_event, cl_int, void *), void *data)
{
  if (looks (CL_PROBE_REFUSES_CALLBACKS))
    return CL_OUT_OF_RESOURCES;
  return driver.clSetEventCallback (event, status, notify, data);
}

WRAPPER (cl_int, clEnqueueWriteBuffer, cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, gsize offset, gsize size, const void *host, EVENTS)
{
  COUNT (uploads, size >= CL_PROBE_BULK_BYTES);
  COUNT (bytes_up, size);
  COUNT (stalls, blocking != CL_FALSE);

  cl_int error = ENQUEUE (
      clEnqueueWriteBuffer, blocking, buffer, blocking, offset, size, host);
  if (!error && event && size >= CL_PROBE_BULK_BYTES)
    gate_watch_upload (*event);
  return error;
}

WRAPPER (cl_int, clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, gsize offset, gsize size, void *host, EVENTS)
{
  COUNT (downloads, size >= CL_PROBE_BULK_BYTES);
  COUNT (bytes_down, size);
  COUNT (stalls, blocking != CL_FALSE);
  return ENQUEUE (
      clEnqueueReadBuffer, blocking, buffer, blocking, offset, size, host);
}

WRAPPER (cl_int, clEnqueueCopyBuffer, cl_command_queue queue, cl_mem from,
    cl_mem to, gsize from_offset, gsize to_offset, gsize size, EVENTS)
{
  COUNT (copies, size >= CL_PROBE_BULK_BYTES);
  return ENQUEUE (
      clEnqueueCopyBuffer, FALSE, from, to, from_offset, to_offset, size);
}

WRAPPER (cl_int, clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer,
    const void *pattern, gsize pattern_size, gsize offset, gsize size, EVENTS)
{
  /* After a fill, Oclgrind takes all but one pattern for uninitialised. */
  if (g_getenv ("OCLGRIND_UNINITIALIZED")) {
    g_autofree guint8 *bytes = g_malloc (size);

    for (gsize i = 0; i < size; i++)
      bytes[i] = ((const guint8 *) pattern)[i % pattern_size];
    return ENQUEUE (
        clEnqueueWriteBuffer, TRUE, buffer, CL_TRUE, offset, size, bytes);
  }
  return ENQUEUE (
      clEnqueueFillBuffer, FALSE, buffer, pattern, pattern_size, offset, size);
}

WRAPPER (cl_int, clEnqueueUnmapMemObject, cl_command_queue queue, cl_mem buffer,
    void *host, EVENTS)
{
  return ENQUEUE (clEnqueueUnmapMemObject, FALSE, buffer, host);
}

WRAPPER (void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, cl_map_flags flags, gsize offset, gsize size, EVENTS,
    cl_int *error)
{
  COUNT (maps, 1);
  COUNT (stalls, blocking != CL_FALSE);
  if (call_fails (THIS_CALL))
    return refuse (CL_MAP_FAILURE, error);

  gboolean fails = doomed (THIS_CALL, n_waits, waits);
  if (fails && blocking)
    return refuse (CL_MAP_FAILURE, error);

  void *host = driver.clEnqueueMapBuffer (queue, buffer, blocking, flags,
      offset, size, n_waits, waits, event, error);
  if (host && event) {
    ledger_add (*event, THIS_CALL, 0, NULL);
    if (fails)
      ledger_mark_failed (*event);
  }
  return host;
}

/* Entry points. */

cl_int CL_API_CALL
clGetLayerInfo (cl_layer_info param_name, size_t param_value_size,
    void *param_value, size_t *param_value_size_ret)
{
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

  if (param_name != CL_LAYER_API_VERSION ||
      (param_value && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value)
    memcpy (param_value, &version, sizeof version);
  if (param_value_size_ret)
    *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int CL_API_CALL
clInitLayer (cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
    cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
  /* The loader fills the entries that are NULL from the driver. */
  *num_entries_ret = MIN (num_entries, sizeof layer / sizeof (gpointer));
  memcpy (&driver, target_dispatch, *num_entries_ret * sizeof (gpointer));
  *layer_dispatch_ret = &layer;
  disguise_from_environment ();
  return CL_SUCCESS;
}
