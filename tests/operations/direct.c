/* The Rig of an operation: its kernels alone, with no element around them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "driver.h"
#include "memory/gstgpuaccess.h"
#include "support/backend.h"

/* Every output starts as this, with more of it on both sides. So a byte that is
 * not written is as wrong as one that should not have been. */
#define POISON 0x5b
#define GUARD_BYTES 256

struct Backend {
  const Driver *driver;
  GpuOperation *operation;
  GpuQueue *queue;
  GstGpuStaging staging;

  GstCaps *wanted;
  GstCaps *in_caps, *out_caps;
  GstGpuFormat in_format, out_format;
  GstBuffer *output;
};

static gint
find_word (const gchar *words, const gchar *word)
{
  g_auto (GStrv) list = g_strsplit (words, " ", -1);

  for (gint i = 0; list[i]; i++)
    if (g_str_equal (list[i], word))
      return i;
  return -1;
}

gint
driver_choice (const Settings *settings, const gchar *name, const gchar *nicks,
    gint fallback)
{
  const gchar *value = gst_structure_get_string (settings, name);
  gint place = value ? find_word (nicks, value) : fallback;

  fail_if (place < 0, "no such value: %s=%s", name, value);
  return place;
}

GpuBorder
driver_border (const Settings *settings)
{
  return driver_choice (
      settings, "border", "clamp mirror zero", GPU_BORDER_CLAMP);
}

GpuRegion
driver_region (const Settings *settings)
{
  return (GpuRegion){ (guint) settings_number (settings, "region-x", 0),
    (guint) settings_number (settings, "region-y", 0),
    (guint) settings_number (settings, "region-width", 0),
    (guint) settings_number (settings, "region-height", 0) };
}

GpuDevice *
open_device (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) list = gpu_device_list (&error);
  const GpuDeviceInfo *info =
      list ? gpu_device_list_choose (list, "auto", &error) : NULL;
  GpuDevice *device = info ? gpu_device_open (info, &error) : NULL;

  assert_ok (device, error);
  return device;
}

const gchar *
backend_create (Rig *rig, const gchar *description)
{
  const Driver *const drivers[] = { &anisodiff_driver, &minpick_driver,
    &sobel_driver };

  rig->backend = g_new0 (Backend, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (drivers); i++)
    if (g_str_equal (drivers[i]->name, description))
      rig->backend->driver = drivers[i];
  fail_unless (rig->backend->driver, "no such operation: %s", description);
  return description;
}

void
backend_start (Rig *rig)
{
  Backend *self = rig->backend;
  g_autoptr (GpuDevice) device = open_device ();
  g_autoptr (GError) error = NULL;
  GpuVariant variant = driver_choice (rig->settings, "kernel-variant",
      "auto vector tiled image", GPU_VARIANT_AUTO);
  GpuLimits limits;

  assert_ok (gpu_limits_init (&limits, &device->info, variant, &error), error);
  self->operation =
      gpu_operation_new (self->driver->operation, device, &limits);
  self->queue = gpu_queue_new (device, GPU_NEVER_CANCEL, &error);
  assert_ok (self->queue, error);
}

void
backend_free (Rig *rig)
{
  g_autofree Backend *self = rig->backend;

  gst_clear_buffer (&self->output);
  gst_clear_caps (&self->wanted);
  gst_clear_caps (&self->in_caps);
  gst_clear_caps (&self->out_caps);
  gst_gpu_staging_clear (&self->staging);
  gpu_queue_free (self->queue);
  gpu_operation_free (self->operation);
}

const gchar *
backend_set (Rig *rig, const gchar *name, G_GNUC_UNUSED const gchar *text)
{
  fail_unless (g_str_equal (name, "kernel-variant") ||
          find_word (rig->backend->driver->settings, name) >= 0,
      "no such setting: %s", name);
  return name;
}

void
rig_ask_for (Rig *rig, const gchar *caps)
{
  gst_caps_take (&rig->backend->wanted, gst_caps_from_string (caps));
  gst_clear_caps (&rig->backend->in_caps);
}

static void
set_caps (Backend *self, GstCaps *caps)
{
  g_autoptr (GError) error = NULL;

  gst_caps_replace (&self->in_caps, caps);
  gst_caps_take (&self->out_caps, gst_caps_copy (caps));
  if (self->wanted) {
    GstStructure *fields = gst_caps_get_structure (self->out_caps, 0);

    gst_structure_set_name (fields, "video/x-raw");
    gst_structure_remove_fields (fields, "format", "colorimetry", NULL);
    gst_caps_take (
        &self->out_caps, gst_caps_intersect (self->out_caps, self->wanted));
  }
  assert_ok (
      gst_gpu_format_from_caps (&self->in_format, self->in_caps, &error) &&
          gst_gpu_format_from_caps (&self->out_format, self->out_caps, &error),
      error);
  gpu_operation_set_formats (
      self->operation, &self->in_format.samples, &self->out_format.samples);
}

