/* The example filter of docs/design.md.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/check.h"
#include "layer/clprobe.h"

#include <math.h>

GST_DEBUG_CATEGORY (gst_gpu_debug);
GST_ELEMENT_REGISTER_DECLARE (gpublur);

static gdouble
blurred (Plane plane, gint x, gint y)
{
  gdouble sum = 0;

  for (gint dy = -1; dy <= 1; dy++)
    for (gint dx = -1; dx <= 1; dx++)
      sum += (2 - ABS (dx)) * (2 - ABS (dy)) *
          reference_sample ("mirror", plane, x + dx, y + dy);
  return floor (sum / 16 + 0.5);
}

static void
check_blur (Rig *rig, const Picture *in)
{
  g_autoptr (GstBuffer) output = rig_process (rig, in->caps,
      picture_to_buffer (in, &(Layout){ .storage = STORAGE_GUARD_AFTER }));
  g_autoptr (Picture) out = rig_read (rig, output);

  for (gint i = 0; i < in->n_components * in->n_fields; i++) {
    gint c = i / in->n_fields;
    Plane before =
        plane_field (in->components[c], i % in->n_fields, in->n_fields);
    Plane after =
        plane_field (out->components[c], i % in->n_fields, in->n_fields);

    FOR_EACH_SAMPLE (before, x, y)
      if (AT (after, x, y) !=
          (c == 3 ? AT (before, x, y) : blurred (before, x, y)))
        ck_abort_msg (
            "%s: component %d at (%d, %d)", rig->situation->str, c, x, y);
  }
}

GST_START_TEST (test_it_is_exact_up_to_its_borders)
{
  static const gchar *const formats[] = { "I420,interlace-mode=interleaved",
    "RGBA" };
  static const gint sizes[][2] = { { 1, 1 }, { 2, 3 }, { 16, 8 }, { 131, 35 },
    { 4100, 4 } };

  /* A device that calls itself a GPU gets the tiled variant. */
  cl_probe_disguise (__i__ ? CL_PROBE_GPU : 0);
  g_autoptr (Rig) rig = rig_new ("gpublur", NULL);

  for (gint i = 0; i < COUNT (formats) * COUNT (sizes); i++) {
    const gint *size = sizes[i % COUNT (sizes)];
    g_autoptr (Picture) in = picture_new (
        formats[i / COUNT (sizes)], size[0], size[1], PATTERN_NOISE);

    check_blur (rig, in);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  GST_DEBUG_CATEGORY_INIT (gst_gpu_debug, "gpublur", 0, NULL);
  GST_ELEMENT_REGISTER (gpublur, NULL);
  tcase_add_loop_test (tests, test_it_is_exact_up_to_its_borders, 0, 2);
}
