/* Prints the built plugin's interface as a key file or, given such a file,
 * compares the two. SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/gst.h>

static void
describe_value (
    GKeyFile *file, const gchar *group, const gchar *key, const GValue *value)
{
  g_autofree gchar *text = G_VALUE_HOLDS_ENUM (value)
      ? g_strdup (g_enum_get_value (
            g_type_class_peek (G_VALUE_TYPE (value)), g_value_get_enum (value))
                      ->value_nick)
      : gst_value_serialize (value);

  g_key_file_set_value (file, group, key, text ? text : "NULL");
}

static void
describe_range (GKeyFile *file, const gchar *group, GParamSpec *spec)
{
  if (G_IS_PARAM_SPEC_DOUBLE (spec)) {
    g_key_file_set_double (
        file, group, "minimum", G_PARAM_SPEC_DOUBLE (spec)->minimum);
    g_key_file_set_double (
        file, group, "maximum", G_PARAM_SPEC_DOUBLE (spec)->maximum);
  } else if (G_IS_PARAM_SPEC_UINT (spec)) {
    g_key_file_set_uint64 (
        file, group, "minimum", G_PARAM_SPEC_UINT (spec)->minimum);
    g_key_file_set_uint64 (
        file, group, "maximum", G_PARAM_SPEC_UINT (spec)->maximum);
  } else if (G_IS_PARAM_SPEC_ENUM (spec)) {
    for (GEnumValue *v = G_PARAM_SPEC_ENUM (spec)->enum_class->values;
         v->value_nick; v++) {
      g_autofree gchar *key = g_strconcat ("value.", v->value_nick, NULL);
      g_autofree gchar *text =
          g_strdup_printf ("%d %s", v->value, v->value_name);

      g_key_file_set_string (file, group, key, text ? text : "NULL");
    }
  } else if (!G_IS_PARAM_SPEC_BOOLEAN (spec) &&
      !G_IS_PARAM_SPEC_STRING (spec)) {
    g_error ("%s: a %s cannot be described yet", group,
        G_PARAM_SPEC_TYPE_NAME (spec));
  }
}

static const gchar *
access_of (GParamSpec *spec)
{
  if (!(spec->flags & G_PARAM_WRITABLE))
    return "read-only";
  if (spec->flags & GST_PARAM_CONTROLLABLE)
    return "controllable";
  return spec->flags & GST_PARAM_MUTABLE_PLAYING ? "playing" : "stopped";
}

static void
describe_property (
    GKeyFile *file, GstElement *element, const gchar *name, GParamSpec *spec)
{
  g_autofree gchar *group = g_strconcat (name, " ", spec->name, NULL);
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (element), spec->name, &value);
  if (g_param_values_cmp (
          spec, &value, g_param_spec_get_default_value (spec)) != 0)
    g_error ("%s: a new element does not have the declared default", group);

  g_key_file_set_string (
      file, group, "description", g_param_spec_get_blurb (spec));
  g_key_file_set_string (file, group, "type", g_type_name (spec->value_type));
  g_key_file_set_string (file, group, "access", access_of (spec));
  if (spec->flags & G_PARAM_WRITABLE)
    describe_value (file, group, "default", &value);
  describe_range (file, group, spec);
}

static gint
compare_specs (gconstpointer a, gconstpointer b)
{
  const GParamSpec *first = *(GParamSpec *const *) a,
                   *second = *(GParamSpec *const *) b;
  gint by_class = (gint) g_type_depth (second->owner_type) -
      (gint) g_type_depth (first->owner_type);

  return by_class ? by_class : (gint) first->param_id - (gint) second->param_id;
}

static void
describe_element (GKeyFile *file, GstElementFactory *factory)
{
  const gchar *name = GST_OBJECT_NAME (factory);
  g_autoptr (GstElement) element = gst_element_factory_create (factory, NULL);
  guint count;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);

  g_key_file_set_string (
      file, name, "description", gst_element_factory_get_description (factory));
  g_key_file_set_string (
      file, name, "class", gst_element_factory_get_klass (factory));
  /* The factory's list is reversed when it comes from the registry's cache. */
  for (const GList *l = gst_element_get_pad_template_list (element); l;
       l = l->next) {
    GstPadTemplate *pad = l->data;
    g_autoptr (GstCaps) caps = gst_pad_template_get_caps (pad);
    g_autofree gchar *text = gst_caps_to_string (caps);

    g_key_file_set_string (file, name, pad->name_template, text);
  }

  qsort (specs, count, sizeof (GParamSpec *), compare_specs);
  for (guint i = 0; i < count; i++)
    if (g_type_depth (specs[i]->owner_type) >
        g_type_depth (g_type_from_name ("GstBaseTransform")))
      describe_property (file, element, name, specs[i]);
}

