/* Which device is chosen, on machines that the tests cannot have.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "compute/gpudevicelist.h"

static const GpuDeviceInfo laptop[] = {
  { .name = "Old card",
      .type = CL_DEVICE_TYPE_GPU,
      .obstacle = "it is not available" },
  { .name = "Core i7", .type = CL_DEVICE_TYPE_CPU, .shares_memory = TRUE },
  { .name = "UHD Graphics 630",
      .type = CL_DEVICE_TYPE_GPU,
      .shares_memory = TRUE },
  { .name = "GeForce RTX 4090", .type = CL_DEVICE_TYPE_GPU },
  { .name = "GeForce GT 730", .type = CL_DEVICE_TYPE_GPU },
};

GST_START_TEST (test_a_card_comes_first_and_a_long_number_is_a_name)
{
  static const gchar *const choices[][2] = { { "auto", "GeForce RTX 4090" },
    { "gpu", "GeForce RTX 4090" }, { "cpu", "Core i7" },
    { "630", "UHD Graphics 630" }, { "730", "GeForce GT 730" } };
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof *laptop);

  g_array_append_vals (list, laptop, COUNT (laptop));
  for (gint i = 0; i < COUNT (choices); i++) {
    const GpuDeviceInfo *info =
        gpu_device_list_choose (list, choices[i][0], NULL);

    fail_unless_equals_string (info ? info->name : "none", choices[i][1]);
  }
}
GST_END_TEST;

GST_START_TEST (test_an_unusable_device_is_refused_with_the_reason)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof *laptop);
  g_autoptr (GError) error = NULL;

  g_array_append_vals (list, laptop, COUNT (laptop));
  fail_if (gpu_device_list_choose (list, "old card", &error));
  fail_unless (strstr (error->message, "unusable: it is not available"), "%s",
      error->message);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_test (tests, test_a_card_comes_first_and_a_long_number_is_a_name);
  tcase_add_test (tests, test_an_unusable_device_is_refused_with_the_reason);
}
