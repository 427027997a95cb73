/* Files that are either whole or absent, and safe to delete.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpudiskcache.h"
#include "gpuerror.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* A file is named after the SHA-256 of its key. It holds a seal, which is the
 * HMAC of the key and the bytes in hexadecimal, and then the bytes. Drivers
 * trust a binary blindly, so none gets to them with a broken seal. */
#define SEAL_SIZE 64

/* NULL if the user has turned the cache off. */
static char *
get_folder (void)
{
  const char *chosen = g_getenv ("GST_GPUFILTERS_CACHE_DIR");

  if (chosen)
    return *chosen ? g_strdup (chosen) : NULL;
  return g_build_filename (g_get_user_cache_dir (), "gst-gpufilters", NULL);
}

static char *
get_path (const char *key)
{
  g_autofree char *folder = get_folder ();
  g_autofree char *name = NULL;

  if (!folder)
    return NULL;
  name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);
  return g_build_filename (folder, name, NULL);
}

static char *
get_seal (const char *key, gconstpointer data, gsize size)
{
  return g_compute_hmac_for_data (
      G_CHECKSUM_SHA256, (const guchar *) key, strlen (key), data, size);
}

GBytes *
gpu_disk_cache_load (const char *key)
{
  g_autofree char *path = get_path (key);
  g_autofree char *contents = NULL;
  g_autofree char *seal = NULL;
  gsize size;

  if (!path || !g_file_get_contents (path, &contents, &size, NULL) ||
      size <= SEAL_SIZE)
    return NULL;

  seal = get_seal (key, contents + SEAL_SIZE, size - SEAL_SIZE);
  if (memcmp (contents, seal, SEAL_SIZE) != 0) {
    gpu_log ("Ignoring the damaged cache file %s", path);
    return NULL;
  }
  return g_bytes_new (contents + SEAL_SIZE, size - SEAL_SIZE);
}

gboolean
gpu_disk_cache_is_writable (void)
{
  g_autofree char *folder = get_folder ();

  return folder && g_mkdir_with_parents (folder, 0700) == 0 &&
      g_access (folder, W_OK) == 0;
}

void
gpu_disk_cache_store (const char *key, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);
  g_autofree char *path = get_path (key);
  g_autofree char *seal = get_seal (key, data, size);
  g_autoptr (GString) contents = g_string_new (seal);
  g_autoptr (GError) error = NULL;

  g_string_append_len (contents, data, (gssize) size);
  if (path &&
      !g_file_set_contents (
          path, contents->str, (gssize) contents->len, &error))
    gpu_log ("Not caching a program: %s", error->message);
}
