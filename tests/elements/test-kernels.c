/* Every kernel once, on frames small enough for a simulator and between guard
 * pages. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

/* Each row runs on every variant. The sizes cross one tile boundary each way.
 */
static const struct {
  const gchar *element, *format;
  gint width, height;
  const gchar *settings;
} cases[] = {
  { "gpusobel", "GRAY8", 131, 35, "" },
  { "gpusobel", "GRAY8", 131, 11, "norm=l1 gain=4" },
  { "gpusobel", "GRAY8", 131, 11, "norm=l1 gain=3 invert=true border=mirror" },
  { "gpusobel", "P010_10LE", 133, 35,
      "mask-size=7 border=mirror normalize=true" },
  { "gpusobel", "RGB", 35, 11,
      "mask-size=5 border=zero output=direction post-messages=true" },
  { "gpusobel", "GRAY8", 131, 35, "output=canny" },
  { "gpusobel", "NV12,interlace-mode=interleaved", 35, 19,
      "output=canny overlay=true overlay-color=0xc0ff2080" },
  { "gpusobel", "YUY2", 35, 11, "overlay=true output=x" },
  { "gpusobel", "ARGB", 35, 11, "threshold=20" },
  { "gpusobel", "GRAY8", 69, 11,
      "output=canny sigma=1.4 auto-threshold=true post-messages=true" },
  /* The weak edges from its few seeds outlast a tiled flood. */
  { "gpusobel", "GRAY8", 35, 150, "output=canny canny-low=0 canny-high=140" },
  { "gpusobel", "GRAY16_LE", 69, 9,
      "output=corners normalize=true normalize-clip=0.1 region-x=19" },
  { "gpusobel", "NV12,interlace-mode=interleaved", 35, 10,
      "components=all sigma=0.8 output=direction mask-size=5 norm=l1" },
  { "gpusobel", "GRAY8", 35, 19, "output=corners border=mirror" },
  /* One of its tiles touches no edge. */
  { "gpusobel", "GRAY8", 105, 61, "output=corners sigma=1 border=mirror" },
  { "gpuanisodiff", "GRAY8", 67, 67, "" },
  { "gpuanisodiff", "GRAY16_BE", 19, 9,
      "iterations=17 kappa=1e5 conduction=exponential border=mirror" },
  { "gpuanisodiff", "NV12,interlace-mode=interleaved", 19, 11,
      "iterations=2 conduction=tukey neighbors=4 border=zero" },
  { "gpuanisodiff", "YUY2", 19, 5, "iterations=1 components=luma" },
  { "gpuanisodiff", "RGBA", 19, 5, "iterations=1" },
  { "gpuanisodiff", "v210", 19, 5, "iterations=1" },
  { "gpusobel", "GBRA_10BE", 35, 5, "" },
  { "gpuanisodiff", "GRAY16_LE", 35, 19, "temporal=4 min-value=20000" },
  { "gpuminpick", "GRAY8", 261, 19, "" },
  { "gpuminpick", "v210", 37, 9, "region-x=7 min-distance=3" },
  { "gpuminpick", "P010_10LE", 261, 9,
      "order=largest min-distance=6 count=20 draw=true" },
  { "gpuminpick", "RGB", 37, 9,
      "count=20 region-x=3 region-y=1 min-value=90 draw=true" },
  /* Its last vector ends at the guard page. */
  { "gpuminpick", "RGB", 48, 3, "" },
  { "gpuminpick", "GRAY16_LE", 77, 21,
      "peak-radius=2 center-radius=9 min-distance=7 region-x=5" },
  { "gpuminpick", "GRAY16_LE", 77, 37, "peak-radius=18 count=3 draw=true" },
};

static void
run_frame (
    Rig *rig, const gchar *format, gint width, gint height, Storage storage)
{
  g_autoptr (Picture) in = picture_new (format, width, height, PATTERN_SCENE);

  check_picture (
      rig, in, &(Layout){ .separate_planes = TRUE, .storage = storage });
}

GST_START_TEST (test_every_kernel)
{
  /* The small device has no images. */
  gint n_variants = g_str_equal (cases[__i__].element, "gpusobel") &&
          !g_getenv ("CL_PROBE_DEVICE")
      ? N_SOBEL_VARIANTS
      : N_VARIANTS;

  for (gint variant = 0; variant < n_variants; variant++) {
    g_autoptr (Rig) rig = rig_new (cases[__i__].element, "kernel-variant=%s %s",
        variants[variant], cases[__i__].settings);

    run_frame (rig, cases[__i__].format, cases[__i__].width,
        cases[__i__].height, STORAGE_GUARD_AFTER);
    run_frame (rig, cases[__i__].format, __i__ % 2 ? 1 : 17, __i__ % 2 ? 1 : 3,
        STORAGE_GUARD_BEFORE);
  }
}
GST_END_TEST;

GST_START_TEST (test_noise_kernel)
{
  /* The last block ends at the frame's last byte. */
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 34, 18, PATTERN_SCENE);
  const Layout layout = { .separate_planes = TRUE,
    .storage = STORAGE_GUARD_AFTER };
  gdouble kappas[N_VARIANTS];

  for (gint i = 0; i < N_VARIANTS; i++) {
    g_autoptr (Rig) rig =
        rig_new ("gpuanisodiff auto-kappa=true post-messages=true",
            "iterations=1 kernel-variant=%s", variants[i]);

    gst_buffer_unref (
        rig_process (rig, in->caps, picture_to_buffer (in, &layout)));
    g_autoptr (GstStructure) message = rig_pop_element_message (rig);
    kappas[i] = message_double (message, "kappa");
  }
  fail_unless (kappas[0] > 1 && kappas[0] == kappas[1]);
}
GST_END_TEST;

GST_START_TEST (test_every_matrix_kernel)
{
  static const MatrixLayout layouts[] = { { "F32LE", 4, 0,
                                              STORAGE_GUARD_BEFORE },
    { "S32LE", 20, 8, STORAGE_GUARD_AFTER } };
  g_autoptr (Rig) rig = rig_new_for_kernel (N_FILTER_KERNELS + __i__);

  for (gint i = 0; i < COUNT (layouts); i++) {
    check_random_matrix (rig, &layouts[i], 259, 5);
    check_random_matrix (rig, &layouts[i], 1, 1);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests, test_every_kernel, 0, COUNT (cases));
  tcase_add_test (tests, test_noise_kernel);
  tcase_add_loop_test (tests, test_every_matrix_kernel, 0, N_VARIANTS);
}
