/* An OpenCL device with its context and its built programs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpudevice.h"

typedef struct {
  gconstpointer data;
  gsize size;
  cl_mem mem;
  guint users;
} Wrapper;

typedef struct {
  GpuDevice device;
  guint ref_count; /* under the registry's lock */

  GMutex programs_lock;
  GHashTable *programs;

  GMutex wrappers_lock;
  GArray *wrappers;
} GpuDeviceImpl;

#define IMPL(device) ((GpuDeviceImpl *) (device))

G_LOCK_DEFINE_STATIC (registry);
static GSList *registry;

G_DEFINE_BOXED_TYPE (GpuDevice, gpu_device, gpu_device_ref, gpu_device_unref)

static void
release_program (gpointer program)
{
  clReleaseProgram (program);
}

static void
gpu_device_free (GpuDeviceImpl *impl)
{
  g_hash_table_unref (impl->programs);
  g_array_unref (impl->wrappers);
  g_mutex_clear (&impl->programs_lock);
  g_mutex_clear (&impl->wrappers_lock);
  g_clear_pointer (&impl->device.upload_queue, clReleaseCommandQueue);
  g_clear_pointer (&impl->device.download_queue, clReleaseCommandQueue);
  g_clear_pointer (&impl->device.context, clReleaseContext);
  g_free (impl);
}

static GpuDeviceImpl *
gpu_device_new (const GpuDeviceInfo *info, cl_context context, GError **error)
{
  const cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) info->platform, 0 };
  GpuDeviceImpl *impl = g_new0 (GpuDeviceImpl, 1);
  GpuDevice *device = &impl->device;
  cl_int status = CL_SUCCESS;

  g_mutex_init (&impl->programs_lock);
  g_mutex_init (&impl->wrappers_lock);
  impl->programs =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, release_program);
  impl->wrappers = g_array_new (FALSE, FALSE, sizeof (Wrapper));

  device->info = *info;
  device->adopted = context != NULL;
  if (context)
    clRetainContext (context);
  else
    context = clCreateContext (properties, 1, &info->id, NULL, NULL, &status);
  device->context = context;

  if (status == CL_SUCCESS)
    device->upload_queue = clCreateCommandQueue (context, info->id, 0, &status);
  if (status == CL_SUCCESS)
    device->download_queue =
        clCreateCommandQueue (context, info->id, 0, &status);
  if (!gpu_check (status, "open the OpenCL device", error))
    g_clear_pointer (&impl, gpu_device_free);
  return impl;
}

static GpuDevice *
find_or_create (const GpuDeviceInfo *info, cl_context context, GError **error)
{
  GpuDeviceImpl *impl = NULL;

  G_LOCK (registry);
  for (GSList *link = registry; link && !impl; link = link->next) {
    const GpuDevice *known = link->data;

    if (known->info.id == info->id &&
        (context ? known->context == context : !known->adopted))
      impl = link->data;
  }
  if (!impl) {
    impl = gpu_device_new (info, context, error);
    if (impl)
      registry = g_slist_prepend (registry, impl);
  }
  if (impl)
    impl->ref_count++;
  G_UNLOCK (registry);
  return (GpuDevice *) impl;
}

GpuDevice *
gpu_device_open (const GpuDeviceInfo *info, GError **error)
{
  return find_or_create (info, NULL, error);
}

GpuDevice *
gpu_device_adopt (cl_context context, cl_device_id id, GError **error)
{
  cl_device_id ids[128];
  GpuDeviceInfo info;

  if (!gpu_check (
          clGetContextInfo (context, CL_CONTEXT_DEVICES, sizeof ids, ids, NULL),
          "use the application's OpenCL context", error) ||
      !gpu_device_info_query (&info, id ? id : ids[0], error))
    return NULL;

  if (info.obstacle) {
    g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "Cannot use the application's OpenCL device %s: %s.", info.name,
        info.obstacle);
    return NULL;
  }
  return find_or_create (&info, context, error);
}

GpuDevice *
gpu_device_ref (GpuDevice *device)
{
  G_LOCK (registry);
  IMPL (device)->ref_count++;
  G_UNLOCK (registry);
  return device;
}

void
gpu_device_unref (GpuDevice *device)
{
  G_LOCK (registry);
  if (--IMPL (device)->ref_count == 0) {
    registry = g_slist_remove (registry, device);
    gpu_device_free (IMPL (device));
  }
  G_UNLOCK (registry);
}

void
gpu_device_retire (GpuDevice *device)
{
  G_LOCK (registry);
  registry = g_slist_remove (registry, device);
  G_UNLOCK (registry);
}

