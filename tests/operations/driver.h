/* How the tests' settings become an operation's parameters, with no element.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "compute/gpuoperation.h"
#include "support/settings.h"

typedef struct {
  const gchar *name;
  const GpuOperationClass *operation;
  /* The names that it takes, between spaces. */
  const gchar *settings;
  /* Returns whether the job needs an output. */
  gboolean (*get_params) (
      const Settings *settings, const GpuFormat *format, gpointer params);
  /* Adds the fields that the element's message would have. Returns whether
   * there would be a message. */
  gboolean (*get_results) (
      GpuOperation *operation, gconstpointer params, GstStructure *fields);
} Driver;

extern const Driver anisodiff_driver, minpick_driver, sobel_driver;

/* The place of the setting's value in @nicks, which are between spaces. Fails
 * the test if it is not there. */
gint driver_choice (const Settings *settings, const gchar *name,
    const gchar *nicks, gint fallback);
GpuBorder driver_border (const Settings *settings);
GpuRegion driver_region (const Settings *settings);

/* The device that device=auto takes. */
GpuDevice *open_device (void);

/* Fails the test with the error's message. */
#define assert_ok(success, error) \
  fail_unless (success, "%s: %s", #success, (error) ? (error)->message : "")