static GKeyFile *
describe_plugin (void)
{
  GKeyFile *file = g_key_file_new ();
  GList *features = gst_registry_get_feature_list_by_plugin (
      gst_registry_get (), "gpufilters");

  if (!features)
    g_error ("GStreamer does not find the gpufilters plugin");
  features = g_list_sort (features, gst_plugin_feature_rank_compare_func);
  for (GList *l = features; l; l = l->next)
    describe_element (file, l->data);
  gst_plugin_feature_list_free (features);
  return file;
}

/* The file lists the formats of GStreamer 1.22. A later one knows more. */
static void
excuse_newer_formats (GKeyFile *built, GKeyFile *promised)
{
  static const gchar *const pads[] = { "sink", "src" };
  g_auto (GStrv) groups = g_key_file_get_groups (built, NULL);

  for (GStrv group = groups; *group; group++) {
    for (gsize i = 0; i < G_N_ELEMENTS (pads); i++) {
      g_autofree gchar *now =
          g_key_file_get_string (built, *group, pads[i], NULL);
      g_autofree gchar *listed =
          g_key_file_get_string (promised, *group, pads[i], NULL);

      if (!now || !listed)
        continue;

      g_autoptr (GstCaps) all = gst_caps_from_string (now);
      g_autoptr (GstCaps) some = gst_caps_from_string (listed);

      if (gst_caps_is_subset (some, all))
        g_key_file_set_string (built, *group, pads[i], listed);
    }
  }
}

/* Prints each entry of @file that @other lacks, and returns how many there are.
 */
static guint
print_extra_entries (GKeyFile *file, GKeyFile *other, const gchar *label)
{
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);
  guint count = 0;

  for (GStrv group = groups; *group; group++) {
    g_auto (GStrv) keys = g_key_file_get_keys (file, *group, NULL, NULL);

    for (GStrv key = keys; *key; key++) {
      g_autofree gchar *value = g_key_file_get_value (file, *group, *key, NULL);
      g_autofree gchar *other_value =
          g_key_file_get_value (other, *group, *key, NULL);

      if (g_strcmp0 (value, other_value) != 0) {
        g_printerr ("%s: [%s] %s=%s\n", label, *group, *key, value);
        count++;
      }
    }
  }
  return count;
}

static gboolean
matches_file (GKeyFile *built, const gchar *path)
{
  g_autoptr (GKeyFile) promised = g_key_file_new ();
  g_autoptr (GError) error = NULL;

  if (!g_key_file_load_from_file (promised, path, G_KEY_FILE_NONE, &error))
    g_error ("%s: %s", path, error->message);
  if (GST_CHECK_VERSION (1, 23, 0))
    excuse_newer_formats (built, promised);

  guint differences = print_extra_entries (promised, built, "promised");

  differences += print_extra_entries (built, promised, "built");
  if (differences)
    g_printerr (
        "If this change of the interface is meant, record it with ./run docs\n");
  return differences == 0;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GKeyFile) built = describe_plugin ();

  if (argc > 1)
    return matches_file (built, argv[1]) ? 0 : 1;

  g_autofree gchar *text = g_key_file_to_data (built, NULL, NULL);

  g_print (
      "# The plugin's public interface. Written by ./run docs, checked by ./run test.\n\n");
  g_print ("%s", text);
  return 0;
}
