/* gst-gpufilters-devices: lists the OpenCL devices as the plugin sees them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "compute/gpudevicelist.h"

int
main (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) list = gpu_device_list (&error);
  g_autofree char *text = list ? gpu_device_list_describe (list) : NULL;
  const GpuDeviceInfo *chosen =
      list ? gpu_device_list_choose (list, "auto", &error) : NULL;

  if (!chosen) {
    g_printerr ("%s\n", error->message);
    return 1;
  }
  g_print ("%s\n\ndevice=auto takes %s\n", text, chosen->name);
  return 0;
}
