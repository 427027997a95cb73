/* Files that are either whole or absent, and safe to delete.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Thread-safe, also among processes. key is text of any length. */

/* NULL unless the very bytes that were stored under key are there. */
GBytes *gpu_disk_cache_load (const char *key);

/* Makes the folder. Ask first, if the bytes are expensive to get. */
gboolean gpu_disk_cache_is_writable (void);
void gpu_disk_cache_store (const char *key, GBytes *bytes);
