/* Drives gpuanisodiff's operation.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "operations/driver.h"
#include "operations/anisodiff/gpuanisodiff.h"

#include <math.h>

static gboolean
get_params (const Settings *settings, G_GNUC_UNUSED const GpuFormat *format,
    gpointer params)
{
  *(GpuAnisodiffParams *) params = (GpuAnisodiffParams){
    .kappa = settings_number (settings, "kappa", 15),
    .auto_kappa = settings_is (settings, "auto-kappa", "true"),
    .delta_t = settings_number (settings, "delta-t", 1.0 / 7),
    .iterations = (guint) settings_number (settings, "iterations", 5),
    .conduction = GPU_CONDUCTION_EXPONENTIAL +
        driver_choice (
            settings, "conduction", "exponential quadratic tukey", 1),
    .neighbors = (gint) settings_number (settings, "neighbors", 8),
    .components = driver_choice (settings, "components", "all luma", 0),
    .border = driver_border (settings),
    .temporal = (guint) settings_number (settings, "temporal", 0),
    .min_value = settings_number (settings, "min-value", -INFINITY),
    .max_value = settings_number (settings, "max-value", INFINITY),
    .report = settings_is (settings, "post-messages", "true"),
  };
  return TRUE;
}

static gboolean
get_results (GpuOperation *operation, gconstpointer data, GstStructure *fields)
{
  const GpuAnisodiffParams *params = data;

  gst_structure_set (fields, "kappa", G_TYPE_DOUBLE,
      gpu_anisodiff_get_measured_kappa (operation, params), NULL);
  return params->report && params->auto_kappa;
}

const Driver anisodiff_driver = {
  .name = "gpuanisodiff",
  .operation = &gpu_anisodiff_class,
  .settings = "kappa auto-kappa delta-t iterations conduction neighbors "
              "components border temporal min-value max-value post-messages",
  .get_params = get_params,
  .get_results = get_results,
};
