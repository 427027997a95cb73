/* The OpenCL calls that the plugin makes. Every command runs at once, but
 * counts as running until the host has waited for it or for a later one.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "driver.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* The calls' signatures are OpenCL's, and most arguments change nothing. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define ANSWER \
  size_t param_value_size, void *param_value, size_t *param_value_size_ret
#define ANSWER_WITH(type, value) \
  answer (&(type){ value }, sizeof (type), param_value, param_value_size_ret)
#define ANSWER_TEXT(text) \
  answer (text, sizeof (text), param_value, param_value_size_ret)
#define EVENTS \
  cl_uint num_events_in_wait_list, const cl_event *event_wait_list, \
      cl_event *event

/* An H100's. */
#define COMPUTE_UNITS 132
#define MAX_GROUP_SIZE 1024

struct _cl_program {
  char *source;
  char *folder;
};

/* The platform, the device, the context and the queues have no state. */
static int anything;
/* An event is the number of its command. */
static gsize n_commands, n_awaited;
G_LOCK_DEFINE_STATIC (buffers);
static GSList *buffers;

static cl_int
answer (const void *data, size_t size, void *value, size_t *size_out)
{
  if (value)
    memcpy (value, data, size);
  if (size_out)
    *size_out = size;
  return CL_SUCCESS;
}

static gpointer
created (gpointer object, cl_int *status)
{
  if (status)
    *status = object ? CL_SUCCESS : CL_INVALID_OPERATION;
  return object;
}

cl_int
clGetPlatformIDs (
    cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
  *platforms = (cl_platform_id) &anything;
  return answer (&(cl_uint){ 1 }, sizeof (cl_uint), num_platforms, NULL);
}

