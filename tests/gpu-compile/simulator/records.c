/* Tells the suite what the simulated card has done.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "driver.h"

G_LOCK_DEFINE_STATIC (records);
static GString *records;
static gint skips_launches;

void
simulator_skip_launches (gboolean skips)
{
  g_atomic_int_set (&skips_launches, skips);
}

const char *
simulator_take_records (void)
{
  static char *taken;

  G_LOCK (records);
  g_free (taken);
  taken = records ? g_string_free (g_steal_pointer (&records), FALSE) : NULL;
  G_UNLOCK (records);
  return taken ? taken : "";
}

void
record (const char *format, ...)
{
  va_list arguments;

  G_LOCK (records);
  records = records ? records : g_string_new (NULL);
  va_start (arguments, format);
  g_string_append_vprintf (records, format, arguments);
  va_end (arguments);
  g_string_append_c (records, '\n');
  G_UNLOCK (records);
}

#define COUNT "%" G_GUINT64_FORMAT

void
run_and_record (cl_kernel kernel)
{
  Launch launch = kernel->launch;
  GArray *instructions = launch.listing->instructions;

  if (g_atomic_int_get (&skips_launches))
    return;
  launch_run (&launch);

  g_autoptr (GString) profile = g_string_new (NULL);
  for (guint i = 0; i < instructions->len; i++) {
    const Instruction *in = &g_array_index (instructions, Instruction, i);

    g_string_append_printf (profile, "%s[" COUNT "," COUNT "," COUNT ",\"%s\"]",
        i ? "," : "", in->runs, in->narrow, in->scattered, in->text);
  }
  record (
      "{\"kind\":\"launch\",\"kernel\":\"%s\",\"folder\":\"%s\",\"group_size\":%u,"
      "\"instructions\":" COUNT ",\"warp_instructions\":" COUNT ","
      "\"longest_item\":" COUNT ",\"longest_warp\":" COUNT ",\"loads\":" COUNT
      ","
      "\"loaded_bytes\":" COUNT ",\"local_bytes\":%zu,\"profile\":[%s]}",
      kernel->name, kernel->folder, launch.items[0] * launch.items[1],
      launch.item_instructions, launch.warp_instructions, launch.longest_item,
      launch.longest_warp, launch.loads, launch.loaded_bytes,
      launch.local_bytes, profile->str);
}
