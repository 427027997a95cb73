/* Gets kernels ready for a stream, away from its thread.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpurehearsal.h"
#include "gpuadapter.h"
#include "gpubuffer.h"

/* Odd, because some kernels run only for what an odd width leaves over. */
#define FRAME_SIZE 5

typedef struct {
  GpuOperation *twin;
  gpointer params;
} Rehearsal;

/* One rehearsal launches at a time. Otherwise a stream could launch a kernel
 * while a second rehearsal does, and PoCL 3 fails an assertion when a kernel
 * first gets a larger grid while it is running. */
static GMutex stage;

static gboolean
is_warm (const GpuOperation *twin)
{
  for (guint i = 0; i < twin->kernels->len; i++) {
    const GpuKernel *kernel = twin->kernels->pdata[i];

    if (!gpu_program_is_warm (kernel->program, kernel->name))
      return FALSE;
  }
  return TRUE;
}

/* Every build is waited for, because the twin keeps their device alive. */
static gboolean
load_kernels (GpuOperation *twin, GError **error)
{
  gboolean loaded = TRUE;

  for (guint i = 0; i < twin->kernels->len; i++)
    loaded &= gpu_kernel_load (
        twin->kernels->pdata[i], twin->device, loaded ? error : NULL);
  return loaded;
}

static GpuBuffer *
blank_frame_new (GpuDevice *device, GpuQueue *queue, const GpuFormat *format,
    GpuFrame *frame, GError **error)
{
  GpuBuffer *buffer;

  *frame =
      (GpuFrame){ .format = format, .width = FRAME_SIZE, .height = FRAME_SIZE };
  buffer = gpu_buffer_new (device, gpu_frame_lay_out (frame), error);
  if (buffer)
    gpu_frame_set_memory (frame, gpu_buffer_use (buffer, queue));
  return buffer;
}

static gboolean
run_on_blank_frame (GpuOperation *twin, gconstpointer params, GError **error)
{
  g_autoptr (GpuQueue) queue =
      gpu_queue_new (twin->device, GPU_NEVER_CANCEL, error);
  g_autoptr (GpuBuffer) input = NULL;
  g_autoptr (GpuBuffer) output = NULL;
  g_autoptr (GpuFence) fence = NULL;
  GpuFrame in, out;

  if (queue)
    input = blank_frame_new (twin->device, queue,
        gpu_adapter_get_stored_input (twin->adapter), &in, error);
  if (!input)
    return FALSE;
  if (twin->draws != GPU_DRAWS_NOTHING) {
    output = blank_frame_new (twin->device, queue,
        gpu_adapter_get_stored_output (twin->adapter), &out, error);
    if (!output)
      return FALSE;
  }

  gpu_operation_enqueue (twin, queue,
      &(GpuJob){ params, &in, output ? &out : NULL,
          { 0, 0, FRAME_SIZE, FRAME_SIZE } });
  fence = gpu_queue_end_batch (queue);
  return gpu_fence_wait (fence, GPU_NEVER_CANCEL, error);
}

static gboolean
warm_up (const Rehearsal *rehearsal, GpuCancel abandoned, GError **error)
{
  GPU_LOCK_UNTIL_RETURN (&stage);
  GpuOperation *twin = rehearsal->twin;

  if (is_warm (twin))
    return TRUE;
  if (gpu_is_cancelled (abandoned, error) || !gpu_has_room_to_compile (error) ||
      !run_on_blank_frame (twin, rehearsal->params, error))
    return FALSE;

  for (guint i = 0; i < twin->kernels->len; i++) {
    const GpuKernel *kernel = twin->kernels->pdata[i];

    gpu_program_set_warm (kernel->program, kernel->name);
  }
  return TRUE;
}

static gboolean
rehearse (gpointer data, GpuCancel abandoned, GError **error)
{
  const Rehearsal *rehearsal = data;

  return load_kernels (rehearsal->twin, error) &&
      warm_up (rehearsal, abandoned, error);
}

static void
free_rehearsal (gpointer data)
{
  Rehearsal *rehearsal = data;

  gpu_operation_free (rehearsal->twin);
  g_free (rehearsal->params);
  g_free (rehearsal);
}

GpuTask *
gpu_rehearsal_start (GpuOperation *twin, gconstpointer params)
{
  Rehearsal *rehearsal;

  if (is_warm (twin)) {
    gpu_operation_free (twin);
    return NULL;
  }

  rehearsal = g_new (Rehearsal, 1);
  *rehearsal =
      (Rehearsal){ twin, g_memdup2 (params, twin->klass->params_size) };
  if (twin->klass->lift_limits)
    twin->klass->lift_limits (rehearsal->params);
  return gpu_task_start (rehearse, rehearsal, free_rehearsal);
}
