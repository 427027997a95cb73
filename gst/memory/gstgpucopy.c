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
  gpointer task;
} Part;

GstTaskPool *
gst_gpu_copiers_new (void)
{
  GstTaskPool *copiers = gst_shared_task_pool_new ();

  gst_shared_task_pool_set_max_threads (GST_SHARED_TASK_POOL (copiers),
      CLAMP (g_get_num_processors () - 1, 1, MAX_PARTS - 1));
  gst_task_pool_prepare (copiers, NULL);
  return copiers;
}

void
gst_gpu_copiers_free (GstTaskPool *copiers)
{
  gst_task_pool_cleanup (copiers);
  gst_object_unref (copiers);
}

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
copy_part (gpointer data)
{
  const Part *part = data;

  copy_past_caches (part->target, part->source, part->size);
}

void
gst_gpu_copy (
    GstTaskPool *copiers, guint8 *target, const guint8 *source, gsize size)
{
  gsize most =
      1 + gst_shared_task_pool_get_max_threads (GST_SHARED_TASK_POOL (copiers));
  gsize count = CLAMP (size / MIN_PART_BYTES, 1, most), each = size / count;
  gsize others = (count - 1) * each;
  Part parts[MAX_PARTS];

  if (size < MIN_PART_BYTES) {
    memcpy (target, source, size);
    return;
  }
  for (gsize i = 0; i + 1 < count; i++) {
    parts[i] = (Part){ target + i * each, source + i * each, each, NULL };
    parts[i].task = gst_task_pool_push (copiers, copy_part, &parts[i], NULL);
  }
  copy_past_caches (target + others, source + others, size - others);
  for (gsize i = 0; i + 1 < count; i++)
    gst_task_pool_join (copiers, parts[i].task);
}