cl_int
clGetPlatformInfo (cl_platform_id platform, cl_platform_info param_name, ANSWER)
{
  return ANSWER_TEXT ("Simulator");
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type device_type,
    cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
  *devices = (cl_device_id) &anything;
  return answer (&(cl_uint){ 1 }, sizeof (cl_uint), num_devices, NULL);
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info param_name, ANSWER)
{
  switch (param_name) {
    case CL_DEVICE_PLATFORM:
      return ANSWER_WITH (gpointer, &anything);
    case CL_DEVICE_TYPE:
      return ANSWER_WITH (cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME:
    case CL_DRIVER_VERSION:
      return ANSWER_TEXT ("Simulated sm_90");
    case CL_DEVICE_VERSION:
      return ANSWER_TEXT ("OpenCL 1.2");
    case CL_DEVICE_PROFILE:
      return ANSWER_TEXT ("FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
      return ANSWER_TEXT ("cl_nv_compiler_options");
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return ANSWER_WITH (cl_uint, COMPUTE_UNITS);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return ANSWER_WITH (cl_ulong, LOCAL_BYTES);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return ANSWER_WITH (cl_ulong, (cl_ulong) 1 << 34);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return ANSWER_WITH (size_t, MAX_GROUP_SIZE);
    case CL_DEVICE_VENDOR_ID:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_IMAGE_SUPPORT:
      return ANSWER_WITH (cl_uint, 0);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
      return ANSWER_WITH (cl_bool, CL_TRUE);
    default:
      return CL_INVALID_VALUE;
  }
}

cl_context
clCreateContext (const cl_context_properties *properties, cl_uint num_devices,
    const cl_device_id *devices,
    void (*pfn_notify) (const char *, const void *, size_t, void *),
    void *user_data, cl_int *errcode_ret)
{
  return created (&anything, errcode_ret);
}

cl_command_queue
clCreateCommandQueue (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *errcode_ret)
{
  return created (&anything, errcode_ret);
}

#define DOES_NOTHING(call, parameter) \
  cl_int call (parameter) \
  { \
    return CL_SUCCESS; \
  }

DOES_NOTHING (clRetainContext, cl_context context)
DOES_NOTHING (clReleaseContext, cl_context context)
DOES_NOTHING (clRetainCommandQueue, cl_command_queue command_queue)
DOES_NOTHING (clReleaseCommandQueue, cl_command_queue command_queue)
DOES_NOTHING (clRetainEvent, cl_event event)
DOES_NOTHING (clReleaseEvent, cl_event event)
DOES_NOTHING (clFlush, cl_command_queue command_queue)

/* Programs and kernels. */

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count,
    const char **strings, const size_t *lengths, cl_int *errcode_ret)
{
  cl_program program = g_new0 (struct _cl_program, 1);

  program->source = g_strdup (strings[0]);
  return created (program, errcode_ret);
}

cl_int
clBuildProgram (cl_program program, cl_uint num_devices,
    const cl_device_id *device_list, const char *options,
    void (*pfn_notify) (cl_program, void *), void *user_data)
{
  g_autofree char *path = NULL;
  int status = -1;

  g_close (g_file_open_tmp ("program-XXXXXX.cl", &path, NULL), NULL);
  g_file_set_contents_full (path, program->source, -1, 0, 0600, NULL);
  g_spawn_sync (NULL,
      (char **) (const char *[]){
          g_getenv ("PYTHON"), COMPILERS, path, options, NULL },
      NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &program->folder, NULL, &status,
      NULL);
  g_remove (path);
  return status == 0 ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

cl_int
clGetProgramBuildInfo (cl_program program, cl_device_id device,
    cl_program_build_info param_name, ANSWER)
{
  return ANSWER_TEXT ("See the compiler's messages above.");
}

/* There are no binaries to cache. */
cl_int
clGetProgramInfo (cl_program program, cl_program_info param_name, ANSWER)
{
  return CL_INVALID_VALUE;
}

cl_int
clReleaseProgram (cl_program program)
{
  g_free (program->source);
  g_free (program->folder);
  g_free (program);
  return CL_SUCCESS;
}

cl_kernel
clCreateKernel (
    cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
  g_autofree char *path =
      g_strdup_printf ("%s/%s.listing", program->folder, kernel_name);
  const struct _cl_kernel kernel = { g_strdup (kernel_name),
    g_strdup (program->folder), { .listing = listing_read (path) } };

  return created (g_memdup2 (&kernel, sizeof kernel), errcode_ret);
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info param_name, ANSWER)
{
  return param_name == CL_KERNEL_WORK_GROUP_SIZE
      ? ANSWER_WITH (size_t, MAX_GROUP_SIZE)
      : CL_INVALID_VALUE;
}

cl_int
clSetKernelArg (
    cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
  const Listing *listing = kernel->launch.listing;
  guint8 *to = listing->banks[0]->data +
      g_array_index (listing->parameter_offsets, int, arg_index);
  guint64 address = (guint64) (arg_index + 1) << BUFFER_SHIFT;
  const Memory *buffer = NULL;

  kernel->launch.local_sizes[arg_index] = arg_value ? 0 : arg_size;
  if (!arg_value)
    return CL_SUCCESS;
  if (arg_size == sizeof buffer)
    buffer = *(Memory *const *) arg_value;

  G_LOCK (buffers);
  buffer = g_slist_find (buffers, buffer) ? buffer : NULL;
  G_UNLOCK (buffers);
  kernel->launch.buffers[arg_index] = buffer ? *buffer : (Memory){ NULL, 0 };
  memcpy (to, buffer ? &address : arg_value, arg_size);
  return CL_SUCCESS;
}

cl_int
clReleaseKernel (cl_kernel kernel)
{
  listing_free (kernel->launch.listing);
  g_free (kernel->name);
  g_free (kernel->folder);
  g_free (kernel);
  return CL_SUCCESS;
}

/* Buffers. */

static guint8 *
bytes_of (cl_mem buffer)
{
  return ((Memory *) buffer)->data;
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *errcode_ret)
{
  if (flags & CL_MEM_USE_HOST_PTR)
    return created (NULL, errcode_ret);

  Memory *buffer = g_memdup2 (&(Memory){ NULL, size }, sizeof *buffer);

  buffer->data = aligned_alloc (4096, (size + 4095) / 4096 * 4096);
  if (host_ptr)
    memcpy (buffer->data, host_ptr, size);
  else
    memset (buffer->data, 0xa5, size);
  G_LOCK (buffers);
  buffers = g_slist_prepend (buffers, buffer);
  G_UNLOCK (buffers);
  return created (buffer, errcode_ret);
}

cl_int
clReleaseMemObject (cl_mem memobj)
{
  G_LOCK (buffers);
  buffers = g_slist_remove (buffers, memobj);
  G_UNLOCK (buffers);
  free (bytes_of (memobj));
  g_free (memobj);
  return CL_SUCCESS;
}

/* Commands. */

static cl_int
wait_for (gsize command)
{
  if (command > g_atomic_pointer_get (&n_awaited)) {
    g_atomic_pointer_set (&n_awaited, command);
    record ("{\"kind\":\"stall\"}");
  }
  return CL_SUCCESS;
}

static cl_int
end_command (cl_bool blocking, cl_event *event)
{
  gsize command = g_atomic_pointer_add (&n_commands, 1) + 1;

  if (event)
    *event = (cl_event) command;
  return wait_for (blocking ? command : 0);
}

cl_int
clWaitForEvents (cl_uint num_events, const cl_event *event_list)
{
  return wait_for ((gsize) event_list[num_events - 1]);
}

cl_int
clFinish (cl_command_queue command_queue)
{
  return end_command (CL_TRUE, NULL);
}

cl_int
clGetEventInfo (cl_event event, cl_event_info param_name, ANSWER)
{
  gboolean runs = (gsize) event > g_atomic_pointer_get (&n_awaited);

  return ANSWER_WITH (cl_int, runs ? CL_RUNNING : CL_COMPLETE);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue command_queue, cl_kernel kernel,
    cl_uint work_dim, const size_t *global_work_offset,
    const size_t *global_work_size, const size_t *local_work_size, EVENTS)
{
  for (cl_uint i = 0; i < 2; i++) {
    kernel->launch.items[i] = i < work_dim ? local_work_size[i] : 1;
    kernel->launch.groups[i] =
        i < work_dim ? global_work_size[i] / local_work_size[i] : 1;
  }
  run_and_record (kernel);
  return end_command (CL_FALSE, event);
}

cl_int
clEnqueueWriteBuffer (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_write, size_t offset, size_t size, const void *ptr, EVENTS)
{
  memcpy (bytes_of (buffer) + offset, ptr, size);
  record ("{\"kind\":\"upload\",\"bytes\":%zu}", size);
  return end_command (blocking_write, event);
}

cl_int
clEnqueueReadBuffer (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_read, size_t offset, size_t size, void *ptr, EVENTS)
{
  memcpy (ptr, bytes_of (buffer) + offset, size);
  record ("{\"kind\":\"download\",\"bytes\":%zu}", size);
  return end_command (blocking_read, event);
}

cl_int
clEnqueueCopyBuffer (cl_command_queue command_queue, cl_mem src_buffer,
    cl_mem dst_buffer, size_t src_offset, size_t dst_offset, size_t size,
    EVENTS)
{
  memmove (bytes_of (dst_buffer) + dst_offset,
      bytes_of (src_buffer) + src_offset, size);
  record ("{\"kind\":\"copy\"}");
  return end_command (CL_FALSE, event);
}

cl_int
clEnqueueFillBuffer (cl_command_queue command_queue, cl_mem buffer,
    const void *pattern, size_t pattern_size, size_t offset, size_t size,
    EVENTS)
{
  for (size_t i = 0; i < size; i += pattern_size)
    memcpy (bytes_of (buffer) + offset + i, pattern, pattern_size);
  record ("{\"kind\":\"fill\"}");
  return end_command (CL_FALSE, event);
}

void *
clEnqueueMapBuffer (cl_command_queue command_queue, cl_mem buffer,
    cl_bool blocking_map, cl_map_flags map_flags, size_t offset, size_t size,
    EVENTS, cl_int *errcode_ret)
{
  end_command (blocking_map, event);
  return created (bytes_of (buffer) + offset, errcode_ret);
}

cl_int
clEnqueueUnmapMemObject (
    cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr, EVENTS)
{
  return end_command (CL_FALSE, event);
}
