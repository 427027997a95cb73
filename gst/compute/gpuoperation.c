/* The base of operations: objects that own their kernels, scratch and state.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuoperation.h"
#include "gpuadapter.h"
#include "gpurehearsal.h"
#include "gpustorage.h"

#include <string.h>

void
gpu_scratch_clear (GpuScratch *scratch)
{
  g_clear_pointer (&scratch->mem, clReleaseMemObject);
  scratch->size = 0;
}

GpuOperation *
gpu_operation_new (
    const GpuOperationClass *klass, GpuDevice *device, const GpuLimits *limits)
{
  GpuOperation *operation = g_atomic_rc_box_alloc0 (klass->size);

  operation->klass = klass;
  operation->device = gpu_device_ref (device);
  operation->limits = *limits;
  gpu_results_init (&operation->results, klass->results_size);
  operation->kernels =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gpu_kernel_free);
  operation->scratch =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gpu_scratch_clear);
  return operation;
}

static void
clear_operation (gpointer data)
{
  GpuOperation *operation = data;

  g_ptr_array_unref (operation->scratch);
  g_clear_pointer (&operation->adapter, gpu_adapter_free);
  g_ptr_array_unref (operation->kernels);
  gpu_results_clear (&operation->results);
  gpu_device_unref (operation->device);
}

static void
unref_operation (gpointer operation)
{
  g_atomic_rc_box_release_full (operation, clear_operation);
}

void
gpu_operation_free (GpuOperation *operation)
{
  g_clear_pointer (&operation->preparation, gpu_task_release);
  unref_operation (operation);
}

static void
drop_kernels (GpuOperation *operation)
{
  operation->configured = FALSE;
  g_ptr_array_set_size (operation->kernels, 0);
}

void
gpu_operation_set_formats (
    GpuOperation *operation, const GpuFormat *in, const GpuFormat *out)
{
  g_clear_pointer (&operation->preparation, gpu_task_release);
  drop_kernels (operation);
  g_ptr_array_set_size (operation->scratch, 0);
  g_clear_pointer (&operation->adapter, gpu_adapter_free);
  operation->adapter = gpu_adapter_new (operation, in, out);
  gpu_operation_reset (operation);
}

static GpuModes
get_modes (const GpuOperation *operation, gconstpointer params)
{
  GpuModes modes = { { 0 } };

  if (operation->klass->get_modes)
    operation->klass->get_modes (params, &operation->in_format, &modes);
  return modes;
}

static gboolean
are_same_modes (const GpuModes *a, const GpuModes *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

gboolean
gpu_operation_suits (GpuOperation *operation, gconstpointer params)
{
  GpuModes modes = get_modes (operation, params);

  return operation->configured && are_same_modes (&modes, &operation->modes);
}

static void
add_kernels (GpuOperation *operation, gconstpointer params)
{
  drop_kernels (operation);
  operation->modes = get_modes (operation, params);
  operation->reads_only_luma = operation->klass->reads_only_luma &&
      operation->klass->reads_only_luma (&operation->modes);
  operation->draws = GPU_DRAWS_ALL;
  operation->makes_own_luma = FALSE;
  gpu_adapter_choose_formats (operation->adapter);
  operation->klass->configure (operation);
  gpu_adapter_configure (operation->adapter);
}

/* A twin finds out which kernels are needed, so that the operation itself can
 * go on with those that it has. One preparation runs at a time. */
GpuKernelsState
gpu_operation_prepare (GpuOperation *operation, gconstpointer params)
{
  GpuModes modes = get_modes (operation, params);
  GpuOperation *twin;

  if (operation->preparation) {
    if (!gpu_task_is_done (operation->preparation))
      return GPU_KERNELS_BUILDING;
    if (are_same_modes (&modes, &operation->prepared_modes) &&
        !gpu_task_wait (operation->preparation, GPU_NEVER_CANCEL, NULL))
      return GPU_KERNELS_FAILED;
    g_clear_pointer (&operation->preparation, gpu_task_release);
  }

  twin = gpu_operation_new (
      operation->klass, operation->device, &operation->limits);
  gpu_operation_set_formats (twin,
      gpu_adapter_get_stored_input (operation->adapter),
      gpu_adapter_get_stored_output (operation->adapter));
  add_kernels (twin, params);
  operation->prepared_modes = modes;
  operation->preparation = gpu_rehearsal_start (twin, params);
  return operation->preparation ? GPU_KERNELS_BUILDING : GPU_KERNELS_READY;
}

