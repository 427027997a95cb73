/* A mosaic gives what its sites, or its luma, give as grey frames.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

#include <math.h>

typedef struct {
  const gchar *format;
  gint depth;
  const gchar *interlace_mode;
} Kind;

static const Kind kinds[] = { { "bggr", 8, NULL }, { "gbrg", 8, "progressive" },
  { "grbg10le", 10, NULL }, { "rggb10be", 10, NULL }, { "bggr16le", 16, NULL },
  { "gbrg16be", 16, NULL } };
static const gint sizes[][2] = { { 1, 1 }, { 2, 1 }, { 3, 5 }, { 66, 6 },
  { 131, 35 } };

/* The samples of a mosaic, held in grey. */
static Picture *
grey_new (const Kind *kind, gint width, gint height, Pattern pattern)
{
  Picture *grey = picture_new (
      kind->depth > 8 ? "GRAY16_LE" : "GRAY8", width, height, pattern);

  FOR_EACH_SAMPLE (grey->components[0], x, y)
    AT (grey->components[0], x, y) = floor (ldexp (
        AT (grey->components[0], x, y), kind->depth - picture_depth (grey)));
  return grey;
}

static gsize
place_of (const Kind *kind, Plane mosaic, gint x, gint y)
{
  return ((gsize) y * GST_ROUND_UP_4 (mosaic.width) + x) *
      (kind->depth > 8 ? 2 : 1);
}

static GstBuffer *
run_mosaic (Rig *rig, const Kind *kind, Plane mosaic)
{
  gsize size = place_of (kind, mosaic, 0, mosaic.height);
  g_autofree guint8 *bytes = g_malloc0 (size);
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-bayer", "format",
      G_TYPE_STRING, kind->format, "width", G_TYPE_INT, mosaic.width, "height",
      G_TYPE_INT, mosaic.height, "framerate", GST_TYPE_FRACTION, 30, 1, NULL);
  gboolean big = g_str_has_suffix (kind->format, "be");

  if (kind->interlace_mode)
    gst_caps_set_simple (
        caps, "interlace-mode", G_TYPE_STRING, kind->interlace_mode, NULL);
  FOR_EACH_SAMPLE (mosaic, x, y) {
    guint8 *at = bytes + place_of (kind, mosaic, x, y);

    at[big] = (guint) AT (mosaic, x, y) & 255;
    if (kind->depth > 8)
      at[!big] = (guint) AT (mosaic, x, y) >> 8;
  }
  return rig_process (
      rig, caps, buffer_new_stored (STORAGE_GUARD_AFTER, bytes, size));
}

static gdouble
read_mosaic (GstBuffer *buffer, const Kind *kind, Plane mosaic, gint x, gint y)
{
  guint8 at[2] = { 0 };

  gst_buffer_extract (
      buffer, place_of (kind, mosaic, x, y), at, kind->depth > 8 ? 2 : 1);
  return g_str_has_suffix (kind->format, "be") ? GST_READ_UINT16_BE (at)
                                               : GST_READ_UINT16_LE (at);
}

static Picture *
luma_new (const Kind *kind, Plane mosaic)
{
  Picture *luma = grey_new (kind, mosaic.width, mosaic.height, PATTERN_BLACK);

  FOR_EACH_SAMPLE (mosaic, x, y) {
    gdouble sum = 0;

    for (gint dy = -1; dy <= 1; dy++)
      for (gint dx = -1; dx <= 1; dx++)
        sum += (2 - ABS (dx)) * (2 - ABS (dy)) *
            reference_sample ("mirror", mosaic, x + dx, y + dy);
    AT (luma->components[0], x, y) = floor (sum / 16 + 0.5);
  }
  return luma;
}

static void
check_sites (Rig *rig, const Kind *kind, Plane mosaic)
{
  g_autoptr (GstBuffer) output = run_mosaic (rig, kind, mosaic);

  for (gint left = 0; left < MIN (mosaic.width, 2); left++) {
    for (gint top = 0; top < MIN (mosaic.height, 2); top++) {
      gint width = (mosaic.width + 1 - left) / 2,
           height = (mosaic.height + 1 - top) / 2;
      g_autoptr (Picture) site = picture_new_scratch (width, height);
      g_autoptr (Picture) expected = picture_new_scratch (width, height);

      FOR_EACH_SAMPLE (site->components[0], x, y)
        AT (site->components[0], x, y) = AT (mosaic, 2 * x + left, 2 * y + top);
      reference_diffusion (rig->settings, site, expected);
      FOR_EACH_SAMPLE (site->components[0], x, y)
        if (fabs (
                read_mosaic (output, kind, mosaic, 2 * x + left, 2 * y + top) -
                AT (expected->components[0], x, y)) > 1)
          ck_abort_msg ("%s: site %d, %d is wrong at (%d, %d)",
              rig->situation->str, left, top, x, y);
    }
  }
}

