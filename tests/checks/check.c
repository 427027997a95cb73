/* Runs frames through an element, and fails the test unless it agrees with the
 * reference. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "check.h"
#include "picks.h"

#include <math.h>

/* Diffusion sharpens edges, and with them a float's rounding. One deep sample
 * in a thousand may be further than 1 from the reference, by this at most. */
#define LARGEST_OUTLIER 2

const gchar *const variants[N_SOBEL_VARIANTS] = { "vector", "tiled", "image" };
const gchar *const borders[N_BORDERS] = { "clamp", "mirror", "zero" };
const gchar *const elements[N_ELEMENTS] = { "gpusobel", "gpuanisodiff",
  "gpuminpick" };

Rig *
rig_new_for_kernel (gint index)
{
  static const struct {
    gint element, variant;
  } kernels[N_KERNELS] = { { 0, 0 }, { 0, 1 }, { 0, 2 }, { 1, 0 }, { 1, 1 },
    { 2, 0 }, { 2, 1 } };

  return rig_new (elements[kernels[index].element], "kernel-variant=%s",
      variants[kernels[index].variant]);
}

gboolean
rig_is (const Rig *rig, const gchar *element)
{
  return gst_structure_has_name (rig->settings, element);
}

GstStructure *
check_message (Rig *rig, gint width, gint height)
{
  GstStructure *message = rig_pop_element_message (rig);

  fail_unless (rig_is (rig, gst_structure_get_name (message)));
  fail_unless (message_double (message, "width") == width);
  fail_unless (message_double (message, "height") == height);
  return message;
}

gdouble
message_double (const GstStructure *message, const gchar *field)
{
  const GValue *value = gst_structure_get_value (message, field);
  g_auto (GValue) number = G_VALUE_INIT;

  g_value_init (&number, G_TYPE_DOUBLE);
  fail_unless (
      value && g_value_transform (value, &number), "no number named %s", field);
  return g_value_get_double (&number);
}

static void
check_statistic (const Rig *rig, const GstStructure *message,
    const gchar *field, gdouble lower, gdouble upper, gdouble tolerance)
{
  gdouble value;

  fail_unless (gst_structure_get_double (message, field, &value));
  fail_unless (
      value >= lower * (1 - tolerance) && value <= upper * (1 + tolerance),
      "%s: %s is %.8g, not %.8g to %.8g", rig->situation->str, field, value,
      lower, upper);
}

static void
check_statistics (const Rig *rig, const GstStructure *message,
    GradientStatistics lower, GradientStatistics upper)
{
  check_statistic (rig, message, "max-gradient", lower.max, upper.max, 1e-5);
  check_statistic (rig, message, "mean-gradient", lower.mean, upper.mean, 1e-4);
  check_statistic (rig, message, "rms-gradient", lower.rms, upper.rms, 1e-4);
}

/* What is only kept, neutral or binary has no rounding to excuse a difference.
 */
static gboolean
must_be_exact (const Rig *rig, const Picture *out, gint c)
{
  const Settings *settings = rig->settings;
  gboolean chroma = c > 0 && GST_VIDEO_INFO_IS_YUV (&out->info);

  if (c == 3)
    return TRUE;
  if (rig_is (rig, "gpuanisodiff"))
    return chroma && settings_is (settings, "components", "luma");
  if (settings_is (settings, "overlay", "true"))
    return FALSE;
  return chroma || settings_is (settings, "output", "canny") ||
      ((settings_number (settings, "threshold", 0) > 0 ||
           settings_is (settings, "auto-threshold", "true")) &&
          !settings_is (settings, "output", "direction"));
}

