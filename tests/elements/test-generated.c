/* Seeded random cases: format, size, layout, interlacing and every property
 * together. SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

#include <math.h>

/* A case is one choice of kernel, which costs a compilation, and many frames,
 * which are cheap. */
#define FRAMES_PER_CASE 25

#define CHOOSE(rand, array) ((array)[g_rand_int_range (rand, 0, COUNT (array))])

static gboolean
one_in (GRand *rand, gint n)
{
  return g_rand_int_range (rand, 0, n) == 0;
}

/* Either end of the legal range, or more often a value of any magnitude up to
 * @typical. */
static gdouble
random_number (GRand *rand, gdouble minimum, gdouble maximum, gdouble typical)
{
  gdouble value = typical * pow (0.002, g_rand_double (rand));

  if (one_in (rand, 4))
    return g_rand_boolean (rand) ? minimum : maximum;
  if (one_in (rand, 8))
    value = pow (10, g_rand_double_range (rand, -40, 40));
  return CLAMP (value, minimum, maximum);
}

static gdouble
typical_limit (const gchar *property, gdouble peak)
{
  static const struct {
    const gchar *prefix;
    gdouble limit;
  } limits[] = { { "gain", 50 }, { "delta-t", 2 }, { "iterations", 40 },
    { "count", 1024 }, { "min-distance", 100 }, { "peak-radius", 256 },
    { "center-radius", 64 }, { "region-", 200 }, { "roi-size", 100 },
    { "sigma", 8 }, { "corner-window", 60 }, { "normalize-clip", 0.5 } };

  for (gint i = 0; i < COUNT (limits); i++)
    if (g_str_has_prefix (property, limits[i].prefix))
      return limits[i].limit;
  return peak;
}

static void
randomize_number (Rig *rig, GRand *rand, GParamSpec *spec, gdouble peak)
{
  gdouble typical = typical_limit (spec->name, peak);

  if (G_IS_PARAM_SPEC_DOUBLE (spec)) {
    const GParamSpecDouble *range = G_PARAM_SPEC_DOUBLE (spec);
    gdouble value =
        random_number (rand, range->minimum, range->maximum, typical);

    /* Half the time the default, or thresholds and limits would mask most of
     * what is computed. */
    rig_set (rig, "%s=%.17g", spec->name,
        g_rand_boolean (rand) ? value : range->default_value);
  } else if (g_str_equal (spec->name, "overlay-color")) {
    rig_set (rig, "%s=%u", spec->name, g_rand_int (rand));
  } else {
    const GParamSpecUInt *range = G_PARAM_SPEC_UINT (spec);
    gdouble value =
        random_number (rand, range->minimum, range->maximum, typical);

    rig_set (rig, "%s=%u", spec->name,
        one_in (rand, 3) ? range->default_value : (guint) value);
  }
}

static void
randomize_choice (Rig *rig, GRand *rand, GParamSpec *spec)
{
  if (G_IS_PARAM_SPEC_BOOLEAN (spec)) {
    rig_set (rig, "%s=%s", spec->name, one_in (rand, 3) ? "true" : "false");
  } else {
    const GEnumClass *choices = G_PARAM_SPEC_ENUM (spec)->enum_class;

    rig_set (rig, "%s=%s", spec->name,
        choices->values[g_rand_int_range (rand, 0, (gint) choices->n_values)]
            .value_nick);
  }
}

/* Sets the element's numbers, and with @choices its enums and booleans too. */
static void
randomize_properties (Rig *rig, GRand *rand, gboolean choices, gdouble peak)
{
  /* The references have no formula for these. */
  static const gchar *const left_alone[] = { "kernel-variant", "qos",
    "auto-kappa", "auto-threshold", "temporal", "value-depth", NULL };
  guint n_specs;
  g_autofree GParamSpec **specs = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (rig->harness->element), &n_specs);

  for (guint i = 0; i < n_specs; i++) {
    if (g_strv_contains (left_alone, specs[i]->name))
      continue;
    if (G_IS_PARAM_SPEC_DOUBLE (specs[i]) || G_IS_PARAM_SPEC_UINT (specs[i]))
      randomize_number (rig, rand, specs[i], peak);
    else if (choices &&
        (G_IS_PARAM_SPEC_BOOLEAN (specs[i]) || G_IS_PARAM_SPEC_ENUM (specs[i])))
      randomize_choice (rig, rand, specs[i]);
  }

  /* Past 15 iterations no accuracy is promised, since edges amplify rounding.
   * Without edges it still holds. */
  if (settings_number (rig->settings, "iterations", 0) > 15)
    rig_set (rig, "kappa=%g", 4 * peak);
}

