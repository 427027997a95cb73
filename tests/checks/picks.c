/* Checks what gpuminpick reports, for pictures and for matrices of records.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picks.h"
#include "reference/pick.h"

#include <math.h>

/* In pixels. The kernels add their weights as floats. */
#define CENTER_TOLERANCE 1e-3

const gchar *const matrix_formats[N_MATRIX_FORMATS] = { "S32LE", "U32LE",
  "F32LE" };

typedef union {
  guint32 u32;
  gint32 s32;
  gfloat f32;
} Word;

static const GValue *
array_field (const GstStructure *fields, const gchar *name, guint count)
{
  const GValue *array = gst_structure_get_value (fields, name);

  fail_unless (array && GST_VALUE_HOLDS_ARRAY (array) &&
          gst_value_array_get_size (array) == count,
      "%s is not an array of %u", name, count);
  return array;
}

gdouble
pick_field (const GstStructure *fields, const gchar *name, guint rank)
{
  guint count;

  fail_unless (gst_structure_get_uint (fields, "count", &count));
  fail_unless (rank < count, "there is no pick %u", rank);
  const GValue *item =
      gst_value_array_get_value (array_field (fields, name, count), rank);

  return G_VALUE_HOLDS_UINT (item) ? g_value_get_uint (item)
                                   : g_value_get_double (item);
}

static GArray *
picks_from_fields (const GstStructure *fields)
{
  GArray *picks = g_array_new (FALSE, FALSE, sizeof (Pick));
  guint count;

  fail_unless (gst_structure_get_uint (fields, "count", &count));
  const GValue *x = array_field (fields, "x", count);
  const GValue *y = array_field (fields, "y", count);
  const GValue *value = array_field (fields, "value", count);

  for (guint i = 0; i < count; i++) {
    Pick pick = { (gint) g_value_get_uint (gst_value_array_get_value (x, i)),
      (gint) g_value_get_uint (gst_value_array_get_value (y, i)),
      g_value_get_double (gst_value_array_get_value (value, i)) };

    g_array_append_val (picks, pick);
  }
  return picks;
}

const GstStructure *
meta_fields (GstBuffer *buffer)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, "GstGpuMinPickMeta");

  fail_unless (meta, "no GstGpuMinPickMeta");
  return gst_custom_meta_get_structure (meta);
}

GArray *
picks_from_meta (GstBuffer *buffer)
{
  return picks_from_fields (meta_fields (buffer));
}

static void
check_centers (
    Rig *rig, const GstStructure *fields, const GArray *picks, Plane values)
{
  gboolean is_on = settings_number (rig->settings, "center-radius", 0) > 0;

  fail_unless_equals_int (gst_structure_has_field (fields, "center-x"), is_on);
  fail_unless_equals_int (gst_structure_has_field (fields, "center-y"), is_on);
  if (!is_on)
    return;

  const GValue *x = array_field (fields, "center-x", picks->len);
  const GValue *y = array_field (fields, "center-y", picks->len);
  for (guint i = 0; i < picks->len; i++) {
    Center got = { g_value_get_double (gst_value_array_get_value (x, i)),
      g_value_get_double (gst_value_array_get_value (y, i)) };
    Center wanted = reference_center (
        rig->settings, values, g_array_index (picks, Pick, i));

    if (!(hypot (got.x - wanted.x, got.y - wanted.y) < CENTER_TOLERANCE))
      ck_abort_msg ("%s: centre %u is (%.5f, %.5f), not (%.5f, %.5f)",
          rig->situation->str, i, got.x, got.y, wanted.x, wanted.y);
  }
}

/* With @matrix, also checks the records against it. */
static void
check_fields (Rig *rig, const GstStructure *fields, const GArray *expected,
    Plane values, const guint8 *matrix, gsize record_size)
{
  g_autoptr (GArray) picks = picks_from_fields (fields);
  g_autoptr (GstBuffer) records = NULL;

  fail_unless (picks->len == expected->len, "%s: %u picks, not %u",
      rig->situation->str, picks->len, expected->len);
  if (matrix) {
    fail_unless (
        gst_structure_get (fields, "records", GST_TYPE_BUFFER, &records, NULL));
    fail_unless_equals_uint64 (
        gst_buffer_get_size (records), picks->len * record_size);
  }

  for (guint i = 0; i < picks->len; i++) {
    Pick got = g_array_index (picks, Pick, i),
         wanted = g_array_index (expected, Pick, i);
    gsize index = (gsize) wanted.y * values.width + wanted.x;

    if (got.x != wanted.x || got.y != wanted.y || got.value != wanted.value)
      ck_abort_msg ("%s: pick %u is %.10g at (%d, %d), not %.10g at (%d, %d)",
          rig->situation->str, i, got.value, got.x, got.y, wanted.value,
          wanted.x, wanted.y);
    if (matrix &&
        gst_buffer_memcmp (records, i * record_size,
            matrix + index * record_size, record_size))
      ck_abort_msg ("%s: record %u differs", rig->situation->str, i);
  }
  check_centers (rig, fields, picks, values);
}

