/* Copies a large block of memory on several cores.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpucopy.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* Copying less takes no longer than waking a thread. */
#define MIN_PART_BYTES ((gsize) 1 << 18)
#define MAX_PARTS 8

typedef struct {
  guint8 *target;
  const guint8 *source;
  gsize size;
} Part;

/* A card reads memory twice as fast as it does the caches of several cores. */
static void
copy_past_caches (guint8 *target, const guint8 *source, gsize size)
{
  gsize done = 0;

#ifdef __SSE2__
  done = MIN (-(guintptr) target % sizeof (__m128i), size);
  memcpy (target, source, done);
  for (; done + sizeof (__m128i) <= size; done += sizeof (__m128i))
    _mm_stream_si128 ((gpointer) (target + done),
        _mm_loadu_si128 ((gconstpointer) (source + done)));
  _mm_sfence ();
#endif
  memcpy (target + done, source + done, size - done);
}

static void
copy_part (gpointer data, gpointer done)
{
  const Part *part = data;

  copy_past_caches (part->target, part->source, part->size);
  g_async_queue_push (done, data);
}

/* The pool is exclusive, so that no part waits for a thread that the system has
 * refused. After a refusal, older GLib gives a smaller pool, and newer none. */
static gsize
count_threads (GstGpuCopiers *copiers)
{
  if (!copiers->done) {
    copiers->done = g_async_queue_new ();
    copiers->threads = g_thread_pool_new (copy_part, copiers->done,
        CLAMP ((gint) g_get_num_processors (), 2, MAX_PARTS) - 1, TRUE, NULL);
  }
  return copiers->threads ? g_thread_pool_get_num_threads (copiers->threads)
                          : 0;
}

void
gst_gpu_copiers_clear (GstGpuCopiers *copiers)
{
  if (copiers->threads)
    g_thread_pool_free (g_steal_pointer (&copiers->threads), FALSE, TRUE);
  g_clear_pointer (&copiers->done, g_async_queue_unref);
}

void
gst_gpu_copy (
    GstGpuCopiers *copiers, guint8 *target, const guint8 *source, gsize size)
{
  if (size < 2 * MIN_PART_BYTES) {
    memcpy (target, source, size);
    return;
  }

  gsize threads = count_threads (copiers);
  gsize others = MIN (size / MIN_PART_BYTES - 1, threads),
        each = size / (others + 1);
  Part parts[MAX_PARTS];

  for (gsize i = 0; i < others; i++) {
    parts[i] = (Part){ target + i * each, source + i * each, each };
    g_thread_pool_push (copiers->threads, &parts[i], NULL);
  }
  copy_past_caches (
      target + others * each, source + others * each, size - others * each);
  for (gsize i = 0; i < others; i++)
    g_async_queue_pop (copiers->done);
}
