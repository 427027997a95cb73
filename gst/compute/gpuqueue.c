/* Runs the kernels of one stream of frames, and holds their scratch memory.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpuqueue.h"

#include <string.h>

#define MAX_GROUP_SIZE 256
/* What the largest tile takes for each work-item, with room for the driver. */
#define LOCAL_BYTES_PER_ITEM 80
/* A single work-group's steps are short: more work-items would only wait. */
#define TEAM_SIZE 64

/* llvmpipe silently ends a work-item's loops after 65535 steps in all. */
#define LLVMPIPE_MAX_STEPS 60000
/* A display driver resets a kernel that runs for seconds. */
#define GPU_MAX_STEPS (1 << 22)

typedef struct {
  cl_mem mem;
  gsize size;
} Scratch;

typedef struct {
  GpuQueue queue;
  cl_command_queue commands;
  GpuCancelFunc cancelled;
  gpointer cancel_data;
  GError *error;

  /* A failed command shows only on its own event, so each has one. */
  GPtrArray *events;
  /* Not shared, unlike programs: clSetKernelArg is not thread-safe. */
  GHashTable *kernels;
  GString *key;

  GHashTable *scratch;
  cl_mem image;
  cl_image_desc image_desc;
} GpuQueueImpl;

#define IMPL(queue) ((GpuQueueImpl *) (queue))

static void
release_kernel (gpointer kernel)
{
  clReleaseKernel (kernel);
}

static void
free_scratch (gpointer data)
{
  Scratch *scratch = data;

  clReleaseMemObject (scratch->mem);
  g_free (scratch);
}

static int
fit_group_size (const GpuDeviceInfo *info)
{
  gsize size = MAX_GROUP_SIZE;

  while (size > 64 &&
      (size > info->max_group_size ||
          size * LOCAL_BYTES_PER_ITEM > info->local_memory))
    size /= 2;
  return (int) size;
}

GpuQueue *
gpu_queue_new (GpuDevice *device, GpuVariant variant, GpuCancelFunc cancelled,
    gpointer data, GError **error)
{
  const GpuDeviceInfo *info = &device->info;
  gboolean is_gpu = (info->type & CL_DEVICE_TYPE_GPU) != 0;
  /* It runs work-items side by side in a CPU's vectors, as a GPU does. */
  gboolean is_llvmpipe = strstr (info->name, "llvmpipe") != NULL;
  int max_steps = is_gpu ? GPU_MAX_STEPS : G_MAXINT;
  cl_command_queue commands;
  GpuQueueImpl *impl;
  gboolean tiled;
  cl_int status;

  if (variant == GPU_VARIANT_AUTO)
    variant = is_gpu || is_llvmpipe ? GPU_VARIANT_TILED : GPU_VARIANT_VECTOR;
  tiled = variant != GPU_VARIANT_VECTOR;

  if (variant == GPU_VARIANT_IMAGE && !info->has_images) {
    g_set_error (error, GPU_ERROR, GPU_ERROR_UNSUPPORTED,
        "%s has no image support. Use kernel-variant=auto.", info->name);
    return NULL;
  }

  commands = clCreateCommandQueue (device->context, info->id, 0, &status);
  if (!gpu_check (status, "create an OpenCL queue", error))
    return NULL;

  impl = g_new0 (GpuQueueImpl, 1);
  impl->queue = (GpuQueue){
    .device = gpu_device_ref (device),
    .variant = variant,
    .tiled = tiled,
    .lanes = tiled ? 4 : 16,
    .group_size = tiled ? fit_group_size (info) : 1,
    .team_size = tiled || is_llvmpipe ? TEAM_SIZE : 1,
    .max_steps = is_llvmpipe ? LLVMPIPE_MAX_STEPS : max_steps,
  };
  impl->commands = commands;
  impl->cancelled = cancelled;
  impl->cancel_data = data;
  impl->events = g_ptr_array_new ();
  impl->kernels =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, release_kernel);
  impl->key = g_string_new (NULL);
  impl->scratch =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_scratch);
  return &impl->queue;
}

