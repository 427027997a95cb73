/* Puts pools of device memory into allocation queries.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpuallocation.h"

gboolean
gst_gpu_allocation_set_pool (GstQuery *query, GstAllocator *allocator)
{
  g_autoptr (GstBufferPool) pool = NULL;
  GstAllocationParams params = { 0 };
  GstStructure *config;
  GstGpuFormat format;
  GstCaps *caps;
  guint min_buffers = 0;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || !gst_caps_is_fixed (caps) ||
      !gst_gpu_format_from_caps (&format, caps, NULL) ||
      gst_gpu_format_is_matrix (&format))
    return FALSE;

  /* Both loops end on the first entry, which is the one that counts. */
  for (guint i = gst_query_get_n_allocation_params (query); i-- > 0;) {
    gst_query_parse_nth_allocation_param (query, i, NULL, &params);
    gst_query_remove_nth_allocation_param (query, i);
  }
  for (guint i = gst_query_get_n_allocation_pools (query); i-- > 0;) {
    gst_query_parse_nth_allocation_pool (
        query, i, NULL, NULL, &min_buffers, NULL);
    gst_query_remove_nth_allocation_pool (query, i);
  }

  pool = gst_gpu_format_is_bayer (&format) ? gst_buffer_pool_new ()
                                           : gst_video_buffer_pool_new ();
  config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, format.video.size, 0, 0);
  gst_buffer_pool_config_set_allocator (config, allocator, &params);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config (pool, config))
    return FALSE;

  gst_query_add_allocation_param (query, allocator, &params);
  gst_query_add_allocation_pool (
      query, pool, format.video.size, min_buffers, 0);
  return TRUE;
}

void
gst_gpu_allocation_copy_min_buffers (GstQuery *query, GstQuery *decided)
{
  guint min_buffers;

  gst_query_parse_nth_allocation_pool (
      decided, 0, NULL, NULL, &min_buffers, NULL);
  gst_query_add_allocation_pool (query, NULL, 0, min_buffers, 0);
}

gboolean
gst_gpu_allocation_has_memory (GstQuery *query)
{
  g_autoptr (GstBufferPool) pool = NULL;
  g_autoptr (GstAllocator) allocator = NULL;

  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  return pool || allocator;
}

void
gst_gpu_allocation_set_allocator (GstQuery *query, GstAllocator *allocator)
{
  GstAllocationParams params = { 0 };

  if (gst_query_get_n_allocation_params (query) == 0) {
    gst_query_add_allocation_param (query, allocator, &params);
  } else {
    gst_query_parse_nth_allocation_param (query, 0, NULL, &params);
    gst_query_set_nth_allocation_param (query, 0, allocator, &params);
  }
}

void
gst_gpu_allocation_keep_crops_exact (GstQuery *query, const GpuFormat *format)
{
  guint index;

  if (gpu_format_count_block_pixels (format) > 1 &&
      gst_query_find_allocation_meta (
          query, GST_VIDEO_CROP_META_API_TYPE, &index))
    gst_query_remove_nth_allocation_meta (query, index);
}
