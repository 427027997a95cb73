/* Times the kernels of yardsticks.cl and bare transfers, on the elements'
 * device.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "yardsticks.h"
#include "yardstick-sources.h"

#define REPEATS 31
#define PLAIN_REPEATS 3

struct Yardsticks {
  Trial *keeper; /* of the context */
  cl_context context;
  cl_command_queue queue;
  cl_program program;
  gchar name[256];
  gchar *description;
  gboolean is_gpu;
  cl_uint units;
};

static void
check (cl_int status)
{
  if (status != CL_SUCCESS)
    g_error ("An OpenCL call of the benchmark failed with %d", status);
}

Yardsticks *
yardsticks_new (void)
{
  Yardsticks *self = g_new0 (Yardsticks, 1);
  const char *source = gpu_source_yardsticks;
  cl_device_type type;
  gchar driver[256];
  cl_ulong local_bytes;
  cl_int status;

  self->keeper =
      trial_new ("gpusobel", "video/x-raw,format=GRAY8,width=4,height=1",
          g_malloc0 (4), 4, g_free, TRIAL_END_TO_END);
  self->context = trial_get_opencl (self->keeper, "context");
  cl_device_id device = trial_get_opencl (self->keeper, "device");

  check (clGetDeviceInfo (
      device, CL_DEVICE_NAME, sizeof self->name, self->name, NULL));
  check (clGetDeviceInfo (device, CL_DEVICE_TYPE, sizeof type, &type, NULL));
  check (clGetDeviceInfo (device, CL_DEVICE_MAX_COMPUTE_UNITS,
      sizeof self->units, &self->units, NULL));
  check (
      clGetDeviceInfo (device, CL_DRIVER_VERSION, sizeof driver, driver, NULL));
  check (clGetDeviceInfo (device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes,
      &local_bytes, NULL));
  self->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
  self->description = g_strdup_printf (
      "%s (%s), driver %s, %u compute units, %u KiB of local memory",
      self->name, self->is_gpu ? "a GPU" : "not a GPU", driver, self->units,
      (guint) (local_bytes >> 10));

  self->queue = clCreateCommandQueue (
      self->context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  check (status);
  self->program =
      clCreateProgramWithSource (self->context, 1, &source, NULL, &status);
  check (status);
  check (clBuildProgram (self->program, 1, &device,
      self->is_gpu ? "-w -DWORD=uint4" : "-w -DWORD=uint16", NULL, NULL));
  return self;
}

void
yardsticks_free (Yardsticks *self)
{
  clReleaseProgram (self->program);
  clReleaseCommandQueue (self->queue);
  trial_free (self->keeper);
  g_free (self->description);
  g_free (self);
}

const gchar *
yardsticks_get_device_name (const Yardsticks *self)
{
  return self->name;
}

const gchar *
yardsticks_describe_device (const Yardsticks *self)
{
  return self->description;
}

gdouble
get_device_seconds (cl_event first, cl_event last)
{
  cl_ulong start, end;

  check (clWaitForEvents (1, &last));
  check (clGetEventProfilingInfo (
      first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
  check (clGetEventProfilingInfo (
      last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
  return 1e-9 * (gdouble) (end - start);
}

static cl_mem
buffer_new (Yardsticks *self, cl_mem_flags flags, gsize size, gpointer data)
{
  cl_int status;
  cl_mem mem = clCreateBuffer (self->context, flags, size, data, &status);

  check (status);
  return mem;
}

typedef struct {
  const gchar *kernel;
  gpointer data; /* both buffers start as this */
  gsize size;
  cl_int argument;
  size_t global[2];
  const size_t *local;
  gint launches; /* each swaps the buffers */
} Work;

static gdouble
time_work (Yardsticks *self, const Work *work, guint repeats)
{
  cl_mem buffers[2] = { buffer_new (
                            self, CL_MEM_COPY_HOST_PTR, work->size, work->data),
    buffer_new (self, CL_MEM_COPY_HOST_PTR, work->size, work->data) };
  gdouble times[REPEATS];
  cl_int status;
  cl_kernel kernel = clCreateKernel (self->program, work->kernel, &status);

  check (status);
  check (clSetKernelArg (kernel, 2, sizeof work->argument, &work->argument));
  for (guint i = 0; i < repeats; i++) {
    g_autofree cl_event *events = g_new0 (cl_event, work->launches);

    for (gint j = 0; j < work->launches; j++) {
      check (clSetKernelArg (kernel, 0, sizeof (cl_mem), &buffers[j % 2]));
      check (clSetKernelArg (kernel, 1, sizeof (cl_mem), &buffers[1 - j % 2]));
      check (clEnqueueNDRangeKernel (self->queue, kernel, 2, NULL, work->global,
          work->local, 0, NULL, &events[j]));
    }
    times[i] = get_device_seconds (events[0], events[work->launches - 1]);
    for (gint j = 0; j < work->launches; j++)
      clReleaseEvent (events[j]);
  }

  clReleaseKernel (kernel);
  clReleaseMemObject (buffers[0]);
  clReleaseMemObject (buffers[1]);
  return quantile (times, repeats, 0.5);
}

gdouble
yardsticks_time_pass (Yardsticks *self, const gchar *kernel, gsize size)
{
  const size_t local[2] = { self->is_gpu ? 256 : 1, 1 };
  gsize words = size / (self->is_gpu ? sizeof (cl_uint4) : sizeof (cl_uint16)) /
      (g_str_equal (kernel, "read") ? 4 : 1);
  gsize items =
      self->is_gpu ? words / local[0] * local[0] : (gsize) 4 * self->units;
  g_autofree gpointer zeros = g_malloc0 (size);

  return time_work (self,
      &(Work){ kernel, zeros, size, (cl_int) (words / items), { items, 1 },
          local, 1 },
      REPEATS);
}

gdouble
yardsticks_time_arithmetic (Yardsticks *self, gdouble operations)
{
  const size_t local[2] = { self->is_gpu ? 256 : 1, 1 };
  gsize items = local[0] * 8 * self->units;
  cl_int run = self->is_gpu ? 1000 : 100000;
  cl_float zeros[8 * 16] = { 0 };
  gdouble seconds = time_work (self,
      &(Work){
          "multiply_add", zeros, sizeof zeros, run, { items, 1 }, local, 1 },
      REPEATS);

  return seconds * operations / (2.0 * 8 * 16 * run * (gdouble) items);
}

gdouble
yardsticks_time_round_trip (Yardsticks *self, gsize size)
{
  cl_mem device = buffer_new (self, CL_MEM_READ_WRITE, size, NULL);
  cl_mem pinned = buffer_new (self, CL_MEM_ALLOC_HOST_PTR, size, NULL);
  gdouble times[REPEATS];
  cl_int status;
  gpointer host = clEnqueueMapBuffer (self->queue, pinned, CL_TRUE,
      CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);

  check (status);
  for (guint i = 0; i < REPEATS; i++) {
    gdouble start = now ();

    check (clEnqueueWriteBuffer (
        self->queue, device, CL_FALSE, 0, size, host, 0, NULL, NULL));
    check (clEnqueueReadBuffer (
        self->queue, device, CL_TRUE, 0, size, host, 0, NULL, NULL));
    times[i] = now () - start;
  }

  check (clEnqueueUnmapMemObject (self->queue, pinned, host, 0, NULL, NULL));
  check (clFinish (self->queue));
  clReleaseMemObject (pinned);
  clReleaseMemObject (device);
  return quantile (times, REPEATS, 0.5);
}

gdouble
yardsticks_time_plain_diffusion (Yardsticks *self, const guint8 *picture,
    gint width, gint height, gint iterations)
{
  gsize pixels = (gsize) width * height;
  g_autofree cl_float *state = g_new (cl_float, pixels);

  for (gsize i = 0; i < pixels; i++)
    state[i] = picture[i];
  return time_work (self,
      &(Work){ "plain_diffusion", state, pixels * sizeof *state, width,
          { width, height }, NULL, iterations },
      PLAIN_REPEATS);
}
