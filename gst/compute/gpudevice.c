/* An OpenCL device with its context and its programs.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpudevice.h"
#include "gpustorage.h"

typedef struct {
  gconstpointer data;
  gsize size;
  cl_mem mem;
  guint users;
} Wrapper;

typedef struct {
  GpuDevice device;
  guint ref_count; /* under the registry's lock */

  GMutex wrappers_lock;
  GArray *wrappers;
} GpuDeviceImpl;

#define IMPL(device) ((GpuDeviceImpl *) (device))

/* The devices that can be opened again. It holds a reference to each that is
 * not adopted. */
G_LOCK_DEFINE_STATIC (registry);
static GSList *registry;
static guint last_serial;

G_DEFINE_BOXED_TYPE (GpuDevice, gpu_device, gpu_device_ref, gpu_device_unref)

static void
gpu_device_free (GpuDeviceImpl *impl)
{
  gpu_program_cache_free (impl->device.programs);
  g_array_unref (impl->wrappers);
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

  g_mutex_init (&impl->wrappers_lock);
  impl->wrappers = g_array_new (FALSE, FALSE, sizeof (Wrapper));

  device->info = *info;
  device->serial = ++last_serial;
  device->adopted = context != NULL;
  if (context)
    clRetainContext (context);
  else
    context = clCreateContext (properties, 1, &info->id, NULL, NULL, &status);
  device->context = context;
  device->programs = gpu_program_cache_new (context, &device->info);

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
  if (!impl && (impl = gpu_device_new (info, context, error))) {
    registry = g_slist_prepend (registry, impl);
    impl->ref_count = !impl->device.adopted;
  }
  if (impl)
    impl->ref_count++;
  G_UNLOCK (registry);
  return (GpuDevice *) impl;
}

GpuDevice *
gpu_device_open (const GpuDeviceInfo *info, GError **error)
{
  GpuDevice *device = find_or_create (info, NULL, error);

  if (!device ||
      g_str_equal (device->info.driver_version, info->driver_version))
    return device;

  /* Its limits and programs are those of another driver. */
  gpu_device_retire (device);
  gpu_device_unref (device);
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
  /* Every device of the context would have to offer it. */
  info.has_coherent_memory = FALSE;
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
  gboolean was_last;

  G_LOCK (registry);
  was_last = --IMPL (device)->ref_count == 0;
  if (was_last)
    registry = g_slist_remove (registry, device);
  G_UNLOCK (registry);

  /* Outside the lock: releasing a program may wait for the driver's compiler.
   */
  if (was_last)
    gpu_device_free (IMPL (device));
}

void
gpu_device_retire (GpuDevice *device)
{
  G_LOCK (registry);
  if (g_slist_find (registry, device)) {
    registry = g_slist_remove (registry, device);
    /* The caller has a reference too, so this is not the last. */
    IMPL (device)->ref_count -= !device->adopted;
  }
  G_UNLOCK (registry);
}

/* Commands on two buffers over the same host memory are undefined, so the
 * branches of a tee share one. */
cl_mem
gpu_device_wrap (
    GpuDevice *device, gconstpointer data, gsize size, GError **error)
{
  GpuDeviceImpl *impl = IMPL (device);
  const GpuDeviceInfo *info = &device->info;
  cl_mem mem = NULL;

  if (info->wrap_alignment == 0 || (guintptr) data % info->wrap_alignment ||
      size % info->wrap_granularity) {
    g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "%s would copy this memory to read it.", info->name);
    return NULL;
  }

  g_mutex_lock (&impl->wrappers_lock);
  for (guint i = 0; i < impl->wrappers->len && !mem; i++) {
    Wrapper *wrapper = &g_array_index (impl->wrappers, Wrapper, i);

    if (wrapper->data == data && wrapper->size == size) {
      wrapper->users++;
      mem = wrapper->mem;
    }
  }
  if (!mem) {
    mem = gpu_storage_borrow (device, data, size, error);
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
