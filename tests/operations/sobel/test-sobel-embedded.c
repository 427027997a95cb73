/* gpusobel on a device with no 64-bit integers and work-groups of 12.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "layer/clprobe.h"

/* On 16 bits, the exact strengths of the first three would take 64. */
static const gchar *const modes[] = { "", "threshold=9000",
  "output=canny canny-low=3000 canny-high=9000",
  "output=canny sigma=1 auto-threshold=true post-messages=true" };

GST_START_TEST (test_deep_samples_need_no_64_bit_integers)
{
  cl_probe_disguise (CL_PROBE_SMALL | CL_PROBE_EMBEDDED);
  g_autoptr (Rig) rig =
      rig_new ("gpusobel", "kernel-variant=tiled %s", modes[__i__]);

  check_every_pattern (rig, "GRAY16_LE", 83, 41);
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_deep_samples_need_no_64_bit_integers, 0, COUNT (modes));
}