/* Makes self->output, and the device memory that it will be read from. */
static GpuBuffer *
open_output (Backend *self, GstBuffer *input, GpuFrame *frame)
{
  gsize size = self->out_format.video.size;
  g_autoptr (GError) error = NULL;
  GpuBuffer *buffer = gpu_buffer_new (
      self->operation->device, GUARD_BYTES + size + GUARD_BYTES, &error);
  gpointer bytes = buffer ? gpu_buffer_map (buffer, TRUE, &error) : NULL;
  GstGpuLayout layout;

  assert_ok (bytes, error);
  memset (bytes, POISON, gpu_buffer_get_size (buffer));
  assert_ok (gpu_buffer_unmap (buffer, &error), error);
  gpu_buffer_use (buffer, self->queue);

  self->output = gst_buffer_new_allocate (NULL, size, NULL);
  gst_buffer_copy_into (self->output, input, GST_BUFFER_COPY_FLAGS, 0, -1);
  assert_ok (
      gst_gpu_layout_init (&layout, &self->out_format, self->output, &error),
      error);
  *frame = layout.frame;
  gpu_frame_set_memory (
      frame, gpu_buffer_begin_overwrite (buffer, self->queue));
  for (gint i = 0; i < frame->format->n_planes; i++)
    frame->planes[i].offset += (gint64) (GUARD_BYTES + layout.spans[i].start);
  return buffer;
}

static void
read_output (Rig *rig, GpuBuffer *buffer)
{
  gsize size = gst_buffer_get_size (rig->backend->output);
  g_autoptr (GError) error = NULL;
  const guint8 *bytes = gpu_buffer_map (buffer, FALSE, &error);

  assert_ok (bytes, error);
  for (gsize i = 0; i < GUARD_BYTES; i++)
    if (bytes[i] != POISON || bytes[GUARD_BYTES + size + i] != POISON)
      ck_abort_msg ("%s: a write outside the frame", rig->situation->str);
  gst_buffer_fill (rig->backend->output, 0, bytes + GUARD_BYTES, size);
  assert_ok (gpu_buffer_unmap (buffer, &error), error);
}

static void
post_results (Rig *rig, gconstpointer params)
{
  Backend *self = rig->backend;
  g_autoptr (GstStructure) fields = gst_structure_new (self->driver->name,
      "width", G_TYPE_UINT, self->in_format.width, "height", G_TYPE_UINT,
      self->in_format.height, NULL);

  if (self->driver->get_results (self->operation, params, fields))
    gst_bus_post (
        rig->bus, gst_message_new_element (NULL, g_steal_pointer (&fields)));
}

GstFlowReturn
backend_push (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  Backend *self = rig->backend;
  g_autoptr (GstBuffer) taken = buffer;
  g_autofree gpointer params = g_malloc0 (self->driver->operation->params_size);
  g_autoptr (GError) error = NULL;
  GstGpuLayout layout;
  GpuFrame out;

  if (!self->in_caps || !gst_caps_is_equal (self->in_caps, caps))
    set_caps (self, caps);
  gboolean writes = self->driver->get_params (
      rig->settings, &self->in_format.samples, params);
  assert_ok (gpu_operation_suits (self->operation, params) ||
          gpu_operation_configure (
              self->operation, params, GPU_NEVER_CANCEL, &error),
      error);

  assert_ok (
      gst_gpu_layout_init (&layout, &self->in_format, taken, &error), error);
  GstGpuInput *input = gst_gpu_input_new (taken, &layout,
      self->operation->device, self->queue, &self->staging, &error);
  assert_ok (input, error);
  g_autoptr (GpuBuffer) output =
      writes ? open_output (self, taken, &out) : NULL;

  gpu_operation_enqueue (self->operation, self->queue,
      &(GpuJob){ params, gst_gpu_input_get_frame (input), writes ? &out : NULL,
          layout.crop });
  g_autoptr (GpuFence) fence = writes
      ? gpu_buffer_end_overwrite (output, self->queue)
      : gpu_queue_end_batch (self->queue);
  assert_ok (gpu_fence_wait (fence, GPU_NEVER_CANCEL, &error), error);
  gst_gpu_input_free (input);

  if (writes)
    read_output (rig, output);
  else
    self->output = gst_buffer_ref (taken);
  post_results (rig, params);
  return GST_FLOW_OK;
}

GstBuffer *
backend_pull (Rig *rig)
{
  return g_steal_pointer (&rig->backend->output);
}

GstCaps *
backend_get_output_caps (Rig *rig)
{
  return gst_caps_ref (rig->backend->out_caps);
}
