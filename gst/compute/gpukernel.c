/* One kernel of a program, and the grids that it runs on.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpukernel.h"

#define MIN_STRIP_ROWS 8

static void
define_packing (GString *options, const char *side, GpuPacking packing)
{
  if (packing.depth > 0)
    g_string_append_printf (options,
        " -D%s_PITCH=%d -D%s_DEPTH=%d -D%s_BIG_ENDIAN=%d -D%s_RGB=%d", side,
        packing.pitch, side, packing.depth, side, packing.big_endian, side,
        packing.rgb);
}

GpuKernel *
gpu_kernel_new (GpuDevice *device, const GpuLimits *limits,
    const GpuRecipe *recipe, const char *name)
{
  g_autoptr (GString) options = g_string_new (NULL);
  GpuKernel *kernel = g_new (GpuKernel, 1);

  *kernel = (GpuKernel){
    .limits = limits,
    .name = name,
    .lanes = recipe->lanes ? recipe->lanes : limits->lanes,
    .group_size = recipe->for_team ? limits->team_size : limits->group_size,
  };

  /* Denormals, in which diffusion's tails end, are very slow on CPUs. Some
   * drivers print warnings to the application's stderr, hence -w. There is no
   * -cl-std: asking for 1.2 hides images in PoCL 7. */
  g_string_printf (options,
      "-cl-denorms-are-zero -w -DTILED=%d -DLANES=%d -DGROUP=%d -DLOCAL_BYTES=%d",
      limits->tiled, kernel->lanes, kernel->group_size, limits->local_bytes);
  define_packing (options, "IN", recipe->in);
  define_packing (options, "OUT", recipe->out);
  if (recipe->max_registers > 0 && limits->tiled &&
      device->info.limits_registers)
    g_string_append_printf (
        options, " -cl-nv-maxrregcount=%d", recipe->max_registers);
  if (device->info.is_rusticl)
    g_string_append (options, " -DRUSTICL");
  /* On llvmpipe it leaves some functions as calls, and can crash on them. */
  if (device->info.is_rusticl && device->info.type & CL_DEVICE_TYPE_GPU)
    g_string_append (options, " -DDRIVER_INLINES");
  if (recipe->defines)
    g_string_append_printf (options, " %s", recipe->defines);

  kernel->program =
      gpu_program_cache_get (device->programs, recipe->source, options->str);
  return kernel;
}

void
gpu_kernel_free (GpuKernel *kernel)
{
  g_clear_pointer (&kernel->handle, clReleaseKernel);
  gpu_program_unref (kernel->program);
  g_free (kernel);
}

gboolean
gpu_kernel_load (GpuKernel *kernel, GpuDevice *device, GError **error)
{
  cl_program program = gpu_program_wait (kernel->program, error);
  size_t own_limit = 0;
  cl_int status;

  if (!program)
    return FALSE;
  kernel->handle = clCreateKernel (program, kernel->name, &status);
  if (status == CL_SUCCESS)
    status = clGetKernelWorkGroupInfo (kernel->handle, device->info.id,
        CL_KERNEL_WORK_GROUP_SIZE, sizeof own_limit, &own_limit, NULL);
  kernel->group_size = (int) CLAMP (own_limit, 1, (size_t) kernel->group_size);
  if (!gpu_check (status, "create an OpenCL kernel", error))
    return FALSE;

  if (kernel->limits->tiled && kernel->group_size < GPU_MIN_GROUP_SIZE) {
    g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "%s allows only work-groups of %d, and tiles need %d. Use kernel-variant=vector.",
        device->info.name, kernel->group_size, GPU_MIN_GROUP_SIZE);
    return FALSE;
  }
  return TRUE;
}

GpuGrid
gpu_kernel_cover_items (const GpuKernel *kernel, int columns, int rows)
{
  int across = MIN (kernel->group_size, kernel->limits->items_across);
  int down = kernel->group_size / across;

  return (
      GpuGrid){ { gpu_divide_up (columns, across), gpu_divide_up (rows, down) },
    { across, down } };
}

static GpuGrid
cover_with_strips (
    const GpuKernel *kernel, int height, int per_core, int steps_per_row)
{
  int strips = gpu_limits_count_strips (
      kernel->limits, height, per_core, MIN_STRIP_ROWS, steps_per_row);

  return (GpuGrid){ { 1, strips }, { 1, 1 } };
}

GpuGrid
gpu_kernel_cover (const GpuKernel *kernel, int steps_in_row, int height)
{
  /* With no halo, small strips are free and make up for a late core. */
  const int strips_per_core = 16;

  if (kernel->limits->tiled)
    return gpu_kernel_cover_items (kernel, steps_in_row, height);
  /* A step may loop over its lanes. */
  return cover_with_strips (
      kernel, height, strips_per_core, steps_in_row * (kernel->lanes + 4));
}

GpuGrid
gpu_kernel_cover_view (const GpuKernel *kernel, const GpuView *view)
{
  int item_rows = kernel->limits->tiled ? GPU_VIEW_ITEM_ROWS : 1;

  return gpu_kernel_cover (kernel, gpu_divide_up (view->width, kernel->lanes),
      gpu_divide_up (view->height, item_rows));
}

GpuGrid
gpu_kernel_cover_stencil (
    const GpuKernel *kernel, const GpuView *view, int radius)
{
  /* So that one busy core does not hold up the frame. */
  const int strips_per_core = 4;

  if (kernel->limits->tiled)
    return gpu_kernel_cover_items (kernel,
        gpu_divide_up (view->width, kernel->lanes),
        gpu_divide_up (view->height, GPU_STENCIL_TILE_ROWS (radius)));
  /* A row takes far fewer steps, which leaves room for the halo's rows. */
  return cover_with_strips (
      kernel, view->height, strips_per_core, view->width + 256);
}

GpuGrid
gpu_kernel_one_group (const GpuKernel *kernel)
{
  return (GpuGrid){ { 1, 1 }, { kernel->group_size, 1 } };
}
