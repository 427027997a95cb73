/* The plugin's entry point.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "compute/gpuerror.h"
#include "gstgpuelements.h"

GST_DEBUG_CATEGORY_STATIC (gst_gpu_debug);

static void
log_to_gstreamer (const char *format, va_list args)
{
  gst_debug_log_valist (
      gst_gpu_debug, GST_LEVEL_DEBUG, "compute", "", 0, NULL, format, args);
}

/* No OpenCL call: the registry loads plugins in a process that then forks, and
 * the elements must be listed on machines that have no driver. */
static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (
      gst_gpu_debug, "gpufilters", 0, "OpenCL devices, builds and transfers");
  gpu_set_log_func (log_to_gstreamer);

  return GST_ELEMENT_REGISTER (gpuanisodiff, plugin) &&
      GST_ELEMENT_REGISTER (gpuminpick, plugin) &&
      GST_ELEMENT_REGISTER (gpusobel, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, gpufilters,
    "Edge detection, denoising and extreme values on OpenCL devices",
    plugin_init, VERSION, "LGPL", PACKAGE, "Unknown package origin")