static void
check_edges (Rig *rig, const Kind *kind, Plane mosaic)
{
  g_autoptr (GstBuffer) output = run_mosaic (rig, kind, mosaic);
  g_autoptr (Picture) out = rig_read (rig, output);
  g_autoptr (Picture) luma = luma_new (kind, mosaic);
  g_autoptr (Picture) expected =
      picture_new_for_caps (out->caps, PATTERN_BLACK);

  fail_unless (out->info.finfo == luma->info.finfo);
  FOR_EACH_SAMPLE (mosaic, x, y)
    AT (luma->components[0], x, y) *=
        picture_peak (luma) / ((1 << kind->depth) - 1);
  reference_sobel (rig->settings, luma, BOUND_NONE, expected);
  check_within_one (
      rig, out->components[0], expected->components[0], "in the reference");
}

static void
check_mosaic_picks (Rig *rig, const Kind *kind, Plane mosaic)
{
  g_autoptr (GstBuffer) output = run_mosaic (rig, kind, mosaic);
  g_autoptr (Picture) luma = luma_new (kind, mosaic);

  check_picks (rig, luma->components[0], output);
}

static void (*const checks[N_ELEMENTS]) (Rig *, const Kind *,
    Plane) = { check_edges, check_sites, check_mosaic_picks };

