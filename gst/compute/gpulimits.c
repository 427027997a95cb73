/* What a device allows, and the shapes of work that follow from that.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpulimits.h"

#include <string.h>

#define MAX_GROUP_SIZE 256
/* Enough for the loads of a row to coalesce on any GPU. */
#define ITEMS_ACROSS 32
/* A single work-group's steps are short: more work-items would only wait. */
#define MAX_TEAM_SIZE 64
/* What the largest tile takes for each work-item. */
#define LOCAL_BYTES_PER_ITEM 64
/* A strip's rows should stay in a core's own cache. */
#define MAX_LOCAL_BYTES (128 * 1024)

/* llvmpipe silently ends a work-item's loops after 65535 steps in all. */
#define LLVMPIPE_MAX_STEPS 60000
/* A display driver resets a kernel that runs for seconds. */
#define GPU_MAX_STEPS (1 << 22)

/* Whoever tunes on a GPU may ask for another shape, such as "64x2". */
static void
get_group_shape (int *across, int *size)
{
  const char *asked = g_getenv ("GST_GPUFILTERS_WORK_GROUP");
  char *rest = NULL;
  guint64 columns = asked ? g_ascii_strtoull (asked, &rest, 10) : 0, rows;

  *across = ITEMS_ACROSS;
  *size = MAX_GROUP_SIZE;
  if (columns > 0 && columns <= MAX_GROUP_SIZE && *rest == 'x' &&
      g_ascii_string_to_unsigned (
          rest + 1, 10, 1, MAX_GROUP_SIZE, &rows, NULL)) {
    *across = (int) columns;
    *size = CLAMP (*across * (int) rows, GPU_MIN_GROUP_SIZE, MAX_GROUP_SIZE);
  }
}

gboolean
gpu_limits_init (GpuLimits *limits, const GpuDeviceInfo *info,
    GpuVariant variant, GError **error)
{
  gboolean is_gpu = (info->type & CL_DEVICE_TYPE_GPU) != 0;
  /* It runs work-items side by side in a CPU's vectors, as a GPU does. */
  gboolean is_llvmpipe = strstr (info->name, "llvmpipe") != NULL;
  int max_steps = is_gpu ? GPU_MAX_STEPS : G_MAXINT;
  /* A driver keeps some for itself. */
  int local_bytes =
      (int) MIN (info->local_memory * 3 / 4, (cl_ulong) MAX_LOCAL_BYTES);
  int items_across, group_size;
  gboolean tiled;

  get_group_shape (&items_across, &group_size);
  group_size = MIN ((int) MIN (info->max_group_size, (size_t) group_size),
      local_bytes / LOCAL_BYTES_PER_ITEM);

  if (variant == GPU_VARIANT_IMAGE && !info->has_images) {
    g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "%s has no image support. Use kernel-variant=auto.", info->name);
    return FALSE;
  }
  if (variant == GPU_VARIANT_AUTO)
    variant = is_gpu || is_llvmpipe ? GPU_VARIANT_TILED : GPU_VARIANT_VECTOR;
  tiled = variant != GPU_VARIANT_VECTOR;

  *limits = (GpuLimits){
    .variant = variant,
    .tiled = tiled,
    .lanes = tiled ? 4 : 16,
    .group_size = tiled ? group_size : 1,
    .items_across = items_across,
    .team_size = tiled || is_llvmpipe ? MIN (group_size, MAX_TEAM_SIZE) : 1,
    .local_bytes = local_bytes,
    .max_steps = is_llvmpipe ? LLVMPIPE_MAX_STEPS : max_steps,
    .compute_units = (int) info->compute_units,
    .has_int64 = info->has_int64,
  };
  return TRUE;
}

int
gpu_limits_get_stencil_lanes (const GpuLimits *limits, int pitch, int radius)
{
  /* Four large cells are the most that a GPU loads at once, but a wide margin
   * would be more than they are. */
  return limits->tiled && (pitch < 4 || radius > 2) ? 8 : limits->lanes;
}

int
gpu_limits_count_strips (const GpuLimits *limits, int height, int per_core,
    int min_rows, int steps_per_row)
{
  int wanted =
      MIN (limits->compute_units * per_core, gpu_divide_up (height, min_rows));
  int max_rows =
      CLAMP (limits->max_steps / MAX (steps_per_row, 1), 1, MAX (height, 1));

  return MAX (wanted, gpu_divide_up (height, max_rows));
}
