/* The counts, and the OpenCL objects that are alive.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "internal.h"

typedef struct {
  const gchar *call;
  gsize bytes;
  gint refs;
  gboolean failed;
  /* The device of a context, or the context of a program or a queue. */
  gpointer parent;
} Entry;

ClProbeCounts counts;

/* Not a GMutex: the ThreadSanitizer build makes those visible, and this one
 * should order nothing. */
static gint lock;

typedef GHashTable LockedLedger;

static LockedLedger *
ledger_lock (void)
{
  static GHashTable *entries;

  g_bit_lock (&lock, 0);
  if (!entries)
    entries = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return entries;
}

static void
ledger_unlock (G_GNUC_UNUSED LockedLedger *ledger)
{
  g_bit_unlock (&lock, 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LockedLedger, ledger_unlock)

void
ledger_add (gpointer object, const gchar *call, gsize bytes, gpointer parent)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();
  Entry entry = { .call = call, .bytes = bytes, .refs = 1, .parent = parent };

  if (object)
    g_hash_table_insert (ledger, object, g_memdup2 (&entry, sizeof entry));
}

gboolean
ledger_has (gpointer object)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();

  return g_hash_table_contains (ledger, object);
}

void
ledger_change_refs (gpointer object, gint change)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();
  Entry *entry = g_hash_table_lookup (ledger, object);

  if (!entry) {
    g_critical ("%p is no live OpenCL object", object);
    return;
  }
  entry->refs += change;
  if (entry->refs == 0)
    g_hash_table_remove (ledger, object);
}

void
ledger_mark_failed (cl_event event)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();
  Entry *entry = g_hash_table_lookup (ledger, event);

  entry->failed = TRUE;
}

gboolean
ledger_any_failed (cl_uint n_events, const cl_event *events)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();

  for (cl_uint i = 0; i < n_events; i++) {
    const Entry *entry = g_hash_table_lookup (ledger, events[i]);

    if (entry && entry->failed)
      return TRUE;
  }
  return FALSE;
}

ClProbeCounts
cl_probe_take_counts (void)
{
  ClProbeCounts taken = counts;

  counts = (ClProbeCounts){ 0 };
  return taken;
}

gsize
cl_probe_live_bytes (void)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();
  g_autoptr (GList) entries = g_hash_table_get_values (ledger);
  gsize bytes = 0;

  for (GList *item = entries; item; item = item->next)
    bytes += ((Entry *) item->data)->bytes;
  return bytes;
}

/* Whether the plugin may keep it. @kept counts what it has been allowed so far
 * for each parent. */
static gboolean
may_be_kept (LockedLedger *ledger, const Entry *entry, GHashTable *kept)
{
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (kept, entry->parent));
  gboolean is_context = g_str_equal (entry->call, "clCreateContext");

  if (!entry->parent || entry->refs > 1 ||
      !(is_context || g_hash_table_contains (ledger, entry->parent)))
    return FALSE;
  if (g_str_has_prefix (entry->call, "clCreateProgram"))
    return TRUE;
  g_hash_table_insert (kept, entry->parent, GUINT_TO_POINTER (count + 1));
  return count < (is_context ? 1 : 2);
}

gchar *
cl_probe_list_live_objects (void)
{
  g_autoptr (LockedLedger) ledger = ledger_lock ();
  g_autoptr (GList) entries = g_hash_table_get_values (ledger);
  g_autoptr (GHashTable) kept = g_hash_table_new (NULL, NULL);
  GString *list = g_string_new (NULL);

  for (GList *item = entries; item; item = item->next)
    if (!may_be_kept (ledger, item->data, kept))
      g_string_append_printf (list, " %s", ((Entry *) item->data)->call);
  return g_string_free (list, FALSE);
}
