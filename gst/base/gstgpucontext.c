/* Shares an OpenCL context among elements and with the application.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpucontext.h"

/* In the contexts that elements make, it keeps the pointers valid. */
#define OWNER_FIELD "owner"

static GstContext *
context_new (GpuDevice *device)
{
  GstContext *context = gst_context_new (GST_GPU_CONTEXT_TYPE, FALSE);

  gst_structure_set (gst_context_writable_structure (context), "context",
      G_TYPE_POINTER, device->context, "device", G_TYPE_POINTER,
      device->info.id, OWNER_FIELD, GPU_TYPE_DEVICE, device, NULL);
  return context;
}

static gboolean
peer_declines (G_GNUC_UNUSED GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

/* In GstContext's order: one that is set, downstream, upstream, the bus. */
static GstContext *
find_context (GstElement *element)
{
  GstContext *context = gst_element_get_context (element, GST_GPU_CONTEXT_TYPE);
  g_autoptr (GstQuery) query = gst_query_new_context (GST_GPU_CONTEXT_TYPE);

  if (context)
    return context;

  if (gst_element_foreach_src_pad (element, peer_declines, query))
    gst_element_foreach_sink_pad (element, peer_declines, query);
  gst_query_parse_context (query, &context);
  if (context)
    return gst_context_ref (context);

  gst_element_post_message (element,
      gst_message_new_need_context (
          GST_OBJECT (element), GST_GPU_CONTEXT_TYPE));
  return gst_element_get_context (element, GST_GPU_CONTEXT_TYPE);
}

/* A context that an element opened need not be taken from it: opening the same
 * device gives the same context, unless it has failed since. */
static gboolean
is_from_application (const GstStructure *fields)
{
  g_autoptr (GpuDevice) owner = NULL;

  gst_structure_get (fields, OWNER_FIELD, GPU_TYPE_DEVICE, &owner, NULL);
  return !owner || owner->adopted;
}

static GpuDevice *
adopt (const GstStructure *fields, GError **error)
{
  gpointer context = NULL, id = NULL;

  gst_structure_get (fields, "context", G_TYPE_POINTER, &context, NULL);
  gst_structure_get (fields, "device", G_TYPE_POINTER, &id, NULL);
  if (!context) {
    g_set_error_literal (error, GPU_ERROR, GPU_ERROR_NO_DEVICE,
        "The " GST_GPU_CONTEXT_TYPE
        " context needs a cl_context in the pointer field \"context\".");
    return NULL;
  }
  return gpu_device_adopt (context, id, error);
}

GpuDevice *
gst_gpu_context_find_device (
    GstElement *element, const gchar *selector, GError **error)
{
  g_autoptr (GstContext) context = find_context (element);
  g_autoptr (GArray) list = gpu_device_list (error);
  const GpuDeviceInfo *chosen;
  GpuDevice *device;

  if (!list)
    return NULL;

  if (context && is_from_application (gst_context_get_structure (context))) {
    device = adopt (gst_context_get_structure (context), error);
    if (!device || gpu_device_list_matches (list, &device->info, selector))
      return device;
    gpu_log ("Not the application's %s: it does not match \"%s\"",
        device->info.name, selector);
    gpu_device_unref (device);
  }

  chosen = gpu_device_list_choose (list, selector, error);
  device = chosen ? gpu_device_open (chosen, error) : NULL;
  if (device && !context)
    gst_element_post_message (element,
        gst_message_new_have_context (
            GST_OBJECT (element), context_new (device)));
  return device;
}

gboolean
gst_gpu_context_answer (GstQuery *query, GpuDevice *device)
{
  g_autoptr (GstContext) context = NULL;
  const gchar *type = NULL;

  gst_query_parse_context_type (query, &type);
  if (g_strcmp0 (type, GST_GPU_CONTEXT_TYPE) != 0)
    return FALSE;

  context = context_new (device);
  gst_query_set_context (query, context);
  return TRUE;
}