/* Each sample may lie anywhere between those of @one and @other. */
static void
compare (const Rig *rig, const Picture *out, const Picture *one,
    const Picture *other)
{
  gboolean allow_outliers =
      rig_is (rig, "gpuanisodiff") && picture_depth (out) > 8;
  gdouble peak = picture_peak (out);

  for (gint c = 0; c < out->n_components; c++) {
    Plane plane = out->components[c];
    gdouble tolerance = must_be_exact (rig, out, c) ? 0 : 1;
    gint outliers_left =
        allow_outliers && tolerance > 0 ? plane.width * plane.height / 1000 : 0;

    FOR_EACH_SAMPLE (plane, x, y) {
      gdouble a = CLAMP (AT (one->components[c], x, y), 0, peak);
      gdouble b = CLAMP (AT (other->components[c], x, y), 0, peak);
      gdouble wanted = CLAMP (AT (plane, x, y), MIN (a, b), MAX (a, b));
      gdouble miss = fabs (AT (plane, x, y) - round (wanted));

      if (!(miss <= tolerance) &&
          (outliers_left-- == 0 || !(miss <= LARGEST_OUTLIER)))
        ck_abort_msg ("%s: component %d at (%d, %d) is %g, not %.2f",
            rig->situation->str, c, x, y, AT (plane, x, y), wanted);
    }
  }
}

/* A picture for a reference to fill. */
static Picture *
expectation_new (const Picture *in, GstCaps *out_caps)
{
  Picture *expected = picture_new_for_caps (out_caps, PATTERN_BLACK);

  if (in->n_fields == 1)
    picture_make_progressive (expected);

  fail_unless (expected->info.width == in->info.width &&
      expected->info.height == in->info.height);
  return expected;
}

static Picture *
expect (const Rig *rig, const Picture *in, GstCaps *out_caps)
{
  Picture *expected = expectation_new (in, out_caps);

  if (rig_is (rig, "gpuanisodiff"))
    reference_diffusion (rig->settings, in, expected);
  else
    reference_sobel (rig->settings, in, BOUND_NONE, expected);
  return expected;
}

/* auto-threshold has no formula, but the picture must be that of the thresholds
 * that it reports. */
static void
adopt_thresholds (Settings *settings, const GstStructure *message)
{
  static const gchar *const names[] = { "threshold", "canny-low",
    "canny-high" };
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  fail_unless (message, "auto-threshold is checked only with post-messages");
  for (gint i = 0; i < COUNT (names); i++)
    gst_structure_set (settings, names[i], G_TYPE_STRING,
        g_ascii_dtostr (text, sizeof text, message_double (message, names[i])),
        NULL);
}

static void
check_sobel (Rig *rig, const Picture *in, const Picture *out)
{
  g_autoptr (GstStructure) settings = gst_structure_copy (rig->settings);
  g_autoptr (GstStructure) message =
      settings_is (settings, "post-messages", "true")
      ? check_message (rig, in->info.width, in->info.height)
      : NULL;
  g_autoptr (Picture) lower = expectation_new (in, out->caps);
  g_autoptr (Picture) upper = NULL;
  GradientStatistics least, most;

  if (settings_is (settings, "auto-threshold", "true"))
    adopt_thresholds (settings, message);
  least = most = reference_sobel (settings, in, BOUND_LOWER, lower);
  if (reference_sobel_has_bounds (settings)) {
    upper = expectation_new (in, out->caps);
    most = reference_sobel (settings, in, BOUND_UPPER, upper);
  }
  if (message)
    check_statistics (rig, message, least, most);
  compare (rig, out, lower, upper ? upper : lower);
}

GstBuffer *
check_buffer (Rig *rig, const Picture *picture, GstBuffer *buffer)
{
  GstBuffer *output = rig_process (rig, picture->caps, buffer);
  g_autoptr (Picture) out = rig_read (rig, output);

  if (rig_is (rig, "gpuminpick")) {
    g_autoptr (Picture) luma = reference_luma (picture);

    check_picks (rig, luma->components[0], output);
    fail_unless (settings_is (rig->settings, "draw", "true") ||
            picture_equal (out, picture),
        "%s: the frame changed", rig->situation->str);
  } else if (rig_is (rig, "gpusobel")) {
    check_sobel (rig, picture, out);
  } else {
    g_autoptr (Picture) expected = expect (rig, picture, out->caps);

    compare (rig, out, expected, expected);
  }
  return output;
}

Picture *
check_and_read (Rig *rig, const Picture *picture)
{
  g_autoptr (GstBuffer) output =
      check_buffer (rig, picture, picture_to_buffer (picture, NULL));

  return rig_read (rig, output);
}