void
gpu_queue_free (GpuQueue *queue)
{
  GpuQueueImpl *impl = IMPL (queue);

  g_ptr_array_unref (impl->events);
  g_hash_table_unref (impl->kernels);
  g_string_free (impl->key, TRUE);
  g_hash_table_unref (impl->scratch);
  g_clear_pointer (&impl->image, clReleaseMemObject);
  clReleaseCommandQueue (impl->commands);
  gpu_device_unref (queue->device);
  g_free (impl);
}

static cl_kernel
get_kernel (GpuQueue *queue, const GpuProgram *program, const char *name)
{
  GpuQueueImpl *impl = IMPL (queue);
  gsize options_start;
  cl_program built;
  cl_kernel kernel;
  cl_int status;

  g_string_printf (impl->key, "%s ", name);
  options_start = impl->key->len;
  /* Denormals, in which diffusion's tails end, are very slow on CPUs. No
   * -cl-std: asking for 1.2 hides images in PoCL 7. */
  g_string_append_printf (impl->key,
      "-cl-denorms-are-zero -w -DTILED=%d -DLANES=%d -DGROUP=%d -DTEAM=%d %s",
      queue->tiled, program->lanes ? program->lanes : queue->lanes,
      queue->group_size, queue->team_size, program->defines);
  if (program->in)
    gpu_surface_define (program->in, "IN", impl->key);
  if (program->out)
    gpu_surface_define (program->out, "OUT", impl->key);

  kernel = g_hash_table_lookup (impl->kernels, impl->key->str);
  if (kernel)
    return kernel;

  built = gpu_device_get_program (queue->device, program->source,
      impl->key->str + options_start, &impl->error);
  if (!built)
    return NULL;
  kernel = clCreateKernel (built, name, &status);
  if (!gpu_check (status, "create an OpenCL kernel", &impl->error))
    return NULL;
  g_hash_table_insert (impl->kernels, g_strdup (impl->key->str), kernel);
  return kernel;
}

/* Takes the outcome of an enqueue. */
static gboolean
track (GpuQueueImpl *impl, cl_int status, const char *action,
    const cl_event *event)
{
  if (!gpu_check (status, action, &impl->error))
    return FALSE;
  g_ptr_array_add (impl->events, *event);
  return TRUE;
}

void
gpu_queue_launch (GpuQueue *queue, const GpuProgram *program, const char *name,
    GpuGrid grid, const GpuArg *args, guint n_args)
{
  GpuQueueImpl *impl = IMPL (queue);
  const size_t local[2] = { grid.items[0], grid.items[1] };
  const size_t global[2] = { local[0] * grid.groups[0],
    local[1] * grid.groups[1] };
  cl_int status = CL_SUCCESS;
  cl_event event = NULL;
  cl_kernel kernel;

  if (impl->error || global[0] == 0 || global[1] == 0)
    return;
  kernel = get_kernel (queue, program, name);
  if (!kernel)
    return;

  for (cl_uint i = 0; i < n_args && status == CL_SUCCESS; i++)
    status = clSetKernelArg (kernel, i, args[i].size, args[i].value);
  if (status == CL_SUCCESS)
    status = clEnqueueNDRangeKernel (
        impl->commands, kernel, 2, NULL, global, local, 0, NULL, &event);
  track (impl, status, "launch a kernel", &event);
}

int
gpu_queue_count_strips (const GpuQueue *queue, int height, int per_core,
    int min_rows, int steps_per_row)
{
  int wanted = MIN ((int) queue->device->info.compute_units * per_core,
      gpu_divide_up (height, min_rows));
  int max_rows = CLAMP (queue->max_steps / steps_per_row, 1, GPU_MAX_SIZE);

  return MAX (wanted, gpu_divide_up (height, max_rows));
}

GpuGrid
gpu_queue_cover (const GpuQueue *queue, int steps_in_row, int height)
{
  /* A step may loop over its lanes. */
  int steps_per_row = steps_in_row * (queue->lanes + 4);
  /* 64 work-items: these kernels promise the compiler no size, and any fits
   * that. */
  const int rows = 2;
  /* With no halo, small strips are free and make up for a late core. */
  const int strips_per_core = 16;

  if (!queue->tiled)
    return (
        GpuGrid){ { 1,
                      gpu_queue_count_strips (queue, height, strips_per_core,
                          GPU_MIN_STRIP_ROWS, steps_per_row) },
      { 1, 1 } };
  return (GpuGrid){ { gpu_divide_up (steps_in_row, 32),
                        gpu_divide_up (height, rows) },
    { 32, rows } };
}