GST_START_TEST (test_every_element)
{
  const Kind *kind = &kinds[__i__ / N_ELEMENTS];
  g_autoptr (Rig) rig = rig_new (elements[__i__ % N_ELEMENTS],
      "kernel-variant=%s", variants[kind == &kinds[1]]);

  for (gint i = 0; i < COUNT (sizes); i++) {
    g_autoptr (Picture) mosaic =
        grey_new (kind, sizes[i][0], sizes[i][1], PATTERN_SCENE);

    checks[__i__ % N_ELEMENTS](rig, kind, mosaic->components[0]);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_mosaic_is_whole_whatever_its_interlace_mode)
{
  static const gchar *const modes[] = { "interleaved", "fields", "alternate" };
  const Kind kind = { "bggr", 8, modes[__i__ / N_ELEMENTS] };
  g_autoptr (Rig) rig = rig_new (elements[__i__ % N_ELEMENTS], NULL);
  g_autoptr (Picture) mosaic = grey_new (&kind, 70, 36, PATTERN_SCENE);

  checks[__i__ % N_ELEMENTS](rig, &kind, mosaic->components[0]);
}
GST_END_TEST;

GST_START_TEST (test_a_crop_keeps_the_order_of_the_sites)
{
  const Kind *kind = &kinds[0];
  g_autoptr (Picture) whole = grey_new (kind, 40, 20, PATTERN_NOISE);
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-bayer,format=bggr,width=32,height=12,framerate=30/1");
  g_autoptr (Rig) rig = rig_new ("gpuanisodiff", "iterations=0");
  GstBuffer *input = picture_to_buffer (whole, &(Layout){ 0 });
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (input);
  Plane window = plane_window (whole->components[0], 4, 2, 32, 12);

  crop->x = 5;
  crop->y = 3;
  crop->width = 32;
  crop->height = 12;
  g_autoptr (GstBuffer) output = rig_process (rig, caps, input);

  FOR_EACH_SAMPLE (window, x, y)
    fail_unless (read_mosaic (output, kind, window, x, y) == AT (window, x, y));
}
GST_END_TEST;

/* Without centres, luma is made only near each pick. */
GST_START_TEST (test_picks_in_a_region_see_the_mosaic_around_it)
{
  static const gchar *const settings[] = { "min-distance=1", "min-distance=40",
    "min-distance=300", "min-distance=9 center-radius=3" };
  const Kind *kind = &kinds[__i__ ? 5 : 0];
  g_autoptr (Rig) rig = rig_new ("gpuminpick",
      "kernel-variant=vector count=60 region-x=5 region-y=3 region-width=1090");

  for (gint i = 0; i < COUNT (settings); i++) {
    g_autoptr (Picture) mosaic =
        grey_new (kind, 1101, 150, i % 2 ? PATTERN_SCENE : PATTERN_NOISE);

    rig_set (rig, "%s", settings[i]);
    check_mosaic_picks (rig, kind, mosaic->components[0]);
  }
}
GST_END_TEST;

/* The regions end in a short segment, at the border, and within one vector. */
GST_START_TEST (test_picks_follow_order_and_range_in_any_columns)
{
  static const gint regions[][2] = { { 0, 0 }, { 0, 261 }, { 40, 259 },
    { 299, 1 }, { 0, 1 }, { 100, 7 } };
  const Kind *kind = &kinds[__i__];
  gint peak = (1 << kind->depth) - 1;
  g_autoptr (Picture) mosaic = grey_new (kind, 300, 11, PATTERN_NOISE);
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "kernel-variant=vector count=40");

  for (gint i = 0; i < 4 * COUNT (regions); i++) {
    gint margin = i / 2 % 2 ? peak * 2 / 5 : 0;

    rig_set (rig,
        "order=%s min-value=%d max-value=%d region-x=%d region-width=%d",
        i % 2 ? "largest" : "smallest", margin, peak - margin,
        regions[i / 4][0], regions[i / 4][1]);
    check_mosaic_picks (rig, kind, mosaic->components[0]);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_site_is_averaged_along_its_own_motion)
{
  g_autoptr (Rig) bayer = rig_new ("gpuanisodiff", "temporal=8");
  g_autoptr (Rig) grey = rig_new ("gpuanisodiff", "temporal=8");
  g_autoptr (Picture) scene = grey_new (kinds, 200, 150, PATTERN_SCENE);
  gint left = __i__ % 2, top = __i__ / 2;
  g_autoptr (Picture) site =
      grey_new (kinds, 81 - left, 61 - top, PATTERN_BLACK);

  for (gint frame = 0; frame < 4; frame++) {
    Plane mosaic =
        plane_window (scene->components[0], 4 * frame, 2 * frame, 161, 121);
    g_autoptr (GstBuffer) output = run_mosaic (bayer, kinds, mosaic);

    FOR_EACH_SAMPLE (site->components[0], x, y)
      AT (site->components[0], x, y) = AT (mosaic, 2 * x + left, 2 * y + top);
    g_autoptr (Picture) expected = rig_filter (grey, site);
    FOR_EACH_SAMPLE (site->components[0], x, y)
      if (read_mosaic (output, kinds, mosaic, 2 * x + left, 2 * y + top) !=
          AT (expected->components[0], x, y))
        ck_abort_msg ("frame %d is wrong at (%d, %d)", frame, x, y);
  }
  /* Three of its sites have no sample. */
  gst_buffer_unref (run_mosaic (
      bayer, kinds, plane_window (scene->components[0], 0, 0, 1, 1)));
}
GST_END_TEST;

GST_START_TEST (test_marks_are_drawn_on_the_mosaic)
{
  g_autoptr (Rig) rig =
      rig_new ("gpuminpick", "count=1 order=largest draw=true");
  g_autoptr (Picture) picture = grey_new (kinds, 41, 41, PATTERN_BLACK);
  Plane mosaic = picture->components[0];

  AT (mosaic, 20, 20) = 99;
  g_autoptr (GstBuffer) output = run_mosaic (rig, kinds, mosaic);
  FOR_EACH_SAMPLE (mosaic, x, y)
    fail_unless (read_mosaic (output, kinds, mosaic, x, y) ==
        (MAX (ABS (x - 20), ABS (y - 20)) == 5 ? 255 : AT (mosaic, x, y)));
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (
      tests, test_every_element, 0, N_ELEMENTS * COUNT (kinds));
  tcase_add_loop_test (
      tests, test_picks_in_a_region_see_the_mosaic_around_it, 0, 2);
  tcase_add_loop_test (tests, test_picks_follow_order_and_range_in_any_columns,
      0, COUNT (kinds));
  tcase_add_loop_test (tests,
      test_a_mosaic_is_whole_whatever_its_interlace_mode, 0, 3 * N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_a_site_is_averaged_along_its_own_motion, 0, 4);
  tcase_add_test (tests, test_marks_are_drawn_on_the_mosaic);
  tcase_add_test (tests, test_a_crop_keeps_the_order_of_the_sites);
}