gboolean
gpu_operation_configure (GpuOperation *operation, gconstpointer params,
    GpuCancel cancel, GError **error)
{
  GpuKernelsState state;

  /* The first build that this waits for may be of other modes. */
  while ((state = gpu_operation_prepare (operation, params)) ==
      GPU_KERNELS_BUILDING)
    if (!gpu_task_wait (operation->preparation, cancel, NULL) &&
        gpu_is_cancelled (cancel, error))
      return FALSE;
  if (state == GPU_KERNELS_FAILED) {
    gpu_task_wait (operation->preparation, GPU_NEVER_CANCEL, error);
    g_clear_pointer (&operation->preparation, gpu_task_release);
    return FALSE;
  }

  add_kernels (operation, params);
  for (guint i = 0; i < operation->kernels->len; i++)
    if (!gpu_kernel_load (
            operation->kernels->pdata[i], operation->device, error))
      return FALSE;
  operation->configured = TRUE;
  return TRUE;
}

void
gpu_operation_enqueue (
    GpuOperation *operation, GpuQueue *queue, const GpuJob *job)
{
  gpu_adapter_enqueue (operation->adapter, queue, job);
  gpu_queue_lend (queue, g_atomic_rc_box_acquire (operation), unref_operation);
}

void
gpu_operation_reset (GpuOperation *operation)
{
  if (operation->klass->reset)
    operation->klass->reset (operation);
}

GpuKernel *
gpu_operation_add_kernel (
    GpuOperation *operation, const GpuRecipe *recipe, const char *name)
{
  GpuKernel *kernel =
      gpu_kernel_new (operation->device, &operation->limits, recipe, name);

  g_ptr_array_add (operation->kernels, kernel);
  return kernel;
}

void
gpu_operation_read (
    GpuOperation *operation, GpuQueue *queue, cl_mem mem, gsize size)
{
  gpu_results_read (&operation->results, operation->device, queue, mem, size);
}

/* Returns whether scratch is too small, and has then been emptied. */
static gboolean
make_way (GpuOperation *operation, GpuScratch *scratch, gsize size)
{
  if (scratch->mem && scratch->size >= size)
    return FALSE;

  g_ptr_array_remove_fast (operation->scratch, scratch);
  g_ptr_array_add (operation->scratch, scratch);
  scratch->size = size;
  return TRUE;
}

cl_mem
gpu_operation_reserve (
    GpuOperation *operation, GpuQueue *queue, GpuScratch *scratch, gsize size)
{
  GError *error = NULL;

  if (make_way (operation, scratch, size))
    scratch->mem =
        gpu_storage_new (operation->device, MAX (size, 1), FALSE, &error);
  if (error)
    gpu_queue_fail (queue, error);
  return scratch->mem;
}

void
gpu_operation_reserve_zeros (
    GpuOperation *operation, GpuQueue *queue, GpuScratch *scratch, gsize size)
{
  gsize padded = gpu_round_up (size, 16);

  gpu_queue_clear (
      queue, gpu_operation_reserve (operation, queue, scratch, padded), padded);
}

cl_mem
gpu_operation_reserve_image (GpuOperation *operation, GpuQueue *queue,
    GpuScratch *scratch, int width, int height)
{
  /* A driver need not have images of fewer channels. */
  const cl_image_format format = { CL_RGBA, CL_UNSIGNED_INT16 };
  const cl_image_desc shape = { .image_type = CL_MEM_OBJECT_IMAGE2D,
    .image_width = width,
    .image_height = height };
  cl_int status = CL_SUCCESS;
  GError *error = NULL;

  if (make_way (operation, scratch, sizeof (cl_ushort4) * width * height))
    scratch->mem = clCreateImage (operation->device->context, CL_MEM_READ_WRITE,
        &format, &shape, NULL, &status);
  /* PoCL's answer to a size past its limit. */
  if (status == CL_INVALID_OPERATION)
    status = CL_INVALID_IMAGE_SIZE;
  if (!gpu_check (status, "allocate an image", &error))
    gpu_queue_fail (queue, error);
  return scratch->mem;
}