cl_mem
gpu_queue_get_scratch (GpuQueue *queue, const char *name, gsize size)
{
  GpuQueueImpl *impl = IMPL (queue);
  Scratch *scratch = g_hash_table_lookup (impl->scratch, name);
  cl_mem mem;

  if (impl->error)
    return NULL;
  if (scratch && scratch->size >= size)
    return scratch->mem;

  g_hash_table_remove (impl->scratch, name);
  mem = gpu_device_create_buffer (
      queue->device, CL_MEM_READ_WRITE, size, NULL, &impl->error);
  if (mem)
    g_hash_table_insert (impl->scratch, (gpointer) name,
        g_memdup2 (&(Scratch){ mem, size }, sizeof (Scratch)));
  return mem;
}

cl_mem
gpu_queue_get_image (GpuQueue *queue, int width, int height)
{
  GpuQueueImpl *impl = IMPL (queue);
  const cl_image_format format = { CL_R, CL_UNSIGNED_INT16 };
  cl_image_desc *desc = &impl->image_desc;
  cl_int status;

  if (impl->error)
    return NULL;
  if (impl->image && desc->image_width >= (size_t) width &&
      desc->image_height >= (size_t) height)
    return impl->image;

  g_clear_pointer (&impl->image, clReleaseMemObject);
  desc->image_type = CL_MEM_OBJECT_IMAGE2D;
  desc->image_width = width;
  desc->image_height = height;
  impl->image = clCreateImage (
      queue->device->context, CL_MEM_READ_WRITE, &format, desc, NULL, &status);
  gpu_check (status, "allocate an image", &impl->error);
  return impl->image;
}

static void
drain (GpuQueueImpl *impl)
{
  /* The last first, so that the thread sleeps only once. */
  while (impl->events->len > 0)
    gpu_wait_for (g_ptr_array_steal_index (impl->events, impl->events->len - 1),
        "run a kernel", &impl->error);

  /* It may be the wait that failed, with the command still running. */
  if (impl->error)
    clFinish (impl->commands);
}

gboolean
gpu_queue_wait (GpuQueue *queue)
{
  GpuQueueImpl *impl = IMPL (queue);

  drain (impl);
  if (!impl->error && impl->cancelled (impl->cancel_data))
    g_set_error_literal (
        &impl->error, GPU_ERROR, GPU_ERROR_CANCELLED, "Cancelled.");
  return !impl->error;
}

gboolean
gpu_queue_read (GpuQueue *queue, cl_mem mem, gsize size, gpointer target)
{
  GpuQueueImpl *impl = IMPL (queue);
  cl_event event;

  if (!impl->error)
    track (impl,
        clEnqueueReadBuffer (
            impl->commands, mem, CL_FALSE, 0, size, target, 0, NULL, &event),
        "read a kernel's results", &event);
  return gpu_queue_wait (queue);
}

gpointer
gpu_queue_map (GpuQueue *queue, cl_mem mem, gsize size)
{
  GpuQueueImpl *impl = IMPL (queue);
  cl_event event;
  cl_int status;
  gpointer host;

  if (impl->error)
    return NULL;
  host = clEnqueueMapBuffer (impl->commands, mem, CL_FALSE, CL_MAP_READ, 0,
      size, 0, NULL, &event, &status);
  return track (impl, status, "map a frame", &event) ? host : NULL;
}

void
gpu_queue_unmap (GpuQueue *queue, cl_mem mem, gpointer host)
{
  GpuQueueImpl *impl = IMPL (queue);
  cl_event event;

  track (impl,
      clEnqueueUnmapMemObject (impl->commands, mem, host, 0, NULL, &event),
      "hand a frame to the device", &event);
}

gboolean
gpu_queue_finish (GpuQueue *queue, GError **error)
{
  GpuQueueImpl *impl = IMPL (queue);

  drain (impl);
  if (!impl->error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&impl->error));
  return FALSE;
}