static gint
random_size (GRand *rand, gint limit)
{
  return (gint) pow (limit + 1, g_rand_double (rand));
}

static void
check_random_frame (Rig *rig, GRand *rand, const gchar *format, gboolean first)
{
  static const gchar *const modes[] = { "progressive", "progressive",
    "interleaved", "mixed" };
  const GstVideoFormatInfo *info =
      gst_video_format_get_info (gst_video_format_from_string (format));
  gint range = g_rand_int_range (rand, 1, 3);
  gint matrix =
      GST_VIDEO_FORMAT_INFO_IS_YUV (info) ? g_rand_int_range (rand, 2, 7) : 1;
  g_autofree gchar *fields =
      g_strdup_printf ("%s,interlace-mode=%s,colorimetry=%d:%d:0:0", format,
          CHOOSE (rand, modes), range, matrix);
  Layout layout = { 0 };

  randomize_properties (rig, rand, first, (1 << info->depth[0]) - 1);

  /* Keeps the reference quick. */
  gboolean slow = settings_number (rig->settings, "iterations", 0) > 40;
  gint width = random_size (rand, slow ? 70 : 600);
  gint height = random_size (rand, slow ? 10 : 150);
  g_autoptr (Picture) in = picture_new (
      fields, width, height, g_rand_int_range (rand, 0, PATTERN_BLACK + 1));

  if (in->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
      one_in (rand, 2))
    picture_make_progressive (in);
  layout.row_padding = random_size (rand, 100) - 1;
  layout.plane_padding = random_size (rand, 100) - 1;
  layout.bottom_up = one_in (rand, 5);
  layout.reversed_planes = one_in (rand, 5);
  layout.separate_planes = one_in (rand, 3);
  layout.stray_bits = one_in (rand, 3);
  layout.storage = g_rand_int_range (rand, 0, N_STORAGES);
  check_picture (rig, in, one_in (rand, 5) ? NULL : &layout);
}

GST_START_TEST (test_generated_frames)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (Rig) rig = rig_new_for_kernel (__i__ % N_KERNELS);
  const gchar *format = CHOOSE (rand, video_formats);

  if (rig_is (rig, "gpusobel") && one_in (rand, 4))
    gst_harness_set_sink_caps_str (rig->harness,
        g_rand_boolean (rand) ? "video/x-raw,format=GRAY8"
                              : "video/x-raw,format=GRAY16_LE");
  for (gint frame = 0; frame < FRAMES_PER_CASE; frame++)
    check_random_frame (rig, rand, format, frame == 0);
}
GST_END_TEST;

GST_START_TEST (test_generated_matrices)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  g_autoptr (Rig) rig =
      rig_new_for_kernel (N_FILTER_KERNELS + __i__ % N_VARIANTS);
  MatrixLayout layout = { .format = matrix_formats[__i__ % N_MATRIX_FORMATS],
    .record_size = 4 * random_size (rand, 64) };

  layout.value_offset = 4 * g_rand_int_range (rand, 0, layout.record_size / 4);
  for (gint frame = 0; frame < FRAMES_PER_CASE; frame++) {
    gint width = random_size (rand, 600);

    randomize_properties (rig, rand, frame == 0, G_MAXUINT32);
    layout.storage = g_rand_int_range (rand, 0, N_STORAGES);
    check_random_matrix (rig, &layout, width, random_size (rand, 60));
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  /* The loop index, which a failure prints, is the seed. GENERATED_CASES=1000
   * searches further. */
  const gchar *text = g_getenv ("GENERATED_CASES");
  gint n_cases = text ? (gint) g_ascii_strtoll (text, NULL, 10) : 4 * N_KERNELS;

  tcase_add_loop_test (tests, test_generated_frames, 0, n_cases);
  tcase_add_loop_test (tests, test_generated_matrices, 0, n_cases / 4);
}