void
check_picture (Rig *rig, const Picture *picture, const Layout *layout)
{
  gst_buffer_unref (
      check_buffer (rig, picture, picture_to_buffer (picture, layout)));
}

void
check_pattern (
    Rig *rig, const gchar *format, gint width, gint height, Pattern pattern)
{
  g_autoptr (Picture) picture = picture_new (format, width, height, pattern);

  check_picture (rig, picture, NULL);
}

void
check_every_pattern (Rig *rig, const gchar *format, gint width, gint height)
{
  for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++)
    check_pattern (rig, format, width, height, pattern);
}

void
check_every_size (Rig *rig, const gchar *format, Pattern pattern)
{
  static const gint far_boundaries[] = { 256, 512, 2048, 4096 };
  /* OpenCL promises no taller images, and PoCL has none on a small machine. */
  gint tallest =
      settings_is (rig->settings, "kernel-variant", "image") ? 8192 : 16384;

  for (gint width = 1; width <= 8; width++)
    for (gint height = 1; height <= 8; height++)
      check_pattern (rig, format, width, height, pattern);
  for (gint size = 9; size <= 136; size++) {
    check_pattern (rig, format, size, 1 + size % 11, pattern);
    check_pattern (rig, format, 1 + size % 37, size, pattern);
  }
  for (gint i = 0; i < COUNT (far_boundaries); i++)
    for (gint past = -1; past <= 3; past++)
      check_pattern (rig, format, far_boundaries[i] + past, 3, pattern);
  check_pattern (rig, format, 261, 131, pattern);
  check_pattern (rig, format, 16384, 2, pattern);
  check_pattern (rig, format, 2, tallest, pattern);
}

void
check_rigs_agree (
    Rig *const *rigs, gint n_rigs, const gchar *format, gint width, gint height)
{
  for (gint frame = 0; frame < 2 * N_PATTERNS; frame++) {
    g_autoptr (Picture) in = frame < N_PATTERNS
        ? picture_new (format, width, height, frame)
        : picture_new (format, 1 + frame % 4, 1 + frame % 7, PATTERN_NOISE);
    g_autoptr (Picture) first = check_and_read (rigs[0], in);

    for (gint i = 1; i < n_rigs; i++) {
      g_autoptr (Picture) other = check_and_read (rigs[i], in);

      fail_unless (picture_equal (first, other), "%s", rigs[i]->situation->str);
    }
  }
}

void
check_flat (Rig *rig, Plane plane, gdouble value)
{
  FOR_EACH_SAMPLE (plane, x, y)
    if (AT (plane, x, y) != value)
      ck_abort_msg ("%s: (%d, %d) of a %dx%d area is %g, not %g",
          rig->situation->str, x, y, plane.width, plane.height,
          AT (plane, x, y), value);
}

void
check_within_one (Rig *rig, Plane actual, Plane expected, const gchar *what)
{
  FOR_EACH_SAMPLE (expected, x, y)
    if (fabs (AT (actual, x, y) - AT (expected, x, y)) > 1)
      ck_abort_msg ("%s: (%d, %d) is %g, not %g as %s", rig->situation->str, x,
          y, AT (actual, x, y), AT (expected, x, y), what);
}

void
check_impulse (Rig *rig, gdouble height, const gdouble expected[9])
{
  g_autoptr (Picture) in = picture_new ("GRAY16_LE", 9, 9, PATTERN_BLACK);

  AT (in->components[0], 4, 4) = height;
  g_autoptr (Picture) out = check_and_read (rig, in);

  for (gint i = 0; i < 9; i++)
    check_flat (rig,
        plane_window (out->components[0], 3 + i % 3, 3 + i / 3, 1, 1),
        expected[i]);
}

void
check_rounding (Rig *rig, const Picture *picture)
{
  g_autoptr (Picture) out = rig_filter (rig, picture);
  g_autoptr (Picture) expected = expect (rig, picture, out->caps);
  Plane plane = out->components[0];
  gdouble bias = 0;

  FOR_EACH_SAMPLE (plane, x, y)
    bias += (AT (plane, x, y) - AT (expected->components[0], x, y)) /
        plane.width / plane.height;
  fail_unless (
      fabs (bias) < 0.05, "%s: biased by %g", rig->situation->str, bias);
}
