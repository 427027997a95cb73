/* The plugin's elements.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

#define GST_GPU_AUTHORS "The gst-gpufilters authors"

GST_ELEMENT_REGISTER_DECLARE (gpuanisodiff);
GST_ELEMENT_REGISTER_DECLARE (gpuminpick);
GST_ELEMENT_REGISTER_DECLARE (gpusobel);