static void
check_reports (Rig *rig, Plane values, GstBuffer *output, const guint8 *matrix,
    gsize record_size)
{
  g_autoptr (GArray) expected = reference_pick (rig->settings, values);

  if (rig->harness)
    check_fields (
        rig, meta_fields (output), expected, values, matrix, record_size);
  if (!settings_is (rig->settings, "post-messages", "false")) {
    g_autoptr (GstStructure) message =
        check_message (rig, values.width, values.height);

    check_fields (rig, message, expected, values, matrix, record_size);
  }
}

void
check_picks (Rig *rig, Plane values, GstBuffer *output)
{
  check_reports (rig, values, output, NULL, 0);
}

GArray *
check_and_pick (Rig *rig, const Picture *picture)
{
  g_autoptr (Picture) luma = reference_luma (picture);

  /* After this, the reference's picks are known to be the rig's. */
  check_picture (rig, picture, NULL);
  return reference_pick (rig->settings, luma->components[0]);
}

GstCaps *
matrix_caps_new (const MatrixLayout *layout, gint width, gint height)
{
  GstCaps *caps = gst_caps_new_simple ("application/x-gpu-matrix", "format",
      G_TYPE_STRING, layout->format, "width", G_TYPE_INT, width, "height",
      G_TYPE_INT, height, NULL);

  /* Leave the defaults to the element. */
  if (layout->record_size != 4)
    gst_caps_set_simple (
        caps, "record-size", G_TYPE_INT, layout->record_size, NULL);
  if (layout->value_offset != 0)
    gst_caps_set_simple (
        caps, "value-offset", G_TYPE_INT, layout->value_offset, NULL);
  return caps;
}

static guint32
encode (const MatrixLayout *layout, gdouble value)
{
  return layout->format[0] == 'F' ? (Word){ .f32 = (gfloat) value }.u32
                                  : (guint32) (gint64) value;
}

static gdouble
decode (const MatrixLayout *layout, Word word)
{
  if (layout->format[0] == 'F')
    return word.f32;
  return layout->format[0] == 'S' ? (gdouble) word.s32 : (gdouble) word.u32;
}

void
check_matrix (Rig *rig, const MatrixLayout *layout, Plane values)
{
  g_autoptr (GstCaps) caps =
      matrix_caps_new (layout, values.width, values.height);
  gsize size = (gsize) values.width * values.height * layout->record_size;
  g_autofree guint8 *matrix = g_malloc (size);
  guint8 *record = matrix;

  for (gsize i = 0; i < size; i += 4)
    GST_WRITE_UINT32_LE (matrix + i, (guint32) (i * 2654435761U));
  FOR_EACH_SAMPLE (values, x, y) {
    GST_WRITE_UINT32_LE (
        record + layout->value_offset, encode (layout, AT (values, x, y)));
    record += layout->record_size;
  }

  g_autoptr (GstBuffer) output = rig_process (
      rig, caps, buffer_new_stored (layout->storage, matrix, size));
  check_reports (rig, values, output, matrix, layout->record_size);
  fail_unless (
      gst_buffer_memcmp (output, 0, matrix, size) == 0, "the matrix changed");
  fail_if (gst_buffer_get_video_region_of_interest_meta (output));
}

void
check_random_matrix (
    Rig *rig, const MatrixLayout *layout, gint width, gint height)
{
  /* As floats: both zeros, the smallest denormals, both infinities, and NaN of
   * both signs. */
  static const guint32 extremes[] = { 0, 0x80000000, 1, 0x80000001, 0x7f800000,
    0xff800000, 0x7fffffff, 0xffffffff };
  g_autoptr (Picture) values = picture_new_scratch (width, height);
  g_autoptr (GRand) rand = g_rand_new_with_seed (width * 16384 + height);

  FOR_EACH_SAMPLE (values->components[0], x, y) {
    gint choice = g_rand_int_range (
        rand, 0, MAX (width * height / 2, 2 * COUNT (extremes)));
    Word word = { choice < COUNT (extremes) ? extremes[choice]
                                            : g_rand_int (rand) };

    AT (values->components[0], x, y) = decode (layout, word);
  }
  check_matrix (rig, layout, values->components[0]);
}
