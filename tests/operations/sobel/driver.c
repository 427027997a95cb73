/* Drives gpusobel's operation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "operations/driver.h"
#include "operations/sobel/gpusobel.h"

static gboolean
get_params (const Settings *settings, G_GNUC_UNUSED const GpuFormat *format,
    gpointer params)
{
  *(GpuSobelParams *) params = (GpuSobelParams){
    .sigma = settings_number (settings, "sigma", 0),
    .all_components = driver_choice (settings, "components", "luma all", 0),
    .mask_size = (gint) settings_number (settings, "mask-size", 3),
    .operator_ =
        driver_choice (settings, "operator", "sobel scharr prewitt", 0),
    .norm = GPU_NORM_L1 + driver_choice (settings, "norm", "l1 l2", 1),
    .output = driver_choice (
        settings, "output", "magnitude x y direction canny corners", 0),
    .corner_window = (guint) settings_number (settings, "corner-window", 5),
    .border = driver_border (settings),
    .gain = settings_number (settings, "gain", 1),
    .normalize = settings_is (settings, "normalize", "true"),
    .normalize_clip = settings_number (settings, "normalize-clip", 0),
    .threshold = settings_number (settings, "threshold", 0),
    .canny_low = settings_number (settings, "canny-low", 12.5),
    .canny_high = settings_number (settings, "canny-high", 37.5),
    .auto_threshold = settings_is (settings, "auto-threshold", "true"),
    .region = driver_region (settings),
    .invert = settings_is (settings, "invert", "true"),
    .overlay = settings_is (settings, "overlay", "true"),
    .overlay_color =
        (guint) settings_number (settings, "overlay-color", 0xff00ff00),
    .report = settings_is (settings, "post-messages", "true"),
  };
  return TRUE;
}

static gboolean
get_results (
    GpuOperation *operation, gconstpointer params, GstStructure *fields)
{
  if (!((const GpuSobelParams *) params)->report)
    return FALSE;

  GpuGradientStats stats = gpu_sobel_get_stats (operation, params);

  gst_structure_set (fields, "max-gradient", G_TYPE_DOUBLE, stats.largest,
      "mean-gradient", G_TYPE_DOUBLE, stats.mean, "rms-gradient", G_TYPE_DOUBLE,
      stats.rms, "threshold", G_TYPE_DOUBLE, stats.threshold, "canny-low",
      G_TYPE_DOUBLE, stats.canny_low, "canny-high", G_TYPE_DOUBLE,
      stats.canny_high, NULL);
  return TRUE;
}

const Driver sobel_driver = {
  .name = "gpusobel",
  .operation = &gpu_sobel_class,
  .settings = "mask-size operator norm output border gain normalize threshold "
              "canny-low canny-high invert overlay overlay-color post-messages "
              "sigma components corner-window normalize-clip auto-threshold "
              "region-x region-y region-width region-height",
  .get_params = get_params,
  .get_results = get_results,
};
