/* Runs an element's operation on its buffers, and decides when to wait.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpurunner.h"
#include "memory/gstgpuaccess.h"

/* To sleep and be woken takes about a third of this. */
#define BRIEF_MICROSECONDS 120
/* Work that writes no frame ends on a single core, and so has one to spare. */
#define BRIEF_MICROSECONDS_OF_READER 200
/* So many brief waits earn a busy one, and any other wait costs as many. Work
 * near the limit would otherwise lose a core on every other frame. */
#define BUSY_CREDIT 8

struct _GstGpuRunner {
  /* Fields that come one a buffer have a past each, so the bottom ones get an
   * operation of their own. The last is the one for the frame at hand. */
  GpuOperation *main;
  GpuOperation *for_bottom_fields;
  GpuOperation *operation;
  GpuQueue *queue;
  GpuCancel cancel;
  GstGpuStaging staging;
  /* Of the last frame, until it has been waited for. */
  GpuFence *unsettled;
  gboolean wrote_frame;
  gboolean waited_long;
  gint credit;
};

GstGpuRunner *
gst_gpu_runner_new (const GpuOperationClass *klass, GpuDevice *device,
    GpuVariant variant, GpuCancel cancel, GError **error)
{
  GstGpuRunner *runner;
  GpuLimits limits;
  GpuQueue *queue;

  if (!gpu_limits_init (&limits, &device->info, variant, error))
    return NULL;
  queue = gpu_queue_new (device, cancel, error);
  if (!queue)
    return NULL;

  runner = g_new0 (GstGpuRunner, 1);
  runner->operation = runner->main = gpu_operation_new (klass, device, &limits);
  runner->queue = queue;
  runner->cancel = cancel;
  return runner;
}

void
gst_gpu_runner_free (GstGpuRunner *runner)
{
  /* The frame is no longer wanted, and neither is its error. */
  gst_gpu_runner_settle (runner, NULL);
  g_clear_pointer (&runner->unsettled, gpu_fence_unref);
  gst_gpu_staging_clear (&runner->staging);
  gpu_queue_free (runner->queue);
  g_clear_pointer (&runner->for_bottom_fields, gpu_operation_free);
  gpu_operation_free (runner->main);
  g_free (runner);
}

GpuOperation *
gst_gpu_runner_get_operation (GstGpuRunner *runner)
{
  return runner->operation;
}

void
gst_gpu_runner_set_formats (
    GstGpuRunner *runner, const GstGpuFormat *in, const GstGpuFormat *out)
{
  gst_gpu_staging_clear (&runner->staging);
  g_clear_pointer (&runner->for_bottom_fields, gpu_operation_free);
  runner->operation = runner->main;
  gpu_operation_set_formats (runner->main, &in->samples, &out->samples);
  if (gst_gpu_format_is_alternate (in)) {
    runner->for_bottom_fields = gpu_operation_new (
        runner->main->klass, runner->main->device, &runner->main->limits);
    gpu_operation_set_formats (
        runner->for_bottom_fields, &in->samples, &out->samples);
  }
}

void
gst_gpu_runner_choose_field (GstGpuRunner *runner, gboolean bottom)
{
  runner->operation = bottom ? runner->for_bottom_fields : runner->main;
}

void
gst_gpu_runner_reset (GstGpuRunner *runner)
{
  gpu_operation_reset (runner->main);
  if (runner->for_bottom_fields)
    gpu_operation_reset (runner->for_bottom_fields);
}

/* Staying awake for longer would take a core from a CPU's kernels. */
static gboolean
wait_for_frame (GstGpuRunner *runner, GError **error)
{
  gint64 start = g_get_monotonic_time ();
  gint64 brief =
      runner->wrote_frame ? BRIEF_MICROSECONDS : BRIEF_MICROSECONDS_OF_READER;
  gboolean worked;

  if (runner->credit >= BUSY_CREDIT)
    gpu_fence_watch (runner->unsettled, start + brief);
  worked = gpu_fence_wait (runner->unsettled, runner->cancel, error);
  runner->waited_long = g_get_monotonic_time () - start >= brief;
  runner->credit += runner->waited_long ? -BUSY_CREDIT : 1;
  runner->credit = CLAMP (runner->credit, 0, 2 * BUSY_CREDIT);
  return worked;
}

gboolean
gst_gpu_runner_settle (GstGpuRunner *runner, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (runner->unsettled && !wait_for_frame (runner, &failure) &&
      failure->code == GPU_ERROR_CANCELLED) {
    if (gpu_is_cancelled (runner->cancel, error))
      return FALSE;
    /* A flush that is over abandoned that frame. */
    g_clear_error (&failure);
  }

  g_clear_pointer (&runner->unsettled, gpu_fence_unref);
  if (!failure)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

gboolean
gst_gpu_runner_run (
    GstGpuRunner *runner, const GstGpuWork *work, GError **error)
{
  GpuDevice *device = runner->operation->device;
  GpuQueue *queue = runner->queue;
  GstGpuInput *input = NULL;
  GpuBuffer *output = NULL;
  gboolean may_defer;
  GpuFrame out;

  if (work->in_layout) {
    input = gst_gpu_input_new (
        work->input, work->in_layout, device, queue, &runner->staging, error);
    if (!input)
      return FALSE;
    if (work->out_layout)
      output = gst_gpu_output_begin (
          work->output, work->out_layout, device, queue, &out);
    if (runner->waited_long)
      gpu_queue_spread_workers (queue);
    gpu_operation_enqueue (runner->operation, queue,
        &(GpuJob){ work->params, gst_gpu_input_get_frame (input),
            output ? &out : NULL, work->in_layout->crop });
    gpu_queue_lend (queue, input, (GDestroyNotify) gst_gpu_input_free);
  } else {
    gst_gpu_follow_buffer (queue, device, work->input);
  }

  /* A frame that is only read keeps its old fence, not this batch's. */
  may_defer =
      work->may_defer && !gpu_queue_has_reads (queue) && (output || !input);
  runner->wrote_frame = output != NULL;
  runner->unsettled = output ? gpu_buffer_end_overwrite (output, queue)
                             : gpu_queue_end_batch (queue);
  if (may_defer && !gpu_fence_has_failed (runner->unsettled, NULL))
    return TRUE;
  return gst_gpu_runner_settle (runner, error);
}
