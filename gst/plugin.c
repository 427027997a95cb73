/* The plugin's entry point.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "compute/gputask.h"
#include "elements/gstgpuelements.h"

GST_DEBUG_CATEGORY (gst_gpu_debug);

#ifndef GST_DISABLE_GST_DEBUG
static void
log_to_gstreamer (const char *format, va_list args)
{
  gst_debug_log_valist (
      gst_gpu_debug, GST_LEVEL_DEBUG, "compute", "", 0, NULL, format, args);
}
#endif

static void
join_tasks (G_GNUC_UNUSED gpointer data)
{
  gpu_tasks_join ();
}

/* No OpenCL call: the registry loads plugins in a process that then forks, and
 * the elements must be listed on machines that have no driver. */
static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (
      gst_gpu_debug, "gpufilters", 0, "OpenCL devices, builds and transfers");
#ifndef GST_DISABLE_GST_DEBUG
  gpu_set_log_func (log_to_gstreamer);
#endif

  /* gst_deinit () must wait for abandoned work, which may hold buffers. */
  g_object_set_data_full (G_OBJECT (plugin), "tasks", plugin, join_tasks);
  gpu_tasks_guard_exit ();

  return GST_ELEMENT_REGISTER (gpuanisodiff, plugin) &&
      GST_ELEMENT_REGISTER (gpuminpick, plugin) &&
      GST_ELEMENT_REGISTER (gpusobel, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, gpufilters,
    "Edge detection, denoising and extreme values on OpenCL devices",
    plugin_init, VERSION, "LGPL", PACKAGE, "Unknown package origin")
