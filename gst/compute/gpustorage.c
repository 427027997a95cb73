/* The kinds of memory that an OpenCL buffer can lie in.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpustorage.h"
#include "gpulimits.h"

#include <stdlib.h>

/* Host memory that is freed along with the buffer over it. */
typedef struct {
  gpointer data;
  /* Set if it is shared virtual memory. */
  cl_context context;
} Storage;

static gboolean
check_size (const GpuDevice *device, gsize size, GError **error)
{
  if (size <= device->info.max_allocation)
    return TRUE;

  g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
      "The frame is too large for %s: it needs %" G_GSIZE_FORMAT
      " bytes of memory in one piece, and the device's limit is %" G_GUINT64_FORMAT
      ". Use smaller frames or another device.",
      device->info.name, size, (guint64) device->info.max_allocation);
  return FALSE;
}

static cl_mem
create_buffer (GpuDevice *device, cl_mem_flags flags, gsize size, gpointer data,
    GError **error)
{
  cl_int status;
  cl_mem mem;

  if (!check_size (device, size, error))
    return NULL;
  mem = clCreateBuffer (device->context, flags, size, data, &status);
  return gpu_check (status, "allocate device memory", error) ? mem : NULL;
}

static void CL_CALLBACK
free_storage (G_GNUC_UNUSED cl_mem mem, gpointer data)
{
  g_autofree Storage *storage = data;

  if (storage->context)
    clSVMFree (storage->context, storage->data);
  else
    free (storage->data);
}

/* Takes the storage, whose allocation may have failed. */
static cl_mem
create_buffer_over (
    GpuDevice *device, Storage storage, gsize size, GError **error)
{
  const char *action = "allocate host memory";
  Storage *owned;
  cl_mem mem;

  if (!gpu_check (
          storage.data ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, action, error))
    return NULL;

  owned = g_memdup2 (&storage, sizeof storage);
  mem = create_buffer (device, CL_MEM_USE_HOST_PTR, size, storage.data, error);
  if (mem &&
      !gpu_check (clSetMemObjectDestructorCallback (mem, free_storage, owned),
          action, error))
    g_clear_pointer (&mem, clReleaseMemObject);
  if (!mem)
    free_storage (NULL, owned);
  return mem;
}

cl_mem
gpu_storage_new (
    GpuDevice *device, gsize size, gboolean mappable, GError **error)
{
  /* Without this flag PoCL allocates at first use, and aborts if it cannot. */
  gboolean on_host = mappable || device->info.shares_memory;

  return create_buffer (device,
      on_host ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE, size, NULL, error);
}

/* A map of memory that lies over the host's own gives the host's address. */
cl_mem
gpu_storage_new_aligned (
    GpuDevice *device, gsize size, gsize alignment, GError **error)
{
  gsize padded = gpu_round_up (size, alignment);

  return create_buffer_over (device,
      (Storage){ aligned_alloc (alignment, padded), NULL }, padded, error);
}

cl_mem
gpu_storage_new_coherent (
    GpuDevice *device, gsize size, gpointer *host, GError **error)
{
  if (!check_size (device, size, error))
    return NULL;
  *host = clSVMAlloc (device->context,
      CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 0);
  return create_buffer_over (
      device, (Storage){ *host, device->context }, size, error);
}

cl_mem
gpu_storage_borrow (
    GpuDevice *device, gconstpointer data, gsize size, GError **error)
{
  return create_buffer (device, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, size,
      (gpointer) data, error);
}