static char *
get_build_log (GpuDevice *device, cl_program program)
{
  size_t size = 0;
  char *log;

  clGetProgramBuildInfo (
      program, device->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (
      program, device->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return log;
}

static cl_program
build_program (
    GpuDevice *device, const char *source, const char *options, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  cl_int status;
  cl_program program =
      clCreateProgramWithSource (device->context, 1, &source, NULL, &status);

  if (!gpu_check (status, "load the OpenCL kernels", error))
    return NULL;

  status = clBuildProgram (program, 1, &device->info.id, options, NULL, NULL);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    g_autofree char *log = get_build_log (device, program);
    g_autofree char *text = g_utf8_make_valid (log, -1);

    g_set_error (error, GPU_ERROR, GPU_ERROR_BUILD,
        "Could not build the OpenCL kernels for %s: CL_BUILD_PROGRAM_FAILURE. Options: %s. Build log:\n%s",
        device->info.name, options, text);
  }
  if (!gpu_check (status, "build the OpenCL kernels", error)) {
    clReleaseProgram (program);
    return NULL;
  }

  gpu_log ("Built a program in %" G_GINT64_FORMAT " ms: %s",
      (g_get_monotonic_time () - start) / 1000, options);
  return program;
}

cl_program
gpu_device_get_program (
    GpuDevice *device, const char *source, const char *options, GError **error)
{
  GpuDeviceImpl *impl = IMPL (device);
  g_autofree char *key = g_strdup_printf ("%p %s", source, options);
  cl_program program;

  g_mutex_lock (&impl->programs_lock);
  program = g_hash_table_lookup (impl->programs, key);
  if (!program) {
    program = build_program (device, source, options, error);
    if (program)
      g_hash_table_insert (impl->programs, g_steal_pointer (&key), program);
  }
  g_mutex_unlock (&impl->programs_lock);
  return program;
}

cl_mem
gpu_device_create_buffer (GpuDevice *device, cl_mem_flags flags, gsize size,
    gpointer data, GError **error)
{
  cl_int status;
  cl_mem mem;

  if (size > device->info.max_allocation) {
    g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "The frame is too large for %s: it needs %" G_GSIZE_FORMAT
        " bytes of memory in one piece, and the device's limit is %" G_GUINT64_FORMAT
        ". Use smaller frames or another device.",
        device->info.name, size, (guint64) device->info.max_allocation);
    return NULL;
  }

  mem = clCreateBuffer (device->context, flags, size, data, &status);
  return gpu_check (status, "allocate device memory", error) ? mem : NULL;
}

/* Commands on two buffers over the same host memory are undefined, so the
 * branches of a tee share one. */
cl_mem
gpu_device_wrap (GpuDevice *device, gconstpointer data, gsize size)
{
  GpuDeviceImpl *impl = IMPL (device);
  cl_mem mem = NULL;

  g_mutex_lock (&impl->wrappers_lock);
  for (guint i = 0; i < impl->wrappers->len && !mem; i++) {
    Wrapper *wrapper = &g_array_index (impl->wrappers, Wrapper, i);

    if (wrapper->data == data && wrapper->size == size) {
      wrapper->users++;
      mem = wrapper->mem;
    }
  }
  if (!mem) {
    mem = gpu_device_create_buffer (device,
        CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size, (gpointer) data, NULL);
    if (mem)
      g_array_append_vals (impl->wrappers, &(Wrapper){ data, size, mem, 1 }, 1);
  }
  g_mutex_unlock (&impl->wrappers_lock);
  return mem;
}

void
gpu_device_unwrap (GpuDevice *device, cl_mem mem)
{
  GpuDeviceImpl *impl = IMPL (device);

  g_mutex_lock (&impl->wrappers_lock);
  for (guint i = 0; i < impl->wrappers->len; i++) {
    Wrapper *wrapper = &g_array_index (impl->wrappers, Wrapper, i);

    if (wrapper->mem == mem && --wrapper->users == 0) {
      clReleaseMemObject (mem);
      g_array_remove_index_fast (impl->wrappers, i);
      break;
    }
  }
  g_mutex_unlock (&impl->wrappers_lock);
}

gboolean
gpu_wait_for (cl_event event, const char *action, GError **error)
{
  cl_int status = clWaitForEvents (1, &event);
  cl_int outcome = CL_COMPLETE;

  /* The event knows the cause; the wait only says that there was one. */
  if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
    clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof outcome,
        &outcome, NULL);
  clReleaseEvent (event);
  return gpu_check (outcome < 0 ? outcome : status, action, error);
}
